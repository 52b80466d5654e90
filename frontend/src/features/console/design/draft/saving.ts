import { ApiError, call, rating } from "@/shared/console/api";
import { count } from "@/shared/console/format";
import { inStudy, storeStudy, type Study } from "@/shared/console/study";

import { savedDraft } from "./opening";
import type { Draft, DraftStore } from "./store";

function photosOf(draft: Draft) {
  const photos = draft.photos.map((name) => ({ name, upload: draft.uploads.get(name)?.id ?? "" }));
  const missing = photos.filter(({ upload }) => !upload).length;
  if (!missing) return photos;
  const message = `${count(missing, "file")} could not be uploaded. Try again, or leave out what failed.`;
  throw new ApiError(422, message, [{ field: "photos", message }]);
}

/** The server removes uploads that no study has used for a week. */
function markLostUploads(store: DraftStore, error: unknown) {
  const messages = new Set(
    error instanceof ApiError ? error.fields.map(({ message }) => message) : [],
  );
  const lost = store.draft.photos.filter((name) => messages.has(`Upload ${name} again.`));
  if (!lost.length) return;
  const uploads = new Map(store.draft.uploads);
  for (const name of lost)
    uploads.set(name, { error: "The server no longer has it. Drop the folder again." });
  store.update(() => ({ uploads }));
}

/** Creates the study, or replaces the saved draft. */
export async function save(store: DraftStore, sent: Draft, saved: Study | null) {
  const body = { design: sent.design, photos: photosOf(sent), notes: sent.notes };
  const study = await call(
    saved
      ? rating.PUT("/api/rating/studies/{slug}", { ...inStudy(saved.slug), body })
      : rating.POST("/api/rating/studies", { body }),
  ).catch((error: unknown) => {
    markLostUploads(store, error);
    throw error;
  });
  if (!saved) store.retire();
  else if (store.draft === sent) store.reset(savedDraft(study, body));
  else store.update(() => ({ base: JSON.stringify(study.design) }));
  storeStudy(study);
  return study;
}
