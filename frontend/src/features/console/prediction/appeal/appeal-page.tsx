import { useMutation } from "@tanstack/react-query";

import { call, fileBody, imaging } from "@/shared/console/api";
import { Card } from "@/shared/console/components/card";
import { SelectField } from "@/shared/console/components/field";
import { FileButton } from "@/shared/console/components/file-drop";
import { ErrorNotice } from "@/shared/console/components/notice";
import { Empty, Loaded } from "@/shared/console/components/states";
import { dateTime } from "@/shared/console/format";
import { useCanEdit } from "@/shared/console/grant";
import { useTabState } from "@/shared/console/workbench/tab-state";

import { FitCard } from "./fit-card";
import { ModelDetails } from "./model-details";
import { chosenModel, showModel, SIMULATED, useModels } from "./models";
import { PredictCard } from "./predict-card";

async function load(file: File) {
  const name = file.name.replace(/(-model)?\.json$/i, "").replace(/^simulated-/, SIMULATED);
  const params = { query: { name: name.slice(0, 200) } };
  return showModel(
    await call(imaging.POST("/api/imaging/appeal/models/import", { params, ...fileBody(file) })),
  );
}

export default function AppealPage() {
  const models = useModels();
  const { id } = useTabState(chosenModel);
  const canEdit = useCanEdit();
  const loading = useMutation({ mutationFn: load });
  const model = models.data?.find((each) => each.id === id) ?? models.data?.[0];
  return (
    <>
      {canEdit && <FitCard />}
      <Card
        title="Your models"
        actions={
          canEdit && (
            <FileButton
              small
              icon="upload"
              busy={loading.isPending}
              onFiles={([{ file }]) => loading.mutate(file)}
            >
              Load a model file
            </FileButton>
          )
        }
      >
        <ErrorNotice error={loading.error} />
        <Loaded query={models}>
          {(all) =>
            model ? (
              <>
                <SelectField
                  label="Model"
                  value={model.id}
                  onChange={(next) => chosenModel.update({ id: next })}
                  options={all.map((each) => ({
                    value: each.id,
                    label: `${each.name} (${dateTime(each.created_at)})`,
                  }))}
                />
                <ModelDetails model={model} />
              </>
            ) : (
              <Empty title="No model yet">
                {canEdit
                  ? "Fit one above, or load a colleague’s file."
                  : "Fitting one takes a token with full access."}
              </Empty>
            )
          }
        </Loaded>
      </Card>
      {model && <PredictCard model={model} />}
    </>
  );
}
