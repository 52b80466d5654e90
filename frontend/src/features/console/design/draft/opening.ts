import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRef } from "react";

import { call, rating, type RatingTypes } from "@/shared/console/api";
import { queryClient } from "@/shared/console/query-client";
import { inStudy, type Study, studyQuery } from "@/shared/console/study";

import { loadSchemas, type Schemas } from "../form/schemas";
import { withoutSecrets } from "../sources/kinds";
import { type Design, unusedName, withoutImplied } from "./design";
import { keptVersion } from "./kept";
import { type Draft, draftKey, DraftStore, type Saved, stores } from "./store";
import { GAME } from "./templates";

type Material = RatingTypes["Material"];

export function savedDraft(study: Study, { photos, notes }: Material): Draft & { base: Saved } {
  const implied = study.state === "draft" ? study.implied : [];
  const parts = {
    design: withoutImplied(study.design as Design, implied),
    uploads: new Map(photos.map(({ name, upload }) => [name, { id: upload }])),
    notes,
  };
  const base = { ...parts, revision: study.revision };
  return { ...parts, photos: photos.map(({ name }) => name), unsaved: false, base };
}

/** The study as the server has it, or a blank one. */
export async function freshDraft(study: Study | null): Promise<Draft> {
  if (!study) {
    const design = { ...(await loadSchemas()).defaults, ...GAME.fields };
    return { design, photos: [], uploads: new Map(), notes: [], unsaved: false, base: null };
  }
  const { slug, revision } = study;
  const reply = rating.GET("/api/rating/studies/{slug}/material", inStudy(slug));
  const material = await call(reply);
  if ((await reply).response.headers.get("ETag")?.includes(revision))
    return savedDraft(study, material);
  // It was saved since the study was read, unless a proxy dropped the tag.
  const latest = await queryClient.query({ ...studyQuery(slug), staleTime: 0 });
  return latest.revision === revision ? savedDraft(study, material) : freshDraft(latest);
}

function storeFor(study: Study | null, draft: Draft, schemas: Schemas) {
  return new DraftStore(draftKey(study), draft, (it) => withoutSecrets(it, schemas, study?.design));
}

/** Makes these edits the new study. One that was begun before stays kept, and comes up next. */
export function startNewFrom(draft: Draft, schemas: Schemas) {
  const slug = unusedName(draft.design.slug, [draft.base?.design.slug ?? ""]);
  const store = storeFor(null, draft, schemas);
  store.update(({ design }) => ({
    design: withoutSecrets({ ...design, slug }, schemas),
    base: null,
  }));
  stores.set(store.key, store);
}

async function open(study: Study | null, arriving: boolean) {
  const key = draftKey(study);
  const [schemas, fresh] = await Promise.all([loadSchemas(), freshDraft(study)]);
  const kept = arriving ? await keptVersion(key, fresh) : null;
  const edits = stores.get(key) ?? storeFor(study, fresh, schemas);
  stores.set(key, edits);
  if (!edits.draft.unsaved) {
    if (kept) edits.resume(kept);
    else edits.reset(fresh);
  }
  return { edits, unedited: storeFor(study, fresh, schemas), schemas };
}

/** A study's design as it is saved and as it is edited here. Without a study, a new one's. */
export function useOpenedDraft(study: Study | null) {
  const key = draftKey(study);
  // Kept edits are taken up on arriving, and not again after each save.
  const arrivedAt = useRef("");
  return useQuery({
    queryKey: [key, study?.revision],
    placeholderData: keepPreviousData,
    queryFn: async () => {
      const opened = await open(study, arrivedAt.current !== key);
      arrivedAt.current = key;
      return opened;
    },
    gcTime: 0,
    staleTime: Infinity,
    structuralSharing: false,
  });
}
