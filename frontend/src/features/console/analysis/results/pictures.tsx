import { skipToken, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { BlobImage } from "@/shared/console/components/api-image";
import { Icon } from "@/shared/console/components/icon";
import { type DroppedFile, normalName } from "@/shared/console/dropped-files";
import { getStimuli } from "@/shared/console/study";

import { useSubject } from "../subject";

/** Finds a stimulus's image: an address on the server, or a file on this computer. */
export type Pictures = (stimulus: string) => string | File | null | undefined;

const withoutExtension = (path: string) => path.replace(/\.[a-z]\w{1,3}$/, "");

const endsOf = (path: string) =>
  withoutExtension(normalName(path))
    .split("/")
    .map((_, from, parts) => parts.slice(from).join("/"));

/** A file answers to each end of its path, unless another file shares that end. */
function localPictures(files: DroppedFile[]): Pictures {
  const named = new Map<string, File | null>();
  for (const { path, file } of files.filter(({ file }) => file.type.startsWith("image/"))) {
    for (const end of endsOf(path)) named.set(end, named.has(end) ? null : file);
  }
  return (stimulus) =>
    named.get(normalName(stimulus)) ?? named.get(withoutExtension(normalName(stimulus)));
}

const chosenFolders = new Map<string, DroppedFile[]>();

/** A study has its images. For an uploaded file the researcher may point to a folder. */
export function usePictures() {
  const { dataset, study } = useSubject();
  const { data: listed, error } = useQuery({
    queryKey: ["studies", study?.slug, "stimuli"],
    queryFn: study ? () => getStimuli(study.slug) : skipToken,
    staleTime: 60_000,
  });
  const [files, setFiles] = useState(chosenFolders.get(dataset.id));
  const pictures = useMemo((): Pictures => {
    if (files) return localPictures(files);
    const urls = new Map(listed?.map(({ name, url }) => [name, url]));
    return (stimulus) => urls.get(stimulus);
  }, [listed, files]);
  const choose = (chosen: DroppedFile[]) => {
    chosenFolders.set(dataset.id, chosen);
    setFiles(chosen);
  };
  return { pictures, choose, error, available: !!study || !!files };
}

export function Picture({ image, alt }: { image: ReturnType<Pictures>; alt: string }) {
  return (
    <span className="picture">
      {typeof image === "string" && <img src={image} alt={alt} loading="lazy" decoding="async" />}
      {image instanceof File && <BlobImage blob={image} alt={alt} />}
      {!image && <Icon name="photo" />}
    </span>
  );
}
