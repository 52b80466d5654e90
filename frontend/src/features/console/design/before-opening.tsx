import { useQuery } from "@tanstack/react-query";

import { Notice } from "@/shared/console/components/notice";
import { useStudy } from "@/shared/console/study";

import { Cautions } from "./cautions";
import { keptVersions } from "./draft/kept";
import { draftKey, stores } from "./draft/store";

/** What to know before a draft is opened: the server's cautions, and edits that this browser holds. */
export function BeforeOpening() {
  const study = useStudy();
  const key = draftKey(study);
  const { data: unsaved } = useQuery({
    queryKey: [key, "unsaved"],
    queryFn: async () => !!stores.get(key)?.draft.unsaved || (await keptVersions(key)).length > 0,
    gcTime: 0,
  });
  return (
    <>
      <Cautions cautions={study.cautions} />
      {unsaved && (
        <Notice tone="warning">
          Your latest changes to the design are not saved, and would be lost to this study. To keep
          them, cancel and save the draft first.
        </Notice>
      )}
    </>
  );
}
