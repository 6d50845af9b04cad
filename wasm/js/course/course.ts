// A course is a folder of lessons. The tour is one. docs/courses.md has the format.
import { Lexer, type Token, type Tokens } from "marked";
import type { Content } from "../types.js";
import { COURSE_FILE, scenarioBeside } from "./find.js";
import { cleaned, type Piece, PieceError, readPieces } from "./piece.js";

/** A folder of lessons, parsed. */
export interface Course {
  title: string;
  /** The text of `course.md`, without its title and its list of lessons. */
  intro: Token[];
  lessons: Piece[];
}

/** By name, without a folder. */
export type CourseFiles = Record<string, string>;

export const MAX_LESSONS = 200;
/** The tour has about 60 kB. */
export const MAX_COURSE_LENGTH = 2_000_000;
const MAX_MARKDOWN_LENGTH = 100_000;

/** The files directly in `folder` that belong to a course. Throws a `PieceError` for one that is not text. */
export function courseFilesIn(files: Iterable<[string, Content]>, folder: string): CourseFiles {
  const found = [...files].flatMap(([path, content]) => {
    const name = path.slice(folder.length);
    if (!path.startsWith(folder) || !/^[^/.][^/]*\.(md|scenario)$/.test(name)) return [];
    if (typeof content !== "string") throw new PieceError(name, 1, "This file is not UTF-8 text. Save it as UTF-8.");
    return [[name, content]];
  });
  return Object.fromEntries(found);
}

/** Throws only `PieceError`. */
export function readCourse(files: CourseFiles): Course {
  checkSize(files);
  const { title, intro, listed } = readFront(files[COURSE_FILE] ?? "");
  const pieces = readPieces(files);
  for (const [at, { slug, file }] of pieces.entries()) {
    const twin = pieces.slice(0, at).find((other) => other.slug === slug);
    if (twin) throw new PieceError(file, 1, `Its name, without the number, is also that of \`${twin.file}\`.`);
    if (listed.length && !listed.includes(file)) {
      throw new PieceError(COURSE_FILE, 1, `Its list of lessons leaves out \`${file}\`.`);
    }
  }
  const named = (name: string) => {
    const piece = pieces.find(({ file }) => file === name);
    if (piece) return piece;
    throw new PieceError(COURSE_FILE, 1, `It lists \`${name}\`, but that or \`${scenarioBeside(name)}\` is missing.`);
  };
  const lessons = listed.length ? listed.map(named) : pieces;
  if (!lessons.length)
    throw new PieceError(COURSE_FILE, 1, "There is no lesson: a `.md` file with a `.scenario` file.");
  return { title: title ?? "Untitled course", intro, lessons };
}

/** `listed` has the files that the first list of links to lessons names, in order. */
export function readFront(text: string): { title: string | undefined; intro: Token[]; listed: string[] } {
  checkSize({ [COURSE_FILE]: text });
  let tokens: Token[];
  try {
    tokens = Lexer.lex(cleaned(text));
  } catch {
    throw new PieceError(COURSE_FILE, 1, "Its lists or quotes nest too deeply.");
  }
  const heading = tokens.find((token): token is Tokens.Heading => token.type === "heading");
  const list = tokens.find((token) => token.type === "list" && lessonsLinkedBy(token).length);
  const listed = [...new Set(list ? lessonsLinkedBy(list) : [])];
  if (listed.length > MAX_LESSONS) throw new PieceError(COURSE_FILE, 1, `A course has at most ${MAX_LESSONS} lessons.`);
  return { title: heading?.text, intro: tokens.filter((token) => token !== heading && token !== list), listed };
}

/** The file of the same folder that a link names, if it is a Markdown file. */
export function fileLinkedBy(href: string): string | undefined {
  return /^(?:\.\/)?([^/\\:?#]+\.md)$/.exec(href)?.[1]?.replaceAll("%20", " ");
}

function lessonsLinkedBy(token: Token): string[] {
  if (token.type === "link") return [fileLinkedBy(token.href) ?? []].flat();
  const inside: Token[] = "items" in token ? token.items : "tokens" in token ? (token.tokens ?? []) : [];
  return inside.flatMap(lessonsLinkedBy);
}

function checkSize(files: CourseFiles): void {
  let total = 0;
  for (const [at, [name, { length }]] of Object.entries(files).entries()) {
    total += length;
    if (name.endsWith(".md") && length > MAX_MARKDOWN_LENGTH) {
      throw new PieceError(name, 1, "A Markdown file of a course has at most 100,000 characters.");
    }
    if (total > MAX_COURSE_LENGTH) throw new PieceError(name, 1, "A course has at most 2,000,000 characters.");
    if (at > 2 * MAX_LESSONS + 1) throw new PieceError(name, 1, `A course has at most ${MAX_LESSONS} lessons.`);
  }
}
