import { Page } from "@/shared/console/components/page";
import { Loaded, ReadOnly } from "@/shared/console/components/states";
import { useCanEdit } from "@/shared/console/grant";

import { useOpenedDraft } from "./draft/opening";
import { Editor } from "./editor";

export default function NewStudyPage() {
  return (
    <Page
      title="New study"
      hint="A title and a folder of photos are enough to start. This browser keeps your work until you save."
    >
      {useCanEdit() ? <NewStudy /> : <ReadOnly task="design a study" />}
    </Page>
  );
}

function NewStudy() {
  const opened = useOpenedDraft(null);
  return (
    <Loaded query={opened}>
      {({ edits, schemas }) => <Editor store={edits} schemas={schemas} saved={null} editable />}
    </Loaded>
  );
}
