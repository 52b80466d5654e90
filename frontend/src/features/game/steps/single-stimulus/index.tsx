import { Circles, Moving, Pointer, Scene, Sketch, Tick } from "@/shared/game/components/sketch";
import { method } from "@/shared/game/trial/method";

import { SingleStimulusTrial } from "./single-stimulus-trial";

export default method({
  Trial: SingleStimulusTrial,
  keyboardHelp: "single.keyboard",
  lessons: [
    {
      text: "single.lessonLook",
      sketch: (
        <Sketch>
          <Moving to="scale(1.1)">
            <Scene x={80} y={50} width={112} />
          </Moving>
        </Sketch>
      ),
    },
    {
      text: "single.lessonRate",
      sketch: (
        <Sketch>
          <Scene x={80} y={32} width={72} />
          <Circles y={78} />
          <Tick x={108} y={78} />
          <Moving to="translate(56px, 0)">
            <Pointer x={56} y={77} />
          </Moving>
        </Sketch>
      ),
    },
  ],
});
