import type { Link } from "@/shared/game/link";
import { stored } from "@/shared/game/storage";
import type { About, Answer } from "@/shared/game/types";

export interface Unsent {
  index: number;
  answer: Answer;
}

/**
 * Where this browser keeps a session. A link that names its holder has a place of its own, so two
 * people on one computer never share a session, and a worker's next campaign joins anew.
 * A preview's stays in its tab, apart from every real one.
 */
export function keepingFor(
  { slug, source, params }: Link,
  { identified, state }: Pick<About, "identified" | "state">,
) {
  // Such a link names the person first, and then the task.
  const identity = identified ? Object.entries(params) : [];
  const place = (query: string[][]) => `${slug}/${source}?${new URLSearchParams(query)}`;
  const area = state === "draft" ? "sessionStorage" : "localStorage";
  return {
    /** Held until a join's reply has come, so that asking again makes no second person. */
    joinKey: stored<string>(`join-key.${place(identity)}`, area),
    token: stored<string>(`token.${place(identity)}`, area),
    /** Written for other tabs, which hear of the change. */
    position: stored<number>(`position.${place(identity)}`, area),
    unsent: stored<Unsent>(`unsent.${place(identity)}`, area),
    /** Shown on joining another campaign, it keeps the person's right to withdraw. */
    lastToken: stored<string>(`last-token.${place(identity.slice(0, 1))}`, area),
  };
}
