// The content of a `<pre>` that may run to megabytes.

const CHARACTERS_SHOWN = 5_000_000;
/** The browser lays out only the blocks in view. */
const BLOCK = /(?:[^\n]*\n|[^\n]+){1,200}/g;

/** Splits the text into blocks of 200 lines, and says so if it cuts off the end. */
export function LongText({ text }: { text: string }) {
  const left = text.length - CHARACTERS_SHOWN;
  const blocks = text.slice(0, CHARACTERS_SHOWN).match(BLOCK) ?? [];
  if (blocks.length <= 1 && left <= 0) return <>{text}</>;
  return (
    <>
      {blocks.map((block, i) => (
        <span key={i} class="text-block">
          {block}
        </span>
      ))}
      {left > 0 && <strong>Planpad shows the first 5 MB. {left.toLocaleString("en")} more characters are cut.</strong>}
    </>
  );
}
