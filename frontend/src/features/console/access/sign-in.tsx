import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import icon from "@/assets/icon.svg";
import { Button } from "@/shared/console/components/button";
import { TextField } from "@/shared/console/components/field";
import { Notice } from "@/shared/console/components/notice";
import { setToken } from "@/shared/console/token";

import { grantOf } from "./grants";
import { tokenIn } from "./sign-in-link";

const REFUSED = "This token is unknown, expired or revoked. Check that you pasted all of it.";

async function signIn(typed: string) {
  const token = tokenIn(typed) ?? typed.trim();
  if (!(await grantOf(token))) throw new Error(REFUSED);
  setToken(token);
}

export function SignIn({ ended }: { ended: boolean }) {
  const [typed, setTyped] = useState("");
  const { mutate, error, isPending } = useMutation({ mutationFn: signIn });
  return (
    <main className="sign-in">
      <title>Sign in · Phototo</title>
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(typed);
        }}
      >
        <img src={icon} alt="" width={40} height={40} />
        <h1>Sign in to Phototo</h1>
        {ended && (
          <Notice tone="warning">Your token no longer works. Sign in with a new one.</Notice>
        )}
        <TextField
          label="Token or sign-in link"
          type="password"
          autoComplete="current-password"
          autoFocus
          required
          value={typed}
          onChange={setTyped}
          error={error?.message}
        />
        <Button type="submit" variant="primary" busy={isPending}>
          Sign in
        </Button>
        <p className="hint">
          Phototo prints a researcher’s link when it starts. A colleague who is signed in can also
          make you one, under Tokens.
        </p>
        <p className="hint">
          Here to rate photos? Open the link that you were given for the study.
        </p>
      </form>
    </main>
  );
}
