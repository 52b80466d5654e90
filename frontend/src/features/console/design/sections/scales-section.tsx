import { useState } from "react";

import { FIELD_LABELS } from "@/shared/console/field-labels";
import { Button, IconButton } from "@/shared/console/components/button";
import { FieldGroup, NumberField, SelectField, TextField } from "@/shared/console/components/field";

import { type Scale, unusedName } from "../draft/design";
import { fitted, spread } from "../draft/labels";
import { same } from "../draft/same";
import { scale as newScale } from "../draft/templates";
import { useEditing } from "../editing";
import { type Binding, items, neededNumber, optionalText } from "../form/binding";
import { PhotoPicker } from "../photos/photo-picker";
import { Fault, Section } from "./section";

const USUAL = "Leave it empty for the usual wording, in the player’s language.";
const MOST_POINTS = 101;

export function ScalesSection() {
  const { design, method, editable } = useEditing();
  const scales = design.at("scales");
  const rated = method.answers === "scores";
  const add = () =>
    scales.update((all) => [
      ...all,
      newScale(
        unusedName(
          "scale",
          all.map(({ name }) => name),
        ),
        null,
        null,
      ),
    ]);
  return (
    <Section name="scales">
      {method.settings.includes("prompt") && (
        <TextField
          label={FIELD_LABELS.prompt}
          hint={USUAL}
          {...optionalText(design.at("prompt"))}
        />
      )}
      {(rated || scales.value.length > 1) &&
        items(scales).map(({ item, remove }, index, all) => (
          <ScaleFields key={index} scale={item} onRemove={all.length > 1 ? remove : undefined} />
        ))}
      <Fault>{scales.error}</Fault>
      {rated && editable && (
        <div className="row">
          <Button small icon="plus" onClick={add}>
            Add a scale
          </Button>
        </div>
      )}
    </Section>
  );
}

const LABELLINGS = [
  { value: "none", label: "Standard" },
  { value: "ends", label: "The two ends" },
  { value: "all", label: "Every point" },
] as const;

function ScaleFields({ scale, onRemove }: { scale: Binding<Scale>; onRemove?: () => void }) {
  const { editable } = useEditing();
  const { name, labels, points, low, training } = scale.value;
  const labelling = !labels ? "none" : labels.length === 2 ? "ends" : "all";
  const labelable = (points: number | null): points is number =>
    Number.isInteger(points) && Number(points) > 2 && Number(points) <= MOST_POINTS;

  // The words for every point, while only their ends are in use.
  const [setAside, setSetAside] = useState<string[] | null>(null);
  const fullest = setAside && same(spread(setAside, 2), labels) ? setAside : labels;

  function relabel(wanted: typeof labelling) {
    const length = wanted === "all" && labelable(points) ? points : 2;
    setSetAside(null);
    scale.at("labels").set(wanted === "none" ? null : spread(fullest ?? [], length));
  }

  function repoint(typed: number | null) {
    neededNumber(scale.at("points")).onChange(typed);
    if (!fullest || fullest.length === 2) return;
    setSetAside(fullest);
    scale.at("labels").set(fitted(fullest, typed ?? 2));
  }

  return (
    <div className="panel stack removable" role="group" aria-label={`Scale ${name}`}>
      {onRemove && editable && (
        <IconButton icon="close" label={`Remove ${name}`} onClick={onRemove} />
      )}
      <TextField
        label="Question"
        hint={!scale.value.question && USUAL}
        {...optionalText(scale.at("question"))}
      />
      <div className="grid narrow">
        <TextField label="Name in your data" {...scale.at("name").field} />
        <NumberField label="Points" {...neededNumber(scale.at("points"))} onChange={repoint} />
        <NumberField label={FIELD_LABELS.low} {...neededNumber(scale.at("low"))} />
        <SelectField label="Labels" options={LABELLINGS} value={labelling} onChange={relabel} />
      </div>
      {labels && (
        <FieldGroup
          label="Its labels"
          hint={
            fullest &&
            fullest.length > labels.length &&
            `Your labels were for ${fullest.length} points, so only the ends are in use. To name more, choose “Every point”.`
          }
          error={scale.at("labels").error}
        >
          <div className="grid labels">
            {items(scale.at("labels").as<string[]>()).map(({ item }, index) => (
              <TextField
                key={index}
                label={`Score ${low + (labelling === "ends" ? index * (points - 1) : index)}`}
                {...item.field}
              />
            ))}
          </div>
        </FieldGroup>
      )}
      {(onRemove ?? training.length > 0) && (
        <PhotoPicker label={`Practice photos for ${name} alone`} {...scale.at("training").field} />
      )}
      <Fault>{scale.error}</Fault>
    </div>
  );
}
