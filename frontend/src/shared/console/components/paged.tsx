import { type ReactNode, useRef, useState } from "react";

import { number } from "../format";
import { Button } from "./button";

interface PagedProps<Item> {
  items: readonly Item[];
  size: number;
  /** What the items are, in the plural. */
  noun: string;
  children: (shown: Item[], skipped: number) => ReactNode;
}

/** A long list, a page at a time. Give it a `key` that changes when the list is another. */
export function Paged<Item>({ items, size, noun, children }: PagedProps<Item>) {
  const top = useRef<HTMLDivElement>(null);
  const [wanted, setWanted] = useState(0);
  const last = Math.max(0, Math.ceil(items.length / size) - 1);
  const page = Math.min(wanted, last);
  const shown = items.slice(page * size, (page + 1) * size);
  const turn = (to: number) => {
    setWanted(to);
    top.current?.focus({ preventScroll: true });
    top.current?.scrollIntoView();
  };
  return (
    <div className="stack" ref={top} tabIndex={-1}>
      {children(shown, page * size)}
      {last > 0 && (
        <div className="row spread">
          <Button
            small
            data-repeats
            icon="left"
            disabled={page === 0}
            onClick={() => turn(page - 1)}
          >
            Previous
          </Button>
          <span className="hint" role="status">
            {number(page * size + 1)}–{number(page * size + shown.length)} of {number(items.length)}
            <span className="visually-hidden"> {noun}</span>
          </span>
          <Button
            small
            data-repeats
            icon="right"
            disabled={page === last}
            onClick={() => turn(page + 1)}
          >
            Next
          </Button>
        </div>
      )}
    </div>
  );
}
