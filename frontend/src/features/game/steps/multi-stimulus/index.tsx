import { Circles, Moving, Pointer, Scene, Sketch } from "@/shared/game/components/sketch";
import { method } from "@/shared/game/trial/method";

import { MultiStimulusTrial } from "./multi-stimulus-trial";

export default method({
  Trial: MultiStimulusTrial,
  keyboardHelp: "multi.keyboard",
  lessons: [
    {
      text: "multi.lessonOpen",
      sketch: (
        <Sketch>
          <Scene x={108} y={30} width={51} />
          <Scene x={52} y={70} width={51} />
          <Scene x={108} y={70} width={51} />
          <Moving to="translate(28px, 20px) scale(2.5)">
            <Scene x={52} y={30} width={51} />
          </Moving>
          <Pointer x={56} y={32} />
        </Sketch>
      ),
    },
    {
      text: "multi.lessonDrag",
      sketch: (
        <Sketch>
          <Circles y={80} />
          <Scene x={108} y={32} width={51} />
          <Moving to="translate(56px, 48px) scale(0.45)">
            <Scene x={52} y={32} width={51} />
          </Moving>
          <Moving to="translate(56px, 46px)">
            <Pointer x={54} y={34} />
          </Moving>
        </Sketch>
      ),
    },
    {
      text: "multi.lessonTakeBack",
      sketch: (
        <Sketch>
          <Circles y={80} />
          <rect className="sketch-gap" x={55} y={15} width={50} height={34} rx={3} />
          <Scene x={108} y={80} width={22} />
          <Moving to="translate(28px, -48px) scale(2.3)">
            <Scene x={52} y={80} width={22} />
          </Moving>
          <Pointer x={55} y={77} />
        </Sketch>
      ),
    },
  ],
});
