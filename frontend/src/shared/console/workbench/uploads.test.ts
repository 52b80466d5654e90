import { expect, test, vi } from "vitest";

import { setToken } from "../token";
import { Uploads } from "./uploads";

const dropped = (...paths: string[]) => paths.map((path) => ({ path, file: new File([], path) }));

function uploads(key: string) {
  const discard = vi.fn(() => Promise.resolve());
  const send = (_: File, name: string) =>
    name === "bad" ? Promise.reject(new Error("Not a photo.")) : Promise.resolve({ name });
  return { set: new Uploads(key, { send, discard }), discard };
}

test("a failure names its file and spares the others; a namesake is replaced", async () => {
  const { set, discard } = uploads("first");
  set.add(dropped("p10"));
  await vi.waitFor(() => expect(set.state.waiting).toEqual([]));
  set.add(dropped("p10", "bad", "p2", "p10"));
  await vi.waitFor(() => expect(set.state.waiting).toEqual([]));
  expect(set.state.items).toEqual([{ name: "p2" }, { name: "p10" }]);
  expect(set.state.failures).toEqual(["bad: Not a photo."]);
  expect(discard).toHaveBeenCalledExactlyOnceWith([{ name: "p10" }]);
});

test("what was cleared does not come back when its upload ends", async () => {
  const { set } = uploads("second");
  set.add(dropped("a", "b", "c", "d"));
  set.replaceAll([]);
  set.add(dropped("e"));
  await vi.waitFor(() => expect(set.state.waiting).toEqual([]));
  expect(set.state.items).toEqual([{ name: "e" }]);
});

test("a reload tells which uploads it interrupted", () => {
  setToken("signed in");
  uploads("third").set.add(dropped("a"));
  dispatchEvent(new Event("pagehide"));
  expect(uploads("third").set.state.failures).toEqual([expect.stringMatching(/^a: .*interrupted/)]);
});

test("signing out keeps nothing", () => {
  uploads("fourth").set.add(dropped("a"));
  setToken(null);
  dispatchEvent(new Event("pagehide"));
  expect(sessionStorage.getItem("fourth")).toBeNull();
});
