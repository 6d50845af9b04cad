// The pages of a course that the visitor has opened: `#/course/ID` and `#/course/ID/SLUG`.
import { readCourse } from "../../../wasm/js/course/course.js";
import { message, type Page } from "../../ui/pages.js";
import { addressOf, PLAYGROUND } from "../../ui/route.js";
import { messageOf } from "../../words.js";
import { Progress } from "../progress.js";
import { Contents, type Enrolled, lessonPage } from "./CoursePages.js";
import { DRAFT, library } from "./library.js";

/** They outlive their pages, because each holds what the browser refused to store. */
const progresses = new Map<string, Progress>();

/** What the learner has done in a course. */
export function progressIn(id: string): Progress {
  const progress = progresses.get(id) ?? new Progress(`course/${id}`);
  progresses.set(id, progress);
  return progress;
}

/** Undefined for a slug that names no lesson. */
export function pageOf(item: string): Page | undefined {
  const [id = "", slug] = item.split("/");
  const files = library.filesOf(id);
  if (!files) {
    return message(
      "This browser does not have that course",
      "Open it from the link, zip or address that you were given.",
    );
  }
  const here = (lesson?: string) => addressOf("course", lesson ? `${id}/${encodeURIComponent(lesson)}` : id);
  const end =
    id === DRAFT
      ? { title: "Back to your files", address: PLAYGROUND }
      : { title: "See your progress", address: here() };
  let course: Enrolled;
  try {
    course = { ...readCourse(files), progress: progressIn(id), addressOf: here, start: "Start the course", end };
  } catch (error) {
    return message("This course cannot be read", messageOf(error));
  }
  if (slug) return lessonPage(course, slug);
  const remove = () => {
    library.remove(id);
    location.hash = addressOf("learn");
  };
  const view = (
    <Contents key={id} course={course}>
      <p class="other-courses">
        This course is not part of Planpad.{" "}
        {!library.isSaved(id) && "It could not be saved, and lasts until this page closes. "}
        <button type="button" class="link" title="Your progress is kept, in case you open it again" onClick={remove}>
          Remove it from this browser
        </button>
      </p>
    </Contents>
  );
  return { title: course.title.replaceAll("`", ""), view };
}
