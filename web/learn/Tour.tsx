// The tour, which is the course that comes with the site, and the way to other courses.
import answers from "answers:web/learn/lessons";
import { signal } from "@preact/signals";
import { Prose } from "../ui/Prose.js";
import type { Page } from "../ui/pages.js";
import { addressOf } from "../ui/route.js";
import { tour } from "./content/tour.js";
import { Contents, type Enrolled, lessonPage } from "./course/CoursePages.js";
import { OtherCourses } from "./course/OtherCourses.js";
import { entryOfPiece } from "./entries.js";
import { Finder } from "./Finder.js";
import { Progress } from "./progress.js";

const query = signal("");
const course: Enrolled = {
  ...tour,
  answers,
  progress: new Progress("learn"),
  addressOf: (slug) => addressOf("learn", slug),
  start: "Start the tour",
  end: { title: "See the examples", address: addressOf("examples") },
};

/** The table of contents for an empty slug, and undefined for one that names no lesson. */
export function pageOf(slug: string): Page | undefined {
  if (slug) return lessonPage(course, slug);
  const view = (
    <Contents
      course={course}
      around={(chapters) => (
        <Finder
          noun="lesson"
          placeholder="A topic, a function or an error"
          query={query}
          items={tour.lessons}
          entryOf={(lesson) => entryOfPiece("learn", lesson)}
          idle={chapters}
        >
          {({ title }) => <Prose text={title} />}
        </Finder>
      )}
    >
      <OtherCourses />
    </Contents>
  );
  return { title: "Learn", view };
}
