import type { RatingTypes } from "@/shared/console/api";
import { Notice } from "@/shared/console/components/notice";
import { useStudy } from "@/shared/console/study";

export function Cautions({ cautions }: { cautions: RatingTypes["Caution"][] }) {
  return cautions.map(({ code, message }) => (
    <Notice key={code} tone="warning">
      {message}
    </Notice>
  ));
}

/** What showed once the stimuli were made. What is unused stands among the photos, as they change. */
export function PictureCautions() {
  const { cautions } = useStudy();
  return <Cautions cautions={cautions.filter(({ code }) => !code.startsWith("unused_"))} />;
}
