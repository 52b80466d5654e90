import { createStore } from "@/lib/store";

import { ApiError, call, fileBody, imaging } from "../api";

/** Fewer than a browser's six connections, so that the page stays quick meanwhile. */
const AT_ONCE = 3;
const REPORT_EVERY_MS = 400;
const PAUSES_MS = [1000, 3000];

interface Handling<Task, Result> {
  send: (task: Task) => Promise<Result>;
  /** Asked before a task is sent, and again before it is reported. */
  isWanted: (task: Task) => boolean;
  /** Outcomes come in batches, since each change to a page copies its list of files. */
  arrived: (outcomes: [Task, Result | Error][]) => void;
}

/** Sends files a few at a time, tries again after a passing failure, and warns against leaving. */
export class UploadQueue<Task, Result> {
  /** Null while nothing is on its way. */
  readonly progress = createStore<{ done: number; total: number } | null>(null);
  #waiting: Task[] = [];
  #finished: [Task, Result | Error][] = [];
  #workers = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly handling: Handling<Task, Result>) {
    addEventListener("beforeunload", (event) => {
      if (this.progress.get()) event.preventDefault();
    });
  }

  add(tasks: Task[]) {
    this.#waiting = this.#waiting.concat(tasks);
    this.#count(0, tasks.length);
    for (let idle = AT_ONCE - this.#workers; idle > 0; idle--) void this.#work();
  }

  async #work() {
    this.#workers++;
    for (let task = this.#waiting.shift(); task; task = this.#waiting.shift()) {
      if (this.handling.isWanted(task)) {
        const outcome = await this.#send(task, PAUSES_MS);
        this.#finished.push([task, outcome]);
        this.#timer ??= setTimeout(() => this.#report(), REPORT_EVERY_MS);
      } else this.#count(0, -1);
    }
    if (--this.#workers === 0) this.#report();
  }

  async #send(task: Task, [pause, ...later]: number[]): Promise<Result | Error> {
    try {
      return await this.handling.send(task);
    } catch (error) {
      if (!pause || !(error instanceof ApiError && error.mayPass)) return error as Error;
      await new Promise((resolve) => setTimeout(resolve, pause));
      return this.#send(task, later);
    }
  }

  #report() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const outcomes = this.#finished.splice(0);
    const wanted = outcomes.filter(([task]) => this.handling.isWanted(task));
    if (wanted.length) this.handling.arrived(wanted);
    this.#count(outcomes.length, 0);
  }

  #count(finished: number, added: number) {
    const before = this.progress.get();
    const [done, total] = [(before?.done ?? 0) + finished, (before?.total ?? 0) + added];
    this.progress.set(done < total ? { done, total } : null);
  }
}

/** Stores a photo in the imaging service, and gives its id. */
export const uploadPhoto = async (file: File) =>
  (await call(imaging.POST("/api/imaging/photos", fileBody(file)))).id;
