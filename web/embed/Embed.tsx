// An embed's frame. Its height is fixed from the start, so the page around it never moves while someone types.

import { useComputed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { releaseOf } from "../../wasm/js/dialect.js";
import { StoreContext, useStore } from "../store/index.js";
import { loadScenario } from "../store/load.js";
import { Actions } from "../time/Actions.js";
import { ActiveOptions } from "../time/Options.js";
import { TimelineBar } from "../time/TimelineBar.js";
import { FileView } from "../ui/Code.js";
import { useBrokenPaths } from "../ui/FileTree.js";
import { Icon } from "../ui/Icon.js";
import { NoticeList } from "../ui/NoticeList.js";
import { Output } from "../ui/Output.js";
import { onDemand } from "../ui/onDemand.js";
import { Problems } from "../ui/Problems.js";
import { Prose } from "../ui/Prose.js";
import { panelName } from "../ui/panels.js";
import type { Opened } from "./open.js";
import { PlaygroundLink } from "./PlaygroundLink.js";
import type { Spec } from "./spec.js";

const Exercise = onDemand(async () => (await import("./Exercise.js")).Exercise);

/** A string says why the example could not be opened. */
export function Embed({ opened, spec }: { opened: Opened | string; spec: Spec }) {
  if (typeof opened === "string") {
    return (
      <div class="planpad unreadable">
        <p role="alert">
          <Icon name="error" /> <strong>This example cannot be opened.</strong> <Prose text={opened} />
        </p>
        {spec.blocks.map(({ text, hidden, role }, at) => !hidden && !role && <pre key={at}>{text}</pre>)}
      </div>
    );
  }
  return (
    <StoreContext.Provider value={opened.store}>
      <Frame opened={opened} spec={spec} />
    </StoreContext.Provider>
  );
}

function Frame({ opened, spec }: { opened: Opened; spec: Spec }) {
  const { store, scenario, shown, codeHeight } = opened;
  const panel = panelName(spec.panel);
  useEffect(() => () => store.dispose(), [store]);
  useEffect(() => {
    if (panel) store.showPanel(panel);
  }, [store, panel]);
  const problems = useComputed(() => {
    const planned = store.planner.planned.value;
    const ofStep = store.timeline.latest.value?.command?.result.diagnostics.length;
    if (planned?.diagnostics.length || planned?.incomplete.length || ofStep) return "some";
    return planned?.advice.length ? "advice" : "none";
  });
  const release = releaseOf(store.planner.dialect.value);
  const about = `Planpad is a separate engine that follows ${release}. Providers are mocks, and it runs in your browser.`;
  const height = spec.height === "window" ? "100dvh" : spec.height && `${spec.height}px`;
  return (
    <div class="planpad" id="app">
      {/* biome-ignore lint/a11y/useSemanticElements: a section would be one more landmark for each example */}
      <div
        class="embed"
        role="group"
        aria-label="Planpad example"
        data-problems={problems.value}
        data-readonly={String(spec.readonly)}
        onWheelCapture={leaveWheelToPage}
        style={{ "--code": `${codeHeight}px`, "--height": height }}
      >
        <div class="bar embed-files">
          <Tabs shown={shown} />
          <span class="spacer" />
          {spec.readonly && <span class="badge">Read-only</span>}
          <button
            type="button"
            class="button quiet"
            onClick={() => loadScenario(store, { ...scenario, tab: panel ?? scenario.tab })}
          >
            Reset
          </button>
          <PlaygroundLink />
        </div>
        <div class="code-body">
          <FileView onCreate={() => store.workspace.create("main.tf")} />
        </div>
        <Output codeStays>
          <p class="bar embed-about" title={about}>
            Planpad follows {release}
          </p>
          <ActiveOptions />
        </Output>
        <Problems />
        <TimelineBar />
        {!spec.readonly && <Actions />}
        <NoticeList />
      </div>
      {spec.blocks.some(({ role }) => role === "goal") && <Exercise opened={opened} blocks={spec.blocks} />}
    </div>
  );
}

/** Otherwise the graph would zoom, and stop a reader who is scrolling past. With Ctrl or ⌘ it still zooms. */
function leaveWheelToPage(event: WheelEvent): void {
  if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
}

/** A hidden file has a tab only while it is open, as when a problem has led there. */
function Tabs({ shown }: { shown: string[] }) {
  const { workspace, showFile } = useStore();
  const broken = useBrokenPaths();
  const active = workspace.active.value;
  const paths = [...new Set([...shown, active ?? ""])].filter((path) => workspace.paths.value.includes(path));
  return (
    <div class="file-tabs">
      {paths.map((path) => (
        <button key={path} type="button" class="tab" aria-current={path === active} onClick={() => showFile(path)}>
          {path}
          {broken.has(path) && <Icon name="error" />}
        </button>
      ))}
    </div>
  );
}
