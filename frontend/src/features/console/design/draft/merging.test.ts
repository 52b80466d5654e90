import { expect, it } from "vitest";

import { merge, rebased } from "./merging";
import type { Draft, Saved } from "./store";

const base = { title: "Old", consent: "Old", sources: { a: { kind: "open", quota: 1, pay: 1 } } };

it("keeps what each changed, down to a source's fields", () => {
  const mine = { ...base, title: "Mine", sources: { a: { ...base.sources.a, quota: 2 } } };
  const theirs = { ...base, consent: "Theirs", sources: { a: { ...base.sources.a, pay: 3 } } };
  const { merged, changes } = merge(base, mine, theirs);
  expect(merged).toEqual({
    title: "Mine",
    consent: "Theirs",
    sources: { a: { kind: "open", quota: 2, pay: 3 } },
  });
  expect(changes.map(({ path, clash }) => [path.join("."), clash])).toEqual([
    ["consent", false],
    ["sources.a.pay", false],
  ]);
});

it("lets the person choose where both changed one thing", () => {
  const [mine, theirs] = [{ title: "Mine" }, { title: "Theirs" }];
  expect(merge({ title: "Old" }, mine, theirs)).toMatchObject({
    merged: mine,
    changes: [{ clash: true }],
  });
  expect(merge({ title: "Old" }, mine, theirs, () => true).merged).toEqual(theirs);
  expect(merge({ title: "Old" }, mine, { ...mine }).changes).toEqual([]);
});

it("joins lists by name, and never two kinds of source", () => {
  const [a, b, c] = [{ name: "a" }, { name: "b" }, { name: "c" }];
  const weak = { ...a, strength: 0.5 };
  expect(merge([a, b], [weak, b], [a, c]).merged).toEqual([weak, c]);
  expect(merge([a, b], [a, b], [b, a]).merged).toEqual([b, a]);
  const open = { kind: "open", quota: 2 };
  expect(merge({ kind: "open", quota: 1 }, open, { kind: "lab", quota: 1 }).merged).toBe(open);
});

it("takes the folder's name without listing it, where it would hide the photos", () => {
  const saved = (photos: string, name: string) =>
    ({
      design: { photos },
      uploads: new Map([[name, { id: name }]]),
      notes: [],
    }) as unknown as Saved;
  const base = saved("first/", "a");

  const { draft, changes } = rebased({ ...base, base } as unknown as Draft, saved("./", "b"));

  expect(draft.design.photos).toBe("./");
  expect(changes.map(({ path }) => path.join("."))).toEqual(["uploads.a", "uploads.b"]);
});

it("keeps the photos and notes that each added, and not those that either removed", () => {
  const saved = (...names: string[]) =>
    ({
      design: {},
      uploads: new Map(names.map((name) => [name, { id: name }])),
      notes: names.map((file) => ({ file })),
    }) as unknown as Saved;
  const waiting = {};
  const mine = { ...saved("a", "c", "mine"), base: saved("a", "b", "c") } as unknown as Draft;
  mine.uploads = new Map([...mine.uploads, ["waiting", waiting]]);

  const { draft } = rebased(mine, saved("a", "b", "theirs"));

  expect(draft.photos).toEqual(["a", "mine", "waiting", "theirs"]);
  expect(draft.uploads.get("waiting")).toBe(waiting);
  expect(draft.notes.map(({ file }) => file)).toEqual(["a", "mine", "theirs"]);
});
