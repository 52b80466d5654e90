import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRef } from "react";

import { call, rating, type RatingTypes } from "@/shared/console/api";
import { identity } from "@/shared/console/identity";
import { inStudy, type Study } from "@/shared/console/study";

import { defaultsOf, loadSchemas, type Schemas } from "../form/schemas";
import { withoutSecrets } from "../sources/kinds";
import type { Design } from "./design";
import { keptVersion } from "./kept";
import { type Draft, draftKey, DraftStore, stores } from "./store";
import { GAME } from "./templates";

export function blankDraft(schemas: Schemas): Draft {
  const design = { ...(defaultsOf(schemas.design) as Design), ...GAME.fields };
  return { design, photos: [], uploads: new Map(), notes: [], unsaved: false, base: null };
}

export function savedDraft(study: Study, { photos, notes }: RatingTypes["Material"]): Draft {
  return {
    design: study.design as Design,
    photos: photos.map(({ name }) => name),
    uploads: new Map(photos.map(({ name, upload }) => [name, { id: upload }])),
    notes,
    unsaved: false,
    base: JSON.stringify(study.design),
  };
}

/** The study as the server has it, or a blank one. */
export async function freshDraft(study: Study | null) {
  if (!study) return blankDraft(await loadSchemas());
  const material = rating.GET("/api/rating/studies/{slug}/material", inStudy(study.slug));
  return savedDraft(study, await call(material));
}

async function open(study: Study | null, editable: boolean, arriving: boolean) {
  const key = draftKey(study);
  const [schemas, fresh] = await Promise.all([loadSchemas(), freshDraft(study)]);
  const made = new DraftStore(key, fresh, (it) => withoutSecrets(it, schemas, study?.design));
  if (!editable) return { store: made, schemas };
  const kept = arriving ? await keptVersion(key) : null;
  const store = stores.get(key) ?? made;
  stores.set(key, store);
  if (!store.draft.unsaved) {
    if (kept) store.resume(kept);
    else store.reset(fresh);
  }
  return { store, schemas };
}

/** The store of a study's edits, or of a new study's. */
export function useOpenedDraft(study: Study | null, editable: boolean) {
  const key = draftKey(study);
  // Kept edits are taken up on arriving, and not again after each save.
  const arrivedAt = useRef("");
  return useQuery({
    queryKey: [key, editable, study && identity(study.design)],
    placeholderData: keepPreviousData,
    queryFn: async () => {
      const opened = await open(study, editable, arrivedAt.current !== key);
      arrivedAt.current = key;
      return opened;
    },
    gcTime: 0,
    staleTime: Infinity,
    structuralSharing: false,
  });
}
