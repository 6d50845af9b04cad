// The page's frame. Its regions keep their size whatever they hold, so nothing moves while someone types.
import { useSignal } from "@preact/signals";
import { useStore } from "../store/index.js";
import { Actions } from "../time/Actions.js";
import { ActiveOptions } from "../time/Options.js";
import { TimelineBar } from "../time/TimelineBar.js";
import { Code } from "./Code.js";
import { DropZone } from "./DropZone.js";
import { Header } from "./Header.js";
import { NoticeList } from "./NoticeList.js";
import { Output } from "./Output.js";
import { Problems } from "./Problems.js";
import { Splitter } from "./Splitter.js";

export function App() {
  const { layout } = useStore();
  const across = useSignal(50);
  const down = useSignal(76);
  return (
    <>
      <Header />
      <main
        data-front={layout.codeInFront.value ? "code" : "output"}
        style={{ "--across": `${across.value}%`, "--down": `${down.value}%` }}
      >
        <Code />
        <Splitter label="Width of the code" orientation="vertical" percent={across} />
        <Output>
          <Actions />
          <ActiveOptions />
        </Output>
        <Splitter label="Height of the code" orientation="horizontal" percent={down} />
        <Problems />
        <TimelineBar />
      </main>
      <NoticeList />
      <DropZone />
    </>
  );
}
