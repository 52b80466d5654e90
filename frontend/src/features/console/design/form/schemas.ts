import createClient from "openapi-fetch";

import { call, signedFetch } from "@/shared/console/api";
import { queryClient } from "@/shared/console/query-client";
import { type StepKind, stepKindsQuery } from "@/shared/console/step-kinds";

import type { Design } from "../draft/design";

/** The part of JSON Schema that the rating API's OpenAPI document uses. */
export interface Schema {
  $ref?: string;
  type?: string;
  title?: string;
  description?: string;
  format?: string;
  maxLength?: number;
  default?: unknown;
  const?: unknown;
  enum?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  /** Set here, in place of an `anyOf` with null. */
  nullable?: boolean;
}

export interface Schemas {
  design: Schema;
  /** A design in which nothing is set. */
  defaults: Design;
  kinds: StepKind[];
  /** By kind. */
  sources: Map<string, Schema>;
}

interface Document {
  components: { schemas: Record<string, Schema> };
}

/** The schema with its references followed, and each optional value as one schema. */
function resolved({ $ref, anyOf, ...own }: Schema, document: Document): Schema {
  const resolve = (schema: Schema) => resolved(schema, document);
  const each = (named?: Record<string, Schema>) =>
    named && Object.fromEntries(Object.entries(named).map(([name, it]) => [name, resolve(it)]));
  if ($ref)
    return { ...resolve(document.components.schemas[$ref.split("/").pop() ?? ""] ?? {}), ...own };
  if (anyOf) {
    const nullable = anyOf.some(({ type }) => type === "null");
    return { ...resolve(anyOf.find(({ type }) => type !== "null") ?? {}), ...own, nullable };
  }
  return {
    ...own,
    items: own.items && resolve(own.items),
    oneOf: own.oneOf?.map(resolve),
    properties: each(own.properties),
    patternProperties: each(own.patternProperties),
  };
}

function schemasIn(document: Document, kinds: StepKind[]): Schemas {
  const design = resolved({ $ref: "Design-Input" }, document);
  const sources =
    Object.values(design.properties?.sources?.patternProperties ?? {})[0]?.oneOf ?? [];
  return {
    design,
    defaults: defaultsOf(design) as Design,
    kinds,
    sources: new Map(sources.map((kind) => [String(kind.properties?.kind?.const), kind])),
  };
}

interface Paths {
  "/api/rating/openapi.json": {
    get: { responses: { 200: { content: { "application/json": Document } } } };
  };
}

/** Defaults, and kinds of source and of step, are the server's own, so a new one needs no code here. */
export function loadSchemas() {
  const client = createClient<Paths>({ baseUrl: location.origin, fetch: signedFetch });
  return queryClient.query({
    queryKey: ["schemas"],
    queryFn: async () => {
      const document = call(client.GET("/api/rating/openapi.json"));
      return schemasIn(...(await Promise.all([document, queryClient.query(stepKindsQuery)])));
    },
    staleTime: Infinity,
    gcTime: Infinity,
  });
}

/** The value that a form starts with. */
export function defaultsOf(schema: Schema): unknown {
  const given = schema.const ?? schema.default;
  // The default of a decimal is written as text.
  if (given != null) return schema.type === "number" ? Number(given) : given;
  if (schema.nullable) return null;
  if (schema.properties) {
    return Object.fromEntries(
      Object.entries(schema.properties).map(([name, it]) => [name, defaultsOf(it)]),
    );
  }
  const empty: Record<string, unknown> = { string: "", array: [], object: {}, boolean: false };
  return schema.enum?.[0] ?? empty[schema.type ?? ""] ?? null;
}
