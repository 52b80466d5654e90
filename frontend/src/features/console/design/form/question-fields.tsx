import { useId, useState } from "react";

import { FIELD_LABELS } from "@/shared/console/field-labels";
import { Button, IconButton } from "@/shared/console/components/button";
import { FieldGroup, TextField } from "@/shared/console/components/field";

import type { Question } from "../draft/design";
import type { Binding } from "./binding";

const MOST_OPTIONS = 8;

export function QuestionFields({ question }: { question: Binding<Question> }) {
  const group = useId();
  const { options, answer } = question.value;
  // The answer is known by its text, which another option may share while one of them is typed.
  const [marked, setMarked] = useState(0);
  const right = options[marked] === answer ? marked : options.indexOf(answer);

  function change(options: string[], right: number) {
    setMarked(right);
    question.set({ ...question.value, options, answer: options[right] ?? "" });
  }

  return (
    <>
      <TextField label="Question" {...question.at("question").field} />
      <FieldGroup
        label={FIELD_LABELS.options}
        hint="Mark the right one. Players see them shuffled."
        error={
          question.at("options").field.error ??
          question.error ??
          (question.at("answer").error && "Mark the right answer.")
        }
      >
        <div className="grid answers">
          {options.map((option, index) => (
            <div key={index} className="joined">
              <input
                type="radio"
                name={group}
                aria-label={`Answer ${index + 1} is right`}
                checked={index === right}
                onChange={() => change(options, index)}
              />
              <input
                aria-label={`Answer ${index + 1}`}
                value={option}
                onChange={({ target }) => change(options.with(index, target.value), right)}
              />
              <IconButton
                icon="close"
                label={`Remove answer ${index + 1}`}
                disabled={options.length <= 2 || index === right}
                onClick={() => question.at("options").set(options.toSpliced(index, 1))}
              />
            </div>
          ))}
          <div className="row">
            <Button
              small
              icon="plus"
              disabled={options.length >= MOST_OPTIONS}
              onClick={() => question.at("options").set([...options, ""])}
            >
              Add an answer
            </Button>
          </div>
        </div>
      </FieldGroup>
    </>
  );
}
