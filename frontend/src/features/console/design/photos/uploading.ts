import { useSyncExternalStore } from "react";

import type { DroppedFile } from "@/shared/console/dropped-files";
import { uploadPhoto, UploadQueue } from "@/shared/console/workbench/upload-queue";

import type { Draft, DraftStore, Upload } from "../draft/store";

interface Task {
  store: DraftStore;
  file: File;
  /** The photo's entry while it waits, under whatever name. Once it is gone, so is the task. */
  entry: Upload;
}

const failedFiles = new WeakMap<Upload, File>();
const entries = new WeakMap<Draft["uploads"], Set<Upload>>();
/** The page that the latest upload began on. */
let page = "";

const stampOf = ({ size, lastModified }: File) => `${size} ${lastModified}`;

function isWanted({ store: { draft }, entry }: Task) {
  if (!entries.has(draft.uploads)) entries.set(draft.uploads, new Set(draft.uploads.values()));
  return !!entries.get(draft.uploads)?.has(entry);
}

function uploadFrom(file: File, outcome: string | Error): Upload {
  if (typeof outcome === "string") return { id: outcome, stamp: stampOf(file) };
  const failure = { error: outcome.message };
  failedFiles.set(failure, file);
  return failure;
}

function arrived(outcomes: [Task, string | Error][]) {
  const results = new Map(outcomes.map(([{ entry, file }, it]) => [entry, uploadFrom(file, it)]));
  for (const store of new Set(outcomes.map(([task]) => task.store))) {
    store.update(({ uploads }) => ({
      uploads: new Map(Array.from(uploads, ([name, entry]) => [name, results.get(entry) ?? entry])),
    }));
  }
}

const queue = new UploadQueue({ send: ({ file }: Task) => uploadPhoto(file), isWanted, arrived });

/** Adds photos to a draft, and uploads those that it lacks. Returns how many it replaces. */
export function addPhotos(store: DraftStore, photos: DroppedFile[], from: string) {
  const uploads = new Map(store.draft.uploads);
  const tasks = photos
    .filter(({ path, file }) => uploads.get(path)?.stamp !== stampOf(file))
    .map((photo) => ({ ...photo, store, entry: { stamp: stampOf(photo.file) } }));
  if (!tasks.length) return 0;
  const replaced = tasks.filter(({ path }) => uploads.get(path)?.id).length;
  for (const { path, entry } of tasks) uploads.set(path, entry);
  store.update(() => ({ uploads, photos: [...uploads.keys()] }));
  page = from;
  queue.add(tasks);
  return replaced;
}

/** The failed photos whose files this page still has. */
export function retriable(store: DraftStore): DroppedFile[] {
  return [...store.draft.uploads].flatMap(([path, upload]) => {
    const file = failedFiles.get(upload);
    return file ? [{ path, file }] : [];
  });
}

export function useUploadActivity() {
  const progress = useSyncExternalStore(queue.progress.subscribe, queue.progress.get);
  return progress && { ...progress, page };
}
