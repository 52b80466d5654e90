import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";

import { imaging } from "@/shared/console/api";
import { Card } from "@/shared/console/components/card";
import { Checkbox, SelectField, TextField } from "@/shared/console/components/field";
import { Notice } from "@/shared/console/components/notice";
import { OriginField } from "@/shared/console/components/origin-field";
import { SimulatedNotice } from "@/shared/console/components/simulated-notice";
import { Loaded } from "@/shared/console/components/states";
import { Segments } from "@/shared/console/components/tabs";
import { count, words } from "@/shared/console/format";
import { named } from "@/shared/console/lists";
import { forgetJob, useJob, useStartedJob } from "@/shared/console/workbench/job";
import { JobStatus, StartButton } from "@/shared/console/workbench/job-button";
import { TabState, useTabState } from "@/shared/console/workbench/tab-state";
import { type Photo, photoSet, stored } from "@/shared/console/workbench/photo-set";
import { PhotosField } from "@/shared/console/workbench/photos-field";
import { unfinished } from "@/shared/console/workbench/uploads";

import { type Model, showModel, SIMULATED, useModels } from "./models";
import { ScoresFile } from "./scores-file";
import { type Training, trainingFrom } from "./training";

const SOURCES = [
  { value: "ratings", label: "A study or dataset" },
  { value: "file", label: "A file of scores" },
];

const choices = new TabState("phototo.appeal.fit", {
  source: "ratings",
  origin: "",
  scale: "",
  name: "",
  deep: true,
  /** The id of the model that was fitted last. */
  fitted: "",
});
const ratedPhotos = photoSet("phototo.appeal.rated-photos");

// A fit is followed whatever the form says by now: a reload forgets the file of scores, and a live
// study's scores change while it runs.
const FIT = ["fit"];

export function FitCard() {
  const { source } = useTabState(choices);
  return (
    <Card
      title="Fit a model"
      hint="It learns what your raters liked from the photos’ features. A few hundred rated photos make a useful one."
    >
      <Segments
        label="Scores from"
        options={SOURCES}
        value={source}
        onChange={(next) => choices.update({ source: next })}
      />
      {source === "file" ? (
        <ScoresFile>{(training) => <Fitting training={training} />}</ScoresFile>
      ) : (
        <FromRatings />
      )}
      <LastFit />
    </Card>
  );
}

function LastFit() {
  const job = useStartedJob(FIT);
  const made = job.result as Model | undefined;
  useEffect(() => {
    if (!made) return;
    forgetJob(FIT);
    choices.update({ fitted: made.id });
    void showModel(made);
  }, [made]);
  const { fitted } = useTabState(choices);
  const model = useModels().data?.find(({ id }) => id === fitted);
  if (job.isStarted || !model) return <JobStatus job={job} />;
  return <Notice tone="good">“{model.name}” was fitted, and is kept under Your models.</Notice>;
}

function FromRatings() {
  const { origin, scale } = useTabState(choices);
  const found = useQuery({
    queryKey: ["training", origin, scale],
    queryFn: () => trainingFrom(origin, scale),
    enabled: !!origin,
    refetchOnWindowFocus: false,
  });
  const scales = found.data?.scales ?? [];
  return (
    <>
      <div className="grid wide">
        <OriginField
          label="Scores of"
          ifNone="Nothing has scores yet. Run a rating study, or use a file."
          study={({ answers }) => answers === "scores"}
          upload={({ reading }) => reading.kind === "scores"}
          value={origin}
          onChange={(next) => choices.update({ origin: next, scale: "" })}
        />
        {scales.length > 1 && (
          <SelectField
            label="Scale"
            options={named(scales, words)}
            value={scale}
            onChange={(next) => choices.update({ scale: next })}
          />
        )}
      </div>
      {origin && (
        <Loaded query={found} loading="Gathering the scores…">
          {(training) => <Fitting training={training} ownPhotos={training.photos} />}
        </Loaded>
      )}
    </>
  );
}

function Fitting({ training, ownPhotos }: { training: Training; ownPhotos?: Photo[] | null }) {
  const { name, deep } = useTabState(choices);
  const { items, waiting } = useTabState(ratedPhotos);
  const { scores, simulated } = training;
  const photos = stored(ownPhotos ?? items);
  const title = `${simulated ? SIMULATED : ""}${name.trim() || training.name}`.slice(0, 200);
  const job = useJob(FIT, (headers) =>
    imaging.POST("/api/imaging/appeal/models", {
      body: { name: title, scores, photos, deep },
      headers,
    }),
  );
  const groups = new Set(scores.map(({ group, stimulus }) => group ?? stimulus)).size;
  return (
    <>
      {simulated && <SimulatedNotice />}
      <p>
        {count(scores.length, "stimulus", "stimuli")} with a score, in {count(groups, "group")}. The
        accuracy is measured on groups that the model has not seen.
      </p>
      {!ownPhotos && (
        <PhotosField
          set={ratedPhotos}
          title="Drop the photos that were rated"
          hint="Named as in the scores."
        />
      )}
      <div className="grid wide">
        <TextField
          label="Name of the model"
          placeholder={training.name}
          value={name}
          onChange={(next) => choices.update({ name: next })}
        />
      </div>
      <Checkbox
        label="Use a neural network’s features too"
        hint="Far more accurate. The server fetches ResNet-18 the first time."
        value={deep}
        onChange={(next) => choices.update({ deep: next })}
      />
      <StartButton
        job={job}
        lacks={!ownPhotos && (unfinished(waiting) || (!items.length && "Add the photos."))}
      >
        Fit the model
      </StartButton>
    </>
  );
}
