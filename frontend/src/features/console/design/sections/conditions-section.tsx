import { useState } from "react";

import { Button, IconButton } from "@/shared/console/components/button";
import { Segments } from "@/shared/console/components/tabs";
import { useFilters } from "@/shared/console/looks";

import { type Condition, isReadyMade, unusedName } from "../draft/design";
import { templateOf } from "../draft/templates";
import { useEditing } from "../editing";
import { items } from "../form/binding";
import { renameAfterSwitch } from "../photos/adding";
import { foldersAsConditions, foldersIn } from "../photos/dropping";
import { ConditionTile } from "./condition-tile";
import { Fault, Section } from "./section";

const ORIGINS = [
  { value: "filters", label: "Filters" },
  { value: "folders", label: "Ready-made folders" },
] as const;

const inFolder = (folder: string): Condition => ({
  name: folder.replaceAll("/", "-") || "version",
  folder,
});

export function ConditionsSection() {
  const { store, design, draft, catalogue, method, editable } = useEditing();
  const { contents } = catalogue;
  const filters = useFilters();
  const [shown, setShown] = useState(0);
  const [large, setLarge] = useState(false);
  const [setAside, setSetAside] = useState<Condition[] | null>(null);
  const conditions = design.at("conditions");
  const readyMade = isReadyMade(design.value);
  const sample = contents.at(shown % contents.length);

  /** What was chosen before the last switch comes back. */
  function switchOrigin() {
    const usual = templateOf(design.value).fields.conditions ?? [{ name: "original" }];
    setSetAside(conditions.value);
    if (setAside?.some(({ folder }) => folder !== "")) conditions.set(setAside);
    else if (readyMade) conditions.set(usual);
    else store.update((before) => foldersAsConditions(before, catalogue));
    void renameAfterSwitch(store);
  }

  function add() {
    const used = conditions.value.map(({ name, filter, folder }) => folder ?? filter ?? name);
    const unused = (names: string[] = []) => names.find((name) => !used.includes(name));
    const filter = unused(filters.data?.map(({ name }) => name)) ?? "original";
    const added = readyMade
      ? inFolder(unused(foldersIn(draft.photos)) ?? "")
      : { name: filter, filter };
    const name = unusedName(
      added.name,
      conditions.value.map(({ name }) => name),
    );
    conditions.set([...conditions.value, { ...added, name }]);
  }

  return (
    <Section
      name="conditions"
      hint={
        readyMade
          ? "Versions that you made yourself. Their pixels stay as they are."
          : "The looks in which each photo is shown. Players never learn their names."
      }
      actions={
        contents.length > 0 && (
          <>
            <Button small variant="quiet" onClick={() => setLarge(!large)}>
              {large ? "Smaller" : "Larger"}
            </Button>
            <IconButton
              icon="left"
              label="Show the previous photo"
              onClick={() => setShown(shown - 1)}
            />
            <span className="hint truncate sample-name">{sample?.name}</span>
            <IconButton
              icon="right"
              label="Show the next photo"
              onClick={() => setShown(shown + 1)}
            />
          </>
        )
      }
    >
      {editable && (!method.grouped || readyMade) && (
        <Segments
          label="Conditions come from"
          options={ORIGINS}
          value={readyMade ? "folders" : "filters"}
          onChange={switchOrigin}
        />
      )}
      <div className={large ? "grid conditions large" : "grid conditions"}>
        {items(conditions).map(({ item, remove }, index, all) => (
          <ConditionTile
            key={index}
            condition={item}
            sample={sample}
            onRemove={all.length > 1 && editable ? remove : undefined}
          />
        ))}
      </div>
      <Fault>{conditions.error}</Fault>
      {editable && conditions.value.length < method.most_conditions && (
        <div className="row">
          <Button small icon="plus" onClick={add}>
            Add a condition
          </Button>
          {!readyMade && (
            <span className="hint">Its look can be your own recipe or .cube file.</span>
          )}
        </div>
      )}
    </Section>
  );
}
