import { useEffect, useState } from "react";

import { LookPreview } from "@/shared/console/components/look-preview";

import { useEditing } from "../editing";
import type { Content } from "./catalogue";

const LINGER_MS = 150;

/** A thumbnail and a name. A row that is only scrolled past asks for no image. */
export function ContentName({ content }: { content: Content }) {
  const upload = useEditing().draft.uploads.get(content.files[0] ?? "")?.id;
  const [lingered, setLingered] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLingered(true), LINGER_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <span className="content-name">
      {upload && lingered ? (
        <LookPreview upload={upload} size={120} alt="" />
      ) : (
        <span className="picture" />
      )}
      <span className="truncate" title={content.name}>
        {content.name}
      </span>
      {content.files.length > 1 && <span className="hint">{content.files.length}&nbsp;files</span>}
    </span>
  );
}
