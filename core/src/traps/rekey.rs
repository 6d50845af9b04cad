//! Gives a `for_each` keys that the configuration knows, in place of keys that only apply decides.

use std::collections::BTreeSet;

use planpad_language::address::{Address, InstanceKey, Reference, Subject};
use planpad_language::config::{ModuleId, Repetition, references};
use planpad_language::source::{Sources, Span};
use planpad_language::syntax::{self, Access, Expr, ExprKind, StepKind};
use planpad_language::value::{Type, convert};
use planpad_planner::graph::{Kind, Link, NodeId};

use super::draft::{self, Edit};
use super::empty_state::{failures, repetition};
use super::moving::{self, MOVED_BLOCKS, Move};
use super::{Trials, destroys};

/// `None` unless plans show that every object stays, and that an empty state no longer fails here.
#[inline(never)]
pub fn rewrite(trials: &mut Trials, id: NodeId) -> Option<Vec<Edit>> {
    trials.start_rewrite()?;
    let (walk, sources) = (&trials.planner.walk, trials.sources());
    let (graph, config) = (&walk.program.graph, &walk.program.config);
    let (Repetition::ForEach(expr), span) = repetition(&walk.program, id)? else { return None };
    let (node, (_, header)) = (&graph.nodes[id], graph.describe(config, id));
    let module = &config.modules[node.module].module;
    let block = match node.kind {
        Kind::Call => moving::call(&module.calls[node.index].name.name),
        _ => moving::resource(&module.resources[node.index].address),
    };
    // Whatever reads the block would see other keys.
    let name = block.to_string();
    let edges = graph.nodes.iter().flat_map(|node| &node.needs).filter(|edge| edge.link == Link::Reference);
    let mut written = edges.filter_map(|edge| edge.span).map(|span| sources.text(span));
    if written.any(|text| text.strip_prefix(&name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '['])))
    {
        return None;
    }

    let rekeyed = Rekeyed::of(sources, expr)?;
    let moves = moves(trials, &module.folder, &block, &rekeyed.old_keys)?;
    let mut edits = vec![(span, rekeyed.for_each)];
    for span in uses_of_key(sources, header)? {
        edits.push((span, rekeyed.each_key.clone()?));
    }
    edits.extend(moving::edits(sources, config, &moves)?);
    let after = trials.plan_after(&edits)?;
    let works =
        trials.lost_in(&after).into_iter().all(destroys) && failures(&after).iter().all(|(failing, _)| *failing != id);
    works.then(|| draft::tidied(sources, &edits))
}

/// For the stored instances of `block`, in every instance of the module in `folder`. `None` if they are too many.
fn moves(trials: &Trials, folder: &str, block: &Address, old_keys: &str) -> Option<Vec<Move>> {
    let (walk, stored) = (&trials.planner.walk, &trials.planner.previous.instances);
    let old_keys = syntax::parse_expression(&trials.sources().add("<keys>", old_keys.as_bytes().into())).0;
    let mut moves = Vec::new();
    for (at, frame) in walk.frames.entries() {
        if *walk.program.config.modules[frame.module].module.folder != *folder {
            continue;
        }
        let keys = walk.at(at).value(&old_keys, &mut Vec::new());
        for (new, old) in keys.as_mapping().filter(|keys| keys.keys().len().max(moves.len()) <= MOVED_BLOCKS)?.iter() {
            let old = convert(old, &Type::String).ok()?.as_shared_str()?.clone();
            let [from, to] =
                [old, new.clone()].map(|key| moving::instance_of(&frame.address, block, InstanceKey::Name(key)));
            if from != to && stored.keys().any(|address| from.contains(address)) {
                moves.push(Move { module: ModuleId::ROOT, from, to });
            }
        }
    }
    Some(moves)
}

