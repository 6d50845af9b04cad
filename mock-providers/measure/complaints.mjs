// Understands what the two plugin libraries say about arguments that are missing or do not go together.

/** @typedef {import("./lab.mjs").Complaint} Complaint */

/** Each captures paths of which one must be added. */
const NEEDS_ONE = [
  /\bone of `(.*)` must be specified/,
  /No attribute specified when one \(and only one\) of \[(.*)\] is required/s,
  /one of these attributes must be configured: \[(.*)\]/s,
  /At least one attribute out of \[(.*)\] must be specified/s,
  /Block (.*) must have a configuration value/s,
  /Attribute (.*) (?:list|set) must contain at least \d+ elements.*got: 0/s,
  /Attribute "(.*?)" must be (?:specified|configured) when/s,
];
const NEEDS_ALL = [/all of `(.*)` must be specified/, /These attributes must be configured together: \[(.*)\]/s];

/**
 * Groups of paths. One of each must be added.
 * @param {Complaint} complaint
 */
export function needs(complaint) {
  const detail = textOf(complaint);
  const listed = (/** @type {RegExp[]} */ patterns) =>
    patterns.flatMap((pattern) => pattern.exec(detail)?.[1] ?? []).map(paths);
  // The framework leaves the member that complains out of its own list, but the others' paths start from it.
  const complainer = listed([/ of \[([^<]*?)\.</s]).flat();
  return [
    ...listed(NEEDS_ONE).map((group) => [...group, ...complainer]),
    ...listed(NEEDS_ALL).flatMap((group) => group.map((path) => [path])),
  ];
}

/**
 * The rule behind one of the SDK's complaints. `paths` starts with the member that it was raised for.
 * @param {Complaint} complaint
 * @returns {{ kind: import("./findings.mjs").Relation, paths: string[] } | undefined}
 */
export function relation(complaint) {
  const detail = textOf(complaint);
  const [, complainer, rule, listed] =
    /^"([\w.]+)": (conflicts with|only one of|one of|all of) `?([\w.,]+)/.exec(detail) ?? [];
  if (!complainer || !listed) return undefined;
  const group = [...new Set(paths(`${complainer},${listed}`))];
  if (rule === "conflicts with") return { kind: "conflicts", paths: group };
  if (rule === "all of") return { kind: "requires", paths: group };
  const isExact = rule === "only one of" || complaint.summary === "Invalid combination of arguments";
  return { kind: isExact ? "exactlyOne" : "atLeastOne", paths: group };
}

/**
 * The first version of the SDK says everything in the summary.
 * @param {Complaint} complaint
 */
const textOf = ({ summary, detail }) => detail || summary;

/**
 * From the SDK's `a.0.b,c` or the framework's `a[0].x.<.b,c`, where `<` is a step up.
 * @param {string} list
 */
function paths(list) {
  let bare = list;
  while (/\[[^[\]]*\]/.test(bare)) bare = bare.replace(/\[[^[\]]*\]/g, "");
  return bare.split(",").map((path) => {
    const names = [];
    for (const step of path.trim().split(".")) {
      if (step === "<") names.pop();
      else if (!/^\d*$/.test(step)) names.push(step);
    }
    return names.join(".");
  });
}
