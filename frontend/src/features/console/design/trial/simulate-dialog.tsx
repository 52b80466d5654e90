import { useState } from "react";

import { FIELD_LABELS } from "@/shared/console/field-labels";
import { call, fieldError, rating } from "@/shared/console/api";
import { FormDialog } from "@/shared/console/components/dialog";
import { FieldGroup, NumberField, Slider } from "@/shared/console/components/field";
import { ErrorNotice } from "@/shared/console/components/notice";
import { number, percent } from "@/shared/console/format";
import { inStudy, refreshStudy, useStudy } from "@/shared/console/study";

import { Binding, neededNumber } from "../form/binding";

const SHARE = { min: 0, max: 1, step: 0.01 };

export function SimulateDialog({ onClose }: { onClose: () => void }) {
  const { slug, design } = useStudy();
  const conditions = design.conditions?.map(({ name }) => name) ?? [];
  const [crowd, setCrowd] = useState({
    players: 100,
    bad: 0.15,
    dropout: 0.15,
    seed: 0,
    effects: Object.fromEntries(conditions.slice(1).map((name) => [name, 0])),
  });

  async function start() {
    await call(
      rating.POST("/api/rating/studies/{slug}/simulation", { ...inStudy(slug), body: crowd }),
    );
    await refreshStudy(slug);
  }

  return (
    <FormDialog title="Simulate a crowd" confirm="Simulate" action={start} onClose={onClose}>
      {(error) => {
        const problems = ["players", "seed"].flatMap((field) => {
          const message = fieldError(error, field);
          return message ? [{ field, message }] : [];
        });
        const form = new Binding(crowd, setCrowd, problems);
        return (
          <>
            <div className="grid narrow">
              <NumberField
                label={FIELD_LABELS.players}
                hint="It stops sooner once the quota is full."
                {...neededNumber(form.at("players"))}
              />
              <NumberField
                label="Seed"
                hint="Another number gives another crowd."
                {...neededNumber(form.at("seed"))}
              />
            </div>
            <Slider
              label="Careless people"
              {...SHARE}
              text={percent(crowd.bad)}
              {...form.at("bad").field}
            />
            <Slider
              label="People who leave early"
              {...SHARE}
              text={percent(crowd.dropout)}
              {...form.at("dropout").field}
            />
            {conditions.length > 1 && (
              <FieldGroup
                label={`True difference from ${conditions[0] ?? ""}`}
                hint="In points of a five-point scale. See whether the results then find it."
              >
                {Object.entries(crowd.effects).map(([name, effect]) => (
                  <Slider
                    key={name}
                    label={name}
                    min={-2}
                    max={2}
                    step={0.05}
                    text={number(effect, 2)}
                    {...form.at("effects").at(name).field}
                  />
                ))}
              </FieldGroup>
            )}
            {!problems.length && <ErrorNotice error={error} />}
          </>
        );
      }}
    </FormDialog>
  );
}
