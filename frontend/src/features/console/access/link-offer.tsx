import { useQuery } from "@tanstack/react-query";

import { Button } from "@/shared/console/components/button";
import { Dialog, FormDialog } from "@/shared/console/components/dialog";
import { ErrorNotice } from "@/shared/console/components/notice";
import { getToken, setToken } from "@/shared/console/token";

import { grantOf } from "./grants";
import { offered } from "./sign-in-link";

const dismiss = () => offered.set(null);

/** Takes up a working token at once, unless that would end another working sign-in. */
async function weigh(token: string) {
  const present = getToken();
  const [next, current] = await Promise.all([grantOf(token), grantOf(present)]);
  if (!next || (current && token !== present)) return { next, current };
  setToken(token);
  dismiss();
  return null;
}

/** What there is to say or ask about a sign-in link that was opened. */
export function LinkOffer({ token }: { token: string }) {
  const { data, error, refetch, isFetching } = useQuery({
    queryKey: ["sign-in-link", token],
    queryFn: () => weigh(token),
    gcTime: 0,
  });
  if (data?.next && data.current) {
    const { next, current } = data;
    return (
      <FormDialog
        title={`Sign in as “${next.name}”?`}
        confirm="Switch"
        action={() => setToken(token)}
        onClose={dismiss}
      >
        <p>
          You are signed in as “{current.name}”. This link switches every tab of this browser to “
          {next.name}”,
          {next.scope === "read" ? " who can only read" : " who has full access"}. Unsaved designs
          stay in this browser.
        </p>
      </FormDialog>
    );
  }
  if (!data && !error) return null;
  return (
    <Dialog
      title={data ? "This sign-in link does not work" : "This sign-in link could not be checked"}
      onClose={dismiss}
    >
      {data ? (
        <p>
          It is cut short, expired or revoked.{" "}
          {data.current
            ? `You are still signed in as “${data.current.name}”.`
            : "Ask for a new one."}
        </p>
      ) : (
        <ErrorNotice error={error} />
      )}
      <div className="row end">
        {!data && (
          <Button busy={isFetching} onClick={() => void refetch()}>
            Try again
          </Button>
        )}
        <Button variant="primary" onClick={dismiss}>
          OK
        </Button>
      </div>
    </Dialog>
  );
}
