import { useQuery } from "@tanstack/react-query";

import { analysis, type AnalysisTypes, call, rating } from "./api";
import { queryClient } from "./query-client";
import { inStudy } from "./study";

export type Dataset = AnalysisTypes["StoredDataset"];

/** An uploaded dataset's id, or `study:SLUG` for a study's latest ratings. */
export type Origin = string;

export const studyOrigin = (slug: string): Origin => `study:${slug}`;

export const slugOf = (origin: Origin) => /^study:(.*)/.exec(origin)?.[1];

/** The `params` of a route under `/datasets/{id}`. */
export const inDataset = (id: string) => ({ params: { path: { id } } });

export const refreshDatasets = () => queryClient.invalidateQueries({ queryKey: ["datasets"] });

export const getDataset = (id: string) =>
  call(analysis.GET("/api/analysis/datasets/{id}", inDataset(id)));

export const updateLiveSnapshot = (slug: string) =>
  call(rating.PUT("/api/rating/studies/{slug}/snapshots/live", inStudy(slug)));

export async function datasetFrom(origin: Origin) {
  const slug = slugOf(origin);
  return getDataset(slug ? (await updateLiveSnapshot(slug)).dataset : origin);
}

/** Studies' snapshots are left out: they are reached through their study. */
export function useUploadedDatasets() {
  return useQuery({
    queryKey: ["datasets", "list"],
    queryFn: () => call(analysis.GET("/api/analysis/datasets")),
    select: (all) => all.filter((dataset) => !dataset.snapshot),
    staleTime: 0,
  });
}

/** A file's name in a form that keeps it apart from real results when it is simulated. */
export function fileName(dataset: Pick<Dataset, "name" | "simulated">, ending: string) {
  const stem = dataset.name
    .replace(/\.(csv|tsv|txt|xlsx|parquet|json)$/i, "")
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-")
    .toLowerCase()
    .slice(0, 60);
  return [dataset.simulated && "simulated", stem, ending].filter(Boolean).join("-");
}
