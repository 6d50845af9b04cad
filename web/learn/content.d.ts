// The page's build gives a folder's files by name, so that a new lesson or example needs no import.
declare module "folder:*" {
  const files: Record<string, string>;
  export default files;
}

declare module "*.scenario" {
  const text: string;
  export default text;
}
