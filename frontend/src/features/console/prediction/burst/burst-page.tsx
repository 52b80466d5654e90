import { imaging, type ImagingTypes } from "@/shared/console/api";
import { Button } from "@/shared/console/components/button";
import { Card } from "@/shared/console/components/card";
import { Badge } from "@/shared/console/components/notice";
import { Paged } from "@/shared/console/components/paged";
import { Sentences } from "@/shared/console/components/sentences";
import { saveCsv } from "@/shared/console/csv";
import { number, words } from "@/shared/console/format";
import { useJob } from "@/shared/console/workbench/job";
import { JobButton } from "@/shared/console/workbench/job-button";
import { useTabState } from "@/shared/console/workbench/tab-state";
import { type Photo, photoSet, stored } from "@/shared/console/workbench/photo-set";
import { PhotosField } from "@/shared/console/workbench/photos-field";
import { Thumbnail } from "@/shared/console/workbench/thumbnail";
import { unfinished } from "@/shared/console/workbench/uploads";

type Shot = Omit<ImagingTypes["RankedShot"], "measures">;

const burst = photoSet("phototo.burst");

function save(shots: Shot[]) {
  const rows = shots.map(({ file, score, reasons }) => [file, score, reasons.join(" ")]);
  saveCsv([["file", "score", "reasons"], ...rows], "burst.csv");
}

export default function BurstPage() {
  const { items, waiting } = useTabState(burst);
  const body = { photos: stored(items) };
  const job = useJob(["burst", body], (headers) =>
    imaging.POST("/api/imaging/triage", { body, headers }),
  );
  const shots = job.result;
  return (
    <>
      <Card
        title="A burst"
        hint="Shots of one scene are ranked by sharpness where it matters, exposure, white balance, the subject’s size and place, and faces turned to the camera. It needs no ratings."
      >
        <PhotosField set={burst} title="Drop the shots of one scene" />
        <JobButton
          job={job}
          lacks={unfinished(waiting) || (items.length < 2 && "Add two shots or more.")}
        >
          Rank the shots
        </JobButton>
      </Card>
      {shots && (
        <Card
          title="Best first"
          hint="A score is 1 if no other shot is better in any respect. It compares within this burst only."
          actions={
            <Button small icon="download" onClick={() => save(shots)}>
              Download the ranking
            </Button>
          }
        >
          <Paged items={shots} size={10} noun="shots">
            {(shown, skipped) => (
              <ol className="shots">
                {shown.map((shot, index) => (
                  <Ranked
                    key={shot.file}
                    shot={shot}
                    rank={skipped + index + 1}
                    photo={items.find(({ name }) => name === shot.file)}
                  />
                ))}
              </ol>
            )}
          </Paged>
        </Card>
      )}
    </>
  );
}

function Ranked({ shot, rank, photo }: { shot: Shot; rank: number; photo?: Photo }) {
  return (
    <li>
      {photo && <Thumbnail photo={photo} size={640} />}
      <div className="stack tight">
        <h3>
          {rank}. {shot.file}
        </h3>
        <div className="row">
          <Badge tone={rank === 1 ? "good" : "neutral"}>Score {number(shot.score, 2)}</Badge>
        </div>
        <Sentences>{shot.reasons}</Sentences>
      </div>
      <dl className="aspects">
        {Object.entries(shot.aspects).map(([name, value]) => (
          <div key={name}>
            <dt className="hint">{words(name)}</dt>
            <dd>
              <progress aria-hidden value={value} />
              <span className="hint numeric">{number(value, 2)}</span>
            </dd>
          </div>
        ))}
      </dl>
    </li>
  );
}
