import { useState } from "react";

import { FIELD_LABELS } from "@/shared/console/field-labels";
import { analysis, type AnalysisTypes, fieldError } from "@/shared/console/api";
import { Card } from "@/shared/console/components/card";
import { NumberField, SelectField } from "@/shared/console/components/field";
import { Stat, Stats } from "@/shared/console/components/figures";
import { Sentences } from "@/shared/console/components/sentences";
import { number } from "@/shared/console/format";
import { useSettled } from "@/shared/console/hooks";

import { Computed } from "../computed";
import { RatedSelection } from "../selection/rated-selection";
import { useResult, useSubject } from "../subject";

const POWERS = ["0.8", "0.9", "0.95"].map((value) => ({ value, label: `${+value * 100}%` }));

export function Planning() {
  return (
    <>
      <Planner />
      <RatedSelection />
    </>
  );
}

function Planner() {
  const { conditions, reading } = useSubject().dataset;
  const [goal, setGoal] = useState<AnalysisTypes["Goal"]>({ power: 0.8 });
  const body = useSettled(goal);
  const plan = useResult(["plan", body], (params, signal) =>
    analysis.POST("/api/analysis/datasets/{id}/plan", { params, body, signal }),
  );
  const bound = (field: "interval" | "effect") => ({
    value: goal[field] ?? null,
    error: fieldError(plan.error, field),
    onChange: (value: number | null) => setGoal({ ...goal, [field]: value }),
  });
  const between = conditions.length > 1 ? "conditions" : "stimuli";
  return (
    <Card
      title="How many ratings does the next study need?"
      hint="This dataset serves as its pilot."
    >
      <div className="grid wide">
        <NumberField
          label={FIELD_LABELS.interval}
          hint="Half the width of a stimulus’s 95% interval."
          placeholder={plan.data?.goal.interval?.toString()}
          {...bound("interval")}
        />
        <NumberField
          label={FIELD_LABELS.effect}
          hint={
            reading.kind === "scores"
              ? `Between two ${between}, in points of the scale.`
              : "0.2 means picks of 60% against 40%."
          }
          {...bound("effect")}
        />
        <SelectField
          label="Power"
          hint="The chance of finding a difference that large."
          options={POWERS}
          value={String(goal.power)}
          onChange={(power) => setGoal({ ...goal, power: +power })}
        />
      </div>
      {!fieldError(plan.error, "interval") && !fieldError(plan.error, "effect") && (
        <Computed query={plan} loading="Working it out…">
          {(found) => <Needs plan={found} />}
        </Computed>
      )}
    </Card>
  );
}

function Needs({ plan }: { plan: AnalysisTypes["Plan"] }) {
  const needs = [
    ["The pilot had", plan.pilot_ratings_per_stimulus, "ratings a stimulus"],
    ["For that precision", plan.ratings_for_interval, "ratings a stimulus"],
    ["For that difference", plan.ratings_for_effect, "ratings a stimulus"],
    ["Or, with more photos", plan.photos_for_effect, "photos, rated as in the pilot"],
  ] as const;
  return (
    <div className="panel stack" role="status">
      <Stats>
        {needs.map(
          ([label, value, hint]) =>
            value !== null && <Stat key={label} value={number(value)} {...{ label, hint }} />,
        )}
      </Stats>
      <Sentences>{plan.sentences}</Sentences>
    </div>
  );
}
