/** Where dropped files go among a draft's photos. */
import { type DroppedFile, isPhoto, withoutClutter } from "@/shared/console/dropped-files";
import { collator } from "@/shared/console/format";

import { type Design, isReadyMade, unusedName } from "../draft/design";
import type { Draft } from "../draft/store";
import { type Catalogue, meant } from "./catalogue";

const TABLE = /(^|\/)photos\.(csv|xlsx)$/i;
const MOST_CONDITIONS = 50;

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const topOf = (path: string) => path.slice(0, Math.max(0, path.indexOf("/")));
const lastPart = (path: string) => path.split(/[/\\]/).findLast((part) => /[^.]/.test(part)) ?? "";
const sorted = (names: string[]) => [...new Set(names)].filter(Boolean).sort(collator.compare);

export const isLoose = (path: string) => !path.includes("/");

export const topFolders = (photos: readonly string[]) => sorted(photos.map(topOf));

export const foldersIn = (photos: readonly string[]) =>
  sorted([...photos.map(topOf), ...photos.map(parentOf)]);

interface Sorted {
  /** The folder that the paths start from, if that was dropped. */
  root: string;
  photos: DroppedFile[];
  /** One photos.csv at most for each folder. */
  tables: DroppedFile[];
  others: string[];
}

/** `byFolder` says that sub-folders are groups or conditions. */
export function sortDropped(
  dropped: DroppedFile[],
  draft: Pick<Draft, "design" | "photos">,
  byFolder: boolean,
): Sorted {
  const files = withoutClutter(dropped);
  const photos = files.filter(isPhoto);
  const tables = files
    .filter(({ path }) => TABLE.test(path))
    .sort((a, b) => a.path.length - b.path.length)
    .filter(
      ({ path }, n, all) => !all.slice(0, n).some((it) => parentOf(it.path) === parentOf(path)),
    );
  const holdsAll = (folder: string) =>
    folder && photos.every(({ path }) => path.startsWith(`${folder}/`));
  const top = [parentOf(tables[0]?.path ?? ""), topOf(photos[0]?.path ?? "")].find(holdsAll) ?? "";
  // One group or one condition, dropped by itself, keeps its folder. So does a second folder,
  // whose files might otherwise take the place of the first one's.
  const isOnePart = byFolder && photos.every(({ path }) => parentOf(path) === top);
  const isSecond =
    draft.photos.length > 0 &&
    lastPart(top).toLowerCase() !== lastPart(draft.design.photos).toLowerCase();
  const root = isOnePart || isSecond ? "" : top;
  const fromRoot = ({ path, file }: DroppedFile) => ({
    file,
    path: root && path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path,
  });
  return {
    root,
    photos: photos.map(fromRoot),
    tables: tables.map(fromRoot),
    others: files.filter((it) => !tables.includes(it) && !isPhoto(it)).map(({ path }) => path),
  };
}

/** Whether the folders of `others` hold namesakes of these photos, as versions do. */
export function haveVersions(photos: readonly string[], others: readonly string[]) {
  const stem = (path: string) => path.replace(/\.[^./]*$/, "");
  const stems = new Set(photos.map(stem));
  return others.some((path) => !isLoose(path) && stems.has(stem(path.replace(/^[^/]*\//, ""))));
}

/**
 * The first folder's photos are named from inside it. This gives them their folder back, for when
 * it turns out to be one of several.
 */
export function inOwnFolder(draft: Draft, moving: readonly string[], catalogue: Catalogue) {
  const { design, notes } = draft;
  const moved = new Set(moving);
  const taken = topFolders(draft.photos.filter((name) => !moved.has(name)));
  const folder = unusedName(lastPart(design.photos) || "photos", taken);
  const renamed = (name: string) => (moved.has(name) ? `${folder}/${name}` : name);
  const retyped = (name: string) => {
    const photo = meant(catalogue, name);
    const hasItsFolder = name.split("/").length > photo.split("/").length;
    return moved.has(photo) && !hasItsFolder ? renamed(photo) : name;
  };
  return {
    photos: draft.photos.map(renamed),
    uploads: new Map(Array.from(draft.uploads, ([name, upload]) => [renamed(name), upload])),
    notes: notes.map((note) => ({ ...note, file: retyped(note.file) })),
    design: { ...withPhotoNames(design, retyped), photos: "./" },
  };
}

/** The design with each name of a practice photo or an anchor changed. */
export const withPhotoNames = (design: Design, change: (name: string) => string): Design => ({
  ...design,
  training: design.training.map(change),
  anchors: design.anchors.map(change),
  scales: design.scales.map((scale) => ({ ...scale, training: scale.training.map(change) })),
});

/** The design with a condition for each of these folders too, in place of any that has none yet. */
export function withFolders(design: Design, folders: readonly string[]): Design {
  const conditions = isReadyMade(design) ? design.conditions.filter(({ folder }) => folder) : [];
  const isTaken = (added: string) =>
    conditions.some(({ folder }) => `${folder ?? ""}/`.startsWith(`${added}/`));
  for (const folder of folders.filter((it) => !isTaken(it))) {
    const names = conditions.map(({ name }) => name);
    conditions.push({ name: unusedName(folder.replaceAll("/", "-"), names), folder });
  }
  return {
    ...design,
    conditions: conditions.length ? conditions : [{ name: "version", folder: "" }],
  };
}

/** Each folder becomes a condition, the first one that was dropped too. */
export function foldersAsConditions(draft: Draft, catalogue: Catalogue): Draft {
  const loose = draft.photos.filter(isLoose);
  const isVersion = loose.length === draft.photos.length || haveVersions(loose, draft.photos);
  const next = loose.length && isVersion ? inOwnFolder(draft, loose, catalogue) : draft;
  // In the order in which they were added, since photos are named as in the first.
  const tops = [...new Set(next.photos.map(topOf))].filter(Boolean);
  const folders = tops.length > 1 ? tops : sorted(next.photos.map(parentOf));
  return { ...draft, ...next, design: withFolders(next.design, folders.slice(0, MOST_CONDITIONS)) };
}
