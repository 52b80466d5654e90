import { describe, expect, it } from "vitest";

import type { Design } from "../draft/design";
import type { Draft } from "../draft/store";
import { foldersAsConditions, sortDropped } from "./dropping";

const design = (fields: Partial<Design> = {}) =>
  ({
    method: "multi-stimulus",
    photos: "photos/",
    conditions: [{ name: "original" }],
    training: [],
    anchors: [],
    scales: [],
    ...fields,
  }) as Design;

function sort(paths: string[], photos: string[] = [], byFolder = false) {
  const dropped = paths.map((path) => ({ path, file: new File([], path) }));
  const sorted = sortDropped(dropped, { design: design(), photos }, byFolder);
  const pathsOf = (files: typeof dropped) => files.map(({ path }) => path);
  return { ...sorted, photos: pathsOf(sorted.photos), tables: pathsOf(sorted.tables) };
}

describe("a dropped folder", () => {
  it("gives its photos in any letter case, its tables, and no clutter", () => {
    const paths = [
      "a.JPG",
      "dogs/b.heic",
      "photos.xlsx",
      "Photos.CSV",
      "dogs/photos.csv",
      "read me.txt",
      ".DS_Store",
      "._a.JPG",
      "Thumbs.db",
      "__MACOSX/a.jpg",
    ];
    expect(sort(paths.map((path) => `Trip/${path}`))).toEqual({
      root: "Trip",
      photos: ["a.JPG", "dogs/b.heic"],
      tables: ["Photos.CSV", "dogs/photos.csv"],
      others: ["Trip/photos.xlsx", "Trip/read me.txt"],
    });
  });

  it("names photos from where photos.csv lies", () => {
    expect(sort(["project/photos/a.jpg", "project/photos/photos.csv"]).photos).toEqual(["a.jpg"]);
  });

  it("keeps a second folder apart from the first, and takes the first again as it was", () => {
    expect(sort(["more/a.jpg"], ["a.jpg"]).photos).toEqual(["more/a.jpg"]);
    expect(sort(["Photos/a.jpg"], ["a.jpg"]).photos).toEqual(["a.jpg"]);
  });

  it("is itself a group of shots if it has no sub-folders", () => {
    expect(sort(["one/a.jpg"], [], true).photos).toEqual(["one/a.jpg"]);
    expect(sort(["all/one/a.jpg"], [], true).photos).toEqual(["one/a.jpg"]);
  });
});

describe("folders as conditions", () => {
  function switched(photos: string[]) {
    const draft = {
      design: design({ photos: "original/", anchors: ["A.JPG"] }),
      photos,
      uploads: new Map(photos.map((name) => [name, { id: name }])),
      notes: [{ file: "A.JPG" }],
    } as unknown as Draft;
    const matches = new Map([["A.JPG", "a.jpg"]]);
    const next = foldersAsConditions(draft, { contents: [], unused: [], matches });
    return { ...next, folders: next.design.conditions.map(({ folder }) => folder) };
  }

  it("include the first folder, whose photos were named from inside it", () => {
    const { folders, uploads, notes, design } = switched(["a.jpg", "sharp/a.png", "blur/a.jpg"]);
    expect(folders).toEqual(["original", "sharp", "blur"]);
    expect(uploads.get("original/a.jpg")).toEqual({ id: "a.jpg" });
    expect([notes[0]?.file, ...design.anchors]).toEqual(["original/a.jpg", "original/a.jpg"]);
  });

  it("leave a stray photo where it is", () => {
    expect(switched(["cover.jpg", "x/a.jpg", "y/a.jpg"])).toMatchObject({
      folders: ["x", "y"],
      photos: ["cover.jpg", "x/a.jpg", "y/a.jpg"],
    });
  });
});
