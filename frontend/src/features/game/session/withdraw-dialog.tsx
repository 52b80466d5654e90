import type { ParseKeys } from "i18next";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Refusal } from "@/shared/game/api";
import { Button } from "@/shared/game/components/button";
import { Dialog } from "@/shared/game/components/dialog";
import { refusalText } from "@/shared/game/refusals";

interface Props {
  paid: boolean;
  onWithdraw: () => Promise<void>;
  onDismiss: () => void;
}

export function WithdrawDialog({ paid, onWithdraw, onDismiss }: Props) {
  const { t } = useTranslation();
  const [working, setWorking] = useState(false);
  const [failure, setFailure] = useState<ParseKeys | null>(null);

  async function withdraw() {
    setWorking(true);
    try {
      await onWithdraw();
    } catch (error) {
      setFailure(error instanceof Refusal ? refusalText(error) : "withdraw.failed");
      setWorking(false);
    }
  }

  return (
    <Dialog title={t("withdraw.title")} onDismiss={onDismiss}>
      <p>{t("withdraw.text")}</p>
      {paid && (
        <p className="aside">
          {t("withdraw.paid")} {t("consent.paid")}
        </p>
      )}
      {failure && (
        <p role="alert">
          <strong>{t(failure)}</strong>
        </p>
      )}
      <div className="actions">
        <Button look="plain" data-autofocus onClick={onDismiss}>
          {t("withdraw.cancel")}
        </Button>
        <Button disabled={working} onClick={() => void withdraw()}>
          {t("withdraw.confirm")}
        </Button>
      </div>
    </Dialog>
  );
}
