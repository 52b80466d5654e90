import { ApiError, call, hasCode, rating } from "@/shared/console/api";
import { count } from "@/shared/console/format";
import { asShown, refreshStudy, storeStudy, type Study } from "@/shared/console/study";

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
  const lost =
    error instanceof ApiError ? error.fields.filter((it) => it.code === "upload_lost") : [];
  if (!lost.length) return;
  const uploads = new Map(store.draft.uploads);
  for (const { values } of lost)
    uploads.set(String(values?.name), {
      error: "The server no longer has it. Drop the folder again.",
    });
  store.update(() => ({ uploads }));
}

/** Creates the study, or replaces the saved draft that the edits began from. */
export async function save(store: DraftStore, sent: Draft, saved: Study | null) {
  const body = { design: sent.design, photos: photosOf(sent), notes: sent.notes };
  const began = saved && asShown({ slug: saved.slug, revision: sent.base?.revision ?? "" });
  const study = await call(
    began
      ? rating.PUT("/api/rating/studies/{slug}", { ...began, body })
      : rating.POST("/api/rating/studies", { body }),
  ).catch(async (error: unknown) => {
    markLostUploads(store, error);
    if (saved && hasCode(error, "stale")) await refreshStudy(saved.slug);
    throw error;
  });
  storeStudy(study);
  const draft = savedDraft(study, body);
  if (!saved) store.retire();
  else if (store.draft === sent) store.reset(draft);
  else store.update(() => ({ base: draft.base }));
  return study;
}
