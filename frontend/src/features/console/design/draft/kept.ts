/** Unsaved designs in the browser's storage, which all its tabs share. */
import { get, update } from "idb-keyval";

import type { Draft } from "./store";

/** Two tabs that edit one study each keep a version, and each replaces only its own. */
export interface Version {
  id: string;
  draft: Draft;
}

type Stored = { format: 1; draft: Draft } | { format: 2; versions: Version[] };

const INTERRUPTED = "Its upload was interrupted. Drop the folder again to finish.";

/** The newest first. */
function versionsIn(stored?: Stored): Version[] {
  if (stored?.format === 1) return [{ id: "only", draft: stored.draft }];
  return stored?.format === 2 ? stored.versions : [];
}

function reportUnkept(error: unknown) {
  console.warn("This browser does not keep unsaved designs.", error);
}

/** Stores a version in place of an earlier one. Without `version` it only removes that. */
export function keep(key: string, replaced: string | undefined, version?: Version) {
  const replace = (stored?: Stored): Stored => {
    const others = versionsIn(stored).filter(({ id }) => id !== replaced);
    if (version) sessionStorage.setItem(key, version.id);
    return { format: 2, versions: version ? [version, ...others] : others };
  };
  void update(key, replace).catch(reportUnkept);
}

/** What this tab left unsaved before a reload, or else what any tab did last. */
export async function keptVersion(key: string): Promise<Version | null> {
  const versions = versionsIn((await get<Stored>(key).catch(reportUnkept)) ?? undefined);
  const version = versions.find(({ id }) => id === sessionStorage.getItem(key)) ?? versions[0];
  if (!version) return null;
  const uploads = new Map(version.draft.uploads);
  for (const [name, { id, error = INTERRUPTED }] of uploads) if (!id) uploads.set(name, { error });
  return { ...version, draft: { ...version.draft, uploads } };
}
