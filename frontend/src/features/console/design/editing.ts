import { createContext, use } from "react";

import type { FieldProblem } from "@/shared/console/api";
import type { Method } from "@/shared/console/step-kinds";
import type { Study } from "@/shared/console/study";

import type { Design } from "./draft/design";
import type { Draft, DraftStore } from "./draft/store";
import type { Binding } from "./form/binding";
import type { Schemas } from "./form/schemas";
import type { Catalogue } from "./photos/catalogue";

/** What each section of the editor works on. */
export interface Editing {
  store: DraftStore;
  draft: Draft;
  design: Binding<Design>;
  catalogue: Catalogue;
  problems: FieldProblem[];
  schemas: Schemas;
  method: Method;
  /** Null for a new study. */
  saved: Study | null;
  editable: boolean;
}

export const EditingContext = createContext<Editing | null>(null);

export function useEditing() {
  const editing = use(EditingContext);
  if (!editing) throw new Error("This belongs inside the design editor.");
  return editing;
}
