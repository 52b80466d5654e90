import { useQuery } from "@tanstack/react-query";

import { Notice } from "@/shared/console/components/notice";
import { useStudy } from "@/shared/console/study";

import { keptVersion } from "./draft/kept";
import { draftKey, stores } from "./draft/store";

/** Before a draft is opened: says so if this browser holds changes to it. */
export function UnsavedWarning() {
  const key = draftKey(useStudy());
  const { data: unsaved } = useQuery({
    queryKey: [key, "unsaved"],
    queryFn: async () => !!stores.get(key)?.draft.unsaved || (await keptVersion(key)) !== null,
    gcTime: 0,
  });
  return (
    unsaved && (
      <Notice tone="warning">
        Your latest changes to the design are not saved, and would be lost. To keep them, cancel and
        save the draft first.
      </Notice>
    )
  );
}
