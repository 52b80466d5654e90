import { useMutation, useQuery } from "@tanstack/react-query";
import type { Middleware } from "openapi-fetch";
import { type ReactNode, useEffect, useState } from "react";

import { analysis, hasCode, hasStatus } from "@/shared/console/api";
import { Button, type ButtonProps } from "@/shared/console/components/button";
import { ErrorNotice, Notice } from "@/shared/console/components/notice";
import { Empty } from "@/shared/console/components/states";
import { getDataset } from "@/shared/console/datasets";

import { refreshSubject } from "./refresh";
import { useSubject } from "./subject";

const GONE = 410;

/** Shows the subject's one version, and says when there is a newer one, or when it is gone. */
export function Pinned({ behind, children }: { behind?: boolean; children: ReactNode }) {
  const { dataset, study } = useSubject();
  const [gone, setGone] = useGone(dataset.version);
  const { data: current = dataset, error } = useQuery({
    queryKey: ["current-version", dataset.id, dataset.version],
    queryFn: () => getDataset(dataset.id),
    refetchInterval: 15_000,
    gcTime: 0,
  });
  if (gone || hasStatus(error, 404)) {
    return (
      <div className="card" role="alert">
        <Empty
          title="These results are no longer kept"
          action={<UpdateButton variant="primary" onUpdated={() => setGone("")} />}
        >
          They were replaced or deleted, or someone’s answers were erased.
        </Empty>
      </div>
    );
  }
  return (
    <>
      {(behind === true || current.version !== dataset.version) && (
        <Notice action={<UpdateButton small />}>
          The {study?.live ? "study" : "dataset"} has changed since this page was opened.
        </Notice>
      )}
      {children}
    </>
  );
}

/** Any result or download of the page may be the one that finds out. */
function useGone(version: string) {
  const [gone, setGone] = useState("");
  useEffect(() => {
    const watch: Middleware = {
      onResponse: ({ request, response }) => {
        if (response.status === GONE && request.url.includes(version)) setGone(version);
      },
    };
    analysis.use(watch);
    return () => analysis.eject(watch);
  }, [version]);
  return [gone === version, setGone] as const;
}

function UpdateButton({ onUpdated, ...button }: ButtonProps & { onUpdated?: () => void }) {
  const subject = useSubject();
  const updating = useMutation({ mutationFn: () => refreshSubject(subject), onSuccess: onUpdated });
  return (
    <Button icon="refresh" busy={updating.isPending} onClick={() => updating.mutate()} {...button}>
      Update
    </Button>
  );
}

/** Why an edit of the subject failed. One from a stale version can be tried again after an update. */
export function EditFailure({ error, reset }: { error: Error | null; reset: () => void }) {
  if (!hasCode(error, "stale")) return <ErrorNotice error={error} />;
  return (
    <Notice tone="bad" action={<UpdateButton small onUpdated={reset} />}>
      Nothing was changed, as this page is out of date. Update, and try again.
    </Notice>
  );
}
