import "../analysis.css";

import { useQuery } from "@tanstack/react-query";
import { Outlet, useMatch, useNavigate, useParams } from "react-router";

import { analysis, call, hasStatus } from "@/shared/console/api";
import { ConfirmButton } from "@/shared/console/components/dialog";
import { Page } from "@/shared/console/components/page";
import { SimulatedNotice } from "@/shared/console/components/simulated-notice";
import { Loaded, Missing } from "@/shared/console/components/states";
import { LinkTabs } from "@/shared/console/components/tabs";
import { type Dataset, getDataset, inDataset, refreshDatasets } from "@/shared/console/datasets";
import { count } from "@/shared/console/format";
import { useCanEdit } from "@/shared/console/grant";

import { OptionsBar } from "../options-bar";
import { Pinned } from "../pinned";
import { HELD_STILL } from "../refresh";
import { SubjectContext } from "../subject";

const TABS = [
  { to: "results", label: "Results" },
  { to: "raters", label: "Raters" },
  { to: "file", label: "File" },
];

const sizeOf = ({ n_ratings, n_raters, n_stimuli, reading }: Dataset) =>
  [
    reading.kind === "scores" ? count(n_ratings, "rating") : "Choices",
    n_raters !== null && count(n_raters, "rater"),
    count(n_stimuli, "stimulus", "stimuli"),
  ]
    .filter(Boolean)
    .join(" · ");

export default function DatasetLayout() {
  const { id = "" } = useParams();
  const query = useQuery({
    queryKey: ["subject", id],
    queryFn: () => getDataset(id),
    ...HELD_STILL,
  });
  const canEdit = useCanEdit();
  const onFile = useMatch("/datasets/:id/file");
  if (hasStatus(query.error, 404) || hasStatus(query.error, 422)) return <NoSuchDataset />;
  return (
    <div className="stack">
      <Loaded query={query} loading="Opening the dataset…">
        {(dataset) => (
          <SubjectContext key={dataset.id} value={{ dataset }}>
            <Page
              title={dataset.name}
              hint={sizeOf(dataset)}
              actions={canEdit && !dataset.snapshot && <DeleteButton dataset={dataset} />}
            >
              <LinkTabs label="Dataset" tabs={TABS} />
              {dataset.simulated && <SimulatedNotice />}
              <Pinned>
                {!onFile && <OptionsBar />}
                <Outlet />
              </Pinned>
            </Page>
          </SubjectContext>
        )}
      </Loaded>
    </div>
  );
}

function DeleteButton({ dataset }: { dataset: Dataset }) {
  const navigate = useNavigate();
  const remove = async () => {
    await call(analysis.DELETE("/api/analysis/datasets/{id}", inDataset(dataset.id)));
    await navigate("/datasets");
    await refreshDatasets();
  };
  return (
    <ConfirmButton
      icon="trash"
      ask={{
        title: `Delete ${dataset.name}?`,
        text: "The server’s copy, its attributes and its results are deleted. Your own file is untouched.",
        confirm: "Delete the dataset",
        danger: true,
        action: remove,
      }}
    >
      Delete
    </ConfirmButton>
  );
}

function NoSuchDataset() {
  return (
    <Missing title="No dataset has this address" list="datasets">
      It may have been deleted.
    </Missing>
  );
}
