// The page's build gives a folder's files by name, so that a new lesson or example needs no import.
declare module "folder:*" {
  const files: Record<string, string>;
  export default files;
}

declare module "*.scenario" {
  const text: string;
  export default text;
}

// Only the slugs of a folder's pieces.
declare module "slugs:*" {
  const slugs: string[];
  export default slugs;
}

// The plan of the files that a module exports as `EXAMPLE`.
declare module "answer:*" {
  const answer: string;
  export default answer;
}

// The plan that each of a folder's pieces starts on, by its slug.
declare module "answers:*" {
  const answers: Record<string, string>;
  export default answers;
}
