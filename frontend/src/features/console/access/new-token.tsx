import { useState } from "react";

import { FIELD_LABELS } from "@/shared/console/field-labels";
import { call, fieldError, rating, type RatingTypes } from "@/shared/console/api";
import { Button } from "@/shared/console/components/button";
import { CopyField } from "@/shared/console/components/copy-field";
import { Dialog, FormDialog } from "@/shared/console/components/dialog";
import { SelectField, TextField } from "@/shared/console/components/field";
import { ErrorNotice, Notice } from "@/shared/console/components/notice";
import { labelled } from "@/shared/console/lists";
import { queryClient } from "@/shared/console/query-client";

import { signInLink } from "./sign-in-link";

type Issued = RatingTypes["IssuedToken"];

export const SCOPES = { read: "Read-only", full: "Full" };

const SCOPE_HINTS = {
  read: "Sees studies and downloads their data, but changes nothing.",
  full: "Can do all that you can: design, pay, delete, and make tokens.",
};

const LIFETIMES = [
  { value: "1", label: "In a day" },
  { value: "7", label: "In a week" },
  { value: "30", label: "In 30 days" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "Never" },
];

export const refreshTokens = () => queryClient.invalidateQueries({ queryKey: ["tokens"] });

export function NewTokenDialog(props: { onIssued: (issued: Issued) => void; onClose: () => void }) {
  const [name, setName] = useState("");
  const [scope, setScope] = useState<Issued["scope"]>("read");
  const [days, setDays] = useState("90");

  async function issue() {
    const body = { name: name.trim(), scope, expires_in_days: days ? Number(days) : null };
    props.onIssued(await call(rating.POST("/api/rating/tokens", { body })));
    void refreshTokens();
  }

  return (
    <FormDialog title="New token" confirm="Make the token" action={issue} onClose={props.onClose}>
      {(error) => (
        <>
          <TextField
            label="Name"
            hint="Who or what will use it. It is recorded beside their decisions."
            required
            value={name}
            onChange={setName}
            error={fieldError(error, "name")}
          />
          <SelectField
            label={FIELD_LABELS.scope}
            hint={SCOPE_HINTS[scope]}
            options={labelled(SCOPES)}
            value={scope}
            onChange={setScope}
          />
          <SelectField
            label={FIELD_LABELS.expires_in_days}
            options={LIFETIMES}
            value={days}
            onChange={setDays}
          />
          {!fieldError(error, "name") && <ErrorNotice error={error} />}
        </>
      )}
    </FormDialog>
  );
}

export function IssuedDialog({ issued, onClose }: { issued: Issued; onClose: () => void }) {
  return (
    <Dialog title={`The token for ${issued.name}`} onClose={onClose}>
      <Notice tone="warning">Copy it now, as it is shown only once. Treat it as a password.</Notice>
      <CopyField label="Sign-in link" hint="For a colleague." value={signInLink(issued.token)} />
      <CopyField label="Token" hint="For a script, as PHOTOTO_TOKEN." value={issued.token} />
      <div className="row end">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
