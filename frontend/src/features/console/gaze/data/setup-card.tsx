import { FIELD_LABELS } from "@/shared/console/field-labels";
import { Card } from "@/shared/console/components/card";
import { NumberField, SelectField } from "@/shared/console/components/field";
import { useTabState } from "@/shared/console/workbench/tab-state";

import { recordings, settings, type Setup } from "../session";

const LAYOUTS = [
  { value: "", label: "As the export says" },
  { value: "centre", label: "At its own size, in the middle" },
  { value: "fit", label: "As large as fits" },
  { value: "fill", label: "Stretched over the screen" },
  { value: "photo", label: "Positions are already the photo’s" },
] as const;

const AS_RECORDED = "From the export";

export function SetupCard() {
  const { setup } = useTabState(settings);
  const unplaced = useTabState(recordings).items.find(({ needs_layout }) => needs_layout);
  const change = (changes: Setup) => settings.update({ setup: { ...setup, ...changes } });
  const bound = (field: Exclude<keyof Setup, "layout">, partner?: keyof Setup) => ({
    value: setup[field] ?? null,
    onChange: (value: number | null) => change({ [field]: value ?? undefined }),
    error: partner && setup[partner] != null && setup[field] == null ? "Give this too." : undefined,
  });
  return (
    <Card
      title="The screen"
      hint="It turns screen positions into places on the photo, and degrees of visual angle into pixels. Give the diagonal and the distance, or else the pixels per degree."
    >
      <div className="grid wide">
        <SelectField
          label="How a photo was shown"
          error={
            unplaced && !setup.layout
              ? `${unplaced.name} may not say. Choose, unless the photos are the screen’s size.`
              : undefined
          }
          options={LAYOUTS}
          value={setup.layout ?? ""}
          onChange={(layout) => change({ layout: layout || undefined })}
        />
        <NumberField
          label={FIELD_LABELS.screen_width}
          placeholder={AS_RECORDED}
          {...bound("screen_width", "screen_height")}
        />
        <NumberField
          label={FIELD_LABELS.screen_height}
          placeholder={AS_RECORDED}
          {...bound("screen_height", "screen_width")}
        />
        <NumberField label={FIELD_LABELS.diagonal_in} {...bound("diagonal_in", "distance_cm")} />
        <NumberField label={FIELD_LABELS.distance_cm} {...bound("distance_cm", "diagonal_in")} />
        <NumberField label="Pixels per degree" {...bound("pixels_per_degree")} />
      </div>
      <details>
        <summary>How the maps are made</summary>
        <div className="grid wide">
          <NumberField label={FIELD_LABELS.sigma_deg} placeholder="2" {...bound("sigma_deg")} />
          <NumberField
            label={FIELD_LABELS.min_duration_ms}
            placeholder="100"
            hint="Scoring a model uses every fixation, unless you set this."
            {...bound("min_duration_ms")}
          />
          <NumberField
            label={FIELD_LABELS.region_share}
            placeholder="0.333"
            hint="A share of the highest peak over all the photos."
            {...bound("region_share")}
          />
        </div>
      </details>
    </Card>
  );
}
