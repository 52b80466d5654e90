import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";

import { call, hasStatus, rating } from "@/shared/console/api";
import { useSettled } from "@/shared/console/hooks";
import { identity } from "@/shared/console/identity";

import { problemsIn } from "./problems";
import type { Draft } from "./store";

const CHECK_AFTER_MS = 400;

/** The server's view of the design as it is typed: what it comes to, or what is wrong with it. */
export function useCheck({ design, photos, notes }: Draft) {
  const typed = useMemo(() => ({ design, photo_names: photos, notes }), [design, photos, notes]);
  const study = useSettled(typed, CHECK_AFTER_MS);
  return useQuery({
    queryKey: ["design-check", identity(study)],
    queryFn: async ({ signal }) => {
      // A missing name need not hold up the summary. Saving asks for it.
      const { title, slug } = study.design;
      const body = {
        ...study,
        design: { ...study.design, title: title || "-", slug: slug || "a" },
      };
      try {
        const outline = await call(rating.POST("/api/rating/study-checks", { body, signal }));
        return { outline, problems: [] };
      } catch (error) {
        const problems = problemsIn(error);
        if (!hasStatus(error, 422) || !problems.length) throw error;
        return { outline: null, problems };
      }
    },
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
}
