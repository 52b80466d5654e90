/** Takes what a researcher drops into the draft, and says what became of it. */
import { call, fileBody, rating } from "@/shared/console/api";
import type { DroppedFile } from "@/shared/console/dropped-files";
import { count } from "@/shared/console/format";

import { isReadyMade, type PhotoNote } from "../draft/design";
import { same } from "../draft/same";
import type { DraftStore } from "../draft/store";
import { catalogueOf, meant, NO_PHOTOS } from "./catalogue";
import {
  haveVersions,
  inOwnFolder,
  isLoose,
  sortDropped,
  topFolders,
  withFolders,
  withPhotoNames,
} from "./dropping";
import { notesByContent, overlaid, withNotes } from "./notes";
import { addPhotos } from "./uploading";

export interface Added {
  text: string;
  /** Rows that would change what the draft already says of their photos. They wait for a yes. */
  differing: PhotoNote[];
  /** The tables that could not be read, each with the reason. */
  unread?: string[];
}

export function someOf(names: readonly string[]) {
  const first = names.slice(0, 3).join(", ");
  return names.length > 3 ? `${first}, …` : `${first}.`;
}

/** A table's names start from the folder that it lies in. */
async function rowsOf({ path, file }: DroppedFile) {
  const rows = await call(rating.POST("/api/rating/photo-notes", fileBody(file)));
  return rows.map((row) => ({ ...row, file: path.replace(/[^/]*$/, "") + row.file }));
}

/** One table's fault costs no other its rows. */
async function readTables(tables: DroppedFile[]) {
  const [read, unread]: [string[], string[]] = [[], []];
  const results = await Promise.allSettled(tables.map(rowsOf));
  const rows = results.flatMap((result, index) => {
    const path = tables[index]?.path ?? "";
    if (result.status === "fulfilled") read.push(path);
    else unread.push(`Left out ${path}.\n${(result.reason as Error).message}`);
    return result.status === "fulfilled" ? result.value : [];
  });
  return { rows, read, unread };
}

/** What the rows say takes the place of what the draft said. What they leave blank stays. */
export async function overwriteNotes(store: DraftStore, rows: PhotoNote[]): Promise<Added> {
  const catalogue = await catalogueOf(store.draft, rows);
  const before = notesByContent(store.draft.notes, catalogue);
  const changed = Array.from(notesByContent(rows, catalogue), ([name, row]) =>
    overlaid(before.get(name) ?? row, row),
  );
  store.update(({ notes }) => ({ notes: withNotes(notes, changed, catalogue) }));
  return { text: `Took ${count(rows.length, "row")} from the table.`, differing: [] };
}

export const importTable = async (store: DraftStore, table: DroppedFile) =>
  overwriteNotes(store, await rowsOf(table));

async function addRows(store: DraftStore, rows: PhotoNote[]) {
  const catalogue = await catalogueOf(store.draft, rows);
  const before = notesByContent(store.draft.notes, catalogue);
  const noteOn = ({ file }: PhotoNote) => before.get(meant(catalogue, file));
  store.update(({ notes }) => ({ notes: [...notes, ...rows.filter((row) => !noteOn(row))] }));
  return rows.filter((row) => {
    const note = noteOn(row);
    return note && !same(note, overlaid(note, row));
  });
}

/** `sharp/a.jpg` is the photo `a.jpg` once folders are conditions. */
export async function renameAfterSwitch(store: DraftStore) {
  // If this fails, the check marks each name that no longer fits.
  const catalogue = await catalogueOf(store.draft).catch(() => NO_PHOTOS);
  store.update(({ design }) => ({
    design: withPhotoNames(design, (name) => meant(catalogue, name)),
  }));
}

/** A second folder stands beside the first, and not inside it. */
async function makeRoomFor(store: DraftStore, added: string[], byFolder: boolean) {
  const { photos } = store.draft;
  if (!photos.length || !added.length || added.some(isLoose)) return;
  if (!photos.every(isLoose) && (byFolder || !haveVersions(photos, added))) return;
  const catalogue = await catalogueOf(store.draft);
  store.update((draft) => inOwnFolder(draft, photos, catalogue));
}

export async function addDropped(
  store: DraftStore,
  dropped: DroppedFile[],
  grouped: boolean,
  page: string,
): Promise<Added> {
  const readyMade = isReadyMade(store.draft.design);
  const { root, photos, tables, others } = sortDropped(dropped, store.draft, grouped || readyMade);
  if (!photos.length && !tables.length) throw new Error("There is no photo in what you chose.");
  const names = photos.map(({ path }) => path);
  const known = topFolders(store.draft.photos);
  if (root) store.update(({ design }) => ({ design: { ...design, photos: `${root}/` } }));
  else await makeRoomFor(store, names, grouped || readyMade);
  const replaced = addPhotos(store, photos, page);
  // The conditions of an imported study file are what their author chose from the folder.
  const chosen = root && store.draft.design.conditions.some(({ folder }) => folder);
  if (readyMade && !chosen) {
    const folders = topFolders(store.draft.photos).filter((folder) => !known.includes(folder));
    store.update(({ design }) => ({ design: withFolders(design, folders) }));
  }
  const { rows, read, unread } = await readTables(tables);
  const sentences = [
    read.length && `Read ${count(rows.length, "row")} of ${someOf(read)}`,
    replaced && `Replaced ${count(replaced, "photo")} of the same name.`,
    others.length && `Left out ${count(others.length, "file")} of other kinds: ${someOf(others)}`,
  ];
  return {
    text: sentences.filter(Boolean).join(" "),
    differing: rows.length ? await addRows(store, rows) : [],
    unread,
  };
}
