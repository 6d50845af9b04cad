//! Finds what stops a plan and can be supplied.
//!
//! Invariant: a likely mistake is never a need. That is a near miss of a name, a file or an id that exists, a type that
//! its provider lacks, and a file that the configuration itself writes too late.

use std::rc::Rc;

use planpad_language::address::{Mode, Reference, Resource, Subject};
use planpad_language::config::{Child, ModuleId, ProviderName, STAND_INS_FILE, WORKSPACE};
use planpad_language::diagnostic::{Code, Diagnostic, closest};
use planpad_language::functions::file_key;
use planpad_language::limits::DIAGNOSTICS;
use planpad_language::provider::Provider;
use planpad_language::source::{Files, clean_path};
use planpad_language::value::{Type, Value};
use planpad_planner::uses::{Finder, Form, Want};
use planpad_planner::walk::Program;
use rustc_hash::FxHashSet;

use crate::analysis::Planned;

/// Errors that are held against each module call, data source and file.
pub const ERRORS: usize = 200;
/// Pairs of names that one search for near misses compares. What is left over waits for the next `stub`.
const COMPARISONS: usize = 500_000;

/// Something that a stand-in can supply.
pub enum Need {
    /// A variable, a local value, a module's outputs or a part of a data source's answer.
    Value {
        address: String,
        ty: Type,
        want: Want,
    },
    Resource {
        resource: Resource,
        provider: Option<Rc<dyn Provider>>,
        want: Want,
    },
    /// `blocks` are those that its schema requires.
    Provider {
        name: ProviderName,
        blocks: Vec<Rc<str>>,
    },
    File {
        path: String,
        want: Want,
    },
    /// An object of the pretend cloud, to import.
    Object {
        type_name: Rc<str>,
        id: Rc<str>,
    },
}

impl Need {
    /// What is asked of its value, if it has one.
    pub fn want_mut(&mut self) -> Option<&mut Want> {
        match self {
            Need::Value { want, .. } | Need::Resource { want, .. } | Need::File { want, .. } => Some(want),
            Need::Provider { .. } | Need::Object { .. } => None,
        }
    }

    /// What the list of stand-ins calls it.
    pub fn name(&self) -> String {
        match self {
            Need::Value { address, .. } => address.clone(),
            Need::Resource { resource, .. } => resource.to_string(),
            Need::Provider { name, .. } => format!("provider.{name}"),
            Need::File { path, .. } => path.clone(),
            Need::Object { type_name, id } => format!("{type_name} {id}"),
        }
    }
}

/// Names that have a stand-in already are among them, since new uses may ask more of it.
pub fn find(planned: &Planned, diagnostics: &[Diagnostic], files: &Files, finder: &mut Finder) -> Vec<Need> {
    let program = &*planned.program;
    let errors: Vec<&Diagnostic> = diagnostics.iter().filter(|found| found.is_error()).collect();
    let mut needs = Vec::new();
    // The rest are found once these are mended.
    let some_errors = &errors[..errors.len().min(ERRORS)];
    variables(program, finder, &mut needs);
    // A name in a `dynamic` block with no elements stops nothing.
    if !errors.is_empty() {
        undeclared(program, finder, &mut needs);
    }
    providers(program, &errors, &mut needs);
    needs.extend(workspace(program, some_errors, finder));
    for (id, _) in program.config.modules.entries() {
        modules(program, id, some_errors, finder, &mut needs);
        super::answers::find(planned, id, some_errors, finder, &mut needs);
    }
    missing_files(planned, some_errors, files, finder, &mut needs);
    objects(planned, &errors, &mut needs);
    needs
}

fn variables(program: &Program, finder: &mut Finder, needs: &mut Vec<Need>) {
    for (name, variable) in &program.config.root().variables {
        if variable.default.is_none() && !variable.broken && !program.given.contains_key(name) {
            let address = format!("var.{name}");
            let mut want = finder.uses(ModuleId::ROOT).of(&address).cloned().unwrap_or_default();
            want.places.push(variable.header);
            needs.push(Need::Value { address, ty: variable.constraint.ty.clone(), want });
        }
    }
}

/// Code that looks `terraform.workspace` up in a map of environments expects one of those to have been selected.
fn workspace(program: &Program, errors: &[&Diagnostic], finder: &mut Finder) -> Option<Need> {
    let is_of_key = |error: &&&Diagnostic| {
        matches!(error.code, Code::InvalidIndex | Code::InvalidFunctionArgument | Code::ErrorInFunctionCall)
    };
    let default = Some("default");
    errors.iter().find(is_of_key).filter(|_| program.config.workspace_name(&program.cx).as_str() == default)?;
    let want = finder.uses(ModuleId::ROOT).of(WORKSPACE)?.clone();
    let lacks_default = !want.choices.is_empty() && want.choices.iter().all(|key| key.as_str() != default);
    let is_needed = lacks_default && errors.iter().filter(is_of_key).any(|error| super::answers::is_at(error, &want));
    is_needed.then(|| Need::Value { address: WORKSPACE.to_owned(), ty: Type::String, want })
}

