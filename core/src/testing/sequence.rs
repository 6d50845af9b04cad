//! The order in which Terraform goes through a test file: each variable and each run after all that it refers to.
//!
//! A run also waits for the earlier ones, unless both are `parallel` and have different states.

use std::rc::Rc;

use planpad_language::config::{self, Module};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::eval::{Name, each_name_in_body};
use planpad_language::syntax::Traversal;
use planpad_planner::graph::components;

use super::assertion;
use super::expected::named;
use super::file::{RunBlock, TestFile};

/// One thing to do in a test file.
pub enum Turn {
    /// Work out this variable of the file.
    Variable(Rc<str>),
    /// Play the run at this position. Runs with the same `round` go side by side, so an error in one skips no other.
    Run { at: usize, round: usize },
}

/// The file's variables that `run` takes: those that it names, and those of `module` that it does not set itself.
pub fn variables_of<'f>(file: &'f TestFile, run: &'f RunBlock, module: &'f Module) -> Vec<&'f str> {
    let is_set = |name: &str| run.variables.iter().any(|assignment| *assignment.name.name == *name);
    let inherited = module.variables.keys().map(|name| &**name).filter(|name| !is_set(name));
    let named = references(run).into_iter().filter_map(|traversal| named("var", traversal));
    inherited.chain(named).filter(|name| file.variable_names().any(|declared| **declared == **name)).collect()
}

/// Orders the file. `module_of` gives the module under test. It fails if some parts wait for each other.
pub fn turns<'f>(file: &'f TestFile, module_of: impl Fn(&RunBlock) -> &'f Module) -> Result<Vec<Turn>, Diagnostic> {
    let variables: Vec<_> = file.variable_names().collect();
    let variable = |name: &str| variables.iter().position(|declared| ***declared == *name);
    let run = |name: &str| file.runs.iter().position(|run| *run.name == *name).map(|at| variables.len() + at);
    let target =
        |traversal: &Traversal| named("var", traversal).and_then(variable).or_else(|| run(named("run", traversal)?));

    let of_variable = |name: &&Rc<str>| {
        let assignment = file.variables.iter().find(|assignment| assignment.name.name == **name);
        assignment.iter().flat_map(|assignment| config::references(&assignment.value)).filter_map(target).collect()
    };
    let mut needs: Vec<Vec<usize>> = variables.iter().map(of_variable).collect();
    for (at, block) in file.runs.iter().enumerate() {
        let waits_for =
            |earlier: &RunBlock| !block.is_parallel || !earlier.is_parallel || earlier.state_key == block.state_key;
        let earlier = (0..at).filter(|&other| waits_for(&file.runs[other])).map(|other| variables.len() + other);
        let taken = variables_of(file, block, module_of(block)).into_iter().filter_map(variable);
        let mut own: Vec<_> = earlier.chain(taken).chain(references(block).into_iter().filter_map(target)).collect();
        // A provider's variables come first, but the runs that it names cannot: those may do without the provider.
        for provider in file.providers.values() {
            each_name_in_body(&provider.body, &mut |name| {
                let Name::Reference(traversal) = name else { return };
                let needed = named("var", traversal).and_then(variable);
                own.extend(needed.filter(|&other| needs[other].iter().all(|&need| need < variables.len() + at)));
            });
        }
        needs.push(own);
    }

    let describe = |node: usize| match node.checked_sub(variables.len()) {
        Some(at) => (format!("run.{}", file.runs[at].name), Some(file.runs[at].header)),
        None => (format!("var.{}", variables[node]), file.variable_span(variables[node])),
    };
    let (mut turns, mut rounds) = (Vec::new(), vec![0; needs.len()]);
    for members in components(needs.len(), |node, n| needs[node].get(n).copied()).iter() {
        let node = members[0];
        if members.len() > 1 || needs[node].contains(&node) {
            let names: Vec<_> = members.iter().take(12).map(|&member| describe(member).0).collect();
            let (code, subject) = match &names[..] {
                [name] if node >= variables.len() => (Code::SelfReferenceInTest, format!("{}.{name}", file.path)),
                [name] => (Code::SelfReferenceInTest, name.clone()),
                _ => (Code::Cycle, names.join(", ")),
            };
            return Err(Diagnostic::error(describe(node).1, code.with(&[&subject])).detail(
                "This needs its own result, so the file cannot start. A run can use only the runs before it.",
            ));
        }
        let at = node.checked_sub(variables.len());
        rounds[node] = needs[node].iter().map(|&other| rounds[other]).max().unwrap_or(0) + usize::from(at.is_some());
        turns.push(match at {
            Some(at) => Turn::Run { at, round: rounds[node] },
            None => Turn::Variable(variables[node].clone()),
        });
    }
    Ok(turns)
}

fn references(run: &RunBlock) -> Vec<&Traversal> {
    let in_variables = run.variables.iter().flat_map(|assignment| config::references(&assignment.value));
    in_variables.chain(run.asserts.iter().flat_map(assertion::references)).collect()
}
