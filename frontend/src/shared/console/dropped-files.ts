/** A file, and its path from the top of what was dropped or chosen: `photos/dogs/1.jpg`. */
export interface DroppedFile {
  path: string;
  file: File;
}

export const chosenFiles = (files: Iterable<File>): DroppedFile[] =>
  Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));

export async function droppedFiles(transfer: DataTransfer): Promise<DroppedFile[]> {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) return chosenFiles(transfer.files);
  return filesUnder(entries.filter((entry) => entry !== null));
}

async function filesUnder(entries: FileSystemEntry[]): Promise<DroppedFile[]> {
  const found = entries.map(async (entry) => {
    if (entry.isDirectory) return filesUnder(await children(entry as FileSystemDirectoryEntry));
    const file = await new Promise<File>((resolve, reject) => {
      (entry as FileSystemFileEntry).file(resolve, reject);
    });
    return [{ path: entry.fullPath.slice(1), file }];
  });
  return (await Promise.all(found)).flat();
}

/** A reader gives a folder's entries in batches, and then an empty one. */
async function children(folder: FileSystemDirectoryEntry) {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => {
      reader.readEntries(resolve, reject);
    });
    if (!batch.length) return entries;
    entries.push(...batch);
  }
}

const PHOTO = /\.(jpe?g|jpe|jfif|png|webp|avif|hei[cf]|hif|tiff?|bmp|gif)$/i;
const CLUTTER = /(^|\/)(\.|(__MACOSX|@eaDir|\$RECYCLE\.BIN)\/|(Thumbs\.db|desktop\.ini)$)/i;

export const isPhoto = ({ path }: DroppedFile) => PHOTO.test(path);

/** Leaves out what operating systems hide in folders. */
export const withoutClutter = (files: DroppedFile[]) =>
  files.filter(({ path }) => !CLUTTER.test(path));

/** As the server's `normal_name`, for files that never leave this computer. */
export const normalName = (name: string) =>
  name
    .normalize("NFC")
    .replaceAll("\\", "/")
    .replace(/^(\.?\/)+|\/+$/g, "")
    .toLowerCase();
