//! A destroy and a create that look like one object under a new name.
//!
//! Invariant: it is called a rename only if a plan with the `moved` blocks keeps the object.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::address::{
    Address, ConfigResource, InstanceKey, ModuleInstance, Reference, ResourceInstance, Subject,
};
use planpad_language::config::{Config, ModuleId};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::eval::{Name, each_name_in_body};
use planpad_language::order::Inserted;
use planpad_language::syntax::Body;
use planpad_language::value::Value;
use planpad_planner::graph::find_module;
use planpad_planner::plan::{Action, Change, Planner, Reason};
use rustc_hash::FxHashMap;

use super::draft::{self, Edit};
use super::likeness::{agrees, is_blank};
use super::moving::{self, MOVED_BLOCKS, Move};
use super::{Trials, current_changes};

/// A plan that destroys more than this is not searched.
const OBJECTS: usize = 2_000;
/// Objects compared with each other in one pass.
const COMPARISONS: usize = 100_000;

#[derive(Clone, Copy)]
struct Pair<'p> {
    old: &'p Change,
    new: &'p Change,
    /// Some argument that is written has the old object's value.
    has_evidence: bool,
}

/// The changes to objects that the state has, by their block.
type Existing<'p> = BTreeMap<ConfigResource, Vec<&'p Change>>;

/// One piece of advice for all the renames in the plan. It skips the objects in `explained`, which other advice covers.
pub fn find(trials: &mut Trials, explained: &BTreeSet<ResourceInstance>) -> Option<Diagnostic> {
    let planner = trials.planner;
    let config = &planner.walk.program.config;
    let doing = |action| {
        current_changes(planner).filter(move |change| change.action == action && !explained.contains(&change.address))
    };
    let is_meant = |change: &&Change| planner.removed_block(&change.address.config_resource()).is_some();
    let deleted: Vec<_> = doing(Action::Delete).filter(|change| !is_meant(change)).collect();
    if deleted.is_empty() || deleted.len() > OBJECTS {
        return None;
    }
    let mut pairs = pair_up(planner, deleted, doing(Action::Create).collect());
    let mut joins_modules = true;
    while !pairs.is_empty() {
        let moves = statements(config, &pairs, joins_modules);
        let edits = moving::edits(trials.sources(), config, &moves)?;
        let after = trials.plan_after(&edits);
        let actions: BTreeMap<_, _> =
            after.iter().flat_map(current_changes).map(|change| (&change.address, change.action)).inserted();
        let is_kept = |pair: &Pair| match actions.get(&pair.new.address) {
            Some(Action::Update) => pair.has_evidence,
            action => action == Some(&Action::NoOp),
        };
        if pairs.iter().all(is_kept) {
            return Some(advise(trials, &moves, &edits));
        }
        // A module cannot move as a whole to where something already is, though its resources can.
        if !std::mem::take(&mut joins_modules) || moves.iter().all(|statement| statement.from.resource.is_some()) {
            pairs.retain(is_kept);
        }
    }
    None
}

#[inline(never)]
fn pair_up<'p>(planner: &Planner, mut deleted: Vec<&'p Change>, mut created: Vec<&'p Change>) -> Vec<Pair<'p>> {
    // The less of the address that changed, the likelier the pair.
    let passes: [fn(&ResourceInstance) -> String; 4] = [
        |address| {
            format!(
                "{} {:?}{}",
                address.resource,
                address.module.0.iter().map(|step| &step.1).collect::<Vec<_>>(),
                address.key
            )
        },
        |address| format!("{} {}{}", address.resource.type_name, address.module, address.key),
        |address| address.resource.to_string(),
        |address| address.resource.type_name.to_string(),
    ];
    let mut existing = Existing::new();
    for change in current_changes(planner).filter(|change| !change.before.is_null()) {
        existing.entry(change.address.config_resource()).or_default().push(change);
    }
    let mut pairs = Vec::new();
    // All passes run for exact matches first, so that a near match never takes an object that has an exact one.
    for (is_exact, bucket_of) in [true, false].into_iter().flat_map(|is_exact| passes.map(|pass| (is_exact, pass))) {
        let mut buckets: BTreeMap<String, [Vec<&Change>; 2]> = BTreeMap::new();
        for (side, changes) in [&deleted, &created].into_iter().enumerate() {
            changes.iter().for_each(|change| buckets.entry(bucket_of(&change.address)).or_default()[side].push(change));
        }
        (deleted, created) = (Vec::new(), Vec::new());
        for [mut old, mut new] in buckets.into_values() {
            // A near match is only trusted where there is no other candidate on either side.
            let most_comparisons = if is_exact { COMPARISONS } else { 1 };
            if old.len() * new.len() <= most_comparisons && !old.is_empty() {
                new.retain(|&new| {
                    let found = best_match(planner, &existing, &old, new, is_exact);
                    pairs.extend(found.map(|(at, has_evidence)| Pair { old: old.remove(at), new, has_evidence }));
                    found.is_none()
                });
            }
            deleted.append(&mut old);
            created.append(&mut new);
        }
    }
    pairs
}

