import type { components } from "@/api/rating";

type Schemas = components["schemas"];

export type About = Schemas["About"];
export type Answer = Schemas["Answer"];
export type Device = Schemas["Device"];
export type Feedback = Schemas["Feedback"];
export type Picture = Schemas["Picture"];
export type Player = Schemas["Player"];
export type Profile = Schemas["Profile"];
export type RatedPhoto = Schemas["RatedPhoto"];
export type Scale = Schemas["ScaleShown"];
export type Statistics = Schemas["Statistics"];
export type Step = Schemas["SessionState"]["step"];
export type Ending = Extract<Step, { kind: "done" }>;
/** A step that takes an answer. */
export type Task = Exclude<Step, Ending>;
export type TrialStep = Extract<Step, { kind: "trial" }>;
export type MethodName = TrialStep["method"];
/** A kind of step. Each method counts as one. */
export type StepName = MethodName | Exclude<Task, TrialStep>["kind"];
export type StepOf<Name extends StepName> = Name extends MethodName
  ? TrialStep & { method: Name }
  : Extract<Task, { kind: Name }>;
