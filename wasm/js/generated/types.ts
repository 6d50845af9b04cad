// Generated from the serde types in core/ by `npm run generate`. Do not edit.

export type Action =
  "no-op" | "read" | "invoke" | "create" | "update" | "forget" | "create-then-delete" | "delete-then-create" | "delete";

/** A plan made as far as the text allows. */
export type Analysis = {
  /** No errors: OpenTofu would give this plan. Otherwise `entries` is the part that no error touches. */
  ok: boolean;
  /** Errors first, then by place. */
  diagnostics: Array<Diagnostic>;
  advice: Array<Diagnostic>;
  /** The advice on what the plan had to leave out or cannot tell. With any, it does not show that nothing changes. */
  incomplete: Array<Diagnostic>;
  /** Resources in OpenTofu's order, then root outputs. Without those that do not change. */
  entries: Array<PlanEntry>;
  totals: Totals;
  /** The address of each `resource` block, with no instance keys. */
  resources: Array<string>;
  inputs: Array<Input>;
  providers: Array<ProviderInUse>;
  /** The file that the state was read from, which need not exist. Null if the request was refused before that. */
  statePath: string | null;
  /** The remote modules that `init` would download next. */
  missingModules: Array<MissingModule>;
  /** Whether `stub` would write something. */
  canStub: boolean;
  /** Those that are in use. */
  standIns: Array<StandInUse>;
};

export type ApplyEvent = { action: string; address: string };

/** One operation of an apply. A replacement is two. */
export type ApplyStep = {
  address: string;
  action: Action;
  outcome: Outcome;
  /** The `id` of its node in the graph, which has none if the configuration no longer has its block. */
  node: string;
  /** The positions of the nearest earlier steps that it had to wait for. */
  waitsFor: Array<number>;
};

/** The nodes that one block stands for, by their ids in the graph. */
export type BlockNodes = {
  /** For a `module` block, every resource inside the module, at any depth. */
  resources: Array<string>;
  outputs: Array<string>;
};

/** A text for each dialect. */
export type BothTexts = { opentofu: string; terraform: string };

/** One link of an explanation. */
export type Cause = {
  /** One sentence, with code between backticks. */
  message: string;
  range?: Range;
};

/** From an effect back to its origin. */
export type Chain = {
  links: Array<Cause>;
  /** `limit` is what Planpad cannot know, and `lost` is a fault of Planpad's. */
  end: ChainEnd;
};

/** The kind of origin that a chain ends at. */
export type ChainEnd =
  | "lost"
  | "written"
  | "function"
  | "schema"
  | "creation"
  | "state"
  | "drift"
  | "option"
  | "limit"
  | "refusal"
  | "error";

/** A row of the table of differences, and where the configuration meets it. */
export type CitedRule = {
  /** The name of its switch, such as `RemovedDestroys`. */
  name: string;
  /** Code stands between backticks here and in `says`. */
  subject: string;
  says: BothTexts;
  ranges: Array<Range>;
};

/** What `.planpad/cloud.json` holds. Attributes are JSON text, since JavaScript would round their numbers. */
export type Cloud = {
  objects: Array<CloudObject>;
  /** What is only taken to exist, because something named it or looked it up. */
  invented: Array<CloudObject>;
  /** What services still know of deleted objects. */
  deleted: Array<CloudObject>;
  data: Array<InventedData>;
  failures: Array<CloudFailure>;
};

/** Of the attributes in `changeData`, those that differ from the data source's answer replace it from now on. */
export type CloudEdit =
  | { addObject: CloudObject }
  | { changeObject: CloudObject }
  | { deleteObject: { type: string; key: string } }
  | { changeInvented: CloudObject }
  | { forgetInvented: { type: string; key: string } }
  | { forgetDeleted: { type: string; key: string } }
  | { changeData: { address: string; attributes: string } }
  | { resetData: { address: string } }
  | { addFailure: CloudFailure }
  | { removeFailure: CloudFailure };

/** Fails the next such operation on a resource instance, once. */
export type CloudFailure = {
  address: string;
  action: CloudOperation;
  /** A create that fails only after the object exists, which leaves it tainted. */
  partial?: boolean;
};

export type CloudObject = {
  type: string;
  /** Its id, with `#` and a number after it if another object of its type has the same. */
  key: string;
  attributes: string;
};

export type CloudOperation = "create" | "update" | "delete";

