import { useQuery } from "@tanstack/react-query";

import { call, rating, type RatingTypes, type Reply } from "@/shared/console/api";
import { serverNow } from "@/shared/console/clock";
import { inStudy, refreshStudy, useStudy } from "@/shared/console/study";

export type PaidSource = RatingTypes["SourcePayments"];
export type Entry = RatingTypes["LedgerEntry"];
export type Order = RatingTypes["Order"];

const REFRESH_MS = 10_000;

function useLive<Data>(
  name: string,
  read: (options: ReturnType<typeof inStudy>) => Reply<Data>,
  isMoving: (data: Data) => boolean,
) {
  const { slug } = useStudy();
  return useQuery({
    queryKey: ["studies", slug, name],
    queryFn: () => call(read(inStudy(slug))),
    refetchInterval: ({ state: { data } }) => (data && isMoving(data) ? 1000 : REFRESH_MS),
  });
}

const isSending = ({ state }: Entry | Order) => state === "sending";

export const usePayments = () =>
  useLive(
    "payments",
    (options) => rating.GET("/api/rating/studies/{slug}/payments", options),
    ({ sources }) => sources.some(({ people }) => people.sending),
  );

export const useLedger = () =>
  useLive(
    "ledger",
    (options) => rating.GET("/api/rating/studies/{slug}/ledger", options),
    (entries) => entries.some(isSending),
  );

export const useOrders = () =>
  useLive(
    "orders",
    (options) => rating.GET("/api/rating/studies/{slug}/orders", options),
    (orders) => orders.some(isSending),
  );

export const useWebhooks = () =>
  useLive(
    "webhooks",
    (options) => rating.GET("/api/rating/studies/{slug}/webhooks", options),
    ({ deliveries }) =>
      deliveries.some(({ next_at: at }) => at && Date.parse(at) < serverNow() + REFRESH_MS),
  );

/** Makes a request, and then reads the study again: a failure too may have changed it. */
export async function change<Data>(slug: string, reply: Reply<Data>) {
  try {
    return await call(reply);
  } finally {
    await refreshStudy(slug);
  }
}
