// A course's table of contents, and a page for each of its lessons. The tour is shown in just this way.
import { EditorView } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { type Course, fileLinkedBy } from "../../../wasm/js/course/course.js";
import { type Piece, plainTitle, sectionOf } from "../../../wasm/js/course/piece.js";
import { Markdown, Resolver } from "../../ui/Markdown.js";
import { narrow } from "../../ui/Output.js";
import { Prose } from "../../ui/Prose.js";
import type { Page } from "../../ui/pages.js";
import { Tick } from "../Goals.js";
import { Heading } from "../Heading.js";
import { Lesson } from "../Lesson.js";
import type { Progress } from "../progress.js";
import { Sandbox } from "../sandbox.js";
import { grouped } from "../search.js";

/** A course, with where it is found and what the learner has done in it. */
export interface Enrolled extends Course {
  progress: Progress;
  /** The plan that each lesson starts on, by its slug, if the build has worked that out. */
  answers?: Record<string, string>;
  /** The route of a lesson, or of the contents. */
  addressOf(slug?: string): string;
  /** The words of the button that leads to the first lesson. */
  start: string;
  /** Where the last lesson leads. */
  end: { title: string; address: string };
}

/** Undefined for a slug that names no lesson. */
export function lessonPage(course: Enrolled, slug: string): Page | undefined {
  const lesson = course.lessons.find((piece) => piece.slug === slug);
  if (!lesson) return undefined;
  const sandbox = new Sandbox(lesson, course.progress, course.answers?.[slug]);
  sandbox.reading.value = true;
  // The line to be changed is often a long one, and a phone makes it hard to scroll sideways while typing.
  if (narrow.value) sandbox.store.editor.extend(EditorView.lineWrapping);
  const onSolved = () => course.progress.update(slug, { solved: true });
  return {
    title: plainTitle(lesson),
    view: (
      <Linked course={course}>
        <Lesson course={course} lesson={lesson} sandbox={sandbox} onSolved={onSolved} />
      </Linked>
    ),
    store: sandbox.store,
    leave: () => sandbox.leave(),
  };
}

interface ContentsProps {
  course: Enrolled;
  /** Wraps the list of lessons, as a search does. */
  around?(chapters: ComponentChildren): ComponentChildren;
  children?: ComponentChildren;
}

/** `children` stand below the lessons. */
export function Contents({ course, around = (chapters) => chapters, children }: ContentsProps) {
  const { title, intro, lessons, progress, addressOf } = course;
  const clearing = useSignal(false);
  const tasks = lessons.filter((lesson) => sectionOf(lesson, "Goals"));
  const solved = new Set(tasks.filter(({ slug }) => progress.read(slug).solved));
  const isStarted = solved.size > 0 || lessons.some(({ slug }) => progress.read(slug).work !== undefined);
  // After the furthest one that is solved, since somebody who skipped a lesson meant to.
  const next =
    lessons[lessons.findLastIndex((lesson) => solved.has(lesson)) + 1] ?? tasks.find((lesson) => !solved.has(lesson));
  const clear = () => {
    for (const { slug } of lessons) progress.clear(slug);
    clearing.value = false;
  };
  return (
    <main class="page">
      <div class="sheet contents">
        <Heading>
          <Prose text={title} />
        </Heading>
        <div class="lede reading">
          <Linked course={course}>
            <Markdown tokens={intro} />
          </Linked>
        </div>
        <p class="onward">
          {next && (
            <a class="button primary" href={addressOf(next.slug)}>
              {solved.size ? `Continue: ${plainTitle(next)}` : course.start}
            </a>
          )}
          <span>
            {solved.size} of {tasks.length} solved
          </span>
          {isStarted && (
            <button
              type="button"
              class="link"
              aria-expanded={clearing.value}
              onClick={() => (clearing.value = !clearing.value)}
            >
              Clear progress
            </button>
          )}
        </p>
        {clearing.value && (
          <p class="onward confirm" role="alert">
            This deletes your ticks and your edits in all of these lessons.
            <button type="button" class="button" onClick={clear}>
              Delete them
            </button>
          </p>
        )}
        {around(<Chapters course={course} solved={solved} />)}
        {children}
      </div>
    </main>
  );
}

function Chapters({ course: { lessons, addressOf }, solved }: { course: Enrolled; solved: Set<Piece> }) {
  return (
    <div class="chapters">
      {grouped(lessons).map(([group, members]) => (
        <section key={group}>
          <h3>{group}</h3>
          <ul>
            {members.map((lesson) => (
              <li key={lesson.slug}>
                <a href={addressOf(lesson.slug)}>
                  {sectionOf(lesson, "Goals") ? <Tick done={solved.has(lesson)} /> : <span class="tick none" />}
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
  );
}

/** Makes a link to a lesson's file lead to that lesson. */
function Linked({ course, children }: { course: Enrolled; children: ComponentChildren }) {
  const resolve = (href: string) => {
    const lesson = course.lessons.find(({ file }) => file === fileLinkedBy(href));
    return lesson && course.addressOf(lesson.slug);
  };
  return <Resolver.Provider value={resolve}>{children}</Resolver.Provider>;
}
