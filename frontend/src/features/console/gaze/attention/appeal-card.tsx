import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { analysis, type AnalysisTypes, call, fileBody } from "@/shared/console/api";
import { Button, ButtonLink } from "@/shared/console/components/button";
import { Card } from "@/shared/console/components/card";
import { type Column, DataTable } from "@/shared/console/components/data-table";
import { ErrorNotice, Notice } from "@/shared/console/components/notice";
import { OriginField } from "@/shared/console/components/origin-field";
import { SimulatedNotice } from "@/shared/console/components/simulated-notice";
import { datasetFrom, inDataset, refreshDatasets, slugOf } from "@/shared/console/datasets";
import { count, number, words } from "@/shared/console/format";
import { useCanEdit } from "@/shared/console/grant";
import { identity } from "@/shared/console/identity";

import { MOVEMENTS, requestTable, type Results } from "./indicators";

const TITLES: Record<string, string> = MOVEMENTS;

type Statistic = Omit<AnalysisTypes["MovementStatistic"], "ci95"> & { ci95: number[] | null };

const COLUMNS: Column<Statistic>[] = [
  { title: "Statistic", value: (row) => TITLES[row.name] ?? words(row.name), width: 190 },
  { title: "Mean", value: (row) => row.mean, digits: 1 },
  { title: "Standard error", value: (row) => row.standard_error, digits: 2 },
  { title: "r with appeal", value: (row) => row.r, digits: 2 },
  {
    title: "95% interval",
    cell: ({ ci95 }) => ci95?.map((end) => number(end, 2)).join(" to ") ?? "–",
    digits: 2,
    width: 140,
  },
  { title: "n", value: (row) => row.n, digits: 0 },
];

export function AppealCard({ results }: { results: Results }) {
  const [origin, setOrigin] = useState("");
  const canEdit = useCanEdit();
  return (
    <Card
      title="Does it bear on appeal?"
      hint="Attach the indicators to ratings of the same photos, and their report tests each against the scores."
    >
      <div className="grid wide">
        <OriginField
          label="Ratings of these photos"
          ifNone="There are none yet. Run a study, or upload a ratings file under Datasets."
          value={origin}
          onChange={setOrigin}
        />
      </div>
      {origin && canEdit && <Attaching key={origin} {...{ origin, results }} />}
      {origin && results.movements.length > 0 && <Correlating {...{ origin, results }} />}
    </Card>
  );
}

interface Joining {
  origin: string;
  results: Results;
}

function Attaching({ origin, results }: Joining) {
  const attaching = useMutation({
    mutationFn: async () => {
      const [{ id }, table] = await Promise.all([
        datasetFrom(origin),
        call(requestTable(results, "indicators", "csv")),
      ]);
      const params = { path: { id, what: "stimuli" as const } };
      return call(
        analysis.POST("/api/analysis/datasets/{id}/attributes/{what}", {
          params,
          ...fileBody(table),
        }),
      );
    },
    onSuccess: refreshDatasets,
  });
  const slug = slugOf(origin);
  const report = (
    <ButtonLink
      small
      to={`${slug ? `/studies/${slug}` : `/datasets/${origin}`}/results?view=report`}
    >
      See the report
    </ButtonLink>
  );
  return (
    <>
      <div className="row">
        <Button variant="primary" busy={attaching.isPending} onClick={() => attaching.mutate()}>
          Attach the indicators
        </Button>
      </div>
      <ErrorNotice error={attaching.error} />
      {attaching.data && (
        <Notice tone="good" action={report}>
          {attaching.data.reading.attachments.stimuli}
        </Notice>
      )}
    </>
  );
}

function Correlating({ origin, results }: Joining) {
  const correlated = useQuery({
    queryKey: ["movements", origin, identity(results)],
    queryFn: async () => {
      const { id } = await datasetFrom(origin);
      return call(
        analysis.POST("/api/analysis/datasets/{id}/movements", {
          ...inDataset(id),
          body: results.movements,
        }),
      );
    },
    enabled: false,
  });
  const found = correlated.data;
  return (
    <>
      <div className="row">
        <Button
          variant={found ? "plain" : "primary"}
          busy={correlated.isFetching}
          onClick={() => void correlated.refetch()}
        >
          Correlate the eye movements
        </Button>
      </div>
      <ErrorNotice error={correlated.error} />
      {found?.simulated && <SimulatedNotice />}
      {found && (
        <>
          <DataTable
            label="Eye movements against appeal"
            rows={found.statistics}
            columns={COLUMNS}
            rowKey={(row) => row.name}
          />
          <p className="hint">
            {found.against === "own z-scores"
              ? "Appeal is each observer’s own rating, as a z-score."
              : "No observer is among the raters, so appeal is each photo’s mean z-score."}
            {found.unmatched > 0 && ` ${count(found.unmatched, "viewing")} had no kept rating.`}{" "}
            {Object.values(found.reasons).join(" ")}
          </p>
        </>
      )}
    </>
  );
}
