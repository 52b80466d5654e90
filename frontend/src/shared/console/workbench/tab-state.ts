import { useSyncExternalStore } from "react";

import { createStore, type Store } from "@/lib/store";

import { getToken } from "../token";

/** State that outlives its page; with a key, a reload too. Change the key when the shape does. */
export class TabState<State extends object> {
  readonly store: Store<State>;

  constructor(key: string | null, initial: State) {
    const earlier = JSON.parse((key && sessionStorage.getItem(key)) ?? "{}") as object;
    this.store = createStore({ ...initial, ...earlier });
    addEventListener("pagehide", () => {
      // Whoever signed out leaves nothing to the next person.
      if (key && getToken()) sessionStorage.setItem(key, JSON.stringify(this.state));
    });
  }

  get state() {
    return this.store.get();
  }

  update(changes: Partial<State>) {
    this.store.set({ ...this.state, ...changes });
  }
}

export const useTabState = <State extends object>({ store }: TabState<State>) =>
  useSyncExternalStore(store.subscribe, store.get);
