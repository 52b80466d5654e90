import { QueryClientProvider } from "@tanstack/react-query";
import { act, render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test, vi } from "vitest";

import { ActionButton } from "./components/action-button";
import { queryClient } from "./query-client";
import { ignoreSecondPresses } from "./second-presses";

ignoreSecondPresses();

function setUp() {
  const action = vi.fn(() => Promise.resolve());
  render(
    <QueryClientProvider client={queryClient}>
      <ActionButton action={action} />
    </QueryClientProvider>,
  );
  return { action, button: screen.getByRole("button") };
}

test("a double click acts once although the work is done between its halves", async () => {
  const { action, button } = setUp();
  await userEvent.dblClick(button);
  expect(action).toHaveBeenCalledOnce();
  await userEvent.click(button);
  expect(action).toHaveBeenCalledTimes(2);
});

test("two clicks before anything is drawn act once", async () => {
  const { action, button } = setUp();
  await act(async () => {
    button.click();
    button.click();
    await Promise.resolve();
  });
  expect(action).toHaveBeenCalledOnce();
});

test.each(["{Enter}{Enter}", "{Enter>3/}"])("%s acts once", async (keys) => {
  vi.spyOn(Event.prototype, "timeStamp", "get").mockReturnValue(0); // However busy the machine is.
  const { action } = setUp();
  await userEvent.keyboard(`{Tab}${keys}`);
  expect(action).toHaveBeenCalledOnce();
});
