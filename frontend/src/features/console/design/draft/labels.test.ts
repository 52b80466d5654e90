import { expect, it } from "vitest";

import { fitted, spread } from "./labels";

const FIVE = ["Bad", "Poor", "Fair", "Good", "Excellent"];

it.each([2, 3, 7, 101])("keeps the ends at the ends of %i points", (points) => {
  expect(fitted(FIVE, points)).toEqual(["Bad", "Excellent"]);
});

it("puts a label only where it means what it did", () => {
  expect(fitted(FIVE, 5)).toEqual(FIVE);
  expect(spread(FIVE, 3)).toEqual(["Bad", "Fair", "Excellent"]);
  expect(spread(FIVE, 7)).toEqual(["Bad", "", "", "Fair", "", "", "Excellent"]);
  expect(spread(FIVE, 9).filter(Boolean)).toEqual(FIVE);
  expect(spread([], 2)).toEqual(["", ""]);
});
