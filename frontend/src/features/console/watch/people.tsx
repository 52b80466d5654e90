import { Link } from "react-router";

import type { RatingTypes } from "@/shared/console/api";
import { Card } from "@/shared/console/components/card";
import { type Column, DataTable } from "@/shared/console/components/data-table";
import { Empty, Loaded } from "@/shared/console/components/states";
import { number, words } from "@/shared/console/format";
import { useStudy } from "@/shared/console/study";

import { useComments } from "./queries";

const PLAYING: Column<RatingTypes["Playing"]>[] = [
  { title: "Player", value: (row) => row.nickname, width: 140 },
  { title: "Source", value: (row) => row.source, width: 105 },
  { title: "Device", value: (row) => row.device && words(row.device), width: 100 },
  {
    title: "Step",
    value: (row) => row.step / row.steps,
    cell: (row) => `${Math.min(row.step + 1, row.steps)} of ${row.steps}`,
    digits: 0,
    width: 90,
  },
];

export function PlayingCard({
  progress: { playing, active },
}: {
  progress: RatingTypes["Progress"];
}) {
  return (
    <Card
      title="Playing now"
      hint={active > playing.length && `The latest ${playing.length} of ${number(active)}.`}
    >
      {playing.length ? (
        <DataTable
          label="Players"
          rows={playing}
          columns={PLAYING}
          rowKey={(row) => `${row.rater} ${row.started_at}`}
          maxHeight={360}
        />
      ) : (
        <Empty title="Nobody is playing">People appear here as soon as they start a round.</Empty>
      )}
    </Card>
  );
}

const COMMENTS: Column<RatingTypes["Comment"]>[] = [
  {
    title: "Player",
    value: (row) => row.nickname,
    cell: (row) => (
      <Link to={`../raters?rater=${encodeURIComponent(row.rater)}`}>{row.nickname}</Link>
    ),
    width: 100,
  },
  { title: "Comment", value: (row) => row.text, width: 200 },
];

export function CommentsCard() {
  const asked = useStudy().design.questionnaire?.includes("comment");
  return (
    <Card title="Comments">
      <Loaded query={useComments()}>
        {(comments) =>
          comments.length ? (
            <DataTable
              label="Players’ comments"
              rows={comments}
              columns={COMMENTS}
              rowKey={(row) => row.rater}
              skippable
              maxHeight={360}
            />
          ) : (
            <Empty title="No comments">
              {asked
                ? "Players can leave one at the end of their round."
                : "This study asks for none. In a draft, tick “A comment” under “Questionnaire”."}
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
