// Reads the schemas that a provider's Go source declares as literals, in the form of a table's members.
//
// Invariant: what is not a plain literal is never guessed. A type that has such a part gives no schema.

/**
 * A composite literal has `fields` (by key) and `items`. Anything else keeps its `text`.
 * @typedef {{ text: string, fields?: Map<string, Node>, items?: Node[] }} Node
 * @typedef {[unknown, string] | [unknown, string, Record<string, any>]} Member
 */

const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|`[^`]*`|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w.]+|\S/g;
/** @type {Record<string, string>} */
const PRIMITIVES = { TypeString: "string", TypeBool: "bool", TypeInt: "number", TypeFloat: "number" };
/** @type {Record<string, string>} */
const COLLECTIONS = { TypeList: "list", TypeSet: "set", TypeMap: "map" };

/** The part is not a plain literal. */
export class Unreadable extends Error {}

/** The source of one Go package. */
export class Package {
  /** @param {string} text Its files, joined. */
  constructor(text) {
    this.text = text;
  }

  /**
   * The literal that `node` is, or that the variable or the function which it names gives.
   * @param {Node | undefined} node
   * @returns {Map<string, Node>}
   */
  fieldsOf(node) {
    if (node?.fields) return node.fields;
    const [, name] = /^(\w+)(?:\(\))?$/.exec(node?.text ?? "") ?? [];
    const start = new RegExp(`^(?:var ${name} += |func ${name}\\(\\) .*\\{\\n\\s*return )`, "m").exec(this.text);
    if (!name || !start) throw new Unreadable(node?.text);
    const rest = this.text.slice(start.index + start[0].length);
    const found = parse(tokens(rest));
    if (!found.fields) throw new Unreadable(name);
    return found.fields;
  }

  /**
   * The members that a `map[string]*schema.Schema` declares. `visit` sees each with its path and its fields.
   * @param {Node | undefined} node
   * @param {(path: string, fields: Map<string, Node>) => void} visit
   * @returns {Record<string, Member>}
   */
  members(node, visit, prefix = "") {
    const named = [...this.fieldsOf(node)].map(([key, value]) => {
      const [name, fields] = [String(constant(key)), this.fieldsOf(value)];
      visit(prefix + name, fields);
      return [name, this.member(fields, visit, `${prefix}${name}.`)];
    });
    return Object.fromEntries(named.sort(([a], [b]) => (String(a) < String(b) ? -1 : 1)));
  }

  /**
   * @param {Map<string, Node>} fields
   * @param {(path: string, fields: Map<string, Node>) => void} visit
   * @param {string} prefix
   * @returns {Member}
   */
  member(fields, visit, prefix) {
    const is = (/** @type {string} */ key) => fields.get(key)?.text === "true";
    const number = (/** @type {string} */ key) => Number(fields.get(key)?.text ?? 0) || undefined;
    const flags = (/** @type {Record<string, boolean>} */ all) =>
      Object.keys(all)
        .filter((flag) => all[flag])
        .join("");
    const kind = fields.get("Type")?.text.replace("schema.", "") ?? "";
    const inner = fields.has("Elem") ? this.fieldsOf(fields.get("Elem")) : undefined;
    const nesting = COLLECTIONS[kind];
    const isSettable = is("Required") || is("Optional");
    if (inner?.has("Schema") && nesting !== "map" && isSettable) {
      const bounds = { min: is("Required") ? (number("MinItems") ?? 1) : undefined, max: number("MaxItems") };
      const of = this.members(inner.get("Schema"), visit, prefix);
      return [nesting, flags({ b: true, K: is("Computed"), A: is("ForceNew") }), { ...bounds, of }];
    }
    const more = {
      default: fields.has("Default") ? constant(fields.get("Default")?.text ?? "") : undefined,
      among: choices(fields.get("ValidateFunc") ?? inner?.get("ValidateFunc")),
    };
    const own = flags({
      r: is("Required"),
      o: is("Optional"),
      c: is("Computed"),
      s: is("Sensitive"),
      w: is("WriteOnly"),
      d: fields.has("Deprecated"),
      RA: is("ForceNew") && isSettable,
    });
    const type = this.typeOf(fields);
    return more.default === undefined && !more.among ? [type, own] : [type, own, more];
  }

  /**
   * @param {Map<string, Node>} fields
   * @returns {unknown}
   */
  typeOf(fields) {
    if (fields.has("Schema")) {
      const members = [...this.fieldsOf(fields.get("Schema"))];
      const types = members.map(([key, value]) => [String(constant(key)), this.typeOf(this.fieldsOf(value))]);
      return ["object", Object.fromEntries(types.sort(([a], [b]) => (String(a) < String(b) ? -1 : 1)))];
    }
    const kind = fields.get("Type")?.text.replace("schema.", "") ?? "";
    if (kind in PRIMITIVES) return PRIMITIVES[kind];
    if (!(kind in COLLECTIONS)) throw new Unreadable(kind);
    const element = fields.has("Elem") ? this.typeOf(this.fieldsOf(fields.get("Elem"))) : "string";
    return [COLLECTIONS[kind], element];
  }
}

/** The value of a string, a number or a bool. @param {string} text */
function constant(text) {
  if (text.startsWith("`")) return text.slice(1, -1);
  if (!/^("|-?\d|true$|false$)/.test(text)) throw new Unreadable(text);
  return /** @type {string | number | boolean} */ (JSON.parse(text));
}

/** The values of a check that lists them all. @param {Node | undefined} check */
function choices(check) {
  const [, listed] = /^verify\.ValidateEnum\(\[\]string\{(.*?),?\}\)$/.exec(check?.text ?? "") ?? [];
  return listed === undefined ? undefined : JSON.parse(`[${listed}]`);
}

/** Reads tokens on demand, since a literal is a small part of its package. @param {string} text */
function tokens(text) {
  const matches = text.matchAll(TOKEN);
  /** @returns {string} */
  const read = () => {
    const token = matches.next().value?.[0] ?? "}";
    return /^\/[/*]/.test(token) ? read() : token;
  };
  let next = read();
  return { peek: () => next, take: () => [next, (next = read())][0] ?? "" };
}

/**
 * One expression, up to the comma, colon or brace that ends it.
 * @param {ReturnType<typeof tokens>} from
 * @returns {Node}
 */
function parse(from) {
  let [text, depth] = ["", 0];
  while (depth > 0 || !",:}".includes(from.peek())) {
    const token = from.take();
    if (token === "{" && depth === 0 && !text.startsWith("func")) return { text, ...literal(from) };
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    text += token;
  }
  return { text };
}

/** What follows the opening brace of a composite literal. @param {ReturnType<typeof tokens>} from */
function literal(from) {
  const [fields, items] = [new Map(), /** @type {Node[]} */ ([])];
  while (from.peek() !== "}") {
    const first = parse(from);
    if (from.peek() === ":" && from.take()) fields.set(first.text, parse(from));
    else items.push(first);
    if (from.peek() === ",") from.take();
  }
  from.take();
  return { fields, items };
}
