// Below the tour: the courses that this browser has, and the ways to open or write another.
import template from "folder:web/learn/course/template";
import { useRef } from "preact/hooks";
import { scenarioOfFiles } from "../../../wasm/js/scenario/scenario.js";
import { playground } from "../../share/playground.js";
import { VERBATIM } from "../../ui/ModalForm.js";
import { once } from "../../ui/once.js";
import { Prose } from "../../ui/Prose.js";
import { addressOf } from "../../ui/route.js";
import { library } from "./library.js";

export function OtherCourses() {
  const address = useRef<HTMLInputElement>(null);
  const open = (event: Event) => {
    event.preventDefault();
    location.hash = addressOf("open-course", address.current?.value.trim());
  };
  const write = () => playground().openScenario({ ...scenarioOfFiles(template), file: "010-greeting.md" });
  return (
    <section class="other-courses" aria-label="Other courses">
      <h3>Other courses</h3>
      <ul>
        {library.list().map(({ id, title }) => (
          <li key={id}>
            <a class="link" href={addressOf("course", id)}>
              <Prose text={title} />
            </a>
          </li>
        ))}
      </ul>
      <p>Anyone can make a course. Give its address here, or open its zip or folder in the playground.</p>
      <form class="onward" onSubmit={open}>
        <input
          ref={address}
          class="field"
          aria-label="Address of a course"
          required
          placeholder="github.com/owner/course"
          {...VERBATIM}
        />
        <button type="submit" class="button">
          Open the course
        </button>
        <button type="button" class="link" onClick={once(write)}>
          Write a course
        </button>
      </form>
    </section>
  );
}
