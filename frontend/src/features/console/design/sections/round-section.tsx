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
        label="Practice photos"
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
          label="Hours between rounds"
          hint="For the same person."
          {...neededNumber(design.at("round_gap_h"))}
        />
        <NumberField
          label="Give up on a round after (s)"
          hint={schemas.design.properties?.round_timeout_s?.description}
          {...design.at("round_timeout_s").field}
        />
        <NumberField
          label="Most players at once"
          placeholder="No limit"
          {...design.at("max_active_players").field}
        />
        <NumberField label="Least screen width (px)" {...neededNumber(devices.at("min_width"))} />
        <NumberField label="Least screen height (px)" {...neededNumber(devices.at("min_height"))} />
      </div>
      <Checkbox label="Allow phones" {...devices.at("phones").field} />
    </Section>
  );
}
