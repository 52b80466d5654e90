import { useId } from "react";

import { number } from "@/shared/console/format";
import { placeLabel } from "@/shared/console/wording";

import type { Change } from "../draft/merging";
import { isRecord } from "../draft/same";
import { someOf } from "../photos/adding";

/** A condition may hold the whole text of a .cube file. */
const LONGEST_PART = 600;
const LISTS: Record<string, string> = { uploads: "Photos", notes: "Categories and questions" };

/** All changes to photos are one topic, and so are those to notes. */
export const topicOf = ({ path }: Change) => LISTS[path[0] ?? ""] ?? placeLabel(path.join("."));

function inWords(value: unknown): string {
  if (typeof value === "boolean") return value ? "On" : "Off";
  if (Array.isArray(value)) return value.map(inWords).join(value.some(isRecord) ? "\n" : ", ");
  if (!isRecord(value)) return `${(value as string | number | null) ?? ""}`;
  const parts = Object.entries(value).map(([name, part]) => [
    placeLabel(name),
    inWords(part).slice(0, LONGEST_PART),
  ]);
  return parts.flatMap((part) => (part[1] ? part.join(": ") : [])).join("; ");
}

/** What one side has, under one topic. */
function account(changes: Change[], side: "mine" | "theirs") {
  const [first] = changes;
  if (first && !LISTS[first.path[0] ?? ""]) return inWords(first[side]) || "Nothing";
  const verb = (change: Change) => (!change[side] ? "Removed" : change.base ? "Changed" : "Added");
  return ["Added", "Changed", "Removed"]
    .map((done) => ({ done, names: changes.filter((it) => verb(it) === done) }))
    .filter(({ names }) => names.length)
    .map(({ done, names }) => {
      const some = someOf(names.map(({ path }) => path[1] ?? ""));
      return `${done} ${number(names.length)}: ${some}`;
    })
    .join("\n");
}

interface ChangeListProps {
  changes: Change[];
  /** The topics in which a clash goes to the other person. */
  yielded: string[];
  onYield: (topics: string[]) => void;
}

/** What someone else changed, with a choice wherever this person changed the same. */
export function ChangeList({ changes, yielded, onYield }: ChangeListProps) {
  const id = useId();
  const topics = [...new Set(changes.map(topicOf))];
  return (
    <ul className="changes" aria-label="What they changed">
      {topics.map((topic) => {
        const own = changes.filter((change) => topicOf(change) === topic);
        const clashes = own.filter(({ clash }) => clash);
        const others = own.filter(({ clash }) => !clash);
        const option = (side: "mine" | "theirs", label: string) => (
          <label>
            <input
              type="radio"
              name={id + topic}
              checked={yielded.includes(topic) === (side === "theirs")}
              onChange={() =>
                onYield(
                  side === "theirs" ? [...yielded, topic] : yielded.filter((it) => it !== topic),
                )
              }
            />
            <span>
              {label}: <span className="changed">{account(clashes, side)}</span>
            </span>
          </label>
        );
        return (
          <li key={topic}>
            <strong>{topic}</strong>
            {others.length > 0 && <p className="changed">{account(others, "theirs")}</p>}
            {clashes.length > 0 && (
              <div role="radiogroup" aria-label={topic} className="stack tight">
                <p className="hint">You both changed this.</p>
                {option("mine", "Keep yours")}
                {option("theirs", "Take theirs")}
              </div>
            )}
          </li>
        );
      })}
    </ul>
  );
}
