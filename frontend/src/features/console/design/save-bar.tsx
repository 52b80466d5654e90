import { Button } from "@/shared/console/components/button";
import { ConfirmButton } from "@/shared/console/components/dialog";
import { count } from "@/shared/console/format";
import { placeLabel } from "@/shared/console/wording";

import { freshDraft } from "./draft/opening";
import { useEditing } from "./editing";
import { sectionOf, SECTIONS } from "./sections/section";

interface SaveBarProps {
  saving: boolean;
  /** A failure that no field is to blame for. */
  failure?: string;
  onSave: () => void;
}

export function SaveBar({ saving, failure, onSave }: SaveBarProps) {
  const { store, draft, saved } = useEditing();
  const uploading = [...draft.uploads.values()].some(({ id, error }) => !id && !error);
  const discard = {
    title: saved ? "Discard your changes?" : "Start again?",
    text: saved
      ? "The design goes back to how it was last saved."
      : "This empties the form, photos included.",
    confirm: "Discard",
    danger: true,
    action: async () => store.reset(await freshDraft(saved)),
  };
  return (
    <div className="card save-bar" hidden={!!saved && !draft.unsaved}>
      <p role="status">
        {failure ? (
          <span className="field-error">{failure}</span>
        ) : (
          <Status uploading={uploading} />
        )}
      </p>
      <div className="row">
        {draft.unsaved && (
          <ConfirmButton variant="quiet" ask={discard}>
            Discard
          </ConfirmButton>
        )}
        <Button variant="primary" busy={saving} disabled={uploading} onClick={onSave}>
          Save the draft
        </Button>
      </div>
    </div>
  );
}

function Status({ uploading }: { uploading: boolean }) {
  const { problems, saved } = useEditing();
  const [first] = problems;
  if (first) {
    const section = sectionOf(first.field);
    const place = section ? (
      <a href={`#${section}`}>{SECTIONS[section].title}</a>
    ) : (
      placeLabel(first.field)
    );
    return (
      <span className="field-error">
        {count(problems.length, "thing")} to mend{problems.length > 1 && ", first"} in {place}:{" "}
        {first.message}
      </span>
    );
  }
  if (uploading) return <span className="hint">You can save once the photos are uploaded.</span>;
  return (
    <span className="hint">
      {saved
        ? "Not saved yet. Saving discards previewed and simulated sessions."
        : "Nobody can play a draft until you open it."}
    </span>
  );
}
