import "./options.css";

import { Icon } from "./icon";

interface Props {
  options: string[];
  chosen?: number | null;
  /** The right option, once it may be known. */
  right?: number;
  onChoose: (choice: number) => void;
}

export function Options({ options, chosen, right, onChoose }: Props) {
  const judged = right !== undefined;

  function lookOf(choice: number) {
    if (!judged) return choice === chosen ? "chosen" : "";
    return choice === right ? "right" : choice === chosen ? "wrong" : "passed-over";
  }

  return (
    <div className="options">
      {options.map((option, choice) => (
        <button
          key={choice}
          type="button"
          className={lookOf(choice)}
          disabled={judged}
          onClick={() => onChoose(choice)}
        >
          {judged && choice === right && <Icon name="check" />}
          {lookOf(choice) === "wrong" && <Icon name="close" />}
          {option}
        </button>
      ))}
    </div>
  );
}
