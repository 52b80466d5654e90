import "@/shared/game/i18n";

import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test, vi } from "vitest";

import type { StepProps } from "@/shared/game/step-kind";

import { countriesIn } from "./countries";
import questionnaire from "./index";

test("only what was filled in is sent", async () => {
  const onAnswer = vi.fn();
  const items = [
    { name: "age_band" as const, options: ["under 18", "18-24"] },
    { name: "comment" as const, options: null },
  ];
  const step = { kind: "questionnaire", index: 9, preload: [], items };
  const props = { step, onAnswer } as unknown as StepProps<"questionnaire">;
  render(<questionnaire.Screen {...props} />);
  await userEvent.selectOptions(screen.getByLabelText("Your age"), "Under 18");
  await userEvent.click(screen.getByRole("button", { name: "Continue" }));
  expect(onAnswer).toHaveBeenCalledExactlyOnceWith({ profile: { age_band: "under 18" } });
});

test("each country is listed once, under its current code", () => {
  const countries = countriesIn("pt");
  expect(countries).toContainEqual({ code: "DE", name: "Alemanha" });
  expect(new Set(countries.map(({ name }) => name)).size).toBe(countries.length);
  expect(countries.filter(({ code }) => ["UK", "SU", "EU", "ZZ"].includes(code))).toEqual([]);
});
