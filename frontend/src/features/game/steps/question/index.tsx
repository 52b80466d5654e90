import "./question.css";

import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Card } from "@/shared/game/components/card";
import { Confetti } from "@/shared/game/components/confetti";
import { Countdown } from "@/shared/game/components/countdown";
import { useAfter, useTimeLeft } from "@/shared/game/timers";
import { Options } from "@/shared/game/components/options";
import type { StepKind, StepProps } from "@/shared/game/step-kind";

const FEEDBACK_MS = 2000;

/** The countdown only mirrors the server's clock, which decides. */
function QuestionScreen({ step, arrivedAt, feedback, onAnswer, onLeave }: StepProps<"question">) {
  const { t } = useTranslation();
  const [chosen, setChosen] = useState<number | null>();
  const open = chosen === undefined && !feedback;
  const deadline = arrivedAt + Math.min(step.remaining_ms, step.limit_ms);
  const leftMs = useTimeLeft(() => deadline - performance.now(), open);

  function choose(choice: number | null) {
    setChosen(choice);
    onAnswer({ choice });
  }
  useAfter(open && leftMs === 0, 0, () => choose(null));
  useAfter(feedback !== undefined, FEEDBACK_MS, onLeave);

  return (
    <>
      <Card
        title={step.question}
        className="question"
        emblem={<Countdown leftMs={leftMs} limitMs={step.limit_ms} />}
      >
        <Options
          options={step.options}
          chosen={chosen}
          right={feedback?.answer}
          onChoose={choose}
        />
        <p role="status" className={`outcome ${feedback?.outcome ?? "open"}`}>
          {feedback
            ? t(`question.${feedback.outcome}`, { count: feedback.points })
            : t("question.stake", { count: step.points })}
          {feedback && feedback.outcome !== "right" && (
            <span className="visually-hidden">
              {t("question.answer", { answer: step.options[feedback.answer] })}
            </span>
          )}
        </p>
      </Card>
      {feedback?.outcome === "right" && <Confetti />}
    </>
  );
}

export default { Screen: QuestionScreen } satisfies StepKind<"question">;
