import type { RatingTypes } from "@/shared/console/api";

export type Condition = RatingTypes["Condition"];
export type Scale = Required<RatingTypes["Scale"]>;
export type Question = RatingTypes["Question"];
export type PhotoNote = RatingTypes["PhotoNote"];

/** A design with every default filled in, as the server returns one. */
export type Design = Omit<Required<RatingTypes["Design-Input"]>, "scales" | "devices"> & {
  scales: Scale[];
  devices: Required<RatingTypes["DeviceRules"]>;
};

export type Source = Design["sources"][string];

/** Empties what the server filled in from other settings, so that it goes on following them. */
export const withoutImplied = (design: Design, implied: readonly string[]): Design => ({
  ...design,
  ...Object.fromEntries(implied.map((name) => [name, null])),
});

export const isReadyMade = ({ conditions }: Design) =>
  conditions.some(({ folder }) => folder != null);

/** A name for links, from a title. */
export function slugOf(title: string) {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return (words ?? []).slice(0, 5).join("-").slice(0, 60);
}

/** The name, or `name-2` and so on if it is taken. */
export function unusedName(name: string, taken: readonly string[]) {
  let unused = name;
  for (let number = 2; taken.includes(unused); number++) unused = `${name}-${number}`;
  return unused;
}
