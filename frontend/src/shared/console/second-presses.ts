import { notifyManager } from "@tanstack/react-query";

/** The usual limit of a double click. */
const DOUBLE_MS = 500;

function ignore(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Makes a double click or a double Enter act once, on every button and form. The second click is
 * dropped wherever it lands, since by then the work may be done and another button be in its place.
 * A button that is meant to be pressed in quick succession has `data-repeats`.
 */
export function ignoreSecondPresses() {
  // A button is then busy before the next event, and not a timer later.
  notifyManager.setScheduler(queueMicrotask);

  let justPressed: Element | null = null;
  addEventListener(
    "click",
    (event) => {
      const control = (event.target as Element).closest("button:not([data-repeats]), a");
      if (!control) return;
      if (event.detail > 1 || control === justPressed) ignore(event);
      justPressed = control;
      setTimeout(() => (justPressed = null));
    },
    { capture: true },
  );

  let lastKey: KeyboardEvent | null = null;
  addEventListener(
    "keydown",
    (event) => {
      const { key, target, timeStamp, repeat } = event;
      const again =
        lastKey?.key === key &&
        lastKey.target === target &&
        timeStamp - lastKey.timeStamp < DOUBLE_MS;
      const repeats = (target as Element).closest("textarea, [data-repeats]");
      if (key === "Enter" && !repeats && (repeat || again)) ignore(event);
      lastKey = event;
    },
    { capture: true },
  );
  addEventListener("input", () => (lastKey = null), { capture: true }); // Pasting needs no key.
}
