import type { ComponentType } from "react";
import { Navigate, type RouteObject } from "react-router";

import { BeforeOpening } from "@/features/console/design/before-opening";
import { StudyHome, StudyLayout } from "@/features/console/studies/study-layout";
import { Loading } from "@/shared/console/components/states";

import { Crashed, NotFound } from "./failures";
import { STUDY_TABS } from "./navigation";
import { Shell } from "./shell";

type Load = () => Promise<{ default: ComponentType }>;

/** A page is a module's default export, fetched when it is first visited. */
function page(path: string, load: Load, children?: RouteObject[]): RouteObject {
  return { path, children, lazy: async () => ({ Component: (await load()).default }) };
}

const startAt = (to: string): RouteObject => ({
  index: true,
  element: <Navigate to={to} replace />,
});

const studyPages: RouteObject[] = [
  { index: true, element: <StudyHome /> },
  page("design", () => import("@/features/console/design/design-page")),
  page("watch", () => import("@/features/console/watch/watch-page")),
  page("raters", () => import("@/features/console/analysis/study/raters-page")),
  page("results", () => import("@/features/console/analysis/study/results-page")),
  page("pay", () => import("@/features/console/pay/pay-page")),
];

const pages: RouteObject[] = [
  startAt("/studies"),
  page("studies", () => import("@/features/console/studies/studies-page")),
  {
    path: "studies/:slug",
    element: <StudyLayout tabs={STUDY_TABS} beforeOpening={<BeforeOpening />} />,
    children: studyPages,
  },
  page("new-study", () => import("@/features/console/design/new-study-page")),
  page("datasets", () => import("@/features/console/analysis/datasets/datasets-page")),
  page("datasets/:id", () => import("@/features/console/analysis/datasets/dataset-layout"), [
    startAt("results"),
    page("results", () => import("@/features/console/analysis/results/results")),
    page("raters", () => import("@/features/console/analysis/raters/raters")),
    page("file", () => import("@/features/console/analysis/datasets/file-page")),
  ]),
  page("eye-tracking", () => import("@/features/console/gaze/gaze-layout"), [
    startAt("data"),
    page("data", () => import("@/features/console/gaze/data/data-page")),
    page("heat-maps", () => import("@/features/console/gaze/attention/heat-maps-page")),
    page("saliency", () => import("@/features/console/gaze/saliency/saliency-page")),
    page("triage", () => import("@/features/console/gaze/triage/triage-page")),
  ]),
  page("prediction", () => import("@/features/console/prediction/prediction-layout"), [
    startAt("appeal"),
    page("appeal", () => import("@/features/console/prediction/appeal/appeal-page")),
    page("burst", () => import("@/features/console/prediction/burst/burst-page")),
  ]),
  page("image-lab", () => import("@/features/console/image-lab/image-lab-page")),
  page("tokens", () => import("@/features/console/access/tokens-page")),
  { path: "*", element: <NotFound /> },
];

export const routes: RouteObject[] = [
  {
    element: <Shell />,
    hydrateFallbackElement: <Loading />,
    errorElement: <Crashed />,
    children: [{ errorElement: <Crashed />, children: pages }],
  },
];
