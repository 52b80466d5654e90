import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { ApiError } from "../api";
import { UploadQueue } from "./upload-queue";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function queueOf(send: (name: string) => Promise<string>) {
  const arrived = vi.fn();
  const isWanted = (name: string) => name !== "unwanted";
  return { queue: new UploadQueue({ send, isWanted, arrived }), arrived };
}

const leaves = () => dispatchEvent(new Event("beforeunload", { cancelable: true }));

test("three files go at once, the unwanted not at all, and leaving is warned of", async () => {
  const send = vi.fn(
    (name: string) => new Promise<string>((resolve) => setTimeout(() => resolve(name), 1000)),
  );
  const { queue, arrived } = queueOf(send);
  queue.add(["a", "b", "c", "unwanted", "d"]);
  expect(send).toHaveBeenCalledTimes(3);
  await vi.advanceTimersByTimeAsync(1500);
  expect([queue.progress.get(), leaves()]).toEqual([{ done: 3, total: 4 }, false]);
  await vi.runAllTimersAsync();
  expect([queue.progress.get(), leaves()]).toEqual([null, true]);
  expect(arrived.mock.calls).toEqual([[["a", "b", "c"].map((n) => [n, n])], [[["d", "d"]]]]);
});

test.each([
  [503, 3],
  [422, 1],
])("after a %i a file is sent %i times in all", async (status, times) => {
  const failure = new ApiError(status, "No.");
  const send = vi.fn(() => Promise.reject(failure));
  const { queue, arrived } = queueOf(send);
  queue.add(["a"]);
  await vi.runAllTimersAsync();
  expect(send).toHaveBeenCalledTimes(times);
  expect(arrived).toHaveBeenCalledExactlyOnceWith([["a", failure]]);
});