/** A command line that names a command and has no mistake. */
export type CommandLine = {
  /** As the table spells it, such as `state mv` for `state move`. */
  name: string;
  /** Without those that have no effect. */
  flags: Array<GivenFlag>;
  operands: Array<string>;
  operandsArePaths: boolean;
  /** It prints a stream of JSON messages, which holds its diagnostics. */
  isStream: boolean;
  /** Advice about the configuration is worth printing beside its answer. */
  givesAdvice: boolean;
  /** Its purpose is to rewrite the user's files. */
  editsFiles: boolean;
};

/** Both tools' answers to one plan. */
export type Comparison = {
  verdict: ComparisonVerdict;
  /** The dialect that accepts the configuration, where the other one has errors of its own. */
  meantFor: Dialect | null;
  /** The rules that the configuration meets. Empty if the answers are the same. */
  rules: Array<CitedRule>;
  /** The first of the differences, those in diagnostics first. */
  differences: Array<DialectDifference>;
  /** How many more there are. */
  omitted: number;
  /** Each whole answer: the plan's text if there is a plan, and then the diagnostics. */
  answers: BothTexts;
};

/** How far the two answers agree. `incomplete` means that they agree, but that part of the plan had to be left out. */
export type ComparisonVerdict = "same" | "incomplete" | "printed-differently" | "different";

export type Completion = {
  label: string;
  kind: CompletionKind;
  detail: string;
  /** What to insert, if not the label. `${}` is a place for the cursor, and `${text}` one with that text selected. */
  snippet: string | null;
  /** Higher comes first. */
  rank: number;
  docs: Docs | null;
  /** The snippet also replaces the dot before it. */
  replacesDot: boolean;
  /** There is a list to pick from where the snippet leaves the cursor. */
  reopens: boolean;
};

/** It chooses an item's icon. */
export type CompletionKind =
  "attribute" | "block" | "function" | "keyword" | "resource" | "snippet" | "type" | "value" | "variable";

export type Completions = {
  /** The start of what an item replaces, in UTF-16 units. */
  from: number;
  /** Its end, which is past the cursor only inside quotes. */
  to: number;
  /** They are not narrowed down to what has been typed. */
  items: Array<Completion>;
  enter: Enter;
  /** Typing on can bring up items that are not in this list. */
  partial: boolean;
};

export type Creation = { address: string; type: string };

/** Some pieces of a layer, by their keys. */
export type Cut = { layer: Layer; keys: Array<string> };

export type Definition = {
  /** The word that was asked about. */
  from: Range;
  to: Range;
  /** That word is the declaration. */
  here: boolean;
};

/** The shape of `tofu validate -json`, plus a code, labels, hints and a fix. */
export type Diagnostic = {
  severity: "error" | "warning" | "advice";
  /** Its kind, such as `InvalidCountArgument`. Wording may change between releases, but a code never does. */
  code: string;
  /** The real tool's own one-line summary, in the request's dialect. */
  summary: string;
  /** Code stands between backticks here, in hints, in labels and in a fix's title. */
  detail: string;
  /** The instance concerned, such as `aws_subnet.a[1]`. */
  address?: string;
  /** The arguments, parameters or variables that it is about, where its range may not tell. */
  names?: Array<string>;
  range?: Range;
  /** Other places that explain this one. */
  labels: Array<Label>;
  hints: Array<string>;
  /** Present only where there is one right way to fix the text. */
  fix?: Fix;
};

/** The tool to answer as. It prints as the product's name. */
export type Dialect = "opentofu" | "terraform";

/** One diagnostic or one change that the answers do not share. */
export type DialectDifference = {
  /** An address, or the file and line of a diagnostic. */
  subject: string;
  range: Range | null;
  /** Empty for a dialect that says nothing there. */
  says: BothTexts;
};

/** One line of a diff's body. A line followed by deeper ones can fold them. */
export type DiffLine = {
  depth: number;
  /** `+`, `-`, `~` or nothing. */
  symbol: "" | "+" | "-" | "~";
  /** Joined, they give the line after its symbol. */
  parts: Array<[PartKind, string]>;
  /** On a line with something to explain: the path to its value, as in `.rules[0].id`. */
  path?: string;
};

/** A result that the receiver gets otherwise than the sender. */
export type Difference = {
  /** The position of the command among the steps. Null for the live plan. */
  step: number | null;
  /** The end of a sentence, such as "updates `a.b`". */
  what: string;
};