/// The position of the first of `old` that `new` may be, and whether a written argument says so.
fn best_match(
    planner: &Planner,
    existing: &Existing,
    old: &[&Change],
    new: &Change,
    is_exact: bool,
) -> Option<(usize, bool)> {
    let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
    let id = graph.find_resource(config, &new.address.config_resource())?;
    let (body, resource) = (&graph.block(config, id).body, &new.address.resource);
    // What the cloud stores in another form than it is planned in says nothing either way.
    let rewritten = OnceCell::new();
    let is_rewritten = |name: &Rc<str>| {
        let find_all = || {
            let (provider, names) = (graph.binding(id).provider.as_ref()?, new.after.as_mapping()?.keys().iter());
            let is_so = |name: &&Rc<str>| provider.remarks(resource.mode, &resource.type_name, &[name]).is_rewritten;
            Some(names.filter(is_so).collect::<Vec<_>>())
        };
        rewritten.get_or_init(|| find_all().unwrap_or_default()).contains(&name)
    };
    let (written, attributes) = (body.attribute_names(), new.after.as_mapping()?);
    let tally = |before: &Value| {
        let (mut same, mut different) = (0, 0);
        // A cloud can fill in a block that is left out, so that says nothing either way.
        let is_left_out = |name: &str, value: &Value| new.schema.block.block(name).is_some() && is_blank(value);
        for (name, value) in attributes.iter().filter(|(name, value)| !is_left_out(name, value)) {
            if !before.get(name).map_or(is_blank(value), |before| agrees(before, value)) {
                different += usize::from(!is_rewritten(name));
            } else if value.is_wholly_known()
                && (written.iter().any(|argument| argument.name == *name) || body.has_block(name))
            {
                same += 1;
            }
        }
        (same, different)
    };
    let siblings = existing.get(&new.address.config_resource()).map_or(&[][..], Vec::as_slice);
    old.iter().enumerate().find_map(|(at, old)| {
        let (same, different) = tally(&old.before);
        let is_same_block = old.address.config_resource() == new.address.config_resource();
        let is_keyed_alike = key_kinds(&old.address) == key_kinds(&new.address);
        let is_gone = old.reason == Some(Reason::DeleteBecauseNoResourceConfig);
        let most_differences = if is_exact { 0 } else { same };
        let fits = match (is_same_block, is_keyed_alike) {
            _ if different > most_differences => false,
            // One key for another is how `for_each` swaps an object, unless values that are its own came along.
            (true, true) => {
                let is_its_own = || siblings.iter().filter(|sibling| tally(&sibling.before).1 == 0).nth(1).is_none();
                is_exact && same > 0 && passes_values(config, body, old, new) && is_its_own()
            }
            (true, false) => true,
            // With no arguments to go by, only one whole block in place of another counts.
            (false, _) => same > 0 || is_gone && is_keyed_alike && siblings.is_empty(),
        };
        fits.then_some((at, same > 0))
    })
}

fn key_kinds(address: &ResourceInstance) -> Vec<std::mem::Discriminant<InstanceKey>> {
    let keys = address.module.0.iter().map(|step| &step.1).chain([&address.key]);
    keys.filter(|key| **key != InstanceKey::None).map(std::mem::discriminant).collect()
}

/// Whether the block whose key changed reads `each`. A module must not be given the key, which its other resources
/// might use.
fn passes_values(config: &Config, body: &Body, old: &Change, new: &Change) -> bool {
    let is_own_key = old.address.key != new.address.key;
    let parent =
        find_module(config, &new.address.module.path().0).ok().and_then(|module| config.modules[module].parent);
    let call = parent.filter(|_| !is_own_key).map(|(parent, call)| &config.modules[parent].module.calls[call].body);
    let mut read = Vec::new();
    each_name_in_body(call.unwrap_or(body), &mut |name| {
        if let Name::Reference(traversal) = name
            && let Ok(Reference { subject: Subject::Each(name), .. }) = Reference::parse(traversal)
        {
            read.push(&**name == "value");
        }
    });
    !read.is_empty() && (is_own_key || !read.contains(&false))
}

