// The tour: its table of contents, and a page for each lesson.
import files from "folder:web/learn/lessons";
import { EditorView } from "@codemirror/view";
import { plainTitle, readPieces } from "../../wasm/js/course/piece.js";
import { narrow } from "../ui/Output.js";
import { Prose } from "../ui/Prose.js";
import type { Page } from "../ui/pages.js";
import { addressOf } from "../ui/route.js";
import { Heading } from "./Heading.js";
import { Lesson, Tick } from "./Lesson.js";
import { Progress } from "./progress.js";
import { Sandbox } from "./sandbox.js";
import { grouped } from "./search.js";

const lessons = readPieces(files);
const progress = new Progress("learn");

/** The table of contents for an empty slug, and undefined for one that names no lesson. */
export function pageOf(slug: string): Page | undefined {
  if (!slug) return { title: "Learn", view: <Contents /> };
  const lesson = lessons.find((piece) => piece.slug === slug);
  if (!lesson) return undefined;
  const sandbox = new Sandbox(lesson, progress);
  sandbox.reading.value = true;
  // The line to be changed is often a long one, and a phone makes it hard to scroll sideways while typing.
  if (narrow.value) sandbox.store.editor.extend(EditorView.lineWrapping);
  const onSolved = () => progress.update(slug, { solved: true });
  return {
    title: plainTitle(lesson),
    view: <Lesson lessons={lessons} lesson={lesson} sandbox={sandbox} onSolved={onSolved} />,
    store: sandbox.store,
    leave: () => sandbox.leave(),
  };
}

function Contents() {
  const solved = new Set(lessons.filter(({ slug }) => progress.read(slug).solved));
  // After the furthest one that is solved, since somebody who skipped a lesson meant to.
  const next =
    lessons[lessons.findLastIndex((lesson) => solved.has(lesson)) + 1] ?? lessons.find((lesson) => !solved.has(lesson));
  return (
    <main class="page">
      <div class="sheet">
        <Heading>Learn the language</Heading>
        <p class="lede">
          {lessons.length} short lessons on Terraform and OpenTofu, from a first value to a safe refactoring. Each has
          one thing to do, and is checked as you type. Your progress stays in this browser.
        </p>
        <p class="onward">
          {next && (
            <a class="button primary" href={addressOf("learn", next.slug)}>
              {solved.size ? `Continue: ${plainTitle(next)}` : "Start the tour"}
            </a>
          )}
          <span>
            {solved.size} of {lessons.length} solved
          </span>
        </p>
        <div class="chapters">
          {grouped(lessons).map(([group, members]) => (
            <section key={group}>
              <h3>{group}</h3>
              <ul>
                {members.map((lesson) => (
                  <li key={lesson.slug}>
                    <a href={addressOf("learn", lesson.slug)}>
                      <Tick done={solved.has(lesson)} />
                      <span class="number">{lessons.indexOf(lesson) + 1}</span>
                      <span>
                        <Prose text={lesson.title} />
                      </span>
                    </a>
                  </li>
                ))}
              </ul>
            </section>
          ))}
        </div>
      </div>
    </main>
  );
}