/** What the command line says of the real folder that a request's files come from. */
export type Disk = {
  /** Files that exist, and are not among the request's. */
  unread: Array<string>;
  /** Those of `unread` that start as the output of `providers schema -json` does. */
  schemas: Array<string>;
  /** Whether all files at and below a path are known by name. The nearest entry above a path decides. */
  listed: { [key in string]: boolean };
  /** A real state whose objects the cloud file may never have heard of. */
  unseenState?: string;
  /** Asks for a description of the project, in place of a command. The arguments are then `-var` and `-var-file` flags. */
  describe?: boolean;
  /** Asks for the parts of the text that a terminal colours. */
  colour?: boolean;
};

export type Docs = {
  /** Code. */
  title: string;
  flags: Array<DocsFlag>;
  /** Code stands between backticks. */
  paragraphs: Array<string>;
  examples: Array<Example>;
  /** The documentation of the provider, or of the tool that the dialect follows. */
  link: string | null;
};

export type DocsFlag = {
  /** Such as `required` and `forces replacement`. */
  label: string;
  /** It tells of a risk in using what is documented. */
  isWarning: boolean;
};

/** Puts `text` in the place of `range`. */
export type Edit = { range: Range; text: string };

/** The new text of `.planpad/cloud.json`, or a sentence on why the edit is refused. */
export type EditedCloud = { file: string } | { refusal: string };

/** When Enter takes the selected item, as against starting a new line. */
export type Enter = "always" | "unless-listed" | "if-prefix" | "never";

/** `blocked` is never a change: an error here or upstream keeps it from being planned. `no-op` is only moved or imported. */
export type EntryAction = "blocked" | Action;

export type EntryKind = "resource" | "action" | "output" | "drift";

/** What a line of the console gives. */
export type Evaluation = {
  /** Null if the line has an error. */
  text: string | null;
  diagnostics: Array<Diagnostic>;
};

/** `result` is what the console prints. Examples of file functions read files that a workspace may lack. */
export type Example = { expression: string; result: string };

/** A file as it is at one step of a scenario. */
export type FileVersion = { path: string; text: string };

export type Fix = { title: string; edits: Array<Edit> };

/** Every version of a scenario's files, and where its goal is. */
export type Focus = {
  files: Array<FileVersion>;
  /** Of the change to keep. Empty for a diagnostic. */
  address: string;
  /** The path and the line of the diagnostic to keep. */
  place: [string, number] | null;
};

export type FunctionDocs = {
  /** As it is called: `join` or `provider::NAME::FUNCTION`. */
  name: string;
  /** `Strings`, `Provider time`. */
  group: string;
  /** `join(separator string, lists... list(string)) string` */
  signature: string;
  parameters: Array<ParameterDocs>;
  /** Paragraphs with a blank line between them, the first a summary. Code stands between backticks. */
  docs: string;
  examples: Array<Example>;
  /** The dialect that has it, unless both do. */
  onlyIn: Dialect | null;
  /** For a built-in function, its page in the manual of a tool that has it. */
  link: string | null;
};

export type GivenFlag = {
  name: string;
  /** `true` or `false` for a switch. */
  value: string;
  isSwitch: boolean;
  isPath: boolean;
  /** Its path is of a file that the command writes. */
  isOutput: boolean;
};

/** One node for each declaration, whatever its number of instances. */
export type Graph = {
  nodes: Array<GraphNode>;
  edges: Array<GraphEdge>;
  /** Parents come before their children. */
  modules: Array<GraphModule>;
};

/** `from` is needed by `to`. */
export type GraphEdge = {
  from: string;
  to: string;
  /** The reference that makes the edge. */
  range?: Range;
  cycle: boolean;
};

export type GraphModule = {
  id: string;
  label: string;
  parent?: string;
  range: Range;
  /** Absent where there is plainly one. */
  instances?: number;
};

export type GraphNode = {
  /** The full address, which stays the same across edits: `module.net.var.cidr`. */
  id: string;
  /** The address within its module: `var.cidr`. */
  label: string;
  kind: NodeKind;
  /** The `id` of its module. Absent in the root. */
  module?: string;
  range: Range;
  status: NodeStatus;
  /** The most drastic action among its instances. */
  action?: Action;
  /** For a resource with `count` or `for_each`, or inside a repeated module. */
  instances?: number;
};

export type Hint = {
  /** The start of its expression, in UTF-16 units. */
  offset: number;
  text: string;
};

