import { useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { FIELD_LABELS } from "@/shared/console/field-labels";
import { type AnalysisTypes, call, type Reply } from "@/shared/console/api";
import { Button } from "@/shared/console/components/button";
import { Checkboxes } from "@/shared/console/components/checkboxes";
import { type Column, DataTable } from "@/shared/console/components/data-table";
import { NumberField, SelectField, TextArea } from "@/shared/console/components/field";
import { ErrorNotice } from "@/shared/console/components/notice";
import { saveCsv } from "@/shared/console/csv";
import { fileName } from "@/shared/console/datasets";
import { count, words } from "@/shared/console/format";
import { named, numbered } from "@/shared/console/lists";

type Selection = AnalysisTypes["Selection"];

interface SelectionFormProps {
  /** What the photos are chosen from. */
  name: string;
  attributes: string[];
  choose: (criteria: AnalysisTypes["SelectionCriteria"]) => Reply<Selection>;
}

const titleOf = (attribute: string) => (attribute === "mos" ? "Score" : words(attribute));

export function SelectionForm({ name, attributes, choose }: SelectionFormProps) {
  const [wanted, setWanted] = useState<number | null>(null);
  const [cover, setCover] = useState<string[]>([]);
  const [anchors, setAnchors] = useState("");
  const [include, setInclude] = useState("");
  const options = named(attributes, titleOf);
  const choosing = useMutation({
    mutationFn: () =>
      call(
        choose({
          count: wanted ?? 0,
          cover,
          anchors_by: anchors || null,
          include: include.split("\n").flatMap((line) => line.trim() || []),
        }),
      ),
  });
  return (
    <>
      <form
        className="stack"
        onChange={() => choosing.reset()}
        onSubmit={(event) => {
          event.preventDefault();
          choosing.mutate();
        }}
      >
        <div className="grid wide">
          <NumberField required label={FIELD_LABELS.count} value={wanted} onChange={setWanted} />
          <SelectField
            label={FIELD_LABELS.anchors_by}
            hint="The lowest, the highest and the quartiles between, for every round to share."
            options={[{ value: "", label: "No anchors" }, ...options]}
            value={anchors}
            onChange={setAnchors}
          />
          <TextArea
            rows={2}
            label={FIELD_LABELS.include}
            hint="One name a line."
            value={include}
            onChange={setInclude}
          />
        </div>
        <Checkboxes
          label={FIELD_LABELS.cover}
          hint="With none ticked, all that vary are covered."
          options={options}
          value={cover}
          onChange={setCover}
        />
        <ErrorNotice error={choosing.error} />
        <div className="row">
          <Button type="submit" variant="primary" busy={choosing.isPending}>
            Choose the photos
          </Button>
        </div>
      </form>
      {choosing.data && <Chosen name={name} selection={choosing.data} />}
    </>
  );
}

const PHOTOS: Column<Selection["photos"][number]>[] = [
  { title: "Photo", value: (row) => row.photo, width: 190 },
  { title: "Anchor", value: (row) => row.anchor, width: 80 },
];

const COVERAGE: Column<Selection["coverage"][number] & { place: number }>[] = [
  { title: "Attribute", value: (row) => titleOf(row.attribute), width: 130 },
  { title: "Level", value: (row) => row.level, width: 130 },
  { title: "Chosen", value: (row) => row.chosen, digits: 0, width: 80 },
  { title: "Of", value: (row) => row.available, digits: 0, width: 70 },
];

function Chosen({ name, selection }: { name: string; selection: Selection }) {
  const { photos, simulated } = selection;
  const coverage = useMemo(() => numbered(selection.coverage), [selection]);
  const attributes = Object.keys(photos[0]?.levels ?? {});
  const save = () =>
    saveCsv(
      [
        ["photo", "anchor", ...attributes],
        ...photos.map(({ photo, anchor, levels }) => [
          photo,
          anchor,
          ...attributes.map((a) => levels[a]),
        ]),
      ],
      fileName({ name, simulated }, "chosen-photos.csv"),
    );
  return (
    <>
      <div className="row spread">
        <h3>{count(photos.length, "photo")} chosen</h3>
        <Button small icon="download" onClick={save}>
          Download the list
        </Button>
      </div>
      <div className="columns narrow">
        <DataTable
          label="Chosen photos"
          rows={photos}
          columns={PHOTOS}
          rowKey={(row) => row.photo}
          maxHeight={380}
        />
        <DataTable
          label="Coverage"
          rows={coverage}
          columns={COVERAGE}
          rowKey={(row) => row.place}
          maxHeight={380}
        />
      </div>
    </>
  );
}
