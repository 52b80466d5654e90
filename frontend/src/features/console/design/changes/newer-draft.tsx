import { useEffect, useMemo, useState } from "react";

import { Button } from "@/shared/console/components/button";
import { FormDialog } from "@/shared/console/components/dialog";
import { Notice } from "@/shared/console/components/notice";

import { differs, rebased } from "../draft/merging";
import type { Saved } from "../draft/store";
import { useEditing } from "../editing";
import { ChangeList, topicOf } from "./change-list";

interface NewerDraftProps {
  latest: Saved;
  /** A save was just refused for this reason. */
  refused: boolean;
}

/** For unsaved edits that began from an older draft than the server's. */
export function NewerDraft({ latest, refused }: NewerDraftProps) {
  const { store, draft } = useEditing();
  const [reviewing, setReviewing] = useState(refused);
  const [yielded, setYielded] = useState<string[]>([]);
  const { changes } = useMemo(() => rebased(draft, latest), [draft, latest]);
  const isAlike = !changes.length;

  useEffect(() => {
    if (!isAlike) return;
    const { draft } = rebased(store.draft, latest);
    if (differs(draft, latest)) store.update(() => draft);
    else store.reset({ ...draft, unsaved: false }); // Another tab saved these very edits.
  }, [isAlike, store, latest]);

  function combine() {
    store.update((mine) => rebased(mine, latest, (it) => yielded.includes(topicOf(it))).draft);
  }

  if (isAlike) return null;
  const review = (
    <Button small onClick={() => setReviewing(true)}>
      See what changed
    </Button>
  );
  return (
    <>
      <Notice tone="warning" action={review}>
        Someone else saved this draft after your changes began. Combine the two before you save.
      </Notice>
      {reviewing && (
        <FormDialog
          title="Someone else saved this draft"
          confirm="Combine with my changes"
          action={combine}
          onClose={() => setReviewing(false)}
        >
          <p>
            Your changes are not saved yet, and are still in the form. Combining adds theirs, which
            are below. Then save again.
          </p>
          <ChangeList changes={changes} yielded={yielded} onYield={setYielded} />
        </FormDialog>
      )}
    </>
  );
}