export type Hover = { range: Range; docs: Docs; actions: Array<HoverAction> };

export type HoverAction = "definition" | "references" | "rename";

export type ImportBlock = {
  text: string;
  /** The instance, spelled as a plan spells it. */
  address: string;
  /** The block that the instance is of. */
  resource: string;
};

/** An object to import, as typed. */
export type ImportWish = { address: string; id: string };

/** A root variable with no default that no variables file sets. It takes a value from `TF_VAR_name` in `env`. */
export type Input = { name: string; type: string; description: string; sensitive: boolean; range: Range };

export type Inspection = {
  range: Range;
  /** One for each `level`: whether a traversal goes on after that expression. */
  steps: Array<boolean>;
  /** What holds for all rows. */
  notes: Array<Cause>;
  total: number;
  /** Of `total`, after the filter. */
  matching: number;
  /** There are more than `total`. */
  capped: boolean;
  /** The one row stands for all. */
  merged: boolean;
  rows: Array<Row>;
};

export type Instance = {
  address: string;
  /** The keys that tell it from the others. */
  label: string;
  /** Absent if it stays as it is. */
  action?: Action;
};

/** A data source whose answer is invented, with the user's edits in it. */
export type InventedData = {
  address: string;
  attributes: string;
  edited: boolean;
  /** It was answered by objects of the cloud, with nothing made up. */
  found: boolean;
};

/** Something that is replaced or left out, unless the user puts it back. */
export type Item = {
  /** A path, or an address such as `var.password`. */
  id: string;
  reason: Reason;
  /** Where its value stands, for a sentence. Code is between backticks. Empty for a file that is left out. */
  places: Array<string>;
  /** It was put back, or a value that it holds was put back under another id. */
  kept: boolean;
};

export type Label = { message: string; range: Range };

/** The pieces of a file that have `depth` brackets around them. None of them holds another. */
export type Layer = { file: FileVersion; depth: number };

/** Paths from the root module. */
export type Leads = {
  /** The local sources of modules. */
  modules: Array<string>;
  /** Where strings that start with `../` point, as far as that is written out. */
  beside: Array<string>;
};

/** What can be told of any command line. */
export type LineReading = {
  /** The flags before the command, each with what follows its equals sign. */
  globals: Array<[string, string]>;
  /** How many words the command's name has. 0 if it is unknown. */
  nameLength: number;
  /** Null if running the line would only print help or a mistake. */
  command: CommandLine | null;
  /** It has `-no-color`. */
  isPlain: boolean;
  /** It asks for a stream of JSON messages, which then holds a mistake too. */
  isStream: boolean;
};

/** Where a `backend "local"` block has OpenTofu keep its states. */
export type LocalBackend = {
  path: string | null;
  workspaceDir: string | null;
  /** False if an argument could not be worked out. */
  isKnown: boolean;
};

/** A call of a remote module of which the workspace has no copy, or one of another source or version. */
export type MissingModule = {
  /** The names of the calls that lead to it, with dots between them, as `modules.json` has them. */
  key: string;
  /** Spelt as `modules.json` records it. */
  source: string;
  /** Its `version` argument. */
  constraint: string | null;
  /** Null if no public route reaches it, as with SSH, a bucket or a private registry. */
  origin: ModuleOrigin | null;
};

/** The place of a module's files on GitHub. */
export type ModuleOrigin = {
  /** `OWNER/NAME` */
  repository: string;
  /** `NAMESPACE/NAME/SYSTEM` for a registry's module, whose versions are the repository's tags. */
  registry: string | null;
  /** The tag, branch or commit that a Git address asks for. */
  ref: string | null;
  /** The module's folder in the repository, which is `.` for the top. */
  folder: string;
};

/** A place, and a new name for the word there. */
export type NewName = {
  path: string;
  /** In UTF-16 units of the file's exact text. */
  offset: number;
  /** Without it, the answer only tells whether the word can be renamed. */
  name?: string;
  /** Also adds a `moved` block. */
  moved?: boolean;
};

/**
 * A `module` node stands for a call's own arguments: `count`, `for_each`, `depends_on`. A `junction` joins
 * the outputs of a module for all that refer to it as a whole.
 */
export type NodeKind =
  | "variable"
  | "local"
  | "resource"
  | "data"
  | "ephemeral"
  | "action"
  | "output"
  | "provider"
  | "check"
  | "module"
  | "junction";

