import type { ParseKeys } from "i18next";

import { Refusal } from "./api";
import english from "./locales/en.json";

type Code = keyof typeof english.refusal;

/** The key of the text for a refusal. The server's own words are in English, and for programmers. */
export function refusalText(error: unknown): ParseKeys {
  const known = error instanceof Refusal && Object.hasOwn(english.refusal, error.code);
  return `refusal.${known ? (error.code as Code) : "other"}`;
}
