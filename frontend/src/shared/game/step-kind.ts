import type { ParseKeys } from "i18next";
import type { ComponentType, ReactNode } from "react";

import type { About, Answer, Feedback, StepName, StepOf } from "./types";

/** What the game gives the screen of any step. */
export interface StepProps<Name extends StepName> {
  step: StepOf<Name>;
  about: About;
  /** Tells this player from whoever used the tab before. */
  owner: string;
  /** When the step arrived, by `performance.now()`. */
  arrivedAt: number;
  /** The server's word on the answer, if it has one. The step then stays until `onLeave`. */
  feedback?: Feedback;
  guideTo: (name: string) => Guide | undefined;
  onAnswer: (answer: Answer) => void;
  onLeave: () => void;
}

/** What the instructions teach about a kind of step. */
export interface Guide {
  lessons: { text: ParseKeys; sketch: ReactNode }[];
  keyboardHelp: ParseKeys;
}

/** The default export of each folder in `features/game/steps`. */
export interface StepKind<Name extends StepName> {
  Screen: ComponentType<StepProps<Name>>;
  guide?: Guide;
  /** Set where photos are judged: all is grey, and the screen itself loads the next photos. */
  stage?: { Caption: ComponentType<{ step: StepOf<Name> }> };
}
