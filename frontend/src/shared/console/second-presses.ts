import { notifyManager } from "@tanstack/react-query";

/** The usual limit of a double click. */
const DOUBLE_MS = 500;

function ignore(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Makes a double click or a double Enter act once, on every button and form. The second half is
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

  let enteredAt = -Infinity;
  addEventListener(
    "keydown",
    (event) => {
      const acts =
        event.key === "Enter" && !(event.target as Element).closest("textarea, [data-repeats]");
      if (acts && (event.repeat || event.timeStamp - enteredAt < DOUBLE_MS)) ignore(event);
      enteredAt = acts ? event.timeStamp : -Infinity;
    },
    { capture: true },
  );
  for (const type of ["pointerdown", "input"]) {
    addEventListener(type, () => (enteredAt = -Infinity), { capture: true });
  }
}