export type NodeStatus = "ok" | "error" | "blocked" | "skipped";

/** How an operation ended. */
export type Outcome = "done" | "failed" | "skipped";

export type ParameterDocs = { name: string; type: string; variadic: boolean; docs: string };

/** Bytes, which cross the boundary as text where they are UTF-8. */
export type Part = { text: string } | { base64: string };

export type PartKind =
  | "name"
  | "plain"
  | "string"
  | "number"
  | "keyword"
  | "unknown"
  | "sensitive"
  | "arrow"
  | "comment"
  | "forces-replacement"
  | "unseen";

export type Pass = { summary: string; rows: Array<StageRow>; cut: boolean };

export type PlanEntry = {
  kind: EntryKind;
  /** `module.a["x"].random_pet.b[0]`, or an output's name. Unique within its kind. */
  address: string;
  /** The module call that holds it, without instance keys: `module.a`. Absent in the root. */
  module?: string;
  action: EntryAction;
  /** Follows the address: "will be created", "waits for `local.size`, which has an error". */
  headline: string;
  /** Further remarks: "config refers to values not yet known". */
  notes: Array<string>;
  /** The attributes and blocks at its top level that force its replacement. */
  forcing?: Array<string>;
  /** Its block's header. Absent when the configuration no longer has it. */
  range?: Range;
  /** The `id` of its node in the graph. */
  node?: string;
  trust?: Trust;
  /** Why the real provider may plan it otherwise. */
  doubt?: string;
  /** The real provider's page for this type. */
  docs?: string;
  /** It creates first only because something that depends on it does. */
  inherits?: boolean;
  /** Present on the first entries. The page asks for the others when they come into view. */
  lines?: Array<DiffLine>;
};

export type Position = {
  /** From 1. */
  line: number;
  /** From 1, in grapheme clusters, as OpenTofu counts. */
  column: number;
  byte: number;
  /** The offset in a JavaScript string of the file. */
  utf16: number;
};

/** What a configuration says about its folder. It is answered whatever else is wrong with the configuration. */
export type Project = {
  localBackend: LocalBackend | null;
  /** The root module's variables, by name. */
  variables: { [key in string]: RootVariable };
};

/** A provider that the configuration uses. */
export type ProviderInUse = {
  /** Such as `aws`. */
  name: string;
  /** The version that the plan follows. */
  version: string;
  /** The constraint or the line of the lock file that selects it. Null if it is simply the newest. */
  selectedAt: Range | null;
  /** One for each major version that Planpad has, newest first. */
  versions: Array<ProviderVersion>;
};

/** A version that could be used. */
export type ProviderVersion = {
  version: string;
  /** Null for the one in use, and for one that a remote module rules out or that no edit can select. */
  switch: Fix | null;
};

