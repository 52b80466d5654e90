import { useSyncExternalStore } from "react";

import { createStore, type Store } from "@/lib/store";

import type { Design, PhotoNote } from "./design";
import { keep, type Version } from "./kept";

/** A photo with neither an id nor an error is on its way. */
export interface Upload {
  id?: string;
  error?: string;
  /** Tells the same file, dropped again, from another of its name. */
  stamp?: string;
}

export interface Draft {
  design: Design;
  photos: string[];
  uploads: ReadonlyMap<string, Upload>;
  notes: PhotoNote[];
  unsaved: boolean;
  /** What these edits began from. Null for a new study. */
  base: Saved | null;
}

export interface Saved extends Pick<Draft, "design" | "uploads" | "notes"> {
  revision: string;
}

const KEEP_AFTER_MS = 300;

/** A design being edited. It outlives its page, and the browser keeps it until it is saved. */
export class DraftStore {
  readonly shown: Store<Draft>;
  #keeping?: ReturnType<typeof setTimeout>;
  /** The kept version that this draft came from, or was last stored as. */
  #keptAs?: string;

  constructor(
    readonly key: string,
    draft: Draft,
    private readonly withoutSecrets: (design: Design) => Design,
  ) {
    this.shown = createStore(draft);
  }

  get draft() {
    return this.shown.get();
  }

  update(change: (draft: Draft) => Partial<Draft>) {
    this.shown.set({ ...this.draft, ...change(this.draft), unsaved: true });
    this.#keeping ??= setTimeout(() => {
      this.#keeping = undefined;
      const draft = { ...this.draft, design: this.withoutSecrets(this.draft.design) };
      this.#replaceKept({ id: Math.random().toString(36), draft });
    }, KEEP_AFTER_MS);
  }

  /** Goes on from edits that the browser kept. */
  resume({ id, draft }: Version) {
    this.#keptAs = id;
    this.shown.set(draft);
  }

  /** Forgets this tab's edits. Those of another tab stay kept. */
  reset(draft: Draft) {
    clearTimeout(this.#keeping);
    this.#keeping = undefined;
    this.shown.set(draft);
    if (this.#keptAs) this.#replaceKept();
  }

  /** Ends this draft. Its page goes on showing it, and the next one starts anew. */
  retire() {
    this.reset({ ...this.draft, unsaved: false });
    stores.delete(this.key);
  }

  #replaceKept(version?: Version) {
    keep(this.key, this.#keptAs, version);
    this.#keptAs = version?.id;
  }
}

export const stores = new Map<string, DraftStore>();

/** Its time of making names a study for good, while its slug can change and be used again. */
export const draftKey = (study: { created_at: string } | null) =>
  `draft ${study?.created_at ?? "new"}`;

export const useDraft = ({ shown }: DraftStore) => useSyncExternalStore(shown.subscribe, shown.get);
