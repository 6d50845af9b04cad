// `#/open-course/ADDRESS`: fetches a course from a folder of this site, keeps it, and goes to it.
//
// Invariant: it asks only this site. An address on GitHub goes to the playground, which asks for consent first.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { type CourseFiles, MAX_COURSE_LENGTH, readFront } from "../../../wasm/js/course/course.js";
import { COURSE_FILE, scenarioBeside } from "../../../wasm/js/course/find.js";
import { fetchOwnText } from "../../own-site.js";
import { Prose } from "../../ui/Prose.js";
import type { Page } from "../../ui/pages.js";
import { addressOf } from "../../ui/route.js";
import { messageOf } from "../../words.js";
import { library } from "./library.js";

const ON_GITHUB = /^(https?:\/\/)?(www\.|gist\.)?github\.com\//i;

export function pageOf(address: string): Page {
  return { title: "Opening a course", view: <Opening key={address} address={address} /> };
}

function Opening({ address }: { address: string }) {
  const failure = useSignal<string | undefined>(undefined);
  useEffect(() => {
    if (ON_GITHUB.test(address)) return location.replace(`#open=${address}`);
    const leaving = new AbortController();
    filesAt(address, leaving.signal)
      .then((files) => leaving.signal.aborted || location.replace(addressOf("course", library.keep(files))))
      .catch((error) => (failure.value = messageOf(error)));
    return () => leaving.abort();
  }, [address, failure]);
  return (
    <main class="empty">
      {failure.value === undefined ? (
        <p class="patient">Opening the course…</p>
      ) : (
        <>
          <strong>The course could not be opened</strong>
          <p role="alert">
            <Prose text={failure.value} />
          </p>
        </>
      )}
    </main>
  );
}

async function filesAt(address: string, signal: AbortSignal): Promise<CourseFiles> {
  const folder = `${address.replace(/\/?(course\.md)?$/, "")}/`;
  const read = (name: string) => fetchOwnText(folder + encodeURIComponent(name), MAX_COURSE_LENGTH, signal);
  const front = await read(COURSE_FILE);
  const names = readFront(front).listed.flatMap((lesson) => [lesson, scenarioBeside(lesson)]);
  if (!names.length) throw new Error("Its `course.md` needs a list of links to its lessons.");
  const lessons = await Promise.all(names.map(async (name) => [name, await read(name)]));
  return { [COURSE_FILE]: front, ...Object.fromEntries(lessons) };
}