/** The types of each query's argument and answer, by its name. */
export type Queries = {
  /** Every function, those of providers included, with each group's together. It needs no analysis. */
  "assist.functions": [Dialect | null, Array<FunctionDocs>];
  /** What can be written at the cursor. */
  "assist.complete": [Typing, Completions | null];
  /** The function whose arguments the cursor is among. */
  "assist.signature": [Typing, Signature | null];
  /** The documentation of a word. */
  "assist.hover": [Spot, Hover | null];
  /** Where a word is declared. */
  "assist.definition": [Spot, Definition | null];
  /** Every place that names what a word does. */
  "assist.references": [Spot, References | null];
  /** The edits that rename a word. */
  "assist.rename": [NewName, Renaming | null];
  /** Makes one edit of the Cloud tab. */
  "cloud.edit": [CloudEdit, EditedCloud];
  /** Reads the output of `show -json` for a plan. It does not use the latest analysis. */
  "plan.read": [string, RealPlanReading];
  /**
   * Takes the position of an entry in the analysis, the `path` of one of its lines or null for the whole entry, and
   * whether that line shows only the old value.
   */
  "explain.why": [[number, string | null, boolean], Array<Chain> | null];
  /** The instances that `explain.stages` takes. Those that do not change are among them. */
  "explain.instances": [null, Array<StagedInstance>];
  /** How the resource instance at an address was planned. */
  "explain.stages": [string, Stages | null];
  /** What the block at this path and UTF-16 offset stands for in the plan. */
  "explain.block": [[string, number], BlockNodes | null];
  /** The values of the smallest expression that holds a selection. */
  "inspect.at": [ValueQuestion, Inspection | null];
  /** The values of a file's locals and outputs. Secrets are hidden. */
  "inspect.inline": [Selection, Array<Hint>];
  /** The ids of the graph's nodes and modules whose declaration holds a selection, the most exact first. */
  "inspect.nodes": [Selection, Array<string>];
  /** For each resource among these nodes: its id, some of its instances, and how many there are in all. */
  "inspect.instances": [Array<string>, Array<[string, Array<Instance>, number]>];
  /** The address of each module instance but the root. */
  "inspect.scopes": [null, Array<string>];
  /** Takes the address of a module instance, which is empty for the root, and a line of the console. */
  "inspect.evaluate": [[string, string], Evaluation | null];
  /** The keys of the pieces that the minimiser can cut out of each layer. */
  "scenario.pieces": [Array<Layer>, Array<Array<string>>];
  /** The text of a file without some of its pieces. */
  "scenario.cut": [Cut, string];
  /** The text of each file without the blocks that the minimiser's goal does not lead to. */
  "scenario.related": [Focus, Array<string>];
  /** For each diagnostic, what the minimiser knows it by after a cut. */
  "scenario.openings": [Array<string>, Array<string>];
  /** Whether `replay.sh` must ask before it runs anything. */
  "scenario.replay": [Replay, ReplayVerdict];
  /** For each file, the strings that its variables have as defaults. */
  "scenario.defaults": [Array<FileVersion>, Array<Array<VariableDefault>>];
  /** An `import` block, or null if the address is not that of a managed resource's instance. */
  "snippet.import": [ImportWish, ImportBlock | null];
  /** The `terraform` block without which an expression cannot call the functions of providers. */
  "snippet.requirements": [string, string];
  /** Reads what follows `planpad` on a command line. */
  "commands.read": [Array<string>, LineReading];
  /** Takes a path, its text and ranges of bytes, and gives the lines that each points into. */
  "commands.snippets": [[string, string, Array<[number, number]>], Array<Snippet | null>];
  /** Takes paths with their texts, and gives the folders that those lead to. */
  "commands.leads": [Array<[string, string]>, Leads];
  /** Takes the summaries and details of errors, and the time, and gives the `-json` stream that reports them. */
  "commands.streamErrors": [[Array<[string, string]>, string | null], string];
  /** Takes every path of a repository, each with its text or null, and gives its root modules, the likeliest first. */
  "roots.find": [Array<[string, string | null]>, Array<Root>];
  /**
   * Takes the folder of the root module if it is in the same repository, and paths with their texts. Gives the
   * modules and the files that those can lead to.
   */
  "roots.reach": [[string | null, Array<[string, string]>], Reach];
  /** Takes a module's `version` argument and the versions that there are, and gives the one to download. */
  "modules.choose": [[string | null, Array<string>], string | null];
  /** Whether the next line belongs to the same expression as these. It needs no analysis. */
  "console.isUnfinished": [string, boolean];
  /** Finds what should stay out of a shared scenario. It does not use the latest analysis. */
  "share.review": [ReviewQuestion, ReviewAnswer];
};

/** A span as people and editors count. */
export type Range = {
  /** A path in the workspace, or a name in angle brackets such as `<console-input>`. */
  filename: string;
  start: Position;
  end: Position;
};

/** Paths from the top of the repository. */
export type Reach = {
  /** The folders of the local modules that are called. */
  modules: Array<string>;
  /** Files, and folders in which any file may be read. */
  data: Array<string>;
};

/** A plan that Planpad did not make. Every entry has its `lines`. */
export type RealPlan = {
  /** Of the tool that made it. The format does not say which tool that was. */
  version: string;
  entries: Array<PlanEntry>;
  totals: Totals;
  /** A sentence for each thing that the entries do not show. With any, they are not the whole plan. */
  gaps: Array<string>;
};

/** A real plan, or why the text is not one. */
export type RealPlanReading = { plan: RealPlan } | { refusal: string };

/** Of two that a variable has had, the earlier one counts. */
export type Reason =
  | "sensitive"
  | "ephemeral"
  | "unparsed"
  | "flows"
  | "undeclared"
  | "argument"
  | "stored"
  | "unread"
  | "only-named"
  | "damaged";

export type Reference = { range: Range; declares: boolean };

export type References = {
  /** The address of what they refer to. */
  title: string;
  places: Array<Reference>;
};

