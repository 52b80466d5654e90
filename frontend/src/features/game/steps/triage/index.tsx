import { Moving, Scene, Sketch, Tick } from "@/shared/game/components/sketch";
import { method } from "@/shared/game/trial/method";

import { TriageTrial } from "./triage-trial";

export default method({
  Trial: TriageTrial,
  keyboardHelp: "triage.keyboard",
  lessons: [
    {
      text: "triage.lessonBrowse",
      sketch: (
        <Sketch>
          <Moving to="translate(-104px, 0)">
            {[-24, 80, 184, 288].map((x) => (
              <Scene key={x} x={x} y={50} width={96} />
            ))}
          </Moving>
        </Sketch>
      ),
    },
    {
      text: "triage.lessonPick",
      sketch: (
        <Sketch>
          <Scene x={80} y={52} width={96} />
          <Moving to="scale(1.35)">
            <Tick x={126} y={22} />
          </Moving>
        </Sketch>
      ),
    },
  ],
});
