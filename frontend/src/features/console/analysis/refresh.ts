import { refreshDatasets } from "@/shared/console/datasets";
import { queryClient } from "@/shared/console/query-client";
import { refreshStudy } from "@/shared/console/study";

import type { Subject } from "./subject";

/** Numbers must not change under a reader, nor be old ones on a new visit. */
export const HELD_STILL = { refetchOnWindowFocus: false, refetchOnReconnect: false, gcTime: 0 };

/** Moves the page to the dataset's current version. Nothing else does. */
export const refreshSubject = ({ study }: Pick<Subject, "study">) =>
  Promise.all([
    queryClient.invalidateQueries({ queryKey: ["subject"] }),
    refreshDatasets(),
    study && refreshStudy(study.slug),
  ]);
