// The parts of the engine that the site sends only once they are needed, and the functions that lead into each.
//
// Only the entries are listed. Whatever code and data can be reached through them alone goes with them.
// An entry with one direct caller needs `#[inline(never)]`, or the compiler leaves no function of that name.
//
// Invariant: this list decides what is downloaded when, and never an answer. An entry that is missing makes the first part
// larger, and one that every plan calls costs a request. `tests/browser/first-plan.test.ts` notices both.

/** @param {string} names */
const queries = (names) => `core::workspace::query::Answer::(${names})$`;
/**
 * @param {string} file
 * @param {string} names
 */
const functions = (file, names = "\\w+") => `language::functions::${file}::FUNCTIONS::(${names})::call$`;

/** Each pattern matches the start of a function's path, with no `planpad_` before a crate's name. */
export const PARTS = {
  // All that needs an apply to have happened.
  state: [
    "core::commands::apply::plan_and_apply$",
    "language::(state::read::read_outline|cloud::(keys::Keys::pair|Cloud::read))$",
    "planner::plan::destroy::plan$",
    "core::traps::(rename::(pair_up|statements|advise)|moving::edits|shift::advise)$",
  ],
  "remote-state": ["planner::plan::supplied::remote_state$", "mock_providers::hooks::terraform::read_remote_state$"],
  json: ["core::commands::plan::plan_json$"],
  editor: [queries("Functions|Complete|Signature|Hover|Definition|References|Rename")],
  explain: [
    queries("Why|PlannedInstances|Stages|Values|Nodes|Instances|Scopes|Evaluate|IsUnfinished|Requirements"),
    "core::commands::(why::why|inspect::inspect|console::console)$",
  ],
  panels: ["workspace_(graph|world)$", queries("EditCloud|ImportBlock|ReadRealPlan")],
  share: [queries("Review|Pieces|Cut|Openings|Related|CheckReplay|Defaults")],
  projects: [
    queries("Snippets|Leads|StreamErrors|Roots|Reach|ChooseVersion"),
    "core::commands::(stub::stub|install::(init|get)|roots::in_workspace)$",
  ],
  commands: [
    "core::commands::(compare::compare|graph::graph|state_move::state_move|fmt::fmt|validate::validate|help::(help|print))$",
    "core::commands::(stream::Stream::(shown|plan)|plan::plan_generated)$",
    "core::commands::(providers::(tree|schema)|show::(show|output)|import::(import|refresh)|metadata::functions)$",
    "core::commands::(state::(taint|untaint|list|show|pull|remove)|workspace::(list|show|new|select|delete))$",
    "planner::plan::generate::generated_config$",
    "wasm::command::read_disk$",
  ],
  test: ["core::commands::test::(test|values_in_test)$"],
  "test-files": ["core::testing::(file::TestFile::read|mistakes::wrong_names)$"],
  upgrade: ["core::commands::upgrade::upgrade$", "core::upgrade::Upgrader::folder$"],
  causes: ["core::explain::trace::Tracer::(chain|objection)$"],
  "stand-ins": ["core::commands::stub::lacks_stand_ins$"],
  uses: ["planner::uses::Finder::uses$"],
  samples: ["planner::uses::sample::Sampler::value$"],
  fixes: ["core::traps::((keyed|rekey)::rewrite|shift::places|trials::Trials::lost_in)$"],
  import: [
    "planner::(plan::import|walk::imports)::<.*>::(requested|import_requests)$",
    "<mock_providers::provider::Mock as .*>::complete_imported$",
  ],
  "older-states": ["<mock_providers::provider::Mock as .*>::convert$", "language::state::attributes::fitted$"],
  "lock-file": ["language::syntax::plain_data::parse_plain_data$"],
  regex: [functions("regex"), "language::functions::go::(pattern::parse$|matcher::Matcher::)"],
  "regex-classes": ["language::functions::go::unicode::named_class$"],
  "regex-case": ["language::functions::go::unicode::fold_case$"],
  unicode: ["language::value::text::\\w+_beyond_ascii$"],
  yaml: [functions("yaml(::\\w+)?"), "language::functions::yaml::(read|write|kubernetes)::"],
  encodings: [
    functions("crypto", "bcrypt|rsadecrypt|\\w*sha512"),
    functions("encoding", "base64gzip|base64gunzip|text\\w+"),
    functions("(csv|terraform)"),
    functions("files", "fileset"),
    "language::syntax::encoding::with_conversion$",
    // serde_json links this, and has no use for it while it keeps numbers as text.
    "<f64 as zmij::.*>::write_to_zmij_buffer$",
  ],
  cloud: ["mock_providers::(cloud::(request|read|foresee)|invent::applied)$"],
  aws: ["mock_providers::hooks::aws::hooks$"],
  google: ["mock_providers::hooks::google::hooks$"],
  local: ["mock_providers::hooks::local::hooks$"],
  tls: ["mock_providers::hooks::tls::hooks$"],
  providers: [
    "mock_providers::hooks::(archive|cloudinit|external|http|kubectl|template|time)::hooks?$",
    "mock_providers::hooks::.*::FUNCTIONS::\\w+::call$",
  ],
  "own-providers": ["mock_providers::declared::Reading::of$", "<mock_providers::declared::Workspace as "],
};

const PATTERNS = Object.entries(PARTS).map(([part, entries]) => ({
  part,
  pattern: new RegExp(`^(${entries.join("|")})`),
}));

/**
 * The part that a call of this function loads, if any.
 * @param {string} name As wasm-bindgen writes it, with a hash at the end.
 */
export function partOf(name) {
  const path = name.replace(/::h[0-9a-f]{16}.*/, "").replaceAll("planpad_", "");
  return PATTERNS.find(({ pattern }) => pattern.test(path))?.part;
}