/// Each `each.key` in the block with this header.
fn uses_of_key(sources: &Sources, header: Span) -> Option<Vec<Span>> {
    let block = draft::blocks(sources, header.file).into_iter().find(|block| block.header == header)?;
    let mut uses = Vec::new();
    block.body.each_expression(&mut |attribute, _| {
        for traversal in references(&attribute.value) {
            if let Ok(Reference { subject: Subject::Each(name), span, .. }) = Reference::parse(traversal)
                && &**name == "key"
            {
                uses.push(span);
            }
        }
    });
    Some(uses)
}

struct Rekeyed {
    for_each: String,
    /// An expression that gives the old key for each new one.
    old_keys: String,
    /// What `each.key` was, in terms of the new `each.value`.
    each_key: Option<String>,
}

impl Rekeyed {
    fn of(sources: &Sources, expr: &Expr) -> Option<Rekeyed> {
        let text = |expr: &Expr| sources.text(expr.span);
        let key = draft::fresh_name("key", &text(expr));
        let over = |each: &syntax::For, value: &Expr| {
            let key = each.key_name.as_ref().map_or(&*key, |written| &written.name);
            let condition =
                each.condition.as_ref().map(|condition| format!(" if {}", text(condition))).unwrap_or_default();
            let (item, collection) = (&each.value_name.name, text(&each.collection));
            format!("{{ for {key}, {item} in {collection} : {key} => {}{condition} }}", text(value))
        };
        let items = match &expr.kind {
            ExprKind::For(each) if !each.groups => {
                let (old, value) = (text(each.key.as_ref()?), text(&each.value));
                let steps = old
                    .strip_prefix(&value)
                    .filter(|rest| rest.is_empty() || rest.starts_with('.') && !rest.contains(' '));
                let each_key = steps.map(|steps| format!("each.value{steps}"));
                return Some(Rekeyed {
                    for_each: over(each, &each.value),
                    old_keys: over(each, each.key.as_ref()?),
                    each_key,
                });
            }
            ExprKind::Call(call) if &*call.name.name == "toset" => call.arguments.first()?,
            _ => return None,
        };
        let item = draft::fresh_name("item", &text(expr));
        let plain = |collection: &Expr, steps: &str| {
            format!("{{ for {key}, {item} in {} : {key} => {item}{steps} }}", text(collection))
        };
        let for_each = match &items.kind {
            ExprKind::For(each) if each.key.is_none() => over(each, &each.value),
            ExprKind::Tuple(items) => {
                let names: Vec<_> =
                    items.iter().map(name_of).collect::<Option<BTreeSet<_>>>().into_iter().flatten().collect();
                let entry = |(at, element)| match name_of(element).filter(|_| names.len() == items.len()) {
                    Some(name) => format!("{name} = {}", text(element)),
                    None => format!("\"{at}\" = {}", text(element)),
                };
                format!("{{ {} }}", items.iter().enumerate().map(entry).collect::<Vec<_>>().join(", "))
            }
            ExprKind::Access(source, steps) => match (&source.kind, &steps[..]) {
                (kind, [Access::Splat(_, star)]) => {
                    let collection = match kind {
                        ExprKind::Call(call) if &*call.name.name == "values" => call.arguments.first()?,
                        _ => source,
                    };
                    plain(collection, &sources.text(Span { start: star.end, ..items.span }))
                }
                _ => plain(items, ""),
            },
            _ => plain(items, ""),
        };
        Some(Rekeyed { old_keys: for_each.clone(), for_each, each_key: Some("each.value".to_owned()) })
    }
}

/// The name of the resource or module that `expr` reads.
fn name_of(expr: &Expr) -> Option<String> {
    let reference = draft::as_reference(expr)?;
    let is_whole = !matches!(reference.rest.first()?.kind, StepKind::Index(_));
    match reference.subject {
        Subject::Resource(resource) if is_whole => Some(resource.name.to_string()),
        Subject::Module(name) if is_whole => Some(name.to_string()),
        _ => None,
    }
}
