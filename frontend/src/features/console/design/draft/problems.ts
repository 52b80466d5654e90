import { ApiError, type FieldProblem } from "@/shared/console/api";
import { withPlace } from "@/shared/console/wording";

/** A condition's look is one control, however deep in it a fault lies. */
const IN_A_LOOK = /^(conditions\.\d+)\.(?:filter|cube|recipe)\.?(.*)/;

/** The faults of a refused design, each under its path in the design. */
export function problemsIn(error: unknown): FieldProblem[] {
  return (error instanceof ApiError ? error.fields : []).map((problem) => {
    const path = problem.field.replace(/^design\.?/, "");
    const [, field = path, inside = ""] = IN_A_LOOK.exec(path) ?? [];
    return { ...problem, field, message: withPlace({ ...problem, field: inside }) };
  });
}
