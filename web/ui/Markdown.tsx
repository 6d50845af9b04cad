// Draws Markdown as elements, never as HTML text: lessons, the manual, and a README or a course from a stranger.
//
// Invariant: nothing that it draws runs a script or loads anything. HTML stays text, and an image is a link.
import { highlightCode } from "@lezer/highlight";
import { hclLanguage } from "codemirror-lang-hcl";
import { decodeXML } from "entities/decode";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, createContext, createElement } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { highlighter } from "../editor/extensions.js";
import { anchorOf } from "./anchor.js";
import { Gradually } from "./Gradually.js";
import { LongText } from "./LongText.js";

/** The address that a link leads to, given its address as written. Undefined leaves it to the default. */
export type Resolve = (href: string) => string | undefined;

/** For the links of all `Markdown` below it. */
export const Resolver = createContext<Resolve | undefined>(undefined);

const SIGNS: Record<string, string> = { "+": "tone-add", "-": "tone-destroy" };
const HCL = ["hcl", "terraform", "tf", "tofu"];
/** Any other fragment would leave the page that shows the text, or open a shared link unasked. */
const SAFE_LINK = /^(https?:\/\/|mailto:|#\/)/i;
/** Comments and anchors, which generated READMEs are full of, show nothing anywhere. */
const UNSEEN_HTML = /<!--.*?(-->|$)|<a (name|id)=[^<>]*>|<\/a>/gs;
/** A longer text is shown unformatted, because the time that parsing takes can grow faster than the text. */
const MAX_LENGTH = 400_000;
/** A generated README lists hundreds of inputs. */
const ROWS_IN_A_FRAME = 40;

/** A whole text. Its headings start at level 2, below the page's own. */
export function Document({ text, resolve }: { text: string; resolve?: Resolve }) {
  const tokens = useMemo(() => tokensOf(text), [text]);
  return (
    <Resolver.Provider value={resolve}>
      {tokens ? (
        <Markdown tokens={tokens} />
      ) : (
        <pre>
          <LongText text={text} />
        </pre>
      )}
    </Resolver.Provider>
  );
}

/** A kind of token that it does not know is shown as its text. */
export function Markdown({ tokens }: { tokens: readonly Token[] | undefined }) {
  return <>{tokens?.map((token) => draw(token as MarkedToken))}</>;
}

function tokensOf(text: string): Token[] | undefined {
  try {
    return text.length > MAX_LENGTH ? undefined : Lexer.lex(text.replace(/^\uFEFF/, ""));
  } catch {
    // Quotes or lists that nest deeper than the stack.
    return undefined;
  }
}

function draw(token: MarkedToken): ComponentChildren {
  const inside = "tokens" in token && token.tokens ? <Markdown tokens={token.tokens} /> : undefined;
  switch (token.type) {
    case "heading":
      return createElement(`h${Math.min(6, token.depth + 1)}`, { "data-anchor": anchorOf(token.text) }, inside);
    case "paragraph":
      return <p>{inside}</p>;
    case "list":
      return createElement(
        token.ordered ? "ol" : "ul",
        { start: token.start || undefined },
        <Markdown tokens={token.items} />,
      );
    case "list_item":
      return <li>{inside}</li>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, inside);
    case "br":
    case "hr":
      return createElement(token.type, null);
    case "table":
      return <Table token={token} />;
    case "link":
      return (
        <Link href={token.href}>
          {token.tokens.map((part) => (part.type === "image" ? part.text : draw(part as MarkedToken)))}
        </Link>
      );
    case "image":
      return <Link href={token.href}>{token.text || "image"}</Link>;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <Block token={token} />;
    case "html":
      return drawHtml(token);
    case "def":
    case "space":
      return undefined;
    case "text":
      return inside ?? decodeXML(token.text);
    default:
      return inside ?? ("text" in token ? token.text : token.raw);
  }
}

function drawHtml({ text, block }: Tokens.HTML | Tokens.Tag): ComponentChildren {
  const seen = text.replace(UNSEEN_HTML, "").trim();
  if (/^<br ?\/?>$/.test(seen)) return <br />;
  return seen && block ? <pre>{seen}</pre> : seen;
}

function Link({ href, children }: { href: string; children: ComponentChildren }) {
  const address = useContext(Resolver)?.(href) ?? (SAFE_LINK.test(href) ? href : undefined);
  if (address === undefined) return <>{children}</>;
  return (
    <a href={address} {...(!address.startsWith("#") && { target: "_blank", rel: "noreferrer" })}>
      {children}
    </a>
  );
}

function Table({ token: { header, rows } }: { token: Tokens.Table }) {
  const cells = (row: Tokens.TableCell[], tag: string) =>
    row.map(({ tokens }) => createElement(tag, null, <Markdown tokens={tokens} />));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it can scroll, which a keyboard must be able to do.
    <div class="table" tabIndex={0}>
      <table>
        <thead>
          <tr>{cells(header, "th")}</tr>
        </thead>
        <tbody>
          <Gradually items={rows} size={ROWS_IN_A_FRAME}>
            {(row, i) => <tr key={i}>{cells(row, "td")}</tr>}
          </Gradually>
        </tbody>
      </table>
    </div>
  );
}

function Block({ token: { lang = "", text } }: { token: Tokens.Code }) {
  const [kind = "", path] = lang.split(" ");
  if (kind !== "diff") return <pre>{HCL.includes(kind) ? <Highlighted code={text} /> : text}</pre>;
  const lines = text.replace(/^(@@\n)?\+\n/gm, "$1").split("\n");
  return (
    <figure>
      {path && <figcaption>{path}</figcaption>}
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

function Highlighted({ code }: { code: string }) {
  const pieces: ComponentChildren[] = [];
  const add = (text: string, classes: string) => pieces.push(classes ? <span class={classes}>{text}</span> : text);
  highlightCode(code, hclLanguage.parser.parse(code), highlighter, add, () => pieces.push("\n"));
  return <>{pieces}</>;
}
