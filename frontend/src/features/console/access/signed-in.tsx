import "./access.css";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useSyncExternalStore } from "react";

import { Button } from "@/shared/console/components/button";
import { Badge } from "@/shared/console/components/notice";
import { Loaded } from "@/shared/console/components/states";
import { GrantContext, useGrant } from "@/shared/console/grant";
import { getToken, setToken, watchToken } from "@/shared/console/token";

import { grantOf } from "./grants";
import { LinkOffer } from "./link-offer";
import { SignIn } from "./sign-in";
import { offered } from "./sign-in-link";

/** Its children for a researcher with a working token, and otherwise the sign-in page. */
export function SignedIn({ children }: { children: ReactNode }) {
  const token = useSyncExternalStore(watchToken, getToken);
  const link = useSyncExternalStore(offered.subscribe, offered.get);
  const grant = useQuery({
    queryKey: ["me", token],
    queryFn: () => grantOf(token),
    // A switch in another tab must not close this one's pages, with their half-filled forms.
    placeholderData: (earlier) => earlier ?? undefined,
    refetchOnWindowFocus: false,
  });
  const signIn = !link && <SignIn ended={token !== null} />;
  return (
    <>
      <Loaded query={grant} loading="Signing in…">
        {(value) => (value ? <GrantContext value={value}>{children}</GrantContext> : signIn)}
      </Loaded>
      {link && <LinkOffer token={link} />}
    </>
  );
}

function signOut() {
  setToken(null);
  sessionStorage.clear();
  location.assign("/console/"); // A new page keeps nothing in memory either.
}

export function Account() {
  const { name, scope } = useGrant();
  return (
    <div className="account">
      <span className="hint truncate">{name}</span>
      {scope === "read" && <Badge>Read-only</Badge>}
      <Button variant="quiet" small onClick={signOut}>
        Sign out
      </Button>
    </div>
  );
}
