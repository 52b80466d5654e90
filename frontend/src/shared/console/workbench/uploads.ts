import type { DroppedFile } from "../dropped-files";
import { collator } from "../format";
import { TabState } from "./tab-state";
import { UploadQueue } from "./upload-queue";

interface State<Item> {
  items: Item[];
  failures: string[];
  /** The names of the files that are on their way. */
  waiting: string[];
  done: number;
}

interface Handling<Item> {
  send: (file: File, name: string) => Promise<Item>;
  discard: (items: Item[]) => Promise<unknown>;
}

/** Files on the server, by name. Their upload goes on while other pages are visited. */
export class Uploads<Item extends { name: string }> extends TabState<State<Item>> {
  /** The last file dropped under each name that is on its way. */
  readonly #wanted = new Map<string, DroppedFile>();
  readonly #queue = new UploadQueue<DroppedFile, Item>({
    send: ({ file, path }) => this.handling.send(file, path),
    isWanted: (dropped) => this.#wanted.get(dropped.path) === dropped,
    arrived: (outcomes) => this.#arrived(outcomes),
  });

  constructor(
    key: string,
    private readonly handling: Handling<Item>,
  ) {
    super(key, { items: [], failures: [], waiting: [], done: 0 });
    const { failures, waiting } = this.state;
    const lost = waiting.map((name) => `${name}: Its upload was interrupted. Drop it again.`);
    this.update({ failures: [...failures, ...lost], waiting: [], done: 0 });
  }

  add(files: DroppedFile[]) {
    const failures = this.#wanted.size ? this.state.failures : [];
    for (const dropped of files) this.#wanted.set(dropped.path, dropped);
    this.update({ waiting: [...this.#wanted.keys()], failures });
    this.#queue.add(files);
  }

  /** Also ends the uploads that are still waiting. */
  replaceAll(items: Item[]) {
    this.#discard(this.state.items);
    this.#wanted.clear();
    this.update({ items, failures: [], waiting: [], done: 0 });
  }

  remove(name: string) {
    this.#discard(this.state.items.filter((item) => item.name === name));
    this.update({ items: this.state.items.filter((item) => item.name !== name) });
  }

  #discard(items: Item[]) {
    // The server drops unused uploads by itself in the end, so a failure loses nothing.
    if (items.length) this.handling.discard(items).catch(console.warn);
  }

  #arrived(outcomes: [DroppedFile, Item | Error][]) {
    const failures = [...this.state.failures];
    const added = new Map<string, Item>();
    for (const [{ path }, outcome] of outcomes) {
      this.#wanted.delete(path);
      if (!(outcome instanceof Error)) added.set(path, outcome);
      else if (outcome.message.startsWith(path)) failures.push(outcome.message);
      else failures.push(`${path}: ${outcome.message}`);
    }
    this.#discard(this.state.items.filter(({ name }) => added.has(name)));
    const items = [...this.state.items.filter(({ name }) => !added.has(name)), ...added.values()];
    this.update({
      items: items.sort((a, b) => collator.compare(a.name, b.name)),
      failures,
      waiting: [...this.#wanted.keys()],
      done: this.#wanted.size ? this.state.done + outcomes.length : 0,
    });
  }
}

/** Why work on these uploads cannot start yet, if any is on its way. */
export const unfinished = (...waiting: string[][]) =>
  waiting.some((names) => names.length) && "Wait for the uploads to finish.";
