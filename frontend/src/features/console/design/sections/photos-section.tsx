import { useMutation } from "@tanstack/react-query";
import { useMemo } from "react";
import { useLocation } from "react-router";

import { Button } from "@/shared/console/components/button";
import { ConfirmButton } from "@/shared/console/components/dialog";
import { Progress } from "@/shared/console/components/figures";
import { FileButton, FileDrop } from "@/shared/console/components/file-drop";
import { ErrorNotice, Notice } from "@/shared/console/components/notice";
import { count, number } from "@/shared/console/format";

import { type Design, isReadyMade } from "../draft/design";
import { useEditing } from "../editing";
import { type Added, addDropped, importTable, overwriteNotes, someOf } from "../photos/adding";
import { FailedUploads } from "../photos/failed-uploads";
import { Leftovers } from "../photos/leftovers";
import { PhotoTable } from "../photos/photo-table";
import { Fault, Section } from "./section";

function hintFor(design: Design, grouped: boolean) {
  if (grouped) return "Each sub-folder is a group of 2 to 20 similar shots.";
  if (isReadyMade(design)) return "One sub-folder a condition, with the same file names in each.";
  return "JPEG, PNG, HEIC, TIFF, WebP and more.";
}

export function PhotosSection() {
  const { store, draft, design, catalogue, method, editable } = useEditing();
  const { contents } = catalogue;
  const hasPhotos = draft.photos.length > 0;
  const { grouped } = method;
  const { pathname } = useLocation();
  const adding = useMutation({ mutationFn: (add: () => Promise<Added>) => add() });
  const uploads = [...draft.uploads];
  const failures = uploads.filter(([, upload]) => upload.error);
  const done = failures.length + uploads.filter(([, upload]) => upload.id).length;
  const questions = draft.notes.filter((note) => note.question).length;
  const what = grouped ? "group" : "photo";
  const hint = `${count(contents.length, what)}, ${count(questions, "content question")}.`;
  const attributes = useMemo(
    () => [...new Set(draft.notes.flatMap((note) => Object.keys(note.attributes ?? {})))],
    [draft.notes],
  );
  const { text, differing = [], unread = [] } = adding.data ?? {};
  return (
    <Section name="photos" hint={contents.length > 0 && hint}>
      {editable && (
        <FileDrop
          title="Drop a folder of photos here"
          hint={`${hintFor(design.value, grouped)} A photos.csv inside adds categories and content questions.`}
          folder
          multiple
          compact={hasPhotos}
          onFiles={(files) => adding.mutate(() => addDropped(store, files, grouped, pathname))}
        />
      )}
      {done < uploads.length && (
        <Progress label="Uploading photos" share={done / uploads.length}>
          Uploading: {number(done)} of {number(uploads.length)}. You can go on meanwhile, here or on
          another page of the console.
        </Progress>
      )}
      <ErrorNotice error={adding.error} />
      {unread.length > 0 && <Notice tone="bad">{unread.join("\n\n")}</Notice>}
      {text && hasPhotos && <Notice tone="neutral">{text}</Notice>}
      {differing.length > 0 && hasPhotos && (
        <Notice
          tone="warning"
          action={
            <Button small onClick={() => adding.mutate(() => overwriteNotes(store, differing))}>
              Use the table’s rows
            </Button>
          }
        >
          The draft keeps its own rows where the table’s differ:{" "}
          {someOf(differing.map(({ file }) => file))}
        </Notice>
      )}
      {failures.length > 0 && <FailedUploads failures={failures} />}
      <PhotoFaults />
      <Leftovers />
      {contents.length > 0 && <PhotoTable />}
      {attributes.length > 0 && (
        <p className="hint">
          Kept for each photo, and exported with its ratings: {attributes.join(", ")}.
        </p>
      )}
      {editable && hasPhotos && (
        <div className="row spread">
          <FileButton
            small
            icon="upload"
            accept=".csv,.tsv,.txt,.xlsx"
            onFiles={([table]) => adding.mutate(() => importTable(store, table))}
          >
            Import questions from a table
          </FileButton>
          <ConfirmButton
            small
            variant="quiet"
            icon="trash"
            ask={{
              title: "Remove all photos?",
              text: "Their categories and content questions go too. The files on your computer stay.",
              confirm: "Remove all",
              danger: true,
              action: () => store.update(() => ({ photos: [], uploads: new Map(), notes: [] })),
            }}
          >
            Remove all
          </ConfirmButton>
          <p className="hint whole-row">
            The table’s columns are file, category, question, answer, wrong_1, wrong_2 and wrong_3.
            Others are kept as attributes.
          </p>
        </div>
      )}
    </Section>
  );
}

function PhotoFaults() {
  const { draft, design, problems } = useEditing();
  const [fault] = problems.flatMap(({ field, message }) => {
    const [list = "", index] = field.split(".");
    if (!["notes", "photo_names"].includes(list)) return [];
    const name = list === "notes" ? draft.notes[Number(index)]?.file : draft.photos[Number(index)];
    return name ? `${name}: ${message}` : message;
  });
  return <Fault>{design.at("photos").field.error ?? fault}</Fault>;
}
