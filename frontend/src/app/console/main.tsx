import "@/shared/console/styles/index.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter, RouterProvider } from "react-router";

import { noticeSignInLinks } from "@/features/console/access/sign-in-link";
import { queryClient } from "@/shared/console/query-client";
import { ignoreSecondPresses } from "@/shared/console/second-presses";

import { routes } from "./routes";

noticeSignInLinks();
ignoreSecondPresses();

// A file that misses its drop zone would otherwise open in place of the console.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={createBrowserRouter(routes, { basename: "/console" })} />
    </QueryClientProvider>
  </StrictMode>,
);
