import "./workbench.css";

import { ActionButton } from "../components/action-button";
import { Button } from "../components/button";
import { Progress } from "../components/figures";
import { ErrorNotice, Notice } from "../components/notice";
import { number } from "../format";
import type { StartedJob, useJob } from "./job";

interface JobButtonProps {
  job: ReturnType<typeof useJob<unknown>>;
  /** What must be done before it can start. */
  lacks?: string | false;
  children: string;
}

export function JobButton(props: JobButtonProps) {
  return (
    <>
      <StartButton {...props} />
      <JobStatus job={props.job} />
    </>
  );
}

export function StartButton({ job, lacks, children }: JobButtonProps) {
  return (
    <>
      <div className="row">
        <Button
          variant={job.result ? "plain" : "primary"}
          busy={job.isRunning}
          disabled={!!lacks}
          onClick={job.start}
        >
          {children}
        </Button>
        <span className="hint" role="status">
          {lacks || (job.isRunning && "It goes on if you leave this page.")}
        </span>
      </div>
      <ErrorNotice error={job.refusal} />
    </>
  );
}

export function JobStatus({ job }: { job: StartedJob }) {
  if (!job.isRunning) {
    if (job.state === "cancelled") return <Notice tone="neutral">This was cancelled.</Notice>;
    return job.failure && <Notice tone="bad">{job.failure}</Notice>;
  }
  const { done = 0, total = 0 } = job.progress ?? {};
  return (
    <div className="job-status">
      <Progress label="Progress" share={total && done / total}>
        {standing(job)}
      </Progress>
      <ActionButton small action={job.cancel}>
        Cancel
      </ActionButton>
    </div>
  );
}

function standing({ isOutOfReach, progress, state }: StartedJob) {
  if (isOutOfReach) return "The server does not answer. The work goes on when it is back.";
  if (progress) return `${progress.stage}: ${number(progress.done)} of ${number(progress.total)}`;
  return state === "waiting" ? "Waiting for its turn…" : "Starting…";
}
