/** The one place where the server's failures are worded for the console. */
import { FIELD_LABELS } from "./field-labels";
import { words } from "./format";
import { RULE_NAMES, RULES } from "./rules";

export interface FieldProblem {
  field: string;
  message: string;
  code?: string;
  values?: Record<string, unknown>;
}

const MOST_LINES = 10;

/** For failures whose own words speak of headers, commands or fields' names. */
const BY_CODE: Record<string, string> = {
  unauthorized: "Your sign-in has ended. Sign in again.",
  version_gone: "These results are no longer kept. Update the page to get the current ones.",
  owes_money:
    "Some payments are unsettled, and their records would be lost. Settle them on the Pay page first.",
  slug_taken: "Another study has this short name. Choose another.",
};

/** The server may put names in backticks, as for a terminal. */
export function plainly(text: string) {
  return text.replace(
    /`([^`]*)`/g,
    (_, name: string) => `“${labelIn(FIELD_LABELS, name) ?? name}”`,
  );
}

const labelIn = (labels: Record<string, string>, name: string) =>
  Object.hasOwn(labels, name) ? labels[name] : undefined;

function partLabel(name: string, parent?: string) {
  if (parent === "sources") return `“${name}”`;
  const [rule, parentRule] = [name, parent].map((part) => RULE_NAMES.find((it) => it === part));
  if (rule) return RULES[rule].title;
  const threshold = parentRule && labelIn(RULES[parentRule].thresholds, name);
  return threshold ?? labelIn(FIELD_LABELS, name) ?? words(name);
}

/** `design.scales.0.low` as "Scale 1, Lowest score". */
export function placeLabel(field: string) {
  const whole = labelIn(FIELD_LABELS, field);
  if (whole) return whole;
  const parts = field
    .replace(/^design\b/, "")
    .split(".")
    .filter(Boolean);
  const labels: string[] = [];
  parts.forEach((part, index) => {
    const parent = parts[index - 1];
    if (parent === "sources" || !/^\d+$/.test(part)) labels.push(partLabel(part, parent));
    else if (parent === "round") labels.push(`Block ${Number(part) + 1}`);
    else labels.push(`${labels.pop()?.replace(/s$/, "") ?? "Item"} ${Number(part) + 1}`);
  });
  return labels.join(", ");
}

/** A field's fault, for showing away from the field. */
export const withPlace = ({ field, message }: FieldProblem) =>
  [placeLabel(field), message].filter(Boolean).join(": ");

/** A field's fault, for showing beside the field. */
export function wordField(problem: FieldProblem): FieldProblem {
  const { field, code = "", message } = problem;
  if (code !== "unknown_field") return { ...problem, message: BY_CODE[code] ?? plainly(message) };
  // No control stands for it, so the fault is its parent's.
  const parts = field.split(".");
  const text = `There is no setting “${parts.pop() ?? ""}”. Check its spelling, or remove it.`;
  return { ...problem, field: parts.join("."), message: text };
}

/** A whole failure. `fields` are worded already. */
export function wordFailure(code: string, detail: string, fields: FieldProblem[]) {
  if (!fields.length) return BY_CODE[code] ?? plainly(detail);
  const lines = fields.slice(0, MOST_LINES).map(withPlace);
  if (fields.length > MOST_LINES) lines.push(`… and ${fields.length - MOST_LINES} more.`);
  return lines.join("\n");
}
