import { analysis, call, rating } from "@/shared/console/api";
import { ConfirmButton } from "@/shared/console/components/dialog";

import { refreshSubject } from "../refresh";
import { useSubject } from "../subject";

export function EraseButton({ name, onErased }: { name: string; onErased: () => void }) {
  const subject = useSubject();
  const { dataset, study } = subject;
  const erase = async () => {
    if (study) {
      const params = { path: { slug: study.slug, rater: name } };
      await call(rating.DELETE("/api/rating/studies/{slug}/raters/{rater}", { params }));
    }
    // A study erases them from its snapshots in the background. The one in view must not lag.
    const params = { path: { id: dataset.id }, query: { rater: name } };
    await call(analysis.DELETE("/api/analysis/datasets/{id}/raters", { params }));
    onErased();
    await refreshSubject(subject);
  };
  const where = study ? "this study and all its snapshots" : "this dataset";
  return (
    <div className="row spread">
      <p className="hint">If this person withdraws their consent:</p>
      <ConfirmButton
        small
        icon="trash"
        ask={{
          title: `Erase ${name}?`,
          text: `Their answers are deleted from ${where}. This cannot be undone, and it is no way to screen: it leaves no trace in the report.`,
          confirm: "Erase for good",
          danger: true,
          action: erase,
        }}
      >
        Erase their data
      </ConfirmButton>
    </div>
  );
}
