import {
  DndContext,
  type DragEndEvent,
  DragOverlay,
  type DragStartEvent,
  PointerSensor,
  pointerWithin,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { type ReactNode, useState } from "react";

import type { Picture } from "@/shared/game/types";

import { slotElement } from "./slot";

const SENSOR = { activationConstraint: { distance: 6 } };
const SHAKY_TAP_PX = 24;

// Screen readers use the buttons, which name their own state in the player's language.
const silent = () => undefined;
const ACCESSIBILITY = {
  restoreFocus: false,
  screenReaderInstructions: { draggable: "" },
  announcements: {
    onDragStart: silent,
    onDragOver: silent,
    onDragEnd: silent,
    onDragCancel: silent,
  },
};

interface Props {
  pictures: Picture[];
  /** A null score is a photo let go outside the circles. */
  onDrop: (place: number, score: number | null) => void;
  onHold: (place: number | null) => void;
  children: ReactNode;
}

const placeOf = ({ active }: DragStartEvent) => (active.data.current as { place: number }).place;

/** A dragged photo shrinks to a token under the pointer, so that it hides no circle. */
export function Dragging({ pictures, onDrop, onHold, children }: Props) {
  const sensors = useSensors(useSensor(PointerSensor, SENSOR));
  const [token, setToken] = useState<{ url?: string; left: number; top: number } | null>(null);

  function start(event: DragStartEvent) {
    const { clientX, clientY } = event.activatorEvent as PointerEvent;
    const source = document.getElementById(String(event.active.id)) as HTMLElement;
    const { left, top } = source.getBoundingClientRect();
    setToken({ url: pictures[placeOf(event)]?.url, left: clientX - left, top: clientY - top });
    onHold(null);
  }

  function end(event: DragEndEvent) {
    setToken(null);
    onDrop(placeOf(event), event.over ? Number(event.over.id) : null);
    const tapped = Math.hypot(event.delta.x, event.delta.y) < SHAKY_TAP_PX;
    if (tapped && !event.over) onHold(placeOf(event));
  }

  return (
    <DndContext
      sensors={sensors}
      collisionDetection={pointerWithin}
      accessibility={ACCESSIBILITY}
      autoScroll={false}
      onDragStart={start}
      onDragEnd={end}
      onDragCancel={() => setToken(null)}
    >
      {children}
      <DragOverlay dropAnimation={null}>
        {token && (
          <div className="drag-frame">
            <img src={token.url} alt="" style={{ left: token.left, top: token.top }} />
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}

/** A photo placed without dragging flies from its place in the grid to its circle. */
export function flyToTray(place: number) {
  const placed = document.getElementById(`placed-${place}`);
  const from = slotElement(place)?.getBoundingClientRect();
  if (!placed || !from || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const to = placed.getBoundingClientRect();
  const x = from.x + from.width / 2 - (to.x + to.width / 2);
  const y = from.y + from.height / 2 - (to.y + to.height / 2);
  const scale = Math.min(from.width, from.height) / placed.offsetWidth;
  placed.animate([{ offset: 0, translate: `${x}px ${y}px`, scale }], {
    duration: 320,
    easing: "cubic-bezier(0.3, 0.7, 0.3, 1)",
  });
}
