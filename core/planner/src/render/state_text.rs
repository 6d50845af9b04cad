//! A state as `tofu show`, `tofu state show` and `tofu output` print it. Each text ends with a newline.

use planpad_language::address::ResourceInstance;
use planpad_language::dialect::Dialect;
use planpad_language::state::{Instance, Object, Output, State};

use super::console;
use super::diff::{self, Diff, Pair};
use super::json::ModuleTree;
use super::marks::for_print;
use super::print::{Printer, Style};
use super::state_json::{Stored, by_module};

/// Whether sensitive values are printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Secrets {
    Hidden,
    Shown,
}

impl Secrets {
    /// Shows or hides secrets, given whether `-show-sensitive` is set.
    pub fn shown_if(is_shown: bool) -> Secrets {
        if is_shown { Secrets::Shown } else { Secrets::Hidden }
    }

    fn hides(self, output: &Output) -> bool {
        output.sensitive && self == Secrets::Hidden
    }
}

/// The whole state as `tofu show` prints it: resources by module, then outputs.
pub fn state_text(state: &State, secrets: Secrets) -> String {
    if state.is_empty() {
        return "The state file is empty. No resources are represented.\n".to_owned();
    }
    let mut out = String::new();
    write_module(&by_module(state), true, secrets, &mut out);
    if !state.outputs.is_empty() {
        out.push_str("\n\nOutputs:\n\n");
    }
    for (name, output) in &state.outputs {
        out.extend([name, " = "]);
        let pair =
            Pair::of_values(&output.value, &output.value, state.dialect.into()).sensitive_if(secrets.hides(output));
        write_whole(&diff::of_type(&pair, &output.value.ty()), state.dialect, &mut out);
    }
    out
}

/// The text of an instance's current object, without any deposed ones.
pub fn instance_text(address: &ResourceInstance, instance: &Instance, secrets: Secrets, dialect: Dialect) -> String {
    let mut out = String::new();
    if let Some(object) = &instance.current {
        write_stored(&Stored { address, instance, deposed: None, object, dialect }, secrets, &mut out);
    }
    out
}

/// The block of one object, without the comment that names it.
pub fn object_text(address: &ResourceInstance, object: &Object, secrets: Secrets, dialect: Dialect) -> String {
    let mut out = String::new();
    write_object(address, object, secrets, dialect, &mut out);
    out
}

/// Empty if there are none.
pub fn outputs_text(state: &State, secrets: Secrets) -> String {
    let lines = state.outputs.iter().map(|(name, output)| match secrets.hides(output) {
        true => format!("{name} = <sensitive>\n"),
        false => format!("{name} = {}\n", console(&output.value)),
    });
    lines.collect()
}

/// `is_first` says that no module around this one has objects, so that no blank lines come before its own.
fn write_module(tree: &ModuleTree<Stored>, is_first: bool, secrets: Secrets, out: &mut String) {
    for (at, stored) in tree.members.iter().enumerate() {
        out.push_str(match (at, is_first) {
            (0, true) => "",
            (0, false) => "\n\n",
            _ => "\n",
        });
        write_stored(stored, secrets, out);
    }
    tree.children.values().for_each(|child| write_module(child, is_first && tree.members.is_empty(), secrets, out));
}

fn write_stored(Stored { address, deposed, object, dialect, .. }: &Stored, secrets: Secrets, out: &mut String) {
    out.push_str(&match deposed {
        Some(key) => format!("# {address}: (deposed object {key})\n"),
        None if object.tainted => format!("# {address}: (tainted)\n"),
        None => format!("# {address}:\n"),
    });
    write_object(address, object, secrets, *dialect, out);
}

fn write_object(address: &ResourceInstance, object: &Object, secrets: Secrets, dialect: Dialect, out: &mut String) {
    let resource = &address.resource;
    out.extend([resource.mode.keyword(), " \"", &resource.type_name, "\" \"", &resource.name, "\" "]);
    let value = match secrets {
        Secrets::Hidden => for_print(&object.schema.block, &object.value),
        Secrets::Shown => object.value.unmarked_deep(),
    };
    write_whole(&diff::block(&Pair::of_values(&value, &value, dialect.into()), &object.schema.block), dialect, out);
}

fn write_whole(diff: &Diff, dialect: Dialect, out: &mut String) {
    let mut styled = super::Styled::from(std::mem::take(out));
    Printer::to_text(&mut styled, false, dialect.into()).diff(diff, Style::default().showing_unchanged(true));
    *out = styled.text;
    out.push('\n');
}
