import { Notice } from "@/shared/console/components/notice";
import { Loaded } from "@/shared/console/components/states";
import { useCanEdit } from "@/shared/console/grant";
import { useStudy } from "@/shared/console/study";

import { PictureCautions } from "./cautions";
import { FrozenEdits } from "./changes/frozen-edits";
import { useOpenedDraft } from "./draft/opening";
import { Editor } from "./editor";
import { LiveSources } from "./sources/live-sources";
import { TryCard } from "./trial/try-card";

export default function DesignPage() {
  const study = useStudy();
  const isDraft = study.state === "draft";
  const canEdit = useCanEdit();
  const editable = canEdit && isDraft;
  const opened = useOpenedDraft(study);
  return (
    <Loaded query={opened} loading="Reading the design…">
      {({ edits, unedited, schemas }) => (
        <Editor
          {...{ schemas, editable }}
          store={editable ? edits : unedited}
          saved={study}
          latest={unedited.draft.base}
        >
          {isDraft && <PictureCautions />}
          {editable && <TryCard />}
          {canEdit && !isDraft && <FrozenEdits edits={edits} />}
          {!isDraft && (
            <>
              <LiveSources schemas={schemas} />
              <Notice tone="neutral">
                Opening froze the rest of the design, so that all ratings stay comparable. To change
                it, copy the study in the list of studies.
              </Notice>
            </>
          )}
        </Editor>
      )}
    </Loaded>
  );
}
