import { useSyncExternalStore } from "react";

import { createStore } from "@/lib/store";
import { ApiError, call, fileBody, imaging } from "@/shared/console/api";
import type { DroppedFile } from "@/shared/console/dropped-files";
import { AT_ONCE } from "@/shared/console/workbench/upload-queue";

import type { DraftStore, Upload } from "../draft/store";

const SHOW_EVERY_MS = 400;
const PAUSES_MS = [1000, 3000];

interface Job extends DroppedFile {
  store: DraftStore;
  /** The photo's entry while it waits. Once that is gone, the job is no longer wanted. */
  entry: Upload;
}

interface Activity {
  done: number;
  total: number;
  /** The page that the upload began on. */
  page: string;
}

const waiting: Job[] = [];
const finished: [Job, Upload][] = [];
const failedFiles = new WeakMap<Upload, File>();
const activity = createStore<Activity | null>(null);
let workers = 0;

const stampOf = ({ size, lastModified }: File) => `${size} ${lastModified}`;
const isWanted = ({ store, path, entry }: Job) => store.draft.uploads.get(path) === entry;
const warnOfLeaving = (event: Event) => event.preventDefault();

/** Adds photos to a draft, and uploads those that it lacks. Returns how many it replaces. */
export function addPhotos(store: DraftStore, photos: DroppedFile[], page: string) {
  const uploads = new Map(store.draft.uploads);
  const jobs = photos
    .filter(({ path, file }) => uploads.get(path)?.stamp !== stampOf(file))
    .map((photo) => ({ ...photo, store, entry: { stamp: stampOf(photo.file) } }));
  if (!jobs.length) return 0;
  const replaced = jobs.filter(({ path }) => uploads.get(path)?.id).length;
  for (const job of jobs) {
    uploads.set(job.path, job.entry);
    waiting.push(job);
  }
  store.update(() => ({ uploads, photos: [...uploads.keys()] }));
  const { done = 0, total = 0 } = activity.get() ?? {};
  announce({ done, total: total + jobs.length, page });
  while (workers < AT_ONCE && waiting.length) void work();
  return replaced;
}

/** The failed photos whose files this page still has. */
export function retriable(store: DraftStore): DroppedFile[] {
  return [...store.draft.uploads].flatMap(([path, upload]) => {
    const file = failedFiles.get(upload);
    return file ? [{ path, file }] : [];
  });
}

async function work() {
  workers++;
  for (let job = waiting.shift(); job; job = waiting.shift()) {
    const upload = isWanted(job) ? await send(job.file) : {};
    if (finished.push([job, upload]) === 1) setTimeout(show, SHOW_EVERY_MS);
  }
  workers--;
}

async function send(file: File, pauses = PAUSES_MS): Promise<Upload> {
  try {
    const { id } = await call(imaging.POST("/api/imaging/photos", fileBody(file)));
    return { id, stamp: stampOf(file) };
  } catch (error) {
    const [pause, ...later] = error instanceof ApiError && error.mayPass ? pauses : [];
    if (pause) return new Promise((resolve) => setTimeout(() => resolve(send(file, later)), pause));
    const failure = { error: (error as Error).message };
    failedFiles.set(failure, file);
    return failure;
  }
}

/** Results reach the page in batches, since each change copies a draft's list of photos. */
function show() {
  const results = finished.splice(0);
  const wanted = results.filter(([job]) => isWanted(job));
  for (const store of new Set(wanted.map(([job]) => job.store))) {
    const uploads = new Map(store.draft.uploads);
    for (const [job, upload] of wanted) if (job.store === store) uploads.set(job.path, upload);
    store.update(() => ({ uploads }));
  }
  const before = activity.get();
  const done = (before?.done ?? 0) + results.length;
  announce(before && done < before.total ? { ...before, done } : null);
}

function announce(next: Activity | null) {
  activity.set(next);
  if (next) addEventListener("beforeunload", warnOfLeaving);
  else removeEventListener("beforeunload", warnOfLeaving);
}

export const useUploadActivity = () => useSyncExternalStore(activity.subscribe, activity.get);
