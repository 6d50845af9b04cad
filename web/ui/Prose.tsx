/** Text in which code stands between backticks. */
export function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`\n]+)`/).map((piece, i) => (i % 2 ? <code key={i}>{piece}</code> : piece))}</>;
}
