import { useState } from "react";

import { Button, IconButton } from "@/shared/console/components/button";
import { DataTable } from "@/shared/console/components/data-table";
import { Dialog } from "@/shared/console/components/dialog";
import { FieldGroup, type Labelling, TextField } from "@/shared/console/components/field";
import { count } from "@/shared/console/format";
import { matching } from "@/shared/console/lists";

import { useEditing } from "../editing";
import { type Content, meant } from "./catalogue";
import { ContentName } from "./content-name";

interface PickerProps extends Labelling {
  value: string[];
  onChange: (names: string[]) => void;
}

/** A few of the study's photos, in the order in which they were chosen. */
export function PhotoPicker({ value, onChange, ...labelling }: PickerProps) {
  const { catalogue, editable } = useEditing();
  const [choosing, setChoosing] = useState(false);
  return (
    <FieldGroup {...labelling}>
      <div className="row">
        {value.map((name) => (
          <span key={name} className="chip">
            <span className="truncate">{name}</span>
            {editable && (
              <IconButton
                icon="close"
                label={`Remove ${name}`}
                onClick={() => onChange(value.filter((each) => each !== name))}
              />
            )}
          </span>
        ))}
        {editable ? (
          <Button
            small
            icon="photo"
            disabled={!catalogue.contents.length}
            onClick={() => setChoosing(true)}
          >
            Choose photos
          </Button>
        ) : (
          !value.length && "None"
        )}
      </div>
      {choosing && (
        <PickerDialog
          label={labelling.label}
          {...{ value, onChange }}
          onClose={() => setChoosing(false)}
        />
      )}
    </FieldGroup>
  );
}

function PickerDialog({ label, value, onChange, onClose }: PickerProps & { onClose: () => void }) {
  const { catalogue } = useEditing();
  const [search, setSearch] = useState("");
  const without = ({ name }: Content) => value.filter((each) => meant(catalogue, each) !== name);

  const cell = (content: Content) => (
    <label className="joined">
      <input
        type="checkbox"
        checked={without(content).length < value.length}
        onChange={({ target }) =>
          onChange(target.checked ? [...value, content.name] : without(content))
        }
      />
      <ContentName content={content} />
    </label>
  );
  return (
    <Dialog title={label} onClose={onClose}>
      <TextField label="Find by name" type="search" value={search} onChange={setSearch} />
      <DataTable
        label="Photos to choose from"
        rows={matching(catalogue.contents, search, ({ name }) => name)}
        columns={[{ title: "Photo", cell }]}
        rowKey={({ files }) => files.join()}
        maxHeight={340}
        skippable
      />
      <div className="row spread">
        <span className="hint">{count(value.length, "photo")} chosen</span>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
