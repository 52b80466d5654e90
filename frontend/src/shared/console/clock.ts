/** The server's time, less this page's own steady clock. The device's may be wrong, or be set. */
let offset = Date.now() - performance.now();

export function noteServerTime({ headers }: Response) {
  const sent = Date.parse(headers.get("Date") ?? "");
  // A reply from the browser's cache is dated when it was first sent.
  const mayBeOld = /max-age=[1-9]/.test(headers.get("Cache-Control") ?? "");
  if (sent && !mayBeOld) offset = sent - performance.now();
}

/** For comparing with the server's timestamps. It is right to about a second. */
export const serverNow = () => offset + performance.now();
