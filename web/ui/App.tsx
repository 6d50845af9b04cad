// The page's frame. Its regions keep their size whatever they hold, so nothing moves while someone types.
import { type ReadonlySignal, useComputed, useSignal } from "@preact/signals";
import { courseFolder } from "../../wasm/js/course/find.js";
import { isConfiguration } from "../files/paths.js";
import { type Store, StoreContext, useStore } from "../store/index.js";
import { Actions } from "../time/Actions.js";
import { ActiveOptions } from "../time/Options.js";
import { TimelineBar } from "../time/TimelineBar.js";
import { Code } from "./Code.js";
import { DropZone } from "./DropZone.js";
import { Header } from "./Header.js";
import { NoticeList } from "./NoticeList.js";
import { Output } from "./Output.js";
import { onDemand } from "./onDemand.js";
import { Problems } from "./Problems.js";
import type { Shown } from "./pages.js";
import { Splitter } from "./Splitter.js";
import { Strip } from "./Strip.js";

const RealPlanPage = onDemand(async () => (await import("../real-plan/RealPlanPage.js")).RealPlanPage, "empty");
const CompareMark = onDemand(async () => (await import("../dialect/CompareMark.js")).CompareMark, "unseen");

/** Shows the visitor's store, unless the page on screen is a lesson or an example, which brings its own. */
export function App({ visitorStore, shown }: { visitorStore: Store; shown: ReadonlySignal<Shown> }) {
  const page = shown.value;
  const store = page ? page.store : visitorStore;
  if (!store) {
    return (
      <StoreContext.Provider value={undefined}>
        <Header area={page?.area} hasStore={false} />
        {page?.view}
      </StoreContext.Provider>
    );
  }
  return (
    <StoreContext.Provider value={store}>
      <Header area={page?.area} hasStore={!store.realPlan.value} />
      {/* The key gives each store components of its own, which hold on to their first store's signals. */}
      <div key={store} class={page ? "stage guided" : "stage"}>
        {page ? page.view : !store.realPlan.value && <Strip />}
        {store.realPlan.value ? <RealPlanPage key={store.realPlan.value} /> : <Playground />}
        <NoticeList />
        <DropZone />
      </div>
    </StoreContext.Provider>
  );
}

const CoursePanel = onDemand(async () => (await import("../learn/course/CoursePanel.js")).CoursePanel);

function Playground() {
  const { layout, workspace } = useStore();
  const course = useComputed(() => shownCourse(workspace.paths.value, workspace.active.value)).value;
  const across = useSignal(50);
  const down = useSignal(76);
  return (
    <main
      class={course === undefined ? "playground" : "playground of-course"}
      data-front={layout.codeInFront.value ? "code" : "output"}
      style={{ "--across": `${across.value}%`, "--down": `${down.value}%` }}
    >
      <Code />
      <Splitter label="Width of the code" orientation="vertical" percent={across} />
      {course === undefined ? (
        <>
          <Output>
            <Actions />
            <ActiveOptions />
          </Output>
          <Splitter label="Height of the code" orientation="horizontal" percent={down} />
          <Problems>
            <Compare />
          </Problems>
          <TimelineBar />
        </>
      ) : (
        <CoursePanel folder={course} />
      )}
    </main>
  );
}

/** The folder of the workspace's course, unless the workspace has a configuration too and the editor is on that. */
function shownCourse(paths: readonly string[], open = ""): string | undefined {
  const folder = courseFolder(paths);
  if (folder === undefined) return undefined;
  return (open.startsWith(folder) && /\.(md|scenario)$/.test(open)) || !paths.some(isConfiguration)
    ? folder
    : undefined;
}

/** Its code waits for the first plan. */
function Compare() {
  const { planner } = useStore();
  return useComputed(() => planner.planned.value !== undefined).value ? <CompareMark /> : null;
}
