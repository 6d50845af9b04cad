// Draws the Markdown of lessons and examples as elements, never as HTML text.
import { highlightCode } from "@lezer/highlight";
import { hclLanguage } from "codemirror-lang-hcl";
import type { MarkedToken, Token, Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { highlighter } from "../editor/extensions.js";
import { fenceOf } from "./piece.js";

const SIGNS: Record<string, string> = { "+": "tone-add", "-": "tone-destroy" };

/** A kind of token that it does not know is shown as its text. */
export function Markdown({ tokens }: { tokens: readonly Token[] | undefined }) {
  return <>{tokens?.map((token) => draw(token as MarkedToken))}</>;
}

function Highlighted({ code }: { code: string }) {
  const pieces: ComponentChildren[] = [];
  const add = (text: string, classes: string) => pieces.push(classes ? <span class={classes}>{text}</span> : text);
  highlightCode(code, hclLanguage.parser.parse(code), highlighter, add, () => pieces.push("\n"));
  return <>{pieces}</>;
}

function draw(token: MarkedToken): ComponentChildren {
  const inside = "tokens" in token && token.tokens ? <Markdown tokens={token.tokens} /> : undefined;
  switch (token.type) {
    case "paragraph":
      return <p>{inside}</p>;
    case "list":
      return (
        <ul>
          <Markdown tokens={token.items} />
        </ul>
      );
    case "list_item":
      return <li>{inside}</li>;
    case "strong":
      return <strong>{inside}</strong>;
    case "em":
      return <em>{inside}</em>;
    case "link":
      return <a href={token.href}>{inside}</a>;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <Block token={token} />;
    default:
      return inside ?? ("text" in token ? token.text : token.raw);
  }
}

function Block({ token }: { token: Tokens.Code }) {
  const { kind, rest } = fenceOf(token);
  if (kind !== "diff") return <pre>{kind === "hcl" ? <Highlighted code={token.text} /> : token.text}</pre>;
  const lines = token.text.replace(/^(@@\n)?\+\n/gm, "$1").split("\n");
  return (
    <figure>
      <figcaption>{rest}</figcaption>
      <pre class="patch">
        {lines.map((line, i) => (
          <span key={i} class={SIGNS[line.charAt(0)]}>
            {line === "@@" ? "⋯" : line}
          </span>
        ))}
      </pre>
    </figure>
  );
}
