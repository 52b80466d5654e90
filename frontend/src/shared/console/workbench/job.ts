import { hashKey, skipToken, useMutation, useQuery } from "@tanstack/react-query";

import { ApiError, call, imaging, type ImagingTypes, type Reply } from "../api";
import { queryClient } from "../query-client";
import { wordFailure, wordField } from "../wording";
import { TabState, useTabState } from "./tab-state";

type Job = ImagingTypes["Job"];

const POLL_EVERY_MS = 700;
const MOST_REMEMBERED = 50;
const AS_A_JOB = { Prefer: "respond-async" };

/** The jobs that this tab started, oldest first, each under the digest of its inputs. */
const started = new TabState<{ jobs: [number, string][] }>("phototo.jobs", { jobs: [] });

function remember(key: number, id: string | null) {
  const others = started.state.jobs.filter(([other]) => other !== key).slice(-MOST_REMEMBERED);
  started.update({ jobs: id ? [...others, [key, id]] : others });
}

/** Inputs may list thousands of photos, which would fill the browser's storage. */
function digest(inputs: unknown[]) {
  let hash = 0;
  for (const letter of hashKey(inputs)) hash = (hash * 8191 + letter.charCodeAt(0)) % (2 ** 39 - 7);
  return hash;
}

export const forgetJob = (inputs: unknown[]) => remember(digest(inputs), null);

const ofJob = (id: string) => ({ params: { path: { id } } });
const isUnfinished = (job?: Job) => job?.state === "waiting" || job?.state === "running";

async function askAfter(id: string) {
  const job = await call(imaging.GET("/api/imaging/jobs/{id}", ofJob(id)));
  if (job.state !== "done") return { job };
  return { job, result: await call(imaging.GET("/api/imaging/jobs/{id}/result", ofJob(id))) };
}

const worded = ({ code, detail, errors = [] }: ImagingTypes["ProblemDocument"]) =>
  wordFailure(code, detail, errors.map(wordField));

const mayPass = (error: Error | null) => error instanceof ApiError && error.mayPass;

/** The job that this tab last started on these inputs, before a reload too. */
export function useStartedJob(inputs: unknown[]) {
  const key = digest(inputs);
  const id = useTabState(started).jobs.find(([other]) => other === key)?.[1];
  const { data, error, refetch } = useQuery({
    queryKey: ["job", id],
    queryFn: id ? () => askAfter(id) : skipToken,
    staleTime: ({ state }) => (isUnfinished(state.data?.job) ? 0 : Infinity),
    // A job outlives its server, so it is asked after until one answers again.
    refetchInterval: ({ state }) =>
      (state.error ? mayPass(state.error) : isUnfinished(state.data?.job)) && POLL_EVERY_MS,
  });
  const job = data?.job;
  return {
    key,
    result: data?.result,
    state: job?.state,
    progress: job?.progress,
    isStarted: !!id,
    isRunning: !!id && (error ? mayPass(error) : !job || isUnfinished(job)),
    isOutOfReach: mayPass(error),
    failure: (mayPass(error) ? undefined : error?.message) ?? (job?.error && worded(job.error)),
    cancel: async () => {
      if (id) await call(imaging.POST("/api/imaging/jobs/{id}/cancel", ofJob(id)));
      await refetch();
    },
  };
}

export type StartedJob = ReturnType<typeof useStartedJob>;

/**
 * Work on the server that starts at a button. `send` calls its route with the given headers.
 * The result belongs to its `inputs`: with others there is none.
 */
export function useJob<Answer>(
  inputs: unknown[],
  send: (headers: typeof AS_A_JOB) => Reply<Answer>,
) {
  const job = useStartedJob(inputs);
  const starting = useMutation({
    mutationFn: async (key: number) => {
      const { id } = (await call(send(AS_A_JOB))) as Job;
      // The same request has the same id, so an earlier failure may still be cached.
      void queryClient.resetQueries({ queryKey: ["job", id] });
      remember(key, id);
    },
  });
  const isForThese = starting.variables === job.key;
  return {
    ...job,
    result: job.result as Exclude<Answer, Job> | undefined,
    isRunning: job.isRunning || (isForThese && starting.isPending),
    refusal: isForThese ? starting.error : null,
    start: () => starting.mutate(job.key),
  };
}
