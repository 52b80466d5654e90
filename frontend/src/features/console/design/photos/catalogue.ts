import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { call, rating, type RatingTypes } from "@/shared/console/api";
import { identity } from "@/shared/console/identity";

import type { Design, PhotoNote } from "../draft/design";
import type { Draft } from "../draft/store";

/** What a trial is about: a photo, its ready-made versions, or a group of shots. */
export type Content = RatingTypes["ContentListed"];

/** What the server makes of a draft's files. */
export interface Catalogue {
  contents: Content[];
  unused: string[];
  /** The content that each name in the notes and the design means, or null if none. */
  matches: ReadonlyMap<string, string | null>;
}

export const NO_PHOTOS: Catalogue = { contents: [], unused: [], matches: new Map() };

const asked = ({ method, conditions, training, anchors, scales }: Design) => ({
  method,
  folders: conditions.flatMap(({ folder }) => folder || []),
  names: [...training, ...anchors, ...scales.flatMap((scale) => scale.training)],
});

export async function catalogueOf(
  { design, photos, notes }: Draft,
  moreNotes: PhotoNote[] = [],
): Promise<Catalogue> {
  if (!photos.length) return NO_PHOTOS;
  const { names, ...rest } = asked(design);
  const typed_names = [...names, ...[...notes, ...moreNotes].map(({ file }) => file)];
  const body = { ...rest, photo_names: photos, typed_names };
  const reply = await call(rating.POST("/api/rating/study-catalogues", { body }));
  const found = new Map(Object.entries(reply.matches));
  return { ...reply, matches: new Map(typed_names.map((name) => [name, found.get(name) ?? null])) };
}

export function useCatalogue(draft: Draft) {
  return useQuery({
    queryKey: ["catalogue", identity(draft.photos), identity(draft.notes), asked(draft.design)],
    queryFn: () => catalogueOf(draft),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 0,
  });
}

/** The content that a name means, or the name itself if it means none. */
export const meant = ({ matches }: Catalogue, name: string) => matches.get(name) ?? name;
