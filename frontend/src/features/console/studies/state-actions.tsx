import type { ReactNode } from "react";
import { useNavigate } from "react-router";

import { call, hasCode, rating } from "@/shared/console/api";
import { ActionButton } from "@/shared/console/components/action-button";
import { ConfirmButton } from "@/shared/console/components/dialog";
import { queryClient } from "@/shared/console/query-client";
import { asShown, storeStudy, type Study, studyQuery, useStudy } from "@/shared/console/study";

type State = Exclude<Study["state"], "draft">;

const DONE: Record<State, string> = { open: "opened", paused: "paused", closed: "closed" };

function whatHappened(before: Study, now: Study, wanted: State) {
  if (now.state === wanted) return `Someone else had already ${DONE[wanted]} this study.`;
  const deed = now.state === before.state || now.state === "draft" ? "edited" : DONE[now.state];
  return `The study was not ${DONE[wanted]}, because someone else had just ${deed} it. This page now shows it as it is.`;
}

interface Props {
  beforeOpening: ReactNode;
  /** Gets why a change was not made, or null when another begins. */
  onOvertaken: (reason: string | null) => void;
}

/** Opens, pauses, resumes and closes the study. */
export function StateActions({ beforeOpening, onOvertaken }: Props) {
  const study = useStudy();
  const { slug, state, ready } = study;
  const navigate = useNavigate();

  async function change(wanted: State) {
    onOvertaken(null);
    try {
      const request = { ...asShown(study), body: { state: wanted } };
      storeStudy(await call(rating.PUT("/api/rating/studies/{slug}/state", request)));
      if (state === "draft") await navigate("watch");
    } catch (error) {
      if (!hasCode(error, "stale")) throw error;
      const now = await queryClient.query({ ...studyQuery(slug), staleTime: 0 });
      onOvertaken(whatHappened(study, now, wanted));
    }
  }

  if (state === "draft") {
    const ask = {
      title: "Open this study?",
      text: "Its links start to work, and its design is frozen, except for sources and quotas. Previewed and simulated sessions are discarded.",
      more: beforeOpening,
      confirm: "Open the study",
      action: () => change("open"),
    };
    return (
      <ConfirmButton variant="primary" icon="play" disabled={!ready} ask={ask}>
        Open the study
      </ConfirmButton>
    );
  }
  if (state === "closed") {
    const ask = {
      title: "Open this study again?",
      text: "Its links work again, and new ratings join those that it has.",
      confirm: "Reopen",
      action: () => change("open"),
    };
    return (
      <ConfirmButton key="reopen" icon="play" ask={ask}>
        Reopen
      </ConfirmButton>
    );
  }
  const closing = {
    title: "Close this study?",
    text: "Nobody new can join. All ratings stay. If you pay people, stop the campaign at your recruiter too.",
    confirm: "Close the study",
    action: () => change("closed"),
  };
  const paused = state === "paused";
  return (
    <>
      <ActionButton
        icon={paused ? "play" : "pause"}
        action={() => change(paused ? "open" : "paused")}
      >
        {paused ? "Resume" : "Pause"}
      </ActionButton>
      <ConfirmButton icon="stop" ask={closing}>
        Close
      </ConfirmButton>
    </>
  );
}
