import { createStore } from "@/lib/store";

/** The token is in the fragment, which browsers send to no server. */
export const signInLink = (token: string) =>
  `${location.origin}/console/#token=${encodeURIComponent(token)}`;

/** The token in a sign-in link, if the text is one. */
export function tokenIn(link: string) {
  const fragment = link.trim().split("#")[1] ?? "";
  return new URLSearchParams(fragment.replaceAll("+", "%2B")).get("token");
}

/** The token of a link that was opened in this tab, until it is taken up or turned down. */
export const offered = createStore<string | null>(null);

/** Takes each token out of the page's address. */
export function noticeSignInLinks() {
  function notice() {
    const token = tokenIn(location.href);
    if (!token) return;
    history.replaceState(history.state, "", location.pathname + location.search);
    offered.set(token);
  }
  notice();
  addEventListener("hashchange", notice);
}
