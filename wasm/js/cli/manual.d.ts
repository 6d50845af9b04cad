// The build turns an imported Markdown file into its text.
declare module "*.md" {
  const text: string;
  export default text;
}
