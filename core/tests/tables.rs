//! Keeps what is made from the tables of commands, switches and file kinds current: the references, and TypeScript's names.
//!
//! With `UPDATE_EXPECT=1`, the tests write those files instead. `npm run generate` runs them so.
#![expect(clippy::disallowed_methods, clippy::unwrap_used, reason = "these tests read and write the repository")]

use std::collections::BTreeSet;

use planpad_core::commands::table::{COMMANDS, Command, EVERY_COMMAND, Flag, GLOBAL, Handler, PLAN, Support};
use planpad_core::dialect::{Dialect, Switch};
use planpad_core::source::FileKind;

const START: &str = "<!-- Generated from core/src/commands/mod.rs. Do not edit from here on. -->\n";

#[test]
fn the_reference_is_current() {
    let path = "docs/commands.md";
    let written_by_hand = read(path).split(START).next().unwrap().to_owned();
    expect_current(path, &(written_by_hand + START + &reference()));
}

#[test]
fn the_list_of_differences_is_current() {
    let path = "docs/terraform.md";
    let start = "<!-- Generated from core/language/src/dialect/switches.rs. Do not edit from here on. -->\n";
    let mut text = read(path).split(start).next().unwrap().to_owned() + start;
    let groups = [
        ("Only in Terraform", Some(Dialect::Terraform)),
        ("Only in OpenTofu", Some(Dialect::OpenTofu)),
        ("In both, with different results", None),
    ];
    for (heading, only_in) in groups {
        text += &format!("\n### {heading}\n\n| Subject | OpenTofu | Terraform |\n| --- | --- | --- |\n");
        let rules = Switch::TABLE.iter().filter(|rule| rule.is_exclusive.then_some(rule.owner) == only_in);
        text.extend(
            rules.map(|rule| format!("| {} | {}. | {}. |\n", rule.subject, rule.in_opentofu, rule.in_terraform)),
        );
    }
    expect_current(path, &text);
}

#[test]
fn the_names_for_typescript_are_current() {
    let run_by_engine = COMMANDS.iter().filter(|command| matches!(command.handler, Handler::Engine(_)));
    let words: BTreeSet<_> = run_by_engine.filter_map(|command| command.name.split(' ').next()).collect();
    let words: String = words.iter().map(|word| format!("  \"{word}\",\n")).collect();
    let endings: String = FileKind::ENDINGS
        .iter()
        .map(|(ending, kind)| format!("  \"{ending}\": \"{}\",\n", format!("{kind:?}").to_lowercase()))
        .collect();
    let dialect_row = |dialect: Dialect| {
        let (id, program, version) = (dialect.id(), dialect.program(), dialect.version());
        format!("  {id}: {{ product: \"{dialect}\", program: \"{program}\", version: \"{version}\" }},\n")
    };
    let dialects = Dialect::ALL.map(dialect_row).concat();
    let flag_row = |flag: &Flag| Some(format!("  \"-{}\": \"{}\",\n", flag.name, flag.needs?.rule().owner.id()));
    let flags: String = PLAN.own_flags().filter_map(flag_row).collect();
    let module = format!(
        "// Generated from the engine's tables by `npm run generate`. Do not edit.\n\n\
         /** The first word of each command that the engine runs. */\nexport const COMMAND_WORDS = [\n{words}];\n\n\
         /** The kind of file that each ending of a name stands for. */\n\
         export const FILE_ENDINGS = {{\n{endings}}} as const;\n\n\
         /** The product, the program and the release that each dialect follows. */\n\
         export const DIALECTS = {{\n{dialects}}} as const;\n\n\
         /** The flags of `plan` that only one dialect has, with that dialect. */\n\
         export const FLAG_DIALECTS: Partial<Record<string, keyof typeof DIALECTS>> = {{\n{flags}}};\n"
    );
    expect_current("wasm/js/generated/names.ts", &module);
}

#[test]
fn no_command_has_a_flag_twice() {
    for command in COMMANDS {
        let mut names = BTreeSet::new();
        for flag in command.own_flags().chain(EVERY_COMMAND) {
            assert!(names.insert(flag.name), "{} -{}", command.name, flag.name);
        }
    }
}

fn reference() -> String {
    let (missing, present): (Vec<_>, Vec<_>) =
        COMMANDS.iter().partition(|command| matches!(command.handler, Handler::Missing));
    let mut text = format!("\n## Reference\n\nEvery command takes these flags:\n{}", flag_tables(EVERY_COMMAND.iter()));
    text += &format!("\nThese go before the command:\n{}", flag_tables(GLOBAL.iter()));
    text.extend(present.into_iter().map(section));
    text += "\n### Commands that Planpad lacks\n\n| Command | Why not, or what to do instead |\n| --- | --- |\n";
    text.extend(missing.iter().map(|command| format!("| `{}` | {} |\n", command.name, command.purpose)));
    text
}

fn section(command: &Command) -> String {
    let usage = format!("{} {}", command.name, command.operand_usage());
    let place = if matches!(command.handler, Handler::CommandLine) { " Command line only." } else { "" };
    format!("\n### `{}`\n\n{}.{place}\n{}", usage.trim_end(), command.purpose, flag_tables(command.own_flags()))
}

fn flag_tables<'f>(flags: impl Iterator<Item = &'f Flag>) -> String {
    let (ignored, others): (Vec<_>, Vec<_>) = flags.partition(|flag| flag.support == Support::Ignored);
    let row = |flag: &&Flag| {
        let effect = match flag.support {
            Support::Missing => format!("Not supported. {}", flag.purpose),
            Support::CommandLineOnly | Support::CommandLineFirst => format!("{}. Command line only.", flag.purpose),
            _ => format!("{}.", flag.purpose),
        };
        let only = flag.needs.map(|switch| format!(" {} only.", switch.rule().owner)).unwrap_or_default();
        format!("| `{}` | {effect}{only} |\n", flag.usage())
    };
    let mut text = String::new();
    if !others.is_empty() {
        text += &format!("\n| Flag | Effect |\n| --- | --- |\n{}", others.iter().map(row).collect::<String>());
    }
    if !ignored.is_empty() {
        let names: Vec<_> = ignored.iter().map(|flag| format!("`-{}`", flag.name)).collect();
        text += &format!("\nAccepted, with no effect: {}.\n", names.join(", "));
    }
    text
}

fn expect_current(path: &str, wanted: &str) {
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        std::fs::write(in_repository(path), wanted).unwrap();
    }
    assert!(read(path) == wanted, "{path} is out of date. Run `npm run generate`.");
}

fn read(path: &str) -> String {
    // Git may check text out with Windows line ends.
    std::fs::read_to_string(in_repository(path)).unwrap().replace("\r\n", "\n")
}

fn in_repository(path: &str) -> String {
    format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))
}
