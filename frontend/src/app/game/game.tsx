import { useState, useSyncExternalStore } from "react";
import { useTranslation } from "react-i18next";

import { EndingScreen } from "@/features/game/ending/ending-screen";
import { NoticeBanner } from "@/features/game/session/banners";
import type { Session, SessionState } from "@/features/game/session/session";
import type { Study } from "@/features/game/session/study";
import { WithdrawDialog } from "@/features/game/session/withdraw-dialog";
import { AboutScreen } from "@/features/game/start/about-screen";
import { StartScreen } from "@/features/game/start/start-screen";
import { StatisticsScreen } from "@/features/game/statistics/statistics-screen";
import { kindOf, StepScreen } from "@/features/game/steps/step-screen";
import { Button } from "@/shared/game/components/button";
import { Card } from "@/shared/game/components/card";

import { PreviewOver } from "./failures";
import { Menu } from "./menu";
import { Page } from "./page";
import { Screen } from "./screen";
import { TopBar } from "./top-bar";
import { useView } from "./use-view";

/** A step keeps its screen when it is fetched again. An ending that comes again is shown anew. */
function identify({ token, step, arrivedAt }: SessionState) {
  return step?.kind === "done" ? arrivedAt : `${token} ${step?.index}`;
}

export function Game({ study, session }: { study: Study; session: Session }) {
  const { t } = useTranslation();
  const state = useSyncExternalStore(session.state.subscribe, session.state.get);
  const { step, token, points, doing, notice } = state;
  const { about, link, researcherToken } = study;
  const betweenRounds = step?.kind === "done" && step.can_play_on;
  const [wanted, go] = useView(step && !betweenRounds ? "play" : "start");
  const [withdrawal, setWithdrawal] = useState<"asked" | "done" | null>(null);

  if (state.previewOver) return <PreviewOver />;

  const view = withdrawal === "done" ? "withdrawn" : wanted === "play" && !step ? "start" : wanted;
  const shown = view === "play" ? step : null;
  const [ending, task] = shown?.kind === "done" ? [shown, null] : [null, shown];
  const stage = task && kindOf(task).stage;
  const asker = { link, playerToken: token, researcherToken };
  const menu = <Menu about={about} asker={asker} points={points} onOpen={go} />;

  async function play() {
    if (!step) go("play"); // the start screen stays until there is a step
    if ((token && step && !betweenRounds) || (await session.play())) go("play");
  }

  async function withdraw() {
    await session.withdraw();
    setWithdrawal("done");
  }

  function goHome() {
    setWithdrawal(null);
    go("start");
  }

  const header = (
    <>
      <TopBar
        caption={stage && <stage.Caption step={task} />}
        points={points}
        draft={about.state === "draft"}
        onHome={view === "start" ? undefined : goHome}
      />
      {notice && <NoticeBanner notice={notice} onDismiss={() => session.dismissNotice()} />}
    </>
  );
  const footer = token && (
    <Button look="link" onClick={() => setWithdrawal("asked")}>
      {t("withdraw.link")}
    </Button>
  );
  return (
    <Page stage={!!stage} holdsAnswer={doing === "answering"} header={header} footer={footer}>
      <Screen
        key={view === "play" ? identify(state) : view}
        frozen={view === "play" && doing !== null}
      >
        {view === "start" && (
          <StartScreen about={about} nickname={state.nickname} onPlay={() => void play()}>
            {menu}
          </StartScreen>
        )}
        {view === "about" && <AboutScreen about={about} onBack={() => history.back()} />}
        {view === "statistics" && (
          <StatisticsScreen
            asker={asker}
            offersFacebook={about.facebook}
            onBack={() => history.back()}
          />
        )}
        {task && (
          <StepScreen
            step={task}
            about={about}
            owner={token ?? ""}
            arrivedAt={state.arrivedAt}
            feedback={state.verdict?.feedback}
            onAnswer={(answer) => void session.answer(task.index, answer)}
            onLeave={() => session.leaveVerdict()}
          />
        )}
        {ending && (
          <EndingScreen
            step={ending}
            about={about}
            points={points}
            nickname={state.nickname}
            onPlay={() => void session.play()}
            onStartOver={() => session.forget()}
          >
            {menu}
          </EndingScreen>
        )}
        {view === "withdrawn" && (
          <Card title={t("withdraw.doneTitle")} emblem="check">
            <p>{t("withdraw.done")}</p>
          </Card>
        )}
      </Screen>
      {withdrawal === "asked" && (
        <WithdrawDialog
          paid={about.paid}
          onWithdraw={withdraw}
          onDismiss={() => setWithdrawal(null)}
        />
      )}
    </Page>
  );
}
