// Finds, for each resource type of a provider's binary, the code that takes part in its plans.
//
// A schema does not show that code, and a probe shows it only with the right values. The search follows calls from the
// function that builds a type's schema, and sorts the functions that it stores by the size of their arguments.
import { FIELDS } from "./go-binary.mjs";

/** @import { Func, GoBinary, Mention } from "./go-binary.mjs" */

/**
 * A function that compares or rewrites one member (`compare`, `rewrite`), that tells the elements of a set apart
 * (`hash`), that changes a member's plan in the plugin framework (`modify`),
 * that sees the whole plan (`whole`), or that takes over objects of other types (`move`).
 * @typedef {object} Callback
 * @property {"compare" | "rewrite" | "hash" | "modify" | "whole" | "move"} role
 * @property {Func} func
 * @property {string[]} paths The members that it is for or, for `whole`, that it names.
 * @property {string[]} texts The strings in it.
 * @property {boolean} actsOnNew It can refuse a plan or set a value, and so matters for a create too.
 * @property {string[]} calls The functions that it calls itself, other than the runtime's.
 */

/** The readings of a key under which a schema is stored, or a stored function with the strings beside it. */
/** @typedef {{keys: string[]} | {func: Func, field: number | undefined, beside: string[]}} Step */

const OWN_CODE = /terraform-provider-|go-azure-helpers|declarative-resource-client|helper\/(customdiff|structure)\./;
const SCHEMA_METHOD = /\.(Schema|Arguments|Attributes|CustomizeDiff)$/;
const PLAN_METHOD = /\.(ModifyPlan|PlanModify[A-Z][a-z0-9]+)$/;
const ARGUMENT_BYTES = { compare: 56, ofValue: 16, leastOfFramework: 200 };
/** The bytes of code within which a string counts as an argument of the helper that makes a closure. */
const BESIDE = 120;
const STORES_KEY = "runtime.mapassign_faststr";
const DEEPEST = 12;

export class Callbacks {
  #binary;
  /** @type {Map<string, Func[]>} */
  #byFile = new Map();
  /** @type {Map<string, Func[]>} */
  #naming = new Map();
  /** @type {Map<Func, Step[]>} */
  #steps = new Map();
  /** @type {Map<Func, Set<string>>} */
  #keys = new Map();
  /** @type {Map<Func, Callback["role"] | undefined>} */
  #wholeRoles = new Map();

