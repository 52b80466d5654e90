import { Component, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { isRefusal } from "@/shared/game/api";
import { Button } from "@/shared/game/components/button";
import { Card } from "@/shared/game/components/card";
import { refusalText } from "@/shared/game/refusals";

import { Page } from "./page";

export function WrongLink({ error }: { error: unknown }) {
  const { t } = useTranslation();
  return (
    <Page>
      <Card title={t("failure.linkTitle")} emblem="lock">
        <p>{t(isRefusal(error, 401, 403) ? "failure.draft" : "failure.link")}</p>
        {isRefusal(error, 404) && <p className="aside">{t(refusalText(error))}</p>}
      </Card>
    </Page>
  );
}

export function PreviewOver() {
  const { t } = useTranslation();
  return (
    <Page>
      <Card title={t("previewOver.title")} emblem="flag">
        <p>{t("previewOver.text")}</p>
        <div className="actions">
          <Button look="plain" onClick={() => location.reload()}>
            {t("previewOver.join")}
          </Button>
        </div>
      </Card>
    </Page>
  );
}

function Crashed() {
  const { t } = useTranslation();
  return (
    <Page>
      <Card title={t("failure.crashTitle")} emblem="undo">
        <p>{t("failure.crash")}</p>
        <div className="actions">
          <Button onClick={() => location.reload()}>{t("tryAgain")}</Button>
        </div>
      </Card>
    </Page>
  );
}

export class CrashGuard extends Component<{ children: ReactNode }> {
  override state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  override render() {
    return this.state.crashed ? <Crashed /> : this.props.children;
  }
}
