import { imaging, type ImagingTypes } from "@/shared/console/api";
import { Card } from "@/shared/console/components/card";
import { SelectField } from "@/shared/console/components/field";
import { Stat, Stats } from "@/shared/console/components/figures";
import { Sentences } from "@/shared/console/components/sentences";
import { number } from "@/shared/console/format";
import { useJob } from "@/shared/console/workbench/job";
import { JobButton } from "@/shared/console/workbench/job-button";
import { TabState, useTabState } from "@/shared/console/workbench/tab-state";

import { NoPhotos } from "../no-photos";
import { type Model, MODEL_TITLES, MODELS, useSession } from "../session";
import { AppealCard } from "./appeal-card";
import { IndicatorsCard } from "./indicators-card";
import { MapsCard } from "./maps-card";
import { MovementsCard } from "./movements-card";

const choice = new TabState<{ source: Model | "people" }>("phototo.gaze.source", {
  source: "people",
});

const PEOPLE = { value: "people", label: "People’s fixations" } as const;
const STAND_INS = MODELS.map((value) => ({ value, label: `Model: ${MODEL_TITLES[value]}` }));

export default function HeatMapsPage() {
  const { photos, hasRecordings, lacks, session } = useSession();
  const { source } = useTabState(choice);
  const model = source !== "people" ? source : hasRecordings ? undefined : "deep";
  const body = model ? { ...session, recordings: [], model } : session;
  const job = useJob(["indicators", body], (headers) =>
    imaging.POST("/api/imaging/gaze/indicators", { body, headers }),
  );
  if (!photos.length) return <NoPhotos />;
  return (
    <>
      <Card
        title="Attention"
        hint="A map, its regions of interest and its indicators for each photo."
      >
        <div className="grid wide">
          <SelectField
            label="Attention from"
            hint={!hasRecordings && "There are no recordings, so a model stands in."}
            options={hasRecordings ? [PEOPLE, ...STAND_INS] : STAND_INS}
            value={model ?? "people"}
            onChange={(next) => choice.update({ source: next })}
          />
        </div>
        <JobButton job={job} lacks={lacks}>
          Measure
        </JobButton>
        {job.result?.counts && <Counts counts={job.result.counts} />}
        <Sentences>{job.result?.notes ?? []}</Sentences>
      </Card>
      {job.result && (
        <>
          <MapsCard results={job.result} {...{ session, model }} />
          <IndicatorsCard results={job.result} />
          {job.result.movements.length > 0 && <MovementsCard results={job.result} />}
          <AppealCard results={job.result} />
        </>
      )}
    </>
  );
}

function Counts({ counts }: { counts: ImagingTypes["FixationCounts"] }) {
  return (
    <Stats>
      <Stat label="Fixations used" value={number(counts.used)} />
      <Stat label="Too short" value={number(counts.short)} />
      <Stat label="Beside the photo" value={number(counts.outside)} />
      <Stat label="On none of the photos" value={number(counts.no_photo)} />
    </Stats>
  );
}
