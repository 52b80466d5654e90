import { ConfirmButton } from "@/shared/console/components/dialog";
import { Notice } from "@/shared/console/components/notice";
import { FIELD_LABELS } from "@/shared/console/field-labels";
import { words } from "@/shared/console/format";
import { placeLabel, withPlace } from "@/shared/console/wording";

import { useEditing } from "../editing";
import { SchemaFields } from "../form/schema-fields";
import { Fault, hasOwnControl } from "./section";

/** The settings of each kind of step, as far as no section has a control made for them. */
export function StepSettings() {
  const { design, schemas, method, problems } = useEditing();
  const isFaulty = (name: string) => problems.some(({ field }) => field.split(".")[0] === name);
  const names = [
    ...method.settings,
    ...schemas.kinds.flatMap((kind) => kind.settings.filter((it) => !kind.method || isFaulty(it))),
  ].filter((name) => !hasOwnControl(name));
  const properties = Object.fromEntries(
    names.map((name) => [name, schemas.design.properties?.[name] ?? {}]),
  );
  return <SchemaFields schema={{ properties }} binding={design.as()} labels={FIELD_LABELS} />;
}

/** A round that a study file writes out is kept as it is. */
export function WrittenRound() {
  const { design, problems, editable } = useEditing();
  const round = design.at("round");
  if (!round.value) return null;
  const faults = problems.filter(({ field }) => field.split(".")[0] === "round");
  const usual = {
    title: "Use the usual order?",
    text: "The blocks from the study file are removed, with their own settings.",
    confirm: "Use the usual order",
    action: () => round.set(null),
  };
  const action = editable && (
    <ConfirmButton small ask={usual}>
      Use the usual order
    </ConfirmButton>
  );
  return (
    <>
      <Notice tone="neutral" action={action}>
        The study file sets the order of this round. To change it, import another.
      </Notice>
      <ol className="blocks" aria-label="Blocks of the round">
        {round.value.map(({ steps, scales = [], settings = {}, shuffle }, index) => {
          const own = Object.keys(settings).map(placeLabel);
          const remarks = [
            scales.length && `Asks ${scales.join(", ")}.`,
            shuffle && "Shuffled.",
            own.length && `Has its own: ${own.join(", ")}.`,
          ];
          return (
            <li key={index}>
              {steps.map(words).join(", ")}.{" "}
              <span className="hint">{remarks.filter(Boolean).join(" ")}</span>
            </li>
          );
        })}
      </ol>
      <Fault>{faults.map(withPlace).join("\n")}</Fault>
    </>
  );
}
