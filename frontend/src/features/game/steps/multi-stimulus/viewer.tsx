import "./viewer.css";

import { useTranslation } from "react-i18next";

import { Button, IconButton } from "@/shared/game/components/button";
import { Modal } from "@/shared/game/components/dialog";
import { useKeys } from "@/shared/game/keys";
import { letterOf, WatchedPhoto } from "@/shared/game/trial/photo";
import type { Recorder } from "@/shared/game/trial/recorder";
import type { Picture } from "@/shared/game/types";

interface Props {
  pictures: Picture[];
  place: number;
  seen: boolean[];
  recorder: Recorder;
  onOpen: (place: number) => void;
  onClose: () => void;
}

/** One photo at its own size, or at the one scale at which each of them fits the screen. */
export function Viewer({ pictures, place, seen, recorder, onOpen, onClose }: Props) {
  const { t } = useTranslation();
  const after = (steps: number) => (place + steps + pictures.length) % pictures.length;
  const nextUnseen = seen.map((_, steps) => after(steps)).find((other) => !seen[other]);
  const name = t("trial.photo", { letter: letterOf(place) });

  useKeys((key) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return false;
    onOpen(after(key === "ArrowLeft" ? -1 : 1));
    return true;
  });

  return (
    <Modal className="viewer" aria-label={t("multi.fullSize")} onDismiss={onClose}>
      {/* The second click of a double click on a photo in the grid lands here. */}
      <div className="room" onClick={({ detail }) => detail < 2 && onClose()}>
        <WatchedPhoto
          picture={pictures[place] as Picture}
          among={pictures}
          alt={name}
          recorder={recorder}
        />
      </div>
      <div className="viewer-bar">
        <IconButton icon="close" label={t("close")} onClick={onClose} />
        <div className="viewer-tabs">
          {pictures.map(({ id }, other) => (
            <button
              key={id}
              type="button"
              className={seen[other] ? "seen" : ""}
              aria-label={t("trial.photo", { letter: letterOf(other) })}
              aria-current={other === place}
              onClick={() => onOpen(other)}
            >
              {letterOf(other)}
            </button>
          ))}
        </div>
        <Button
          data-autofocus
          onClick={() => (nextUnseen === undefined ? onClose() : onOpen(nextUnseen))}
        >
          {t(nextUnseen === undefined ? "trial.rate" : "next")}
        </Button>
      </div>
      <p className="visually-hidden" role="status">
        {name}
      </p>
    </Modal>
  );
}