/// As few blocks as say it all: one for a whole module or resource where its instances keep their keys.
#[inline(never)]
fn statements(config: &Config, pairs: &[Pair], joins_modules: bool) -> Vec<Move> {
    // An old resource moves as a whole only if all its instances go to one new resource, under the keys that they had.
    let mut wholes = FxHashMap::default();
    for (old, new) in pairs.iter().map(|pair| (&pair.old.address, &pair.new.address)) {
        let (successor, is_whole) = wholes.entry((&old.module, &old.resource)).or_insert((&new.resource, true));
        *is_whole &= old.key == new.key && **successor == new.resource;
    }
    let mut moves = Vec::new();
    for pair in pairs {
        let keeps_keys = wholes[&(&pair.old.address.module, &pair.old.address.resource)].1;
        let found = statement(config, pair, joins_modules, keeps_keys);
        let is_same_text = |other: &Move| {
            (&other.from, &other.to) == (&found.from, &found.to)
                && config.modules[other.module].module.folder == config.modules[found.module].module.folder
        };
        if !moves.iter().any(is_same_text) && moves.len() <= MOVED_BLOCKS {
            moves.push(found);
        }
    }
    moves
}

/// The widest move that takes the old object of `pair` to the new one.
fn statement(config: &Config, pair: &Pair, joins_modules: bool, keeps_keys: bool) -> Move {
    let (old, new) = (&pair.old.address, &pair.new.address);
    let (mut from, mut to) = (old.module.0.to_vec(), new.module.0.to_vec());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let mut resources = [old, new].map(|address| Some((address.resource.clone(), address.key.clone())));
    let is_inner = |from: &Vec<_>, to: &Vec<_>| from.len() > shared && to.len() > shared;
    if joins_modules && resources[0] == resources[1] && is_inner(&from, &to) {
        resources = [None, None];
        while from.len().min(to.len()) > shared + 1 && from.last() == to.last() {
            _ = (from.pop(), to.pop());
        }
        let is_gone = find_module(config, &old.module.path().0[..from.len()]).is_err();
        if let (Some((_, old_key)), Some((_, new_key))) = (from.last_mut(), to.last_mut())
            && is_gone
            && old_key == new_key
        {
            (*old_key, *new_key) = (InstanceKey::None, InstanceKey::None);
        }
    } else if pair.old.reason == Some(Reason::DeleteBecauseNoResourceConfig) && keeps_keys {
        resources.iter_mut().flatten().for_each(|(_, key)| *key = InstanceKey::None);
    }
    let end = |steps: &[_], resource: &Option<_>| Address {
        module: ModuleInstance(steps.into()),
        resource: resource.clone(),
    };
    let ends = |skip: usize| (end(&from[skip..], &resources[0]), end(&to[skip..], &resources[1]));
    // A new name belongs to the module, for all of its instances. Keys come from the caller, so the root has those.
    let (local_from, local_to) = ends(shared);
    let holder = find_module(config, &new.module.path().0[..shared]).ok();
    match holder.filter(|&module| !config.modules[module].is_remote && !local_from.has_keys() && !local_to.has_keys()) {
        Some(module) => Move { module, from: local_from, to: local_to },
        None => Move { module: ModuleId::ROOT, from: ends(0).0, to: ends(0).1 },
    }
}

#[inline(never)]
fn advise(trials: &Trials, moves: &[Move], edits: &[Edit]) -> Diagnostic {
    let config = &trials.planner.walk.program.config;
    let header = |statement: &Move| statement.header(config);
    let names = |statement: &Move| {
        [&statement.from, &statement.to].map(|end| config.modules[statement.module].path.qualify(end))
    };
    let [from, to] = names(&moves[0]);
    let mut advice = Diagnostic::advice(header(&moves[0]), Code::ThisLooksLikeRename).detail(format!(
        "The plan destroys `{from}` and creates `{to}`, which is much the same. An object is known only by its address, so this one is kept only if a `moved` block says where it went."
    ));
    for statement in moves.iter().skip(1).take(4) {
        let [from, to] = names(statement);
        advice = header(statement)
            .into_iter()
            .fold(advice, |advice, span| advice.label(span, format!("likewise `{from}` and `{to}`")));
    }
    let title = match moves.len() {
        1 => "Add a `moved` block".to_owned(),
        count => format!("Add {count} `moved` blocks"),
    };
    advice.fix(title, draft::tidied(trials.sources(), edits))
}
