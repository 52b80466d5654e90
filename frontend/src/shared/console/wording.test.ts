import { expect, test } from "vitest";

import { type ApiError, call, fieldError } from "./api";
import { placeLabel } from "./wording";

const refusal = (error: unknown, status = 422) =>
  call(Promise.resolve({ error, response: new Response(null, { status }) })).then(
    () => expect.unreachable(),
    (failure: unknown) => failure as ApiError,
  );

test.each([
  ["design.slug", "Short name"],
  ["timing.max_sd_s", "Uneven timing, Largest SD of trial times (s)"],
  ["recipe.steps.0.sigma", "Recipe, Step 1, Sigma"],
  ["design.sources.2024.ratings_per_stimulus", "Sources, “2024”, Ratings per stimulus"],
  ["round.1.steps.0", "Round, Block 2, Step 1"],
  ["constructor", "Constructor"],
  ["", ""],
])("the place %j is called %j", (field, label) => expect(placeLabel(field)).toBe(label));

test("a failure is worded by its code and fields, whatever its own text", async () => {
  const error = await refusal({
    code: "bad_input",
    detail: "raw",
    errors: [
      { field: "slug", message: "raw", code: "slug_taken" },
      { field: "scales.1", message: "`a` is listed twice.", code: "invalid" },
      { field: "devices.fones", message: "raw", code: "unknown_field" },
    ],
  });
  expect(error.message.split("\n")).toEqual([
    "Short name: Another study has this short name. Choose another.",
    "Scale 2: “a” is listed twice.",
    "Devices: There is no setting “fones”. Check its spelling, or remove it.",
  ]);
  expect(fieldError(error, "scales")).toBe("“a” is listed twice.");
});

test("a gateway's page is not shown", async () => {
  const error = await refusal("<html>Bad gateway</html>", 502);
  expect(error.message).toBe("The server answered with error 502. Try again shortly.");
});
