import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";

import { call, ifMatch, rating, type RatingTypes, type Reply } from "./api";
import { queryClient } from "./query-client";

export type Study = RatingTypes["Study"];

/** How soon a page shows what a colleague has done. */
const FOLLOW_MS = 3000;

/** The `params` of a route under `/studies/{slug}`. */
export const inStudy = (slug: string) => ({ params: { path: { slug } } });

/** The same, for a change that must be refused if the study is no longer as it was shown. */
export const asShown = ({ slug, revision }: Pick<Study, "slug" | "revision">) => ({
  ...inStudy(slug),
  headers: ifMatch(revision),
});

/** Every query about one study has a key that starts with `["studies", slug]`. */
export const refreshStudy = (slug: string) =>
  queryClient.invalidateQueries({ queryKey: ["studies", slug] });

export const studyQuery = (slug: string) =>
  queryOptions({
    queryKey: ["studies", slug, "study"],
    queryFn: () => call(rating.GET("/api/rating/studies/{slug}", inStudy(slug))),
    refetchInterval: ({ state: { data } }) =>
      data && !data.ready && !data.problem ? 1000 : FOLLOW_MS,
  });

/** Shows a study as the server just returned it, and reads the rest about it again. */
export function storeStudy(study: Study) {
  queryClient.setQueryData(studyQuery(study.slug).queryKey, study);
  void refreshStudy(study.slug);
}

export function useStudies() {
  return useQuery({
    queryKey: ["study-list"],
    queryFn: () => call(rating.GET("/api/rating/studies")),
    staleTime: 0,
    refetchInterval: FOLLOW_MS,
  });
}

export const StudyContext = createContext<Study | null>(null);

/** The study of a page under `/studies/:slug`. */
export function useStudy() {
  const study = use(StudyContext);
  if (!study) throw new Error("This page is not under a study's route.");
  return study;
}

/** A part of the study that is read again every so often, and at once when the study is edited. */
export function useLive<Data>(
  name: string,
  read: (options: ReturnType<typeof inStudy>) => Reply<Data>,
  everyMs: number | ((data?: Data) => number),
) {
  const { slug, revision } = useStudy();
  return useQuery({
    queryKey: ["studies", slug, name, revision],
    queryFn: () => call(read(inStudy(slug))),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (typeof everyMs === "number" ? everyMs : everyMs(state.data)),
  });
}

/** What a researcher must know before handing out a source's link. */
export function linkHint(link = "") {
  if (/^https?:\/\/(127\.|localhost|\[::1\])/.test(link)) {
    return "This address works only on the server’s own computer. For others to play, run Phototo at a public address (PHOTOTO_PUBLIC_URL).";
  }
  if (link.includes("{{ID}}")) return "Put each participant’s number in place of {{ID}}.";
  if (/[{%]/.test(link)) return "Paste it as it is. The recruiter fills in the placeholders.";
}

export const getStimuli = (slug: string) =>
  call(rating.GET("/api/rating/studies/{slug}/stimuli", inStudy(slug)));
