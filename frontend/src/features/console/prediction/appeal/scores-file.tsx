import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { analysis, call, fileBody, imaging } from "@/shared/console/api";
import { SelectField } from "@/shared/console/components/field";
import { FileButton } from "@/shared/console/components/file-drop";
import { Loaded } from "@/shared/console/components/states";
import { identity } from "@/shared/console/identity";
import { named } from "@/shared/console/lists";
import { TabState, useTabState } from "@/shared/console/workbench/tab-state";

import type { Training } from "./training";

interface Choice {
  file?: File;
  score: string;
  group: string;
}

const RECOGNISED = { score: "", group: "" };

// A file does not outlast a reload.
const choice = new TabState<Choice>(null, RECOGNISED);

export function ScoresFile({ children }: { children: (training: Training) => ReactNode }) {
  const { file } = useTabState(choice);
  return (
    <>
      <div className="row">
        <FileButton
          icon="upload"
          onFiles={([dropped]) => choice.update({ ...RECOGNISED, file: dropped.file })}
        >
          {file ? "Another file of scores" : "Open a file of scores"}
        </FileButton>
        <span className="hint">
          {file?.name ?? "A row for each photo, with its name and its mean score."}
        </span>
      </div>
      {file && <Reading file={file}>{children}</Reading>}
    </>
  );
}

function Reading({ file, children }: { file: File; children: (training: Training) => ReactNode }) {
  const { score, group } = useTabState(choice);
  const preview = useQuery({
    queryKey: ["columns", identity(file)],
    queryFn: () => call(analysis.POST("/api/analysis/datasets/preview", fileBody(file))),
    staleTime: Infinity,
  });
  const query = { score: score || undefined, group: group || undefined };
  const scores = useQuery({
    queryKey: ["appeal-scores", identity(file), query],
    queryFn: () =>
      call(imaging.POST("/api/imaging/appeal/scores", { params: { query }, ...fileBody(file) })),
    staleTime: Infinity,
  });
  const { columns = [], rows = [] } = preview.data ?? {};
  const options = [{ value: "", label: "Automatic" }, ...named(columns)];
  const simulated = rows.some((row) => row[columns.indexOf("simulated")]?.toLowerCase() === "true");
  return (
    <>
      <div className="grid wide">
        <SelectField
          label="Column of scores"
          options={options}
          value={score}
          onChange={(next) => choice.update({ score: next })}
        />
        <SelectField
          label="Column that groups similar photos"
          hint="Such as a theme. Otherwise near-copies would flatter the accuracy."
          options={options}
          value={group}
          onChange={(next) => choice.update({ group: next })}
        />
      </div>
      <Loaded query={scores} loading="Reading the scores…">
        {(found) => children({ name: file.name, simulated, scores: found })}
      </Loaded>
    </>
  );
}
