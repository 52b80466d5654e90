import createClient from "openapi-fetch";

import type * as Analysis from "@/api/analysis";
import type * as Imaging from "@/api/imaging";
import type * as Rating from "@/api/rating";

import { noteServerTime } from "./clock";
import { getToken } from "./token";
import { type FieldProblem, wordFailure, wordField } from "./wording";

export type RatingTypes = Rating.components["schemas"];
export type ImagingTypes = Imaging.components["schemas"];
export type AnalysisTypes = Analysis.components["schemas"];
export type { FieldProblem };

/** A refusal or failure, worded for the page. Its status is 0 if no server answered. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly fields: FieldProblem[] = [],
    readonly code = "",
  ) {
    super(message);
  }

  get mayPass() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof ApiError && error.status === status;

export const hasCode = (error: unknown, code: string) =>
  error instanceof ApiError && error.code === code;

export async function signedFetch(request: Request) {
  const token = getToken();
  if (token && !request.headers.has("Authorization")) {
    request.headers.set("Authorization", `Bearer ${token}`);
  }
  try {
    const response = await fetch(request);
    noteServerTime(response);
    return response;
  } catch (error) {
    if (request.signal.aborted) throw error;
    throw new ApiError(0, "The server does not answer. Check your connection and that it runs.");
  }
}

const options = { baseUrl: location.origin, fetch: signedFetch };

export const rating = createClient<Rating.paths>(options);
export const imaging = createClient<Imaging.paths>(options);
export const analysis = createClient<Analysis.paths>(options);

export type Reply<Data> = Promise<{ data?: Data; error?: unknown; response: Response }>;

/** The body of a reply, or an `ApiError`. */
export async function call<Data>(reply: Reply<Data>): Promise<Data> {
  const { data, error, response } = await reply;
  if (response.ok) return data as Data;
  // A gateway's failure is no problem document.
  const {
    code = "",
    detail = `The server answered with error ${response.status}. Try again shortly.`,
    errors = [],
  } = (error ?? {}) as Partial<RatingTypes["ProblemDocument"]>;
  const fields = errors.map(wordField);
  throw new ApiError(response.status, wordFailure(code, detail, fields), fields, code);
}

/** The header that has an edit refused unless this revision or version is still the latest. */
export const ifMatch = (tag: string) => ({ "if-match": `"${tag}"` });

/** The options that send a file as a request's raw body. */
export function fileBody(file: Blob) {
  return {
    body: "", // OpenAPI types bytes as a string.
    bodySerializer: () => file,
    headers: { "Content-Type": "application/octet-stream" },
  };
}

/** The message for one field of a refused request, or for anything inside that field. */
export function fieldError(error: unknown, field: string) {
  const problems = error instanceof ApiError ? error.fields : [];
  return problems.find((problem) => `${problem.field}.`.startsWith(`${field}.`))?.message;
}
