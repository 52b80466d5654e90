/** The server says which kinds of step and methods there are, so a new one needs no code here. */
import { queryOptions } from "@tanstack/react-query";

import { call, rating, type RatingTypes } from "./api";
import { words } from "./format";

export type StepKind = RatingTypes["StepKind"];
export type Method = RatingTypes["MethodListed"] & Pick<StepKind, "settings">;

export const stepKindsQuery = queryOptions({
  queryKey: ["step-kinds"],
  queryFn: () => call(rating.GET("/api/rating/step-kinds")),
  staleTime: Infinity,
  gcTime: Infinity,
});

export function methodNamed(name: string, kinds: readonly StepKind[]): Method {
  const kind = kinds.find((each) => each.name === name);
  if (!kind?.method) throw new Error(`The server has no method “${name}”. Reload the page.`);
  return { ...kind.method, settings: kind.settings };
}

/** Where a method's name in words would not do. */
const TITLES: Record<string, string> = {
  "multi-stimulus": "Multi-stimulus",
  paired: "Paired comparison",
};

export const methodTitle = (name: string) => TITLES[name] ?? words(name);
