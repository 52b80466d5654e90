import { call, type ImagingTypes, rating, type RatingTypes } from "../api";
import { type DroppedFile, isPhoto, withoutClutter } from "../dropped-files";
import { uploadPhoto } from "./upload-queue";
import { Uploads } from "./uploads";

/** An upload, or a study's stimulus with its address and the photo that it is a version of. */
export type Photo = ImagingTypes["StoredPhoto"] & { url?: string; content?: string };

export type PhotoSet = Uploads<Photo>;

export const photoSet = (key: string): PhotoSet =>
  new Uploads<Photo>(key, {
    send: async (file, name) => ({ name, photo: await uploadPhoto(file) }),
    discard: (photos) => {
      const body = photos.flatMap(({ photo }) => photo ?? []);
      return body.length
        ? call(rating.POST("/api/rating/uploads/discard", { body }))
        : Promise.resolve();
    },
  });

/** A folder's other files are skipped. The first folder's name is no part of its photos' names. */
export function addPhotos(set: PhotoSet, dropped: DroppedFile[]) {
  const photos = withoutClutter(dropped).filter(isPhoto);
  if (!photos[0]) {
    set.update({ failures: dropped.map(({ path }) => `${path}: This is no photo.`) });
    return;
  }
  const root = photos[0].path.slice(0, photos[0].path.indexOf("/") + 1);
  const isFirst = !set.state.items.length && !set.state.waiting.length;
  const skipped = isFirst && photos.every(({ path }) => path.startsWith(root)) ? root.length : 0;
  set.add(photos.map(({ path, file }) => ({ file, path: path.slice(skipped) })));
}

export const stimulusPhotos = (stimuli: RatingTypes["StimulusListed"][]): Photo[] =>
  stimuli.flatMap(({ name, key, url, content }) =>
    url ? { name, key: `stimuli/${key}`, url, content } : [],
  );

/** As the imaging service takes them. */
export const stored = (photos: Photo[]): ImagingTypes["StoredPhoto"][] =>
  photos.map(({ name, photo, key }) => ({ name, photo, key }));