export type Renaming = {
  /** The name so far. */
  name: string;
  /** The address that the name is part of. */
  title: string;
  /** The state knows it by its name, so a `moved` block is on offer. */
  movable: boolean;
  /** Why there are no edits. Code stands between backticks. */
  refusal: string | null;
  edits: Array<Edit>;
};

/** All that the script does. */
export type Replay = {
  /** Every file that it copies. Bytes that are not UTF-8 come as U+FFFD. */
  files: Array<FileVersion>;
  /** The arguments of every command that it runs, but `init`. */
  commands: Array<Array<string>>;
};

export type ReplayVerdict = {
  /** The first reason to ask, as the end of a sentence. `None` if nothing real can be touched. */
  asksBecause: string | null;
  /** Whether the root module may name a backend, which the script must then replace with a local one. */
  mayHaveBackend: boolean;
};

/** What a command gives. */
export type Response = {
  ok: boolean;
  /** Errors and warnings. */
  diagnostics: Array<Diagnostic>;
  /** What OpenTofu would not say, such as notes on mocks. */
  advice: Array<Diagnostic>;
  /** The advice on what this answer had to leave out or cannot tell. Absent if there is nothing. */
  incomplete?: Array<Diagnostic>;
  /** What a terminal would show, without colour or diagnostics. */
  text: string;
  /** Only for the command line, when it asks: the byte ranges of `text` to colour, in order. */
  tones?: Array<[number, number, Tone]>;
  /** The line that sums up an `apply`, a `destroy`, a `test` or a `validate`, such as `Apply complete! …`. */
  conclusion?: string;
  /** From `apply` and `destroy`: operations in order, a failed one included. */
  events?: Array<ApplyEvent>;
  /** From `test`. */
  tests?: Array<TestResult>;
  /** From `why`: from the effect back to its origin. Where there are several reasons, their chains follow in turn. */
  causes?: Array<Cause>;
  /** The remote modules that the configuration lacks, from a command that loads it. */
  missingModules?: Array<MissingModule>;
  /** From `compare`. */
  comparison?: Comparison;
  /** Only for the page. */
  steps?: Array<ApplyStep>;
  /** Only for the command line: the files and folders to read before asking again. With any, the answer is void. */
  needed?: Array<string>;
  /** Only for the command line, when it asks. */
  project?: Project;
};

export type ReviewAnswer = {
  items: Array<Item>;
  edits: Array<StepEdit>;
  /** Where the edits change a result. */
  differences: Array<Difference>;
  standIns: Array<string>;
};

/** A scenario that is about to be shared. */
export type ReviewQuestion = {
  steps: Array<ReviewedStep>;
  seed?: number;
  /** The ids of the items that the user has put back. */
  keep: Array<string>;
  /** Whether a configuration file that is not loaded goes in all the same. After an error, it always does. */
  keepsDrafts: boolean;
};

/** One step, reduced to the texts in it that could hold a secret. */
export type ReviewedStep = {
  kind: StepKind;
  /** A file's path, or the name of a variable or a dialect. */
  name?: string;
  /** A file's content, a variable's value, a time, or the words of a command. */
  parts?: Array<Part>;
};

/** A folder that can be planned. */
export type Root = {
  /** What to give `-chdir`. It is `.` for the top. */
  folder: string;
  /** What `-var-file` could name, as paths from that folder. Files that are read anyway are not among them. */
  varFiles: Array<string>;
};

export type RootVariable = { ephemeral: boolean };

/** One instance and iteration. */
export type Row = {
  /** Empty in the root module, outside any resource or call. */
  instance: string;
  /** What the loops around it bind, outermost first. */
  iteration: string;
  /** Null where the notes say why there is none. */
  value: Array<[PartKind, string]> | null;
  type: string | null;
  notes: Array<Cause>;
  /** Each is a chain from an unknown or a secret in the value back to its origin. */
  origins: Array<Array<Cause>>;
  /** Asking for secrets would show more. */
  hides: boolean;
};

/** The text from `start` to `end`, or the character at `start`. Both count UTF-16 units of the file's exact text. */
export type Selection = { path: string; start?: number; end?: number };

export type Signature = {
  /** Of the function's name, in UTF-16 units. */
  start: number;
  function: FunctionDocs;
  /** The position of the parameter that the cursor is at. Null past the last. */
  active: number | null;
};

