import { Button } from "@/shared/console/components/button";
import { Notice } from "@/shared/console/components/notice";
import { count } from "@/shared/console/format";

import { isReadyMade } from "../draft/design";
import { useEditing } from "../editing";
import { someOf } from "./adding";
import { notesByContent } from "./notes";
import { removePhotos } from "./photo-table";

/** The files and rows that the design makes no use of. They stay until someone removes them. */
export function Leftovers() {
  const { store, draft, catalogue, editable, problems } = useEditing();
  const { unused, matches } = catalogue;
  const isSpare = ({ file }: { file: string }) => matches.get(file) === null;
  const spare = draft.notes.filter(isSpare);
  const removal = (label: string, remove: () => void) =>
    editable && (
      <Button small onClick={remove}>
        {label}
      </Button>
    );
  const repeated = problems.some(({ code }) => code === "repeated_row");
  return (
    <>
      {unused.length > 0 && (
        <Notice
          tone="warning"
          action={removal("Remove the unused photos", () => removePhotos(store, unused))}
        >
          Nobody will see {count(unused.length, "photo")} outside the{" "}
          {isReadyMade(draft.design) ? "conditions’ folders" : "groups"}: {someOf(unused)} Unused
          photos stay with the draft.
        </Notice>
      )}
      {spare.length > 0 && (
        <Notice
          tone="warning"
          action={removal("Remove the spare rows", () =>
            store.update(({ notes }) => ({ notes: notes.filter((note) => !isSpare(note)) })),
          )}
        >
          No photo matches {count(spare.length, "row")} of photos.csv:{" "}
          {someOf(spare.map(({ file }) => file))}
        </Notice>
      )}
      {repeated && (
        <div className="row">
          {removal("Keep the first row of each photo", () =>
            store.update(({ notes }) => ({
              notes: [...notesByContent(notes, catalogue).values()],
            })),
          )}
        </div>
      )}
    </>
  );
}
