import { call, rating, type RatingTypes } from "@/shared/console/api";
import { ActionButton } from "@/shared/console/components/action-button";
import { Notice } from "@/shared/console/components/notice";
import { count } from "@/shared/console/format";
import { useCanEdit } from "@/shared/console/grant";
import { refreshStudy, useStudy } from "@/shared/console/study";
import { plainly } from "@/shared/console/wording";

import { useJobs } from "./queries";

type Job = RatingTypes["ListedJob"];
type Alike = [Job, ...Job[]];

const WORK: Partial<Record<Job["kind"], string>> = {
  prepare: "Making the stimuli",
  "set quotas": "Updating the quotas",
  measure: "Measuring the photos’ features",
  simulate: "Simulating a crowd",
  screen: "Screening the raters",
  "update datasets": "Updating the results",
  "send order": "Sending an order to a recruiter",
  "poll recruiters": "Asking the recruiter for news",
  "deliver webhook": "Sending a webhook",
};

/** Jobs that met the same trouble, such as many webhooks, are told of once. */
function troubles(jobs: Job[]) {
  const groups = new Map<string, Alike>();
  for (const job of jobs.filter(({ error }) => error)) {
    const key = [job.kind, job.state === "failed", job.error].join();
    groups.set(key, [job, ...(groups.get(key) ?? [])]);
  }
  return [...groups];
}

/** The study's background work that has failed, or is being tried again. */
export function TroubledWork() {
  return troubles(useJobs().data ?? []).map(([key, jobs]) => <Trouble key={key} jobs={jobs} />);
}

function Trouble({ jobs }: { jobs: Alike }) {
  const { slug } = useStudy();
  const canEdit = useCanEdit();
  const [{ kind, state, error }] = jobs;
  const failed = state === "failed";

  async function retry() {
    try {
      for (const { id } of jobs) {
        const params = { path: { slug, job: id } };
        await call(rating.POST("/api/rating/studies/{slug}/jobs/{job}/retry", { params }));
      }
    } finally {
      await refreshStudy(slug);
    }
  }

  return (
    <Notice
      tone={failed ? "bad" : "warning"}
      action={
        failed &&
        canEdit && (
          <ActionButton small action={retry}>
            Try again
          </ActionButton>
        )
      }
    >
      <strong>
        {WORK[kind] ?? "Background work"} {failed ? "has failed" : "is held up"}
        {jobs.length > 1 && ` (${count(jobs.length, "job")})`}.
      </strong>{" "}
      {!failed && "The server keeps trying by itself. "}
      {"\n"}Cause: {plainly(error ?? "")}
    </Notice>
  );
}