fn undeclared(program: &Program, finder: &mut Finder, needs: &mut Vec<Need>) {
    let (root, sources) = (program.config.root(), &program.cx.sources);
    // What could not be read may well declare it.
    if root.incomplete {
        return;
    }
    let is_made_up = |span: planpad_language::source::Span| &*sources.get(span.file).path == STAND_INS_FILE;
    let mut searches = 0..COMPARISONS / (1 + root.name_count());
    for (address, (want, traversal)) in &finder.uses(ModuleId::ROOT).names {
        let Ok(Reference { subject, .. }) = Reference::parse(traversal) else { continue };
        let has_stand_in = match subject {
            Subject::Variable(name) => root.variables.get(name).is_some_and(|variable| is_made_up(variable.header)),
            Subject::Local(name) => root.locals.get(name).is_some_and(|local| is_made_up(local.attribute.span)),
            _ => false,
        };
        if !has_stand_in
            && (root.declares(&subject) || searches.next().is_none() || root.is_near_miss(&subject, &is_made_up))
        {
            continue;
        }
        let want = want.clone();
        needs.extend(match subject {
            Subject::Resource(resource) => resource_need(program, resource, want),
            Subject::Module(_) => Some(outputs_need(address.to_string(), want)),
            _ => Some(Need::Value { address: address.to_string(), ty: Type::Dynamic, want }),
        });
    }
}

fn resource_need(program: &Program, resource: Resource, want: Want) -> Option<Need> {
    // A first word with no underscore, as in `vars.a` or `ingress.value`, was hardly meant as a resource type.
    let local_name = resource.type_name.split_once('_').map(|(name, _)| name);
    let local_name = local_name.or((resource.mode == Mode::Data).then_some(&resource.type_name))?;
    let provider = program.registry.find(&program.config.root().provider_source(local_name));
    let exists = provider.as_ref().is_none_or(|provider| provider.schema(resource.mode, &resource.type_name).is_some());
    exists.then_some(Need::Resource { resource, provider, want })
}

fn outputs_need(address: String, mut want: Want) -> Need {
    want.form = want.form.max(Form::Object);
    Need::Value { address, ty: Type::Dynamic, want }
}

/// An alias that nothing declares, and a provider that cannot do without a block.
fn providers(program: &Program, errors: &[&Diagnostic], needs: &mut Vec<Need>) {
    let root = program.config.root();
    let passed = root.calls.values().flat_map(|call| &call.providers).map(|(_, reference)| reference);
    let mut seen = Vec::new();
    for reference in root.resources.values().map(|block| &block.provider).chain(passed).filter(|_| !errors.is_empty()) {
        let name = &reference.name;
        if root.incomplete || root.providers.contains_key(name) || seen.contains(&name) {
            continue;
        }
        seen.push(name);
        let schema = program.registry.find(&root.provider_source(&name.local_name)).map(|found| found.config_schema());
        let required = schema.iter().flat_map(|schema| &schema.block.blocks).filter(|nested| nested.min_items > 0);
        let blocks: Vec<_> = required.map(|nested| nested.name.clone()).collect();
        let is_slip = closest(&name.to_string(), root.providers.keys().map(ToString::to_string)).is_some();
        if !is_slip && (name.alias.is_some() || !blocks.is_empty()) {
            needs.push(Need::Provider { name: name.clone(), blocks });
        }
    }
}

/// Remote modules that are not there, and local ones whose folder is not.
fn modules(program: &Program, id: ModuleId, errors: &[&Diagnostic], finder: &mut Finder, needs: &mut Vec<Need>) {
    let node = &program.config.modules[id];
    for ((name, call), child) in node.module.calls.iter().zip(&node.children) {
        let source = call.source_argument.as_ref().map(|argument| argument.value.span);
        let is_lacking = |error: &&Diagnostic| error.code == Code::UnreadableModuleDirectory && error.span == source;
        let has_no_folder =
            *child == Child::Failed && errors.iter().any(is_lacking) && !is_misplaced(program, id, &call.source);
        if *child != Child::Absent && !has_no_folder {
            continue;
        }
        let address = format!("module.{name}");
        let want = finder.uses(id).of(&address).cloned().filter(|want| want.size() > 1);
        if want.is_some() || has_no_folder {
            needs.push(outputs_need(node.path.qualify(address), want.unwrap_or_default()));
        }
    }
}

