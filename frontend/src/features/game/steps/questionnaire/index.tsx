import "./questionnaire.css";

import { type SyntheticEvent, useMemo } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/shared/game/components/button";
import { Card } from "@/shared/game/components/card";
import type { StepKind, StepProps } from "@/shared/game/step-kind";
import type { StepOf } from "@/shared/game/types";

import { countriesIn } from "./countries";

const LONGEST_COMMENT = 4000;

/** Every field is optional. */
function QuestionnaireScreen({ step, onAnswer }: StepProps<"questionnaire">) {
  const { t } = useTranslation();

  function submit(event: SyntheticEvent<HTMLFormElement>) {
    event.preventDefault();
    const filled = [...new FormData(event.currentTarget)].filter(([, value]) => value !== "");
    onAnswer({ profile: Object.fromEntries(filled) });
  }

  return (
    <Card title={t("questionnaire.title")} emblem="invite">
      <p className="aside">{t("questionnaire.optional")}</p>
      <form className="questionnaire" onSubmit={submit}>
        {step.items.map((item) => (
          <Field key={item.name} {...item} />
        ))}
        <div className="actions">
          <Button type="submit">{t("continue")}</Button>
        </div>
      </form>
    </Card>
  );
}

function Field({ name, options }: StepOf<"questionnaire">["items"][number]) {
  const { t, i18n } = useTranslation();
  const names: Record<string, string | undefined> = t("questionnaire.options", {
    returnObjects: true,
  });
  const countries = useMemo(
    () => (name === "country" ? countriesIn(i18n.language) : []),
    [name, i18n.language],
  );
  const choices = options?.map((code) => ({ code, name: names[code] ?? code })) ?? countries;
  return (
    <div>
      <label htmlFor={name}>{t(`questionnaire.${name}`)}</label>
      {name === "comment" ? (
        <textarea id={name} name={name} rows={3} maxLength={LONGEST_COMMENT} />
      ) : (
        <select id={name} name={name}>
          <option value="">{t("questionnaire.skip")}</option>
          {choices.map((choice) => (
            <option key={choice.code} value={choice.code}>
              {choice.name}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}

export default { Screen: QuestionnaireScreen } satisfies StepKind<"questionnaire">;