  /**
   * @param {GoBinary} binary
   * @param {Set<string>} types
   */
  constructor(binary, types) {
    this.#binary = binary;
    const prefix = [...types][0]?.split("_")[0];
    for (const func of binary.functions.filter(({ name }) => isOwn(name) || name.startsWith("main."))) {
      add(this.#byFile, binary.files(func)[0] ?? "", func);
      if (!/Resources?(Type|Map)?$|\.init(\.\d+)?$|\.Provider$|\.New\.func\d+$|\.Metadata$/.test(func.name)) continue;
      for (const text of new Set(binary.mentions(func).flatMap(({ texts }) => texts ?? []))) {
        // A type of the plugin framework often names itself without the provider's prefix.
        const type = text.startsWith("_") ? prefix + text : text;
        if (types.has(type)) add(this.#naming, type, func);
      }
    }
  }

  /**
   * Undefined if the code of the type was not found.
   * @param {string} type
   * @param {string[]} paths Of all its members.
   * @returns {Callback[] | undefined}
   */
  of(type, paths) {
    const leaves = new Set(paths.map(leaf));
    const keyOf = (/** @type {string[]} */ readings) => readings.find((text) => leaves.has(text)) ?? "";
    const builder = this.#builder(type, leaves);
    if (!builder) return undefined;
    const steps = this.#allSteps(builder);
    /** @type {Callback[]} */
    const found = [];
    const named = (/** @type {string[]} */ texts) => {
      const names = new Set(texts.map((text) => text.replace(/\.(\d+|%d|#|%)(?=\.|$)/g, "").replace(/^\.|\.$/g, "")));
      return paths.filter((path) => names.has(path) || (!paths.includes(leaf(path)) && names.has(leaf(path))));
    };
    for (const [at, step] of steps.entries()) {
      if (!("func" in step)) continue;
      const role = this.#role(step.func, step.field);
      if (!role) continue;
      const texts = [...new Set([...step.beside, ...this.#texts(step.func)])];
      const keys = () => steps.slice(at).flatMap((later) => ("keys" in later ? keyOf(later.keys) : []));
      found.push({
        role,
        func: step.func,
        texts,
        calls: this.#calls(step.func),
        actsOnNew: role === "whole" && this.#actsOnNew(step.func),
        paths: role === "whole" ? named(texts) : place(keys(), paths),
      });
    }
    for (const func of this.#beside(builder)) {
      const role = PLAN_METHOD.test(func.name) ? "whole" : func.name.endsWith(".MoveState") ? "move" : undefined;
      const texts = role ? this.#texts(func) : [];
      if (role) found.push({ role, func, texts, calls: [], actsOnNew: true, paths: named(texts) });
    }
    return found;
  }

  /**
   * Of the functions that are mentioned together with the type's name, the one whose keys and name fit it best.
   * @param {string} type
   * @param {Set<string>} names
   */
  #builder(type, names) {
    const naming = (this.#naming.get(type) ?? []).filter((func) => !this.#isOtherMode(func));
    const mentioned = naming.flatMap((func) => this.#binary.mentions(func).flatMap((it) => it.call ?? it.value ?? []));
    const candidates = [...new Set([...naming, ...mentioned])].filter(
      (func) =>
        isOwn(func.name) && !this.#isOtherMode(func) && !/Resources$|Provider$|Map$|\.New\.func\d+$/.test(func.name),
    );
    const scored = candidates.map((func) => {
      const keys =
        this.#keys.get(func) ??
        new Set(this.#allSteps(func).flatMap((step) => ("keys" in step ? step.keys.slice(0, 1) : [])));
      this.#keys.set(func, keys);
      const shared = [...keys].filter((key) => names.has(key)).length;
      const stem = leaf(func.name).replace(/^(new)?resource|^new|resource$/gi, "");
      const isNamed = type.replaceAll("_", "").endsWith(stem.toLowerCase());
      return { func, score: shared / (keys.size + names.size - shared) + (isNamed ? stem.length / 100 : 0) };
    });
    const [best] = scored.sort((a, b) => b.score - a.score);
    return best && best.score > 0 ? best.func : undefined;
  }

  /** @param {Func} func */
  #isOtherMode(func) {
    const file = this.#binary.files(func)[0] ?? "";
    const isResource = /[rR]esource\w*DataSource|DataSource\w*Resource/.test(func.name);
    return /data_source(_list)?\.go$|\/data_source_|_list\.go$|ephemeral/.test(file)
      ? !isResource
      : /(DataSources|ListResources|EphemeralResources)$/.test(func.name);
  }

  /** @param {Func} func */
  #beside(func) {
    return this.#byFile.get(this.#binary.files(func)[0] ?? "") ?? [];
  }

  /**
   * A schema can also be built by a method, or be a variable of the file.
   * @param {Func} builder
   */
  #allSteps(builder) {
    const others = this.#beside(builder).filter(
      ({ name }) =>
        (SCHEMA_METHOD.test(name) || /\.map\.init\.\d+$/.test(name)) && !/\(\*.*\)\.(Arg|Att|Cus)/.test(name),
    );
    return [...new Set([builder, ...others])].flatMap((func) => this.#stepsOf(func, 0));
  }

  /**
   * In the order in which they run, so the members of a block come before the block's own key.
   * @param {Func} func
   * @param {number} depth
   * @returns {Step[]}
   */
  #stepsOf(func, depth) {
    const known = this.#steps.get(func);
    if (known || depth > DEEPEST) return known ?? [];
    // A recursive schema ends here.
    this.#steps.set(func, []);
    const mentions = this.#binary.mentions(func);
    /** @type {ReturnType<GoBinary["placer"]> | undefined} */
    let placer;
    const placeOf = (/** @type {number} */ at) => {
      placer ??= this.#binary.placer(func);
      return placer(at);
    };
    const isKey = (/** @type {Mention} */ it) => mentions[mentions.indexOf(it) + 1]?.call?.name === STORES_KEY;
    /** @type {Step[]} */
    let steps = [];
    // A function that is stored in a block comes before the block's members. It waits for a key above its own line.
    /** @type {{step: Step, file: number, line: number, previous: Step | undefined, isPassed?: boolean}[]} */
    let waiting = [];
    /** @type {Step | undefined} */
    let previous;
    for (const [position, { at, call, value, field }] of mentions.entries()) {
      const around = (/** @type {number} */ before, /** @type {number} */ after) =>
        mentions.slice(Math.max(0, position - before), position + after + 1);
      const beside = () =>
        around(6, 6).flatMap((it) => (Math.abs(it.at - at) < BESIDE && !isKey(it) && it.texts?.[0]) || []);
      const inner = call ?? (value?.argumentBytes === 0 ? value : undefined);
      if (call?.name === STORES_KEY) {
        const keys = around(3, 0).findLast((it) => it.texts)?.texts ?? [];
        const { file, line } = waiting.length > 0 ? placeOf(at) : { file: 0, line: 0 };
        const [later, now] = partition(waiting, (stored) => stored.file === file && stored.line < line);
        waiting = later.map((stored) => ({ ...stored, isPassed: true }));
        previous = { keys };
        steps.push(...now.map(({ step }) => step), previous);
      } else if (inner && OWN_CODE.test(inner.name)) {
        // The schema of an old version of the state is built only for its type.
        if (around(0, 3).some((it) => it.call?.name.endsWith("CoreConfigSchema"))) continue;
        const within = this.#stepsOf(inner, depth + 1);
        const isHelper = within.length <= 2;
        steps = steps.concat(within.map((step) => ("func" in step && isHelper ? { ...step, beside: beside() } : step)));
      } else if (value && OWN_CODE.test(value.name)) {
        const step = { func: value, field, beside: beside() };
        if (field === undefined) steps.push(step);
        else waiting.push({ step, previous, ...placeOf(at) });
      }
    }
    // The compiler sometimes stores a function just after its own key. Any other is for the block that is returned.
    steps.push(
      ...waiting.flatMap(({ step, previous, isPassed }) => (previous && isPassed ? [step, previous] : [step])),
    );
    this.#steps.set(func, steps);
    return steps;
  }

  /**
   * @param {Func} func
   * @param {number | undefined} field
   * @returns {Callback["role"] | undefined}
   */
  #role(func, field) {
    const files = this.#binary.files(func);
    if (func.argumentBytes >= ARGUMENT_BYTES.leastOfFramework) {
      return files[0]?.includes("terraform-provider-") && /equires?Replace|\.Schema\.func/.test(func.name)
        ? "modify"
        : undefined;
    }
    if (func.argumentBytes === ARGUMENT_BYTES.compare) return "compare";
    if (func.argumentBytes === ARGUMENT_BYTES.ofValue) {
      return field === FIELDS.rewrite ? "rewrite" : field === FIELDS.hash ? "hash" : undefined;
    }
    const seesPlan = (/** @type {Func} */ part) =>
      this.#binary.files(part).some((file) => file.endsWith("/resource_diff.go")) ||
      this.#binary.mentions(part).some(({ call }) => call?.name.includes("ResourceDiff)"));
    const isWhole =
      /\.CustomizeDiff\.func\d+$/.test(func.name) || /\/customdiff\/|customize_?diff/.test(files[0] ?? "");
    if (!this.#wholeRoles.has(func)) {
      this.#wholeRoles.set(func, isWhole || this.#parts(func).some(seesPlan) ? "whole" : undefined);
    }
    return this.#wholeRoles.get(func);
  }

  /**
   * The function, and those of its own package that it uses.
   * @param {Func} func
   */
  #parts(func) {
    const parts = new Set([func]);
    for (const part of parts) {
      for (const { call, value } of this.#binary.mentions(part)) {
        const used = call ?? value;
        // Some of them build the whole schema again, only to look something up in it.
        const isBuilder = used?.argumentBytes === 0 && this.#stepsOf(used, 0).length > 0;
        if (used && packageOf(used) === packageOf(func) && !isBuilder) parts.add(used);
      }
    }
    return [...parts];
  }

  /** @param {Func} func */
  #actsOnNew(func) {
    const acts = (/** @type {Func} */ part) =>
      this.#binary.files(part).some((file) => /(errors|fmt)\/errors\.go$/.test(file)) ||
      this.#binary
        .mentions(part)
        .some(({ call }) => /\.([eE]rrorf|SetNew|Clear|NewAttribute\w+Error)$/.test(call?.name ?? ""));
    return isOwn(func.name) && this.#parts(func).some(acts);
  }

  /** @param {Func} func */
  #calls(func) {
    const names = this.#binary.mentions(func).flatMap(({ call }) => call?.name.replace(/^.*\//, "") ?? []);
    return [...new Set(names)].filter((name) => !name.startsWith("runtime."));
  }

  /** @param {Func} func */
  #texts(func) {
    return this.#parts(func).flatMap((part) => this.#binary.mentions(part).flatMap(({ texts }) => texts?.[0] ?? []));
  }
}

/**
 * The member whose key is the first of `keys`. Where several have that name, the keys that follow tell which: they
 * are the rest of its block, and then the block's own.
 * @param {string[]} keys
 * @param {string[]} paths
 */
function place(keys, paths) {
  const candidates = paths.filter((path) => leaf(path) === keys[0]);
  if (candidates.length < 2) return candidates;
  const fitting = candidates.filter((path) => {
    let at = 0;
    for (let inner = path; inner.includes("."); inner = parent(inner)) {
      const block = parent(inner);
      const rest = paths
        .filter((other) => other.startsWith(`${block}.`) && !`${other}.`.startsWith(`${inner}.`))
        .map(leaf);
      for (
        at++;
        rest.includes(keys[at] ?? "") && (keys[at] !== leaf(block) || rest.includes(keys[at + 1] ?? ""));
        at++
      ) {
        rest.splice(rest.indexOf(keys[at] ?? ""), 1);
      }
      if (keys[at] !== leaf(block)) return false;
    }
    return true;
  });
  const depth = (/** @type {string} */ path) => path.split(".").length;
  const deepest = Math.max(...fitting.map(depth));
  return fitting.length > 0 ? fitting.filter((path) => depth(path) === deepest) : candidates;
}

const isOwn = (/** @type {string} */ name) => /^[\w./-]*terraform-provider-/.test(name);
const leaf = (/** @type {string} */ path) => path.slice(path.lastIndexOf(".") + 1);
const parent = (/** @type {string} */ path) => path.slice(0, path.lastIndexOf("."));
const packageOf = (/** @type {Func} */ func) => func.name.match(/^[\w./-]*\/[\w%-]+/)?.[0];

/**
 * @template T
 * @param {Map<string, T[]>} map
 * @param {string} key
 * @param {T} item
 */
function add(map, key, item) {
  map.get(key)?.push(item) ?? map.set(key, [item]);
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} test
 * @returns {[T[], T[]]}
 */
const partition = (items, test) => [items.filter(test), items.filter((item) => !test(item))];
