import { type ReactNode, useState } from "react";

import { ApiError } from "@/shared/console/api";
import { FormDialog } from "@/shared/console/components/dialog";
import { ErrorNotice } from "@/shared/console/components/notice";

import { type Source, unusedName } from "../draft/design";
import { Binding } from "../form/binding";
import type { Schemas } from "../form/schemas";
import { newSource } from "./kinds";
import { nameError, SourceFields, SourceIdentity } from "./source-fields";

interface SourceDialogProps {
  schemas: Schemas;
  sources: Record<string, Source>;
  /** The name of the source to change. Without it, one is added. */
  changing?: string;
  onSave: (name: string, source: Source) => unknown;
  onClose: () => void;
  /** Stands below the fields, and is given the source as it is typed. */
  below?: (source: Source) => ReactNode;
}

export function SourceDialog(props: SourceDialogProps) {
  const { schemas, sources, changing, onSave, onClose, below } = props;
  const taken = Object.keys(sources);
  const [source, setSource] = useState(
    (changing && sources[changing]) || newSource("open", schemas),
  );
  const [typedName, setTypedName] = useState(changing);
  const name = typedName ?? unusedName(source.kind === "open" ? "volunteers" : source.kind, taken);

  return (
    <FormDialog
      title={changing ? `Change ${changing}` : "Add a source"}
      confirm={changing ? "Save the source" : "Add the source"}
      wide
      disabled={!changing && !!nameError(name, taken)}
      action={() => onSave(name, source)}
      onClose={onClose}
    >
      {(error) => {
        const problems = (error instanceof ApiError ? error.fields : []).map(
          ({ field, message }) => ({
            field: field.replace(/^sources\.[^.]+\.?/, ""),
            message,
          }),
        );
        const allPlaced =
          problems.length &&
          problems.every(({ field }) => !field || (field.split(".")[0] ?? "") in source);
        return (
          <>
            {!changing && (
              <div className="columns source-identity">
                <SourceIdentity
                  {...{ schemas, name, taken }}
                  kind={source.kind}
                  onKind={(kind) => setSource(newSource(kind, schemas))}
                  onName={setTypedName}
                />
              </div>
            )}
            <SourceFields source={new Binding(source, setSource, problems)} schemas={schemas} />
            {!allPlaced && <ErrorNotice error={error} />}
            {below?.(source)}
          </>
        );
      }}
    </FormDialog>
  );
}
