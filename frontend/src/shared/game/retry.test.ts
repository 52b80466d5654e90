import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { bodyOf } from "./api";
import { persistently, stalled } from "./retry";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function serverAnswering(...statuses: number[]) {
  return vi.fn(() => {
    const response = new Response(null, { status: statuses.shift() });
    return bodyOf(Promise.resolve({ data: "stored", error: { code: "bad_link" }, response }));
  });
}

test("a failing or overloaded server is asked until it answers", async () => {
  const attempt = serverAnswering(503, 429, 502, 200);
  const result = persistently(attempt);
  await vi.advanceTimersByTimeAsync(0);
  expect(stalled.get()).toBe(1);
  await vi.runAllTimersAsync();
  expect(await result).toBe("stored");
  expect(attempt).toHaveBeenCalledTimes(4);
  expect(stalled.get()).toBe(0);
});

test("the return of the network ends the wait", async () => {
  const result = persistently(serverAnswering(500, 200));
  await vi.advanceTimersByTimeAsync(0);
  dispatchEvent(new Event("online"));
  expect(await result).toBe("stored");
});

test("a reply without its body is asked for again", async () => {
  const cutOff = () => bodyOf<string>(Promise.resolve({ response: new Response() }));
  const result = persistently(serverAnswering(200).mockImplementationOnce(cutOff));
  await vi.runAllTimersAsync();
  expect(await result).toBe("stored");
});

test("a refusal is final, and tells its cause", async () => {
  const attempt = serverAnswering(422, 200);
  await expect(persistently(attempt)).rejects.toMatchObject({ code: "bad_link" });
  expect(attempt).toHaveBeenCalledOnce();
});
