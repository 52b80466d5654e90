import { useQuery } from "@tanstack/react-query";

import { analysis, call, imaging } from "@/shared/console/api";
import { Card } from "@/shared/console/components/card";
import { Checkboxes } from "@/shared/console/components/checkboxes";
import { Checkbox } from "@/shared/console/components/field";
import { OriginField } from "@/shared/console/components/origin-field";
import { Loaded } from "@/shared/console/components/states";
import { datasetFrom, inDataset } from "@/shared/console/datasets";
import { count } from "@/shared/console/format";
import { identity } from "@/shared/console/identity";
import { useJob } from "@/shared/console/workbench/job";
import { JobButton } from "@/shared/console/workbench/job-button";
import { TabState, useTabState } from "@/shared/console/workbench/tab-state";

import { type Model, MODEL_OPTIONS, useSession } from "../session";
import { TriageResults } from "./triage-results";

interface Choices {
  origin: string;
  models: Model[];
  withRecordings: boolean;
  /** The shots that the researcher names, by group. */
  worst: Record<string, string>;
}

const choices = new TabState<Choices>("phototo.gaze.triage", {
  origin: "",
  models: ["aim", "sun", "judd"],
  withRecordings: true,
  worst: {},
});

/** Fixations and models' maps for each shot, once the researcher asks for them. */
function useShots() {
  const { photos, session } = useSession();
  const { models, withRecordings } = useTabState(choices);
  const body = {
    ...session,
    recordings: withRecordings ? session.recordings : [],
    models,
    groups: Object.fromEntries(
      photos.flatMap(({ name, content }) => (content ? [[name, content]] : [])),
    ),
  };
  return useJob(["shots", body], (headers) =>
    imaging.POST("/api/imaging/gaze/shots", { body, headers }),
  );
}

export default function TriagePage() {
  const { origin, worst } = useTabState(choices);
  const shots = useShots();
  const gaze = shots.result;
  const triage = useQuery({
    queryKey: ["triage", origin, gaze && identity(gaze), worst],
    queryFn: async () => {
      const { id } = await datasetFrom(origin);
      const body = { gaze, worst: Object.values(worst).filter(Boolean) };
      return call(analysis.POST("/api/analysis/datasets/{id}/triage", { ...inDataset(id), body }));
    },
    enabled: !!origin,
    placeholderData: (last, query) => (query?.queryKey[1] === origin ? last : undefined),
    refetchOnWindowFocus: false,
  });
  return (
    <>
      <Card
        title="How people pick the best shot"
        hint="From a triage study’s picks, and the visits to each shot that the browser recorded."
      >
        <div className="grid wide">
          <OriginField
            label="Picks from"
            ifNone="There is no triage study yet. Design one under Studies, or upload one’s export under Datasets."
            study={({ grouped }) => grouped}
            upload={({ reading }) => reading.kind === "choices" && reading.layout !== "pairs"}
            value={origin}
            onChange={(next) => choices.update({ origin: next, worst: {} })}
          />
        </div>
        {origin && <GazeOptions shots={shots} />}
      </Card>
      {origin && (
        <Loaded query={triage} loading="Analysing the picks…">
          {(results) => (
            <TriageResults
              results={results}
              named={worst}
              onName={(group, shot) => choices.update({ worst: { ...worst, [group]: shot } })}
            />
          )}
        </Loaded>
      )}
    </>
  );
}

function GazeOptions({ shots }: { shots: ReturnType<typeof useShots> }) {
  const { photos, hasRecordings, lacks } = useSession();
  const { models, withRecordings } = useTabState(choices);
  return (
    <div className="panel stack">
      <h3>Add fixations and saliency models</h3>
      {hasRecordings && (
        <Checkbox
          label="Use the recordings under Data"
          hint="Observers must be named as the raters are."
          value={withRecordings}
          onChange={(on) => choices.update({ withRecordings: on })}
        />
      )}
      <Checkboxes
        options={MODEL_OPTIONS}
        label="Models"
        value={models}
        onChange={(next) => choices.update({ models: next })}
      />
      <JobButton
        job={shots}

        lacks={
          lacks ||
          (!photos.length && "First add the shots under Data, or take the study’s stimuli there.")
        }
      >
        {photos.length ? `Measure the ${count(photos.length, "shot")}` : "Measure the shots"}
      </JobButton>
    </div>
  );
}
