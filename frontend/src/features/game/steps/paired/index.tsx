import { Moving, Pointer, Scene, Sketch, Tick } from "@/shared/game/components/sketch";
import { method } from "@/shared/game/trial/method";

import { PairedTrial } from "./paired-trial";

const pair = (
  <>
    <Scene x={44} y={50} width={64} />
    <Scene x={116} y={50} width={64} />
  </>
);

export default method({
  Trial: PairedTrial,
  keyboardHelp: "paired.keyboard",
  lessons: [
    {
      text: "paired.lessonCompare",
      sketch: (
        <Sketch>
          {pair}
          <Moving to="translate(72px, 0)">
            <Pointer x={42} y={62} />
          </Moving>
        </Sketch>
      ),
    },
    {
      text: "paired.lessonPick",
      sketch: (
        <Sketch>
          {pair}
          <Moving to="scale(1.35)">
            <Tick x={142} y={29} />
          </Moving>
          <Pointer x={116} y={54} />
        </Sketch>
      ),
    },
  ],
});
