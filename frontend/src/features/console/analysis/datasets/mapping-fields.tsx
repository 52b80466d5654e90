import { FIELD_LABELS } from "@/shared/console/field-labels";
import type { AnalysisTypes } from "@/shared/console/api";
import { Checkboxes } from "@/shared/console/components/checkboxes";
import { NumberField, SelectField } from "@/shared/console/components/field";
import { named } from "@/shared/console/lists";

export type Mapping = AnalysisTypes["ColumnMapping"];
type Layout = NonNullable<Mapping["layout"]>;

const ROLES = {
  rater: "Rater",
  stimulus: "Stimulus",
  content: "Photo that it is a version of",
  condition: "Condition",
  scale: "Name of the scale",
  category: "Category",
  round: "Round",
  trial: "Trial",
  viewed_ms: FIELD_LABELS.viewed_ms,
  winner: "Winner",
  loser: "Loser",
  first: "First of the pair",
  second: "Second of the pair",
  choice: "Which was chosen",
};
type Role = keyof typeof ROLES;

const LAYOUTS: Record<Layout, { label: string; roles: Role[] }> = {
  long: {
    label: "A row for each rating",
    roles: [
      "rater",
      "stimulus",
      "content",
      "condition",
      "scale",
      "category",
      "round",
      "trial",
      "viewed_ms",
    ],
  },
  wide: {
    label: "Raters by stimuli, with a header",
    roles: ["rater", "stimulus", "content", "condition"],
  },
  matrix: { label: "Bare numbers, with no header", roles: [] },
  pairs: {
    label: "Paired choices",
    roles: ["rater", "content", "winner", "loser", "first", "second", "choice"],
  },
  counts: { label: "Counts for each score", roles: ["stimulus", "content", "condition"] },
};

const ROWS = [
  { value: "", label: "Automatic" },
  { value: "stimuli", label: "A stimulus" },
  { value: "raters", label: "A rater" },
] as const;

interface MappingFieldsProps {
  columns: string[];
  /** How the file is read now, if it can be. */
  reading: AnalysisTypes["Reading"] | null;
  value: Mapping;
  onChange: (mapping: Mapping) => void;
}

/** Whatever the researcher leaves alone is recognised by the columns' names. */
export function MappingFields({ columns, reading, value, onChange }: MappingFieldsProps) {
  const change = (changes: Mapping) => onChange({ ...value, ...changes });
  const layout = value.layout ?? reading?.layout ?? "long";
  const recognised = (found?: string | null) => ({
    value: "",
    label: found ? `Automatic: ${found}` : "Automatic",
  });
  const options = named(columns);
  return (
    <div className="stack">
      <div className="grid">
        <SelectField
          label="Layout"
          options={[
            recognised(
              !value.layout && reading ? LAYOUTS[reading.layout].label.toLowerCase() : null,
            ),
            ...Object.entries(LAYOUTS).map(([name, { label }]) => ({ value: name, label })),
          ]}
          value={value.layout ?? ""}
          // The roles of one layout mean nothing in another.
          onChange={(next) =>
            onChange({ layout: (next || null) as Layout | null, low: value.low, high: value.high })
          }
        />
        {(layout === "wide" || layout === "matrix") && (
          <SelectField
            label="Each row is"
            options={ROWS}
            value={value.rows ?? ""}
            onChange={(rows) => change({ rows: rows || null })}
          />
        )}
        {(Object.keys(ROLES) as Role[])
          .filter((role) => value[role] || LAYOUTS[layout].roles.includes(role))
          .map((role) => (
            <SelectField
              key={role}
              label={ROLES[role]}
              options={[
                recognised(!value[role] && reading ? (reading.columns[role] ?? "none") : null),
                ...options,
              ]}
              value={value[role] ?? ""}
              onChange={(column) => change({ [role]: column || null })}
            />
          ))}
        {layout !== "pairs" && (
          <>
            <NumberField
              label="Lowest possible score"
              value={value.low ?? null}
              onChange={(low) => change({ low })}
            />
            <NumberField
              label="Highest possible score"
              value={value.high ?? null}
              onChange={(high) => change({ high })}
            />
          </>
        )}
      </div>
      {(layout === "long" || !!value.score?.length) && (
        <Checkboxes
          label="Columns of scores"
          hint="Several columns are several scales. With none ticked, they are recognised."
          options={options}
          value={value.score ?? []}
          onChange={(score) => change({ score })}
        />
      )}
      <Checkboxes
        label="Columns to leave out"
        options={options}
        value={value.ignore ?? []}
        onChange={(ignore) => change({ ignore })}
      />
    </div>
  );
}
