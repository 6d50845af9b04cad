// Generated from the engine's tables by `npm run generate`. Do not edit.

/** The first word of each command that the engine runs. */
export const COMMAND_WORDS = [
  "0.12upgrade",
  "apply",
  "compare",
  "console",
  "destroy",
  "fmt",
  "get",
  "graph",
  "help",
  "import",
  "init",
  "inspect",
  "metadata",
  "output",
  "plan",
  "providers",
  "refresh",
  "show",
  "state",
  "stub",
  "taint",
  "test",
  "untaint",
  "validate",
  "version",
  "why",
  "workspace",
];

/** The kind of file that each ending of a name stands for. */
export const FILE_ENDINGS = {
  ".tf": "configuration",
  ".tofu": "configuration",
  ".tf.json": "configuration",
  ".tofu.json": "configuration",
  ".tfvars": "variables",
  ".tfvars.json": "variables",
  ".tftest.hcl": "test",
  ".tofutest.hcl": "test",
  ".tftest.json": "test",
  ".tofutest.json": "test",
  ".tfquery.hcl": "query",
  ".tfquery.json": "query",
  ".tfmock.hcl": "mockdata",
  ".tfmock.json": "mockdata",
  ".mock.hcl": "mock",
  ".tfstate": "state",
} as const;

/** The product, the program and the release that each dialect follows. */
export const DIALECTS = {
  opentofu: { product: "OpenTofu", program: "tofu", version: "1.11.5" },
  terraform: { product: "Terraform", program: "terraform", version: "1.15.5" },
} as const;

/** The flags of `plan` that only one dialect has, with that dialect. */
export const FLAG_DIALECTS: Partial<Record<string, keyof typeof DIALECTS>> = {
  "-invoke": "terraform",
  "-target-file": "opentofu",
  "-exclude": "opentofu",
  "-exclude-file": "opentofu",
  "-show-sensitive": "opentofu",
  "-deprecation": "opentofu",
};
