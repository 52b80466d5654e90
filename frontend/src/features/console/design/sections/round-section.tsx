import { FIELD_LABELS } from "@/shared/console/field-labels";
import { Checkbox, NumberField } from "@/shared/console/components/field";

import { useEditing } from "../editing";
import { neededNumber } from "../form/binding";
import { PhotoPicker } from "../photos/photo-picker";
import { Section } from "./section";
import { StepSettings, WrittenRound } from "./step-settings";

export function RoundSection() {
  const { design, schemas } = useEditing();
  const devices = design.at("devices");
  return (
    <Section name="round" hint="What one person does in one sitting. Volunteers may play several.">
      <WrittenRound />
      <StepSettings />
      <PhotoPicker
        label={FIELD_LABELS.training}
        hint="Shown first, to learn the task. They are not rated again."
        {...design.at("training").field}
      />
      <PhotoPicker
        label="Anchors"
        hint="Shown in every round, so that everyone sees the same range."
        {...design.at("anchors").field}
      />
      <h3>Who may play, and when</h3>
      <div className="grid">
        <NumberField
          label={FIELD_LABELS.round_gap_h}
          hint="For the same person."
          {...neededNumber(design.at("round_gap_h"))}
        />
        <NumberField
          label={FIELD_LABELS.round_timeout_s}
          hint={schemas.design.properties?.round_timeout_s?.description}
          {...design.at("round_timeout_s").field}
        />
        <NumberField
          label={FIELD_LABELS.max_active_players}
          placeholder="No limit"
          {...design.at("max_active_players").field}
        />
        <NumberField label={FIELD_LABELS.min_width} {...neededNumber(devices.at("min_width"))} />
        <NumberField label={FIELD_LABELS.min_height} {...neededNumber(devices.at("min_height"))} />
      </div>
      <Checkbox label={FIELD_LABELS.phones} {...devices.at("phones").field} />
    </Section>
  );
}
