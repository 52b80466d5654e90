import { rating } from "@/shared/console/api";
import { useLive } from "@/shared/console/study";

export const useProgress = () =>
  useLive(
    "progress",
    (options) => rating.GET("/api/rating/studies/{slug}/progress", options),
    3000,
  );

export const useQuota = () =>
  useLive("quota", (options) => rating.GET("/api/rating/studies/{slug}/quota", options), 5000);

export const useComments = () =>
  useLive(
    "comments",
    (options) => rating.GET("/api/rating/studies/{slug}/comments", options),
    10_000,
  );

export const useJobs = () =>
  useLive("jobs", (options) => rating.GET("/api/rating/studies/{slug}/jobs", options), 5000);
