import { useMutation } from "@tanstack/react-query";
import { useMemo } from "react";

import { IconButton } from "@/shared/console/components/button";
import { SelectField, Slider, TextField } from "@/shared/console/components/field";
import { FileButton } from "@/shared/console/components/file-drop";
import { LookPreview } from "@/shared/console/components/look-preview";
import { percent } from "@/shared/console/format";
import { useSettled } from "@/shared/console/hooks";
import { type Look, LOOK_FILES, readLook, useFilters, withoutSuffix } from "@/shared/console/looks";

import type { Condition } from "../draft/design";
import { useEditing } from "../editing";
import type { Binding } from "../form/binding";
import type { Content } from "../photos/catalogue";
import { foldersIn } from "../photos/dropping";
import { Fault } from "./section";

interface TileProps {
  condition: Binding<Condition>;
  sample?: Content;
  onRemove?: () => void;
}

/** A study file may name a recipe or .cube file, which a browser cannot open by itself. */
function awaitedFile({ name, filter, recipe, cube }: Condition) {
  const named = recipe ? "" : (cube ?? filter ?? name);
  return named.length < 500 && /\.(cube|json|ya?ml)$/i.test(named) ? named : null;
}

function lookOf(
  { name, filter, recipe, cube, folder }: Condition,
  strength: number,
): Look | undefined {
  if (folder != null) return undefined;
  if (recipe) return { recipe: recipe as Look["recipe"], strength };
  return cube ? { cube, strength } : { filter: filter ?? name, strength };
}

export function ConditionTile({ condition, sample, onRemove }: TileProps) {
  const { uploads } = useEditing().draft;
  const { name, folder, filter, recipe, cube } = condition.value;
  const strength = useSettled(condition.value.strength ?? 1, 120);
  const files = folder == null ? sample?.files : sample?.by_folder[folder];
  const upload = uploads.get(files?.[0] ?? "")?.id;
  const awaited = awaitedFile(condition.value);

  /** A condition's name is also its filter, unless it says otherwise. */
  function rename(typed: string) {
    const unstated = !(filter ?? recipe ?? cube) && folder == null;
    condition.set({ ...condition.value, name: typed, filter: unstated ? name : filter });
  }

  return (
    <div className="stack tight condition" role="group" aria-label={`Condition ${name}`}>
      {upload && !awaited ? (
        <LookPreview
          upload={upload}
          look={lookOf(condition.value, strength)}
          size={800}
          alt={`${sample?.name ?? ""} as ${name}`}
        />
      ) : (
        <span className="picture hint">{sample ? "No preview yet" : "Add photos to see it"}</span>
      )}
      {onRemove && <IconButton icon="close" label={`Remove ${name}`} onClick={onRemove} />}
      <TextField label="Name" {...condition.at("name").field} onChange={rename} />
      {folder == null ? (
        <LookFields condition={condition} />
      ) : (
        <FolderField condition={condition} />
      )}
      <Fault>
        {awaited ? `The study file names ${awaited}. Choose that file.` : condition.error}
      </Fault>
    </div>
  );
}

function LookFields({ condition }: Pick<TileProps, "condition">) {
  const { editable } = useEditing();
  const filters = useFilters().data ?? [];
  const { name, filter, recipe, cube, strength = 1 } = condition.value;
  const current = (recipe ?? cube) ? "" : (filter ?? name);
  const options = filters.map(({ name, title }) => ({ value: name, label: title }));
  if (!options.some(({ value }) => value === current)) {
    options.unshift({
      value: current,
      label: current || (cube ? "Your .cube file" : "Your recipe"),
    });
  }

  /** A name that was only the look's own follows the look. */
  function choose(look: Partial<Condition>, ownName: string) {
    const follows = name === current || filters.some((each) => each.name === name);
    condition.set({ ...look, name: follows ? ownName : name, strength });
  }

  const reading = useMutation({
    mutationFn: readLook,
    onSuccess: ({ recipe, cube }, file) => choose({ recipe, cube }, withoutSuffix(file.name)),
  });
  return (
    <>
      <SelectField
        label="Look"
        options={options}
        value={current}
        onChange={(chosen) => choose({ filter: chosen }, chosen)}
        error={reading.error?.message}
      />
      {current !== "original" && (
        <Slider
          label="Strength"
          min={0}
          max={1}
          step={0.01}
          text={percent(strength)}
          {...condition.at("strength").as<number>().field}
          value={strength}
        />
      )}
      {editable && (
        <FileButton
          small
          variant="quiet"
          icon="upload"
          accept={LOOK_FILES}
          busy={reading.isPending}
          onFiles={([{ file }]) => reading.mutate(file)}
        >
          Use a file
        </FileButton>
      )}
    </>
  );
}

function FolderField({ condition }: Pick<TileProps, "condition">) {
  const { photos } = useEditing().draft;
  const folders = useMemo(() => foldersIn(photos), [photos]);
  const { field } = condition.at("folder").as<string>();
  const options = [...new Set([field.value, ...folders])].map((value) => ({
    value,
    label: value || "Choose…",
  }));
  return (
    <SelectField
      label="Folder"
      options={options}
      {...field}
      hint={!folders.length && "Add photos in sub-folders first."}
    />
  );
}
