import { useQuery } from "@tanstack/react-query";

import { analysis } from "@/shared/console/api";
import { Card } from "@/shared/console/components/card";
import { SelectField } from "@/shared/console/components/field";
import { OriginField } from "@/shared/console/components/origin-field";
import { SimulatedNotice } from "@/shared/console/components/simulated-notice";
import { Loaded } from "@/shared/console/components/states";
import { type Dataset, datasetFrom } from "@/shared/console/datasets";

import { Computed } from "../computed";
import { HELD_STILL } from "../refresh";
import { scaleOptions, useAddressed, useResult, useSubject } from "../subject";
import { SectionCard } from "./section";

export function Compare() {
  const { dataset, study } = useSubject();
  const [origin, setOrigin] = useAddressed("with");
  const [wanted, setScale] = useAddressed("with-scale");
  const other = useQuery({
    queryKey: ["datasets", "from", origin],
    queryFn: () => datasetFrom(origin),
    enabled: !!origin,
    ...HELD_STILL,
  });
  const scales = other.data?.reading.scales ?? [];
  const scale = scales.find(({ name }) => name === wanted)?.name;
  return (
    <>
      <Card
        title="Compare with another dataset"
        hint="Two experiments on the same stimuli, such as a lab’s and a crowd’s. Stimuli are matched by name, and both sides are screened alike."
      >
        <div className="grid wide">
          <OriginField
            label="The other dataset"
            ifNone="There is no other yet. Upload a ratings file under Datasets."
            study={({ slug }) => !(study?.live && study.slug === slug)}
            upload={({ id }) => id !== dataset.id}
            value={origin}
            onChange={setOrigin}
          />
          {other.data && scales.length > 1 && (
            <SelectField
              label="Its scale"
              options={scaleOptions(other.data)}
              value={wanted}
              onChange={setScale}
            />
          )}
        </div>
      </Card>
      {origin && (
        <Loaded query={other} loading="Gathering the other ratings…">
          {(found) => <Comparison key={found.id} other={found} scale={scale} />}
        </Loaded>
      )}
    </>
  );
}

function Comparison({ other, scale }: { other: Dataset; scale?: string }) {
  const { dataset } = useSubject();
  const comparison = useResult(["comparison", other.id, other.version, scale], ({ path, query }) =>
    analysis.GET("/api/analysis/datasets/{id}/comparison/{other}", {
      params: {
        path: { ...path, other: other.id },
        query: { ...query, other_scale: scale, other_version: other.version },
      },
    }),
  );
  return (
    <Computed query={comparison} loading="Comparing…">
      {({ section, simulated }) => (
        <>
          {simulated && !dataset.simulated && <SimulatedNotice />}
          <SectionCard downloads={false} {...{ section, simulated }} />
        </>
      )}
    </Computed>
  );
}
