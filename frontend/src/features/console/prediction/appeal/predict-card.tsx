import { imaging, type ImagingTypes } from "@/shared/console/api";
import { Button } from "@/shared/console/components/button";
import { Card } from "@/shared/console/components/card";
import { Paged } from "@/shared/console/components/paged";
import { saveCsv } from "@/shared/console/csv";
import { fileName } from "@/shared/console/datasets";
import { number } from "@/shared/console/format";
import { useJob } from "@/shared/console/workbench/job";
import { JobButton } from "@/shared/console/workbench/job-button";
import { useTabState } from "@/shared/console/workbench/tab-state";
import { photoSet, stored } from "@/shared/console/workbench/photo-set";
import { PhotosField } from "@/shared/console/workbench/photos-field";
import { Thumbnail } from "@/shared/console/workbench/thumbnail";
import { unfinished } from "@/shared/console/workbench/uploads";

import { type Model, ofModel } from "./models";

const newPhotos = photoSet("phototo.appeal.new-photos");

function save(model: Model, predictions: ImagingTypes["Prediction"][]) {
  const rows = predictions.map(({ file, appeal }) => [file, appeal]);
  saveCsv(
    [["file", "appeal"], ...rows],
    fileName({ name: model.name, simulated: false }, "predictions.csv"),
  );
}

export function PredictCard({ model }: { model: Model }) {
  const { items, waiting } = useTabState(newPhotos);
  const body = { photos: stored(items) };
  const job = useJob(["predictions", model.id, body], (headers) =>
    imaging.POST("/api/imaging/appeal/models/{id}/predictions", {
      ...ofModel(model),
      body,
      headers,
    }),
  );
  const predictions = job.result?.toSorted((a, b) => b.appeal - a.appeal);
  return (
    <Card
      title="Score new photos"
      hint={`By “${model.name}”, on its raters’ scale. On photos like theirs it errs by about ${number(model.accuracy.rmse, 2)}.`}
    >
      <PhotosField studies set={newPhotos} title="Drop the photos to score" />
      <JobButton job={job} lacks={unfinished(waiting) || (!items.length && "Add some photos.")}>
        Score the photos
      </JobButton>
      {predictions && (
        <>
          <div className="row spread">
            <h3>Most appealing first</h3>
            <Button small icon="download" onClick={() => save(model, predictions)}>
              Download the scores
            </Button>
          </div>
          <Paged items={predictions} size={12} noun="photos">
            {(shown) => (
              <ol className="tiles predictions">
                {shown.map(({ file, appeal }) => {
                  const photo = items.find(({ name }) => name === file);
                  return (
                    <li key={file}>
                      {photo && <Thumbnail photo={photo} />}
                      <strong>{number(appeal, 2)}</strong>
                      <span className="hint truncate">{file}</span>
                    </li>
                  );
                })}
              </ol>
            )}
          </Paged>
        </>
      )}
    </Card>
  );
}
