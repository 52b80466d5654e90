import { useEffect } from "react";

import type { StepKind, StepProps } from "@/shared/game/step-kind";
import { preload } from "@/shared/game/trial/pictures";
import type { StepName, Task } from "@/shared/game/types";

const folders = import.meta.glob<StepKind<StepName>>("./*/index.tsx", {
  eager: true,
  import: "default",
});

function kindNamed(name: string) {
  const kind = folders[`./${name}/index.tsx`];
  // The server was upgraded under this page. The screen for a crash offers a reload.
  if (!kind) throw new Error(`This build of the game cannot show a ${name} step.`);
  return kind;
}

/** Each kind of step is drawn by the folder of its name, and a trial by its method's. */
export const kindOf = (step: Task) => kindNamed(step.kind === "trial" ? step.method : step.kind);

export function StepScreen(props: Omit<StepProps<StepName>, "guideTo">) {
  const { step } = props;
  const { Screen, stage } = kindOf(step);
  useEffect(() => preload(stage ? [] : step.preload), [stage, step]);
  return <Screen {...props} guideTo={(name) => kindNamed(name).guide} />;
}