/// Whether the workspace has a folder that `source` was probably meant to name.
fn is_misplaced(program: &Program, caller: ModuleId, source: &str) -> bool {
    let path = clean_path(&format!("{}/{source}", program.config.modules[caller].module.folder));
    let name = path.rsplit('/').next();
    let files = program.cx.sources.under(".");
    let folders = || files.iter().filter_map(|file| Some(file.rsplit_once('/')?.0));
    files.iter().any(|file| **file == *path)
        || folders().any(|folder| folder.rsplit('/').next() == name)
        || closest(&path, folders()).is_some()
}

fn missing_files(planned: &Planned, errors: &[&Diagnostic], files: &Files, finder: &mut Finder, needs: &mut Vec<Need>) {
    let changes = planned.planner.iter().flat_map(|planner| &planner.plan.changes);
    let written: Vec<String> = changes
        .filter(|change| {
            change.address.resource.type_name.starts_with("local_") && change.address.resource.mode == Mode::Managed
        })
        .filter_map(|change| Some(file_key(&files.root, change.after.get("filename")?.as_str()?)))
        .collect();
    let modules = &planned.program.config.modules;
    // Where `try` or `can` was ready for a file's absence, no error is left to name it.
    let missing: std::collections::BTreeSet<_> =
        errors.iter().filter_map(|error| error.missing_file.as_deref()).collect();
    for path in missing.into_iter().filter(|path| !path.is_empty()).take(DIAGNOSTICS).map(str::to_owned) {
        let key = file_key(&files.root, &path);
        let (folder, name) = key.rsplit_once('/').unwrap_or((".", &key));
        let beside = files.keys().filter_map(|other| {
            Some(other.rsplit_once('/').unwrap_or((".", other))).filter(|(parent, _)| *parent == folder)
        });
        // Forgetting `path.module` is a mistake too.
        let is_slip = closest(name, beside.map(|(_, name)| name)).is_some()
            || modules.iter().any(|node| files.contains_key(&clean_path(&format!("{}/{path}", node.module.folder))));
        if is_slip || written.contains(&key) {
            continue;
        }
        let mut want = Want::default();
        for (id, _) in modules.entries().filter(|(_, node)| !node.is_remote) {
            let uses = finder.uses(id);
            uses.files.iter().filter(|(end, _)| path.ends_with(&***end)).for_each(|(_, asked)| want.add(asked));
        }
        needs.push(Need::File { path, want });
    }
}

fn objects(planned: &Planned, errors: &[&Diagnostic], needs: &mut Vec<Need>) {
    let Some(planner) = &planned.planner else { return };
    let lacking = errors.iter().filter(|error| error.code == Code::CannotImportNonExistentRemoteObject);
    let blocks: FxHashSet<_> = lacking.filter_map(|error| error.span).collect();
    let mut room = COMPARISONS;
    for request in planner.imports.values().filter(|request| blocks.contains(&request.header)) {
        let type_name = request.address.resource.type_name.clone();
        let present = planner.remote.cloud.objects.as_ref().and_then(|all| all.get(&*type_name));
        let ids = || present.into_iter().flat_map(|objects| objects.iter());
        let Some(left) = room.checked_sub(present.map_or(0, |objects| objects.len())) else { return };
        room = left;
        // Objects with no attributes were put there for other imports, whose ids are often alike.
        let is_slip = closest(&request.id, ids().filter(|(_, object)| !object.is_empty()).map(|(id, _)| id)).is_some();
        if !is_slip && !ids().any(|(id, _)| **id == *request.id) {
            needs.push(Need::Object { type_name, id: request.id.clone() });
        }
    }
}

/// `written` with the members of `sample` that it lacks, at any depth. `None` if it lacks none.
pub fn completed(written: &Value, sample: &Value) -> Option<Value> {
    if let Some((own, wanted)) = written.as_mapping().zip(sample.as_mapping()) {
        let mut members: Vec<_> = own.iter().map(|(name, value)| (name.clone(), value.clone())).collect();
        let mut has_grown = false;
        for (name, value) in wanted.iter() {
            let grown = match own.position(name) {
                Some(at) => completed(&members[at].1, value).map(|grown| members[at].1 = grown),
                // The sample's key was only made up, and the user has chosen others.
                None if name.starts_with("example") && !members.is_empty() => None,
                None => {
                    members.push((name.clone(), value.clone()));
                    Some(())
                }
            };
            has_grown |= grown.is_some();
        }
        return has_grown.then(|| Value::object(members));
    }
    let (own, first) = written.as_sequence().zip(sample.as_sequence()?.items().first())?;
    let grown: Vec<_> = own.items().iter().map(|item| completed(item, first)).collect();
    let items = || grown.iter().zip(own.items()).map(|(grown, item)| grown.as_ref().unwrap_or(item).clone());
    grown.iter().any(Option::is_some).then(|| Value::tuple(items().collect()))
}
