import { useQuery } from "@tanstack/react-query";

import { type Dataset, type Origin, studyOrigin, useUploadedDatasets } from "../datasets";
import { type Method, methodNamed, stepKindsQuery } from "../step-kinds";
import { type Study, useStudies } from "../study";
import { type Labelling, SelectField } from "./field";

interface OriginFieldProps extends Labelling {
  value: Origin;
  onChange: (origin: Origin) => void;
  study?: (study: Pick<Study, "slug"> & Method) => boolean;
  upload?: (dataset: Dataset) => boolean;
  /** What to do when nothing is on offer. */
  ifNone: string;
}

const any = () => true;

/** Chooses among the studies and uploaded datasets that pass `study` and `upload`. */
export function OriginField({ study = any, upload = any, ifNone, ...field }: OriginFieldProps) {
  const studies = useStudies();
  const uploads = useUploadedDatasets();
  const kinds = useQuery(stepKindsQuery);
  const offered =
    kinds.data &&
    studies.data?.filter(({ slug, method }) => study({ slug, ...methodNamed(method, kinds.data) }));
  const options = [
    ...(offered ?? []).map(({ slug, title }) => ({
      value: studyOrigin(slug),
      label: `Study: ${title} (${slug})`,
    })),
    ...(uploads.data ?? []).filter(upload).map(({ id, name }) => ({
      value: id,
      label: `File: ${name}`,
    })),
  ];
  const loading = studies.isPending || uploads.isPending || kinds.isPending;
  return (
    <SelectField
      {...field}
      hint={loading || options.length ? field.hint : ifNone}
      error={field.error ?? (studies.error ?? uploads.error ?? kinds.error)?.message}
      options={[{ value: "", label: loading ? "Loading…" : "Choose…" }, ...options]}
    />
  );
}
