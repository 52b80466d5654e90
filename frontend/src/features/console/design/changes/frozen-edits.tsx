import { useNavigate } from "react-router";

import { Button } from "@/shared/console/components/button";
import { ConfirmButton } from "@/shared/console/components/dialog";
import { Notice } from "@/shared/console/components/notice";

import { startNewFrom } from "../draft/opening";
import { type DraftStore, useDraft } from "../draft/store";
import { useEditing } from "../editing";

/** For unsaved edits of a draft that has been opened since. */
export function FrozenEdits({ edits }: { edits: DraftStore }) {
  const { schemas } = useEditing();
  const draft = useDraft(edits);
  const navigate = useNavigate();

  function carryOver() {
    startNewFrom(draft, schemas);
    edits.retire();
    void navigate("/new-study");
  }

  const discard = {
    title: "Discard your changes?",
    text: "The study stays as it was opened.",
    confirm: "Discard",
    danger: true,
    action: () => edits.retire(),
  };
  const actions = (
    <div className="row">
      <Button small onClick={carryOver}>
        Use them in a new study
      </Button>
      <ConfirmButton small ask={discard}>
        Discard
      </ConfirmButton>
    </div>
  );
  return (
    draft.unsaved && (
      <Notice tone="warning" action={actions}>
        This study was opened without your unsaved changes. This browser still has them.
      </Notice>
    )
  );
}
