import { useTranslation } from "react-i18next";

import { Button } from "@/shared/game/components/button";
import { Card } from "@/shared/game/components/card";
import type { StepKind, StepProps } from "@/shared/game/step-kind";

function BreakScreen({ onAnswer }: StepProps<"break">) {
  const { t } = useTranslation();
  return (
    <Card title={t("break.title")} emblem="cup">
      <p>{t("break.text")}</p>
      <div className="actions">
        <Button onClick={() => onAnswer({})}>{t("continue")}</Button>
      </div>
    </Card>
  );
}

export default { Screen: BreakScreen } satisfies StepKind<"break">;
