import "./verification.css";

import { useTranslation } from "react-i18next";

import { Card } from "@/shared/game/components/card";
import { Options } from "@/shared/game/components/options";
import type { StepKind, StepProps } from "@/shared/game/step-kind";

/** Right or wrong, it gives no feedback. */
function VerificationScreen({ step, onAnswer }: StepProps<"verification">) {
  const { t } = useTranslation();
  return (
    <Card title={t("verification.title")} emblem={<span className="question-mark" aria-hidden />}>
      <p className="question-text">{step.question}</p>
      <Options options={step.options} onChoose={(choice) => onAnswer({ choice })} />
    </Card>
  );
}

export default { Screen: VerificationScreen } satisfies StepKind<"verification">;
