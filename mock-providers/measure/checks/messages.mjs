// Turns what a provider said about one value into a template that holds for any member and value.
import { withoutSetElements } from "./relations.mjs";

/** Parts a template's summary from its detail. */
export const DETAIL = "\u001f";

/** Any longer, and a message is cut. The longest that matter list the segments of an Azure id. */
const MOST_CHARACTERS = 12_000;

const escaped = (/** @type {string} */ text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/**
 * In a template, `{path}` is the member's path as the library spells it, `{name}` its name, `{value}` the value, and
 * `{quoted}` the value as Go quotes it.
 * @param {import("../plugin.mjs").Diagnostic} diagnostic
 * @param {import("./members.mjs").Member} member
 * @param {string | number} value
 */
export function templateOf({ summary, detail }, member, value) {
  const text = String(value);
  let said = `${summary}${DETAIL}${withoutSetElements(detail)}`;
  if (typeof value === "string") said = said.replaceAll(JSON.stringify(text), "{quoted}");
  // A short value or a number could be a word or a bound of the message itself, so it counts only where values stand.
  if (typeof value === "string" && /q[\w-]*z|[^\w-].*[^\w-].*[^\w-]/is.test(text) && text.length > 3)
    said = said.replaceAll(text, "{value}");
  else if (text) {
    const lead = typeof value === "string" ? "[gG]ot:? |: |\\(|'|`|\"" : '[gG]ot:? [("]?|: |was |" \\(';
    said = said.replace(
      new RegExp(`(?<=${lead})${escaped(text)}(?:\\.0+)?(?=$|[\\s)'\`"${DETAIL}]|[,.:](?!\\w))`, "g"),
      "{value}",
    );
  }
  return withoutMember(said.slice(0, MOST_CHARACTERS), member);
}

/** @type {WeakMap<object, { path: RegExp, name: RegExp }>} */
const PATTERNS = new WeakMap();

/** @param {import("./members.mjs").Member} member */
export function mentionsOf(member) {
  let known = PATTERNS.get(member);
  if (!known) {
    const index = "(?:\\.\\d+|\\[[^\\]]*\\])";
    // Where a name stands as one, and not as a word of the sentence.
    const spots = `(?<=^|["\`'(]|expected |length of |value of |value for |type of |Attribute |Path: |${DETAIL})`;
    const path = `${member.path.split(".").join(`${index}?\\.`)}${index}?`;
    const isPlainWord = !/[._]/.test(member.path);
    known = {
      path: new RegExp(`${isPlainWord ? spots : "(?<![\\w.{])"}${path}(?!\\w)`, "g"),
      name: new RegExp(`${member.name.includes("_") ? "(?<![\\w.{])" : spots}${member.name}(?!\\w)`, "g"),
    };
    PATTERNS.set(member, known);
  }
  return known;
}

/**
 * @param {string} said
 * @param {import("./members.mjs").Member} member
 */
function withoutMember(said, member) {
  const { path, name } = mentionsOf(member);
  // A list of allowed values may hold the member's name too.
  const [, start = "", list = ""] = /^(.*?)((?:one of:?|[vV]alues(?: are)?:) \[.*)?$/s.exec(said) ?? [];
  const isElement = member.holds !== "one";
  const marked = start.replace(path, (found) => (isElement && found === member.name ? "{name}" : "{path}"));
  return marked.replace(name, "{name}") + list;
}
