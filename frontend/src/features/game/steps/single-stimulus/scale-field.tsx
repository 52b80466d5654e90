import { pointsOf } from "@/shared/game/scales";
import { ScoreCircle } from "@/shared/game/trial/score-circle";
import { needsSlider, ScoreSlider } from "@/shared/game/trial/score-slider";
import type { Scale } from "@/shared/game/types";

interface Props {
  scale: Scale;
  question: string;
  showQuestion: boolean;
  score: number | undefined;
  onFocus: () => void;
  onChange: (score: number) => void;
}

export function ScaleField({ scale, question, showQuestion, score, onFocus, onChange }: Props) {
  // Stars say "better", which suits beauty but not a study's own question, such as familiarity.
  const points = pointsOf(scale, scale.question === null);
  return (
    <fieldset className="scale-field" onFocus={onFocus}>
      <legend className={showQuestion ? "" : "visually-hidden"}>{question}</legend>
      {needsSlider(scale) ? (
        <ScoreSlider scale={scale} label={question} score={score} onChange={onChange} />
      ) : (
        <div className="circles">
          {points.map((point) => (
            <label key={point.score}>
              <input
                type="radio"
                name={scale.name}
                aria-label={point.name}
                checked={score === point.score}
                onChange={() => onChange(point.score)}
              />
              <ScoreCircle point={point} />
            </label>
          ))}
        </div>
      )}
    </fieldset>
  );
}
