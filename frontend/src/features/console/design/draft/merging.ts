/** Carries one person's edits onto what someone else saved meanwhile. */
import type { Design, PhotoNote } from "./design";
import { isRecord, same } from "./same";
import type { Draft, Saved } from "./store";

/** Something that the other person changed. */
export interface Change {
  path: string[];
  base: unknown;
  mine: unknown;
  theirs: unknown;
  /** Both changed it, each in their own way. */
  clash: boolean;
}

type Parts = Map<string, unknown>;

/** The items of a list by name, if each has one of its own. */
function byName(list: unknown): Parts | null {
  if (!Array.isArray(list) || !list.every(isRecord)) return null;
  const parts = new Map(list.map((item) => [item.name, item]));
  return parts.size === list.length && !parts.has(undefined) ? (parts as Parts) : null;
}

const byKey = (value: unknown) => (isRecord(value) ? new Map(Object.entries(value)) : null);

/** A clash keeps `mine`, unless `yields` says otherwise. */
export function merge<Value>(
  base: Value,
  mine: Value,
  theirs: Value,
  yields: (change: Change) => boolean = () => false,
) {
  const changes: Change[] = [];

  function at(path: string[], base: unknown, mine: unknown, theirs: unknown): unknown {
    if (same(base, theirs) || same(mine, theirs)) return mine;
    const clash = !same(base, mine);
    const isList = Array.isArray(mine);
    const [b, m, t] = [base, mine, theirs].map(isList ? byName : byKey);
    // A list is taken apart only if it must be, since that forgets a change of its order.
    if (b && m && t && (clash || !isList) && same(m.get("kind"), t.get("kind"))) {
      const parts = Array.from(new Set([...m.keys(), ...t.keys()]), (key) => {
        return [key, at([...path, key], b.get(key), m.get(key), t.get(key))] as const;
      }).filter(([, part]) => part !== undefined);
      return isList ? parts.map(([, part]) => part) : Object.fromEntries(parts);
    }
    const change = { path, base, mine, theirs, clash };
    changes.push(change);
    return clash && !yields(change) ? mine : theirs;
  }

  return { merged: at([], base, mine, theirs) as Value, changes };
}

function comparable({ design, uploads, notes }: Omit<Saved, "revision">) {
  const rows = new Map<string, PhotoNote[]>();
  for (const note of notes) rows.set(note.file, [...(rows.get(note.file) ?? []), note]);
  return {
    design,
    uploads: Object.fromEntries(Array.from(uploads, ([name, { id }]) => [name, id ?? "unsent"])),
    notes: Object.fromEntries(rows),
  };
}

/** Whether saving the draft would change anything. */
export const differs = (draft: Omit<Saved, "revision">, saved: Saved) =>
  !same(comparable(draft), comparable(saved));

/** The draft as if its edits had begun from `latest`, and what that brings in. */
export function rebased(draft: Draft, latest: Saved, yields?: (change: Change) => boolean) {
  const mine = comparable(draft);
  const { merged, changes } = merge(
    comparable(draft.base ?? latest),
    mine,
    comparable(latest),
    yields,
  );
  const uploads = new Map(
    Object.entries(merged.uploads).map(([name, id]) => {
      const from = id === mine.uploads[name] ? draft : latest;
      return [name, from.uploads.get(name) ?? {}];
    }),
  );
  const notes = Object.values(merged.notes).flat();
  const design: Design = merged.design;
  return {
    // The folder's name only follows the photos, and is nothing to decide on.
    changes: changes.filter(({ path }) => path.join(".") !== "design.photos"),
    draft: { design, photos: [...uploads.keys()], uploads, notes, base: latest },
  };
}
