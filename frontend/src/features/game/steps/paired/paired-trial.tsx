import { useTranslation } from "react-i18next";

import { Button } from "@/shared/game/components/button";
import { Icon } from "@/shared/game/components/icon";
import { useKeys } from "@/shared/game/keys";
import { type TrialProps, useProgress } from "@/shared/game/trial/method";
import { letterOf, WatchedPhoto } from "@/shared/game/trial/photo";
import { PhotoGrid } from "@/shared/game/trial/photo-grid";
import { Prompt } from "@/shared/game/trial/prompt";

const SIDES: Record<string, number> = { ArrowLeft: 0, ArrowUp: 0, ArrowRight: 1, ArrowDown: 1 };

/** A forced choice between two photos at one scale. */
export function PairedTrial({ step, recorder, onAnswer }: TrialProps<"paired">) {
  const { t } = useTranslation();
  const { stimuli } = step;
  const [{ pick }, update] = useProgress<{ pick?: string }>(recorder, {});
  const submit = () => pick && onAnswer({ pick, views: stimuli.map((it) => recorder.viewOf(it)) });

  useKeys((key) => {
    const side = stimuli[SIDES[key] ?? -1];
    if (side) {
      update({ pick: side.id });
      (document.activeElement as HTMLElement).blur(); // or Enter would press the focused photo
    } else if (key === "Enter" && pick) submit();
    else return false;
    return true;
  });

  return (
    <>
      <Prompt question={step.prompt ?? t("paired.question")} hint={t("paired.hint")} />
      <PhotoGrid pictures={stimuli}>
        {(picture, place) => (
          <button
            type="button"
            className="tile"
            aria-pressed={pick === picture.id}
            onClick={() => update({ pick: picture.id })}
          >
            <WatchedPhoto
              picture={picture}
              among={stimuli}
              alt={t("trial.photo", { letter: letterOf(place) })}
              recorder={recorder}
            />
            {pick === picture.id && (
              <span className="badge mark">
                <Icon name="check" />
              </span>
            )}
          </button>
        )}
      </PhotoGrid>
      <div className="controls">
        <Button disabled={!pick} onClick={submit}>
          {t("next")}
        </Button>
      </div>
    </>
  );
}
