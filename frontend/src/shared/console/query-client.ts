import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";

import { ApiError, hasStatus } from "./api";

/** Asks again who is signed in, which leads to the sign-in page if the token has ended. */
function recheckToken(error: Error) {
  if (hasStatus(error, 401)) void queryClient.invalidateQueries({ queryKey: ["me"] });
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => {
      if (query.queryKey[0] !== "me") recheckToken(error);
    },
  }),
  mutationCache: new MutationCache({ onError: recheckToken }),
  defaultOptions: {
    // A server on this machine answers without a network.
    mutations: { networkMode: "always" },
    queries: {
      networkMode: "always",
      staleTime: 2000,
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.mayPass,
    },
  },
});

// The cache tells age by the device's clock: set back an hour, it would refresh nothing that long.
setInterval(() => {
  for (const { queryKey, state } of queryClient.getQueryCache().getAll()) {
    if (state.dataUpdatedAt > Date.now() && !state.isInvalidated) {
      void queryClient.invalidateQueries({ queryKey, exact: true });
    }
  }
}, 1000);
