import { imaging, type ImagingTypes } from "@/shared/console/api";
import { Button } from "@/shared/console/components/button";
import { Card } from "@/shared/console/components/card";
import { Checkboxes } from "@/shared/console/components/checkboxes";
import { type Column, DataTable } from "@/shared/console/components/data-table";
import { Meanings } from "@/shared/console/components/meanings";
import { Sentences } from "@/shared/console/components/sentences";
import { saveCsv } from "@/shared/console/csv";
import { useJob } from "@/shared/console/workbench/job";
import { JobButton } from "@/shared/console/workbench/job-button";
import { TabState, useTabState } from "@/shared/console/workbench/tab-state";
import { photoSet, stored } from "@/shared/console/workbench/photo-set";
import { PhotosField } from "@/shared/console/workbench/photos-field";
import { unfinished } from "@/shared/console/workbench/uploads";

import { MODEL_OPTIONS, MODELS, sourceTitle, useSession } from "../session";

const choice = new TabState("phototo.gaze.scored-models", { models: MODELS });
const ownMaps = photoSet("phototo.gaze.maps");

const METRICS = ["auc", "sim", "nss", "cc", "kl"] as const;

const MEANINGS = {
  AUC: "How often a fixated place has a higher value than any other. 0.5 is chance.",
  SIM: "The overlap with people’s map, from 0 to 1.",
  NSS: "The map’s mean z-score at the fixations. 0 is chance.",
  CC: "The correlation with people’s map.",
  KL: "The divergence from people’s map. Here alone, lower is better.",
};

type Row = ImagingTypes["ModelScores"];

const COLUMNS: Column<Row>[] = [
  { title: "Model", value: (row) => sourceTitle(row.model), width: 110 },
  ...METRICS.map((name) => ({
    title: name.toUpperCase(),
    value: (row: Row) => row[name],
    digits: 3,
    width: 80,
  })),
  { title: "Photos", value: (row) => row.photos, digits: 0, width: 80 },
];

function saveScores({ photos }: ImagingTypes["Scoreboard"]) {
  const rows = photos.map((row) => [row.stimulus, row.model, ...METRICS.map((name) => row[name])]);
  saveCsv([["stimulus", "model", ...METRICS], ...rows], "saliency-scores.csv");
}

export function ScoresCard() {
  const { hasRecordings, lacks, session } = useSession();
  const { models } = useTabState(choice);
  const maps = useTabState(ownMaps);
  const body = { ...session, models, maps: maps.items.length ? stored(maps.items) : null };
  const job = useJob(["scores", body], (headers) =>
    imaging.POST("/api/imaging/gaze/scores", { body, headers }),
  );
  const missing =
    lacks ||
    (!hasRecordings && "Scoring needs people’s fixations. Add recordings under Data.") ||
    unfinished(maps.waiting) ||
    (!models.length && !body.maps && "Tick a model, or add maps.");
  const board = job.result;
  return (
    <Card
      title="How well they predict"
      hint="Each model’s maps against the recorded fixations, averaged over the photos."
    >
      <Checkboxes
        options={MODEL_OPTIONS}
        label="Models to score"
        value={models}
        onChange={(next) => choice.update({ models: next })}
      />
      <details open={maps.items.length > 0 || undefined}>
        <summary>Score maps from another model too</summary>
        <div className="stack">
          <PhotosField
            set={ownMaps}
            title="Drop the maps"
            hint="Greyscale images, each named after its photo."
          />
        </div>
      </details>
      <JobButton job={job} lacks={missing}>
        Score
      </JobButton>
      {board && (
        <>
          <DataTable
            label="Scores of the models"
            rows={board.models}
            columns={COLUMNS}
            rowKey={(row) => row.model}
            initialSort={{ title: "AUC", descending: true }}
          />
          <Sentences>{board.notes}</Sentences>
          <Meanings terms={MEANINGS} />
          <div className="row">
            <Button small icon="download" onClick={() => saveScores(board)}>
              Download each photo’s scores
            </Button>
          </div>
        </>
      )}
    </Card>
  );
}
