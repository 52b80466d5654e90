import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { analysis, call, ifMatch } from "@/shared/console/api";
import { Button } from "@/shared/console/components/button";
import { Card } from "@/shared/console/components/card";
import { Notice } from "@/shared/console/components/notice";
import { Sentences } from "@/shared/console/components/sentences";
import { Loaded } from "@/shared/console/components/states";
import type { Dataset } from "@/shared/console/datasets";
import { useCanEdit } from "@/shared/console/grant";

import { EditFailure } from "../pinned";
import { refreshSubject } from "../refresh";
import { useSubject } from "../subject";
import { FirstRows } from "./first-rows";
import { MappingFields } from "./mapping-fields";

type Mapping = Dataset["mapping"];

export default function FilePage() {
  const { id, version, reading, snapshot } = useSubject().dataset;
  const canEdit = useCanEdit();
  const preview = useQuery({
    queryKey: ["preview", id, version],
    queryFn: () =>
      call(
        analysis.GET("/api/analysis/datasets/{id}/preview", {
          params: { path: { id }, query: { version } },
        }),
      ),
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <Card title="How it was read">
        <Sentences>{reading.notes}</Sentences>
        <Loaded query={preview} loading="Opening the file…">
          {(found) => <FirstRows preview={found} />}
        </Loaded>
      </Card>
      {canEdit && !snapshot && preview.data && <Remapping columns={preview.data.columns} />}
    </>
  );
}

function Remapping({ columns }: { columns: string[] }) {
  const { dataset } = useSubject();
  // Only the fields that were edited, so that after an update a colleague's others stay.
  const [edits, setEdits] = useState<Partial<Mapping>>({});
  const mapping = { ...dataset.mapping, ...edits };
  const edit = (next: Mapping) =>
    setEdits(
      Object.fromEntries(
        Object.entries(next).filter(
          ([role, value]) => value !== dataset.mapping[role as keyof Mapping],
        ),
      ),
    );
  const remapping = useMutation({
    mutationFn: () =>
      call(
        analysis.PUT("/api/analysis/datasets/{id}/mapping", {
          params: { path: { id: dataset.id }, header: ifMatch(dataset.version) },
          body: mapping,
        }),
      ),
    onSuccess: async () => {
      await refreshSubject({});
      setEdits({});
    },
  });
  return (
    <Card
      title="Which column is which"
      hint="If something was misread, say so here. The results follow."
    >
      <form
        className="stack"
        onChange={() => remapping.reset()}
        onSubmit={(event) => {
          event.preventDefault();
          remapping.mutate();
        }}
      >
        <MappingFields
          columns={columns}
          reading={dataset.reading}
          value={mapping}
          onChange={edit}
        />
        <EditFailure error={remapping.error} reset={remapping.reset} />
        {remapping.isSuccess && <Notice tone="good">The file was read again.</Notice>}
        <div className="row">
          <Button type="submit" variant="primary" busy={remapping.isPending}>
            Read it again
          </Button>
        </div>
      </form>
    </Card>
  );
}
