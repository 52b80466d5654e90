import { useMutation } from "@tanstack/react-query";

import { analysis, call, fileBody, ifMatch } from "@/shared/console/api";
import { Card } from "@/shared/console/components/card";
import { ConfirmButton } from "@/shared/console/components/dialog";
import { FileButton } from "@/shared/console/components/file-drop";
import { Badge, Notice } from "@/shared/console/components/notice";
import { words } from "@/shared/console/format";
import { useCanEdit } from "@/shared/console/grant";

import { EditFailure } from "../pinned";
import { refreshSubject } from "../refresh";
import { useSubject } from "../subject";

const ROUTE = "/api/analysis/datasets/{id}/attributes/{what}";

export function Attributes() {
  const { dataset } = useSubject();
  return (
    <Card
      title="Attributes"
      hint="The report tests each attribute against the scores. Attach your own as a table: names in the first column, and a column for each attribute."
    >
      <div className="columns narrow">
        <Attached
          what="stimuli"
          names={dataset.stimulus_attributes}
          example="a genre or a measured feature"
        />
        {dataset.n_raters !== null && (
          <Attached
            what="raters"
            names={dataset.rater_attributes}
            example="a group or years of training"
          />
        )}
      </div>
    </Card>
  );
}

function Attached({
  what,
  names,
  example,
}: {
  what: "stimuli" | "raters";
  names: string[];
  example: string;
}) {
  const subject = useSubject();
  const canEdit = useCanEdit();
  const params = {
    path: { id: subject.dataset.id, what },
    header: ifMatch(subject.dataset.version),
  };
  const note = subject.dataset.reading.attachments[what];
  const attaching = useMutation({
    mutationFn: (file: File) => call(analysis.POST(ROUTE, { params, ...fileBody(file) })),
    onSuccess: () => refreshSubject(subject),
  });
  const detach = async () => {
    await call(analysis.DELETE(ROUTE, { params }));
    attaching.reset();
    await refreshSubject(subject);
  };
  return (
    <div className="panel stack" role="group" aria-label={`Attributes of the ${what}`}>
      <h3>Of the {what}</h3>
      {names.length ? (
        <div className="row tags">
          {names.map((name) => (
            <Badge key={name}>{words(name)}</Badge>
          ))}
        </div>
      ) : (
        <p className="hint">None yet, such as {example}.</p>
      )}
      <EditFailure error={attaching.error} reset={attaching.reset} />
      {note && <Notice tone="good">{note}</Notice>}
      {canEdit && (
        <div className="row">
          <FileButton
            small
            icon="upload"
            busy={attaching.isPending}
            onFiles={([{ file }]) => attaching.mutate(file)}
          >
            Attach a table
          </FileButton>
          {note && (
            <ConfirmButton
              small
              variant="quiet"
              ask={{
                title: `Remove what was attached to the ${what}?`,
                text: "Attributes that came with the ratings stay.",
                confirm: "Remove",
                danger: true,
                action: detach,
              }}
            >
              Remove attached ones
            </ConfirmButton>
          )}
        </div>
      )}
    </div>
  );
}
