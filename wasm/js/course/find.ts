// Tells a course by the names of its files. It is apart from the rest so that the playground can ask without parsing.

/** The optional file that gives a course its title, introduction and order. */
export const COURSE_FILE = "course.md";

/** The name of the scenario that a lesson starts from. */
export function scenarioBeside(lesson: string): string {
  return lesson.replace(/\.md$/, ".scenario");
}

/** Whether it is a Markdown file with a scenario beside it. */
export function isLesson(path: string, exists: (path: string) => boolean): boolean {
  return path.endsWith(".md") && exists(scenarioBeside(path));
}

/** The outermost folder that has a lesson, with its final `/`, or empty for the top. Undefined if there is none. */
export function courseFolder(paths: readonly string[]): string | undefined {
  if (!paths.some((path) => path.endsWith(".scenario"))) return undefined;
  const all = new Set(paths);
  const lessons = paths.filter((path) => isLesson(path, (other) => all.has(other)));
  return lessons.map((path) => path.slice(0, path.lastIndexOf("/") + 1)).sort((a, b) => a.length - b.length)[0];
}
