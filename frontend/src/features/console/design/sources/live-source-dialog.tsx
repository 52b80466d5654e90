import { useState } from "react";

import { ApiError, call, hasCode, rating } from "@/shared/console/api";
import { queryClient } from "@/shared/console/query-client";
import { asShown, storeStudy, type Study, studyQuery, useStudy } from "@/shared/console/study";

import { ChangeList, topicOf } from "../changes/change-list";
import type { Source } from "../draft/design";
import { merge } from "../draft/merging";
import { same } from "../draft/same";
import type { Schemas } from "../form/schemas";
import { SourceDialog } from "./source-dialog";

interface LiveSourceDialogProps {
  schemas: Schemas;
  changing?: string;
  onClose: () => void;
}

/** Saves a source of a running study, but never over a change that this person has not seen. */
export function LiveSourceDialog({ changing, ...dialog }: LiveSourceDialogProps) {
  const study = useStudy();
  const [began] = useState(study);
  const [seen, setSeen] = useState(study);
  const [yielded, setYielded] = useState<string[]>([]);

  function combined(mine: Source) {
    const [base = mine, theirs = mine] = [began, seen].map(
      (it) => it.design.sources[changing ?? ""],
    );
    return merge<Source>(base, mine, theirs, (change) => yielded.includes(topicOf(change)));
  }

  async function save(name: string, mine: Source, { slug, revision }: Study = seen): Promise<void> {
    const params = { path: { slug, name } };
    const request = { ...asShown({ slug, revision }), params, body: combined(mine).merged };
    try {
      storeStudy(await call(rating.PUT("/api/rating/studies/{slug}/sources/{name}", request)));
    } catch (error) {
      if (!hasCode(error, "stale")) throw error;
      const latest = await queryClient.query({ ...studyQuery(slug), staleTime: 0 });
      // A pause, or a change to another source, takes nothing from this one.
      if (same(latest.design.sources[name], seen.design.sources[name]))
        return save(name, mine, latest);
      setSeen(latest);
      throw new ApiError(412, "Not saved, because someone else saved this source first.");
    }
  }

  function theirChanges(mine: Source) {
    const { changes } = combined(mine);
    return (
      changes.length > 0 && (
        <>
          <p>Saving again keeps your changes, and adds theirs:</p>
          <ChangeList changes={changes} yielded={yielded} onYield={setYielded} />
        </>
      )
    );
  }

  return (
    <SourceDialog
      {...dialog}
      changing={changing}
      sources={seen.design.sources}
      onSave={save}
      below={theirChanges}
    />
  );
}
