// The rules that say what the providers' shared callbacks do. A callback that is not here leaves its member unsure.

const SCOPES = `{ ${Object.entries({
  "cloud-source-repos": "source.full_control",
  "cloud-source-repos-ro": "source.read_only",
  "compute-ro": "compute.readonly",
  "compute-rw": "compute",
  "logging-write": "logging.write",
  "monitoring-read": "monitoring.read",
  "monitoring-write": "monitoring.write",
  "service-control": "servicecontrol",
  "service-management": "service.management.readonly",
  sql: "sqlservice",
  "sql-admin": "sqlservice.admin",
  "storage-full": "devstorage.full_control",
  "storage-ro": "devstorage.read_only",
  "storage-rw": "devstorage.read_write",
  trace: "trace.append",
  "useraccounts-ro": "cloud.useraccounts.readonly",
  "useraccounts-rw": "cloud.useraccounts",
  "userinfo-email": "userinfo.email",
  ...Object.fromEntries(
    ["bigquery", "cloud-platform", "datastore", "monitoring", "pubsub", "taskqueue"].map((name) => [name, name]),
  ),
})
  .map(([short, long]) => `${short} = "${long}"`)
  .join(", ")} }`;

/** What a Google policy grants, whatever the order of its bindings and members. */
const GRANTS =
  'toset(flatten([for binding in lookup(jsondecode(X), "bindings", []) : [for member in binding.members : jsonencode([binding.role, lower(member), lookup(binding, "condition", null)])]]))';

const WITHOUT_AUDIT_KEYS = (/** @type {string} */ side) =>
  `{ for key, value in jsondecode(coalesce(${side}, "{}")) : key => value if !can(regex("^(assignedBy|(created|updated)(By|On))$", key)) }`;

/**
 * Gives the rule that two values are the same if they are so after `normal`, an expression in which `X` is each.
 * @param {string} normal
 */
const alike = (normal) => `same-if: ${normal.replaceAll("X", "old")} == ${normal.replaceAll("X", "new")}`;

/**
 * For a comparison, by its own name or that of the one function that it calls. An empty rule needs no words.
 * @type {[RegExp, string][]}
 */
export const COMPARISONS = [
  [/jsonPolicyDiffSuppress$/, alike(`[${GRANTS}, try(toset(jsondecode(X).auditConfigs), [])]`)],
  [/SuppressMissingOptionalConfigurationBlock$/, "stays-if: true"],
  [/EmptyOrUnsetBlockDiffSuppress$/, "same-if: length(old) != length(new) && @blank(old) && @blank(new)"],
  [
    /(CaseDifference|\.CaseDiffSuppress|StringCaseInsensitive|strings\.EqualFold|\.iamMemberCaseDiffSuppress)$/,
    "any-case",
  ],
  [/(SuppressJsonDiff|SuppressEquivalentJSON(Diffs|Documents)|suppressJsonOrderingDifference)$/, "any-json"],
  [/SuppressEquivalent(PolicyDiffs|IAMPolicyDocuments)$/, "any-policy"],
  [/SuppressEquivalentJSONOrYAMLDiffs$/, alike("try(jsondecode(X), X)")],
  [/(location|edgezones)\.DiffSuppressFunc$/, alike('lower(replace(X, " ", ""))')],
  [/suppressEquivalentResourceQuantity$/, "quantity"],
  [/CompareSelfLinkOrResourceName$/, "link"],
  [/CompareSelfLink(Relative|Canonical)Paths$/, alike("@relative(X)")],
  [/CompareResourceNames$/, alike("basename(X)")],
  [
    /\.ProjectNumberDiffSuppress$/,
    'same-if: replace(old, "/projects/[0-9]+/", "projects/") == replace(new, "/projects/[^/]+/", "projects/")',
  ],
  [/CompareCryptoKeyVersions$/, 'same-if: split("/cryptoKeyVersions", old)[0] == new'],
  [/(\.DurationDiffSuppress|\.compareDuration)$/, alike("@duration(X)")],
  [/(RFC3339Time|SuppressEquivalentTime|TimestampDiffSuppress\.func\d+)$/, "same-if: timecmp(old, new) == 0"],
  [/RFC3339MinuteTime$/, "same-if: timecmp(old, new) == 0"],
  [/(ipv6RepresentationDiffSuppress|suppressEqualCIDRBlockDiffs)$/, alike("@address(X)")],
  [/(CidrOrSizeDiffSuppress|IpCidrRangeDiffSuppress)$/, 'same-if: startswith(new, "/") && endswith(old, new)'],
  [/(OptionalSurroundingSpacesSuppress|strings\.TrimSpace)$/, alike("trimspace(X)")],
  [/Base64DiffSuppress$/, alike('replace(replace(replace(X, "/[\\\\r\\\\n=]/", ""), "+", "-"), "/", "_")')],
  [/suppress\.SSHKey$/, alike('replace(X, "/\\\\s/", "")')],
  [/suppress\.ListOrder$/, alike("sort(X)")],
  [
    /DiffSuppressNullableBool$/,
    'same-if: old != "" && new != "" && contains(["1", "true"], old) == contains(["1", "true"], new)',
  ],
  [/(EmptyOrFalseSuppressBoolean|DisksForceAttachDiffSuppress)$/, ""],
  [/(suppressEquivalentIDOrARN|diffSuppressKey)$/, 'same-if: endswith(old, "/${new}") || endswith(new, "/${old}")'],
  [
    /[mM]etadataDiffSuppressFunc$/,
    `same-if: old != "" && ${WITHOUT_AUDIT_KEYS("old")} == ${WITHOUT_AUDIT_KEYS("new")}`,
  ],
  [
    /DiskImageDiffSuppress$/,
    'same-if: new != "" && strcontains(basename(old), trimsuffix(trimsuffix(basename(new), "-amd64"), "-lts"))',
  ],
];

/**
 * The same for a function that rewrites a value before it is planned.
 * @type {[RegExp, string][]}
 */
export const REWRITES = [
  [/(strings\.ToLower|ToLowerSchemaStateFunc)$/, "lower"],
  [/(strings\.ToUpper|ToUpperSchemaStateFunc)$/, "upper"],
  [/(NormalizeJson(String)?|NormalizeJsonStringSchemaStateFunc)$/, "json"],
  [/LegacyPolicyNormalize$/, "inline-policy"],
  [/(location|edgezones)\.StateFunc$/, "location"],
  [/(strings\.TrimSpace|TrimSpaceSchemaStateFunc)$/, "stored-as: trimspace(new)"],
  [/CanonicalizeServiceScope$/, `stored-as: "https://www.googleapis.com/auth/\${lookup(${SCOPES}, new)}"`],
];

/** Functions for a whole plan that only call others, or that a provider's hook models for all of its types. */
export const MODELLED =
  /\.(All|Sequence|CustomDiffWithAll|CustomDiffInSequence|CustomizeDiffShim|DefaultProviderDeletionPolicy)\.func\d+$|DefaultProvider(Project|Region|Zone)$|Set(Metadata)?(Labels|Annotations)Diff\w*(\.func\d+)?$|SetTagsDiff$/;

/** Functions for a whole plan that only decide whether a change replaces, or makes something unknown. */
export const OF_CHANGES = /\.(ForceNewIf(Change)?|ComputedIf)\.func\d+$/;
