import "./instructions.css";

import { useTranslation } from "react-i18next";

import { Arrow } from "@/shared/game/components/arrow";
import { Button } from "@/shared/game/components/button";
import { Card } from "@/shared/game/components/card";
import type { StepKind, StepProps } from "@/shared/game/step-kind";

function InstructionsScreen({ step, guideTo, onAnswer }: StepProps<"instructions">) {
  const { t } = useTranslation();
  const guide = guideTo(step.method);
  const questions = step.scales.flatMap(({ question }) => question ?? []);
  return (
    <Card title={t("instructions.title")} className="instructions">
      {step.text && <p className="prose">{step.text}</p>}
      {questions.length > 0 && (
        <div className="asked">
          <p className="aside">{t("instructions.asked")}</p>
          {questions.map((question, place) => (
            <p key={place}>{question}</p>
          ))}
        </div>
      )}
      <ol className="lessons">
        {guide?.lessons.map(({ text, sketch }, place) => (
          <li key={text}>
            {place > 0 && <Arrow className="lesson-arrow" />}
            {sketch}
            <p>{t(text)}</p>
          </li>
        ))}
      </ol>
      <p className="aside">
        {t("instructions.taste")}{" "}
        {guide && <span className="keyboard-help">{t(guide.keyboardHelp)}</span>}
      </p>
      <div className="actions">
        <Button onClick={() => onAnswer({})}>{t("instructions.go")}</Button>
      </div>
    </Card>
  );
}

export default { Screen: InstructionsScreen } satisfies StepKind<"instructions">;
