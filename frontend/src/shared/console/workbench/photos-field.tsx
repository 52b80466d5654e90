import "./workbench.css";

import { useMutation } from "@tanstack/react-query";

import { ApiError } from "../api";
import { Button } from "../components/button";
import { SelectField } from "../components/field";
import { FileDrop } from "../components/file-drop";
import { count } from "../format";
import { useCanEdit } from "../grant";
import { getStimuli, useStudies } from "../study";
import { useTabState } from "./tab-state";
import { addPhotos, type PhotoSet, stimulusPhotos } from "./photo-set";
import { Thumbnail } from "./thumbnail";
import { UploadProgress } from "./upload-progress";

const MOST_SHOWN = 8;

interface PhotosFieldProps {
  set: PhotoSet;
  title: string;
  hint?: string;
  /** Offers a study's stimuli in place of files. */
  studies?: boolean;
}

export function PhotosField({ set, title, hint, studies }: PhotosFieldProps) {
  const state = useTabState(set);
  const canEdit = useCanEdit();
  const { items, waiting } = state;
  const isEmpty = !items.length && !waiting.length;
  return (
    <>
      {canEdit ? (
        <FileDrop
          compact={!isEmpty}
          folder
          multiple
          title={title}
          hint={hint}
          onFiles={(files) => addPhotos(set, files)}
        />
      ) : (
        <p className="hint">Uploading photos takes a token with full access.</p>
      )}
      {studies && isEmpty && <StudyStimuli set={set} />}
      <UploadProgress {...state} />
      {!isEmpty && (
        <div className="row spread">
          <strong>{count(items.length, "photo")}</strong>
          <Button small icon="trash" onClick={() => set.replaceAll([])}>
            Clear the photos
          </Button>
        </div>
      )}
      {items.length > 0 && !waiting.length && (
        <ul className="thumbnails">
          {items.slice(0, MOST_SHOWN).map((photo) => (
            <li key={photo.name}>
              <Thumbnail photo={photo} size={200} />
              <span className="hint truncate" title={photo.name}>
                {photo.name}
              </span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function StudyStimuli({ set }: { set: PhotoSet }) {
  const studies = useStudies().data ?? [];
  const taking = useMutation({
    mutationFn: async (slug: string) => {
      const stimuli = await getStimuli(slug);
      if (stimuli.some(({ url }) => !url)) {
        throw new ApiError(409, "Its stimuli are still being prepared. Try again in a moment.");
      }
      set.replaceAll(stimulusPhotos(stimuli));
    },
  });
  if (!studies.length) return null;
  return (
    <div className="grid wide">
      <SelectField
        label="Or take a study’s stimuli"
        error={taking.error?.message}
        value={taking.isPending ? taking.variables : ""}
        onChange={(slug) => taking.mutate(slug)}
        options={[
          { value: "", label: "Choose…" },
          ...studies.map(({ slug, title }) => ({ value: slug, label: `${title} (${slug})` })),
        ]}
      />
    </div>
  );
}
