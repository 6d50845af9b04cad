// Stands in for the plan while the workspace is a course. A learner starts it here, and an author tries and proves it.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { type Course, type CourseFiles, courseFilesIn, readCourse } from "../../../wasm/js/course/course.js";
import { scenarioBeside } from "../../../wasm/js/course/find.js";
import { type Piece, PieceError } from "../../../wasm/js/course/piece.js";
import { faultsOf } from "../../../wasm/js/course/prove.js";
import type { Request } from "../../../wasm/js/types.js";
import { afterPause } from "../../pause.js";
import { type Store, useStore } from "../../store/index.js";
import { Icon } from "../../ui/Icon.js";
import { Markdown } from "../../ui/Markdown.js";
import { Prose } from "../../ui/Prose.js";
import { addressOf } from "../../ui/route.js";
import { count, messageOf } from "../../words.js";
import { DRAFT, library } from "./library.js";
import { progressIn } from "./Stored.js";

const PAUSE_MS = 300;

type Read = { files: CourseFiles; course: Course } | PieceError;

/** `folder` is where the lessons are, with its final `/`. */
export function CoursePanel({ folder }: { folder: string }) {
  const store = useStore();
  const contents = store.workspace.contents.value;
  const shown = useSignal<Read | undefined>(undefined);
  useEffect(
    () => afterPause(shown.peek() ? PAUSE_MS : 0, () => (shown.value = read(store, folder, contents))),
    [store, folder, contents, shown],
  );
  const found = shown.value;
  return (
    <section class="panel course-panel" aria-label="Course">
      <div class="scroller reading">
        {found instanceof PieceError ? (
          <>
            <h2 class="title">This course cannot be read</h2>
            <Fault folder={folder} fault={found} />
          </>
        ) : (
          found && <Overview folder={folder} {...found} />
        )}
        <p class="waiting">
          These files are a course. <a href={addressOf("manual", "courses")}>The manual</a> says how to write one. To
          pass it on, press Share.
        </p>
      </div>
    </section>
  );
}

function read(store: Store, folder: string, contents = store.workspace.contents.peek()): Read {
  try {
    const files = courseFilesIn(contents, folder);
    return { files, course: readCourse(files) };
  } catch (error) {
    if (error instanceof PieceError) return error;
    throw error;
  }
}

function Overview({ folder, course, files }: { folder: string; course: Course; files: CourseFiles }) {
  const store = useStore();
  const active = store.workspace.active.value?.slice(folder.length);
  const open = course.lessons.find(({ file }) => file === active || scenarioBeside(file) === active);
  // What is on screen can be a pause behind the editor.
  const latest = () => {
    const now = read(store, folder);
    return now instanceof PieceError ? files : now.files;
  };
  const attempt = ({ slug }: Piece) => {
    for (const lesson of course.lessons) progressIn(DRAFT).clear(lesson.slug);
    location.hash = addressOf("course", `${library.keep(latest(), DRAFT)}/${encodeURIComponent(slug)}`);
  };
  return (
    <>
      <h2 class="title">
        <Prose text={course.title} />
      </h2>
      <Markdown tokens={course.intro} />
      <p class="onward">
        <button
          type="button"
          class="button primary"
          onClick={() => (location.hash = addressOf("course", library.keep(latest())))}
        >
          Start the course
        </button>
        {count(course.lessons.length, "lesson")}
      </p>
      {open && (
        <section class="task" aria-label="Open lesson">
          <h3>
            <Prose text={open.title} />
          </h3>
          <Proof key={open.file} folder={folder} lesson={open} />
          <p>
            <button type="button" class="button" onClick={() => attempt(open)}>
              Try this lesson
            </button>
          </p>
        </section>
      )}
      <ol>
        {course.lessons.map(({ file, title }) => (
          <li key={file}>
            <button type="button" class="link" title={`Edit ${file}`} onClick={() => store.showFile(folder + file)}>
              <Prose text={title} />
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}

function Proof({ folder, lesson }: { folder: string; lesson: Piece }) {
  const { engine, planner } = useStore();
  const faults = useSignal<PieceError[] | undefined>(undefined);
  const dialect = planner.dialect.value;
  useEffect(
    () =>
      afterPause(0, async (isWanted) => {
        const run = (request: Request) => (isWanted() ? engine.run({ dialect, ...request }) : Promise.reject());
        const found = await faultsOf({ run }, lesson).catch((error) => [
          new PieceError(lesson.file, 1, messageOf(error)),
        ]);
        if (isWanted()) faults.value = found;
      }),
    [engine, lesson, dialect, faults],
  );
  return (
    <div role="status">
      {faults.value?.map((fault) => <Fault key={fault.message} folder={folder} fault={fault} />) ?? <p>Checking…</p>}
      {faults.value?.length === 0 && (
        <p class="all-clear">
          <Icon name="check" /> The start, the solution and the other answers all do what the lesson says.
        </p>
      )}
    </div>
  );
}

function Fault({ folder, fault: { file, line, reason } }: { folder: string; fault: PieceError }) {
  const { workspace, reveal } = useStore();
  const show = () => {
    const above = String(workspace.contents.peek().get(folder + file)).split("\n", line - 1);
    const start = { line, column: 1, byte: 0, utf16: above.reduce((length, text) => length + text.length + 1, 0) };
    reveal({ filename: folder + file, start, end: start });
  };
  return (
    <p class="fault">
      <Icon name="error" />{" "}
      <button type="button" class="link place" onClick={show}>
        {file}:{line}
      </button>{" "}
      <Prose text={reason} />
    </p>
  );
}
