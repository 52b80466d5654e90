import { imaging, type ImagingTypes } from "@/shared/console/api";
import { ApiImage } from "@/shared/console/components/api-image";

import type { Model, Session } from "./session";

type Drawing = ImagingTypes["HeatMapDraw"];
export type Style = NonNullable<Drawing["style"]>;

export const STYLES: { value: Style; label: string }[] = [
  { value: "heat", label: "Heat" },
  { value: "spotlight", label: "Spotlight" },
  { value: "region", label: "Regions" },
  { value: "map", label: "Map" },
];

const stemOf = (name: string) => name.toLowerCase().replace(/^.*\/|\.\w+$/g, "");

interface DrawingOptions {
  stimulus: string;
  /** Without one, people's fixations are drawn. */
  model?: Model;
  threshold?: number;
  style: Style;
}

/**
 * One photo is quicker than the set. Its namesakes in other folders come along, or the server
 * would take their fixations for its own.
 */
export function drawingOf(session: Session, options: DrawingOptions): Drawing {
  const isNeeded = (name: string) =>
    options.model ? name === options.stimulus : stemOf(name) === stemOf(options.stimulus);
  const photos = session.photos.filter(({ name }) => isNeeded(name));
  return { ...session, ...options, photos, recordings: options.model ? [] : session.recordings };
}

export const requestMap = (body: Drawing, signal?: AbortSignal) =>
  imaging.POST("/api/imaging/gaze/heat-map", { body, signal, parseAs: "blob" });

export const mapFileName = ({ stimulus, model, style = "heat" }: Drawing) =>
  `${stimulus.replace(/\.\w+$/, "").replaceAll("/", "-")}-${model ?? "people"}-${style}.${
    style === "map" || style === "region" ? "png" : "jpg"
  }`;

export function HeatMap({ drawing, size, alt }: { drawing: Drawing; size: number; alt: string }) {
  const body = { ...drawing, size };
  return (
    <ApiImage
      alt={alt}
      queryKey={["heat-map", body]}
      request={(signal) => requestMap(body, signal)}
    />
  );
}