/** The whole lines that a diagnostic points into. */
export type Snippet = {
  /** The header of the top-level block around it. */
  context: string | null;
  code: string;
  start_line: number;
  /** In bytes of `code`. */
  highlight_start_offset: number;
  highlight_end_offset: number;
};

/** A place in a file of the latest analysis. */
export type Spot = {
  path: string;
  /** In UTF-16 units of the file's exact text. */
  offset: number;
};

export type StageRow = {
  depth: number;
  label: string;
  /** Prior state, configuration, proposed new state and the provider's plan. Null where one has nothing. */
  cells: Array<[PartKind, string] | null>;
  /** The plan is not the prior value, or not the written one. */
  differs: boolean;
  forces: boolean;
  /** What happened between the columns or, for an element of a set, how it was paired. May be empty. */
  note: string;
};

/** A resource instance that has stages. */
export type StagedInstance = {
  address: string;
  /** The `id` in the graph of the resource that it is an instance of. */
  node: string;
};

export type Stages = {
  /** Its block's header. */
  range?: Range;
  /** A replacement is planned twice. */
  passes: Array<Pass>;
};

/** A value, a file or a provider block that `stub` has supplied. */
export type StandInUse = {
  /** An address such as `var.region`, or a file's path. */
  name: string;
  /** Its block in the stand-ins file. */
  range: Range;
};

export type StateObject = {
  address: string;
  mode: "managed" | "data";
  type: string;
  /** The key of an object that was replaced and still waits to be destroyed. */
  deposed?: string;
  tainted: boolean;
  /** Its key in the cloud. Absent where its provider keeps nothing there, as `random` and `local` do not. */
  cloudKey?: string;
  dependencies: Array<string>;
  /** Its block as `state show` prints it, without the comment above. */
  text: string;
};

export type StateOutput = {
  name: string;
  /** The value as the console prints it, also where it is sensitive. */
  text: string;
  sensitive: boolean;
};

/** New parts for the step at a position. */
export type StepEdit = {
  step: number;
  /** Null leaves the step out. */
  parts: Array<Part> | null;
};

export type StepKind = "write" | "remove" | "run" | "clock" | "mark" | "env" | "input" | "options" | "dialect";

export type TestResult = { file: string; run: string; status: string };

/** What a part of a report means. The terminal picks a colour for each. */
export type Tone = "add" | "remove" | "change" | "read" | "heading" | "aside" | "good" | "bad";

/** As in a plan's last line, where a replacement is one add and one destroy. */
export type Totals = {
  import: number;
  add: number;
  change: number;
  destroy: number;
  forget: number;
  /** Runs of Terraform's actions. */
  invoke: number;
};

/** How far a mock's plans for a resource type can be trusted. */
export type Trust = "checked" | "measured" | "inherited" | "documented" | "declared" | "schema-only" | "no-schema";

/** A place in a file that the analysis may not have caught up with. */
export type Typing = {
  path: string;
  /** In UTF-16 units of the file's exact text. */
  offset: number;
  /** The file's text, where that may be newer than the latest analysis. */
  text?: string;
  /** The user asked, and did not just type. */
  explicit?: boolean;
};

/** A selection, and which of its values to give. */
export type ValueQuestion = { path: string; start: number; end?: number; wish: Wish };

export type VariableDefault = {
  /** The variable's name. */
  name: string;
  value: string;
  /** From 1. */
  line: number;
};

/** Which of the values at a place to give. */
export type Wish = {
  /** How many expressions to go outwards from the innermost. */
  level?: number;
  /** Shows sensitive and ephemeral values. */
  reveal?: boolean;
  /** Keeps the rows whose instance or iteration has this text. */
  filter?: string;
  skip?: number;
  take: number;
  /** Gives one row where all would say the same. */
  merge?: boolean;
};

/** The state and the pretend cloud. */
export type World = {
  serial: number;
  objects: Array<StateObject>;
  outputs: Array<StateOutput>;
  /** The addresses that `import` blocks aim at. */
  importTargets: Array<string>;
  /** The instances that the plan would create. An import could take the place of one. */
  creations: Array<Creation>;
  /** Without instance keys, the address of each resource that is declared, stored or imported to. */
  usedResources: Array<string>;
  /** The types of the `resource` blocks. */
  declaredTypes: Array<string>;
  /** Spelled out even where no file holds it. Null if its file is damaged, or there is no configuration. */
  cloud: Cloud | null;
};
