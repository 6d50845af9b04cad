//! Gives a `for_each` keys that the configuration knows, in place of keys that only apply decides.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{self, Edit};
use super::empty_state::{failures, repetition};
use super::rename::MOVED_BLOCKS;
use super::{Trials, destroys};
use crate::address::{Address, InstanceKey, ModuleInstance, Reference, Subject};
use crate::config::Repetition;
use crate::eval::{Name, each_name};
use crate::graph::{Kind, Link, NodeId};
use crate::source::Sources;
use crate::syntax::{self, Access, Expr, ExprKind, StepKind};
use crate::value::{Type, convert};

/// `None` unless plans show that every object stays, and that an empty state no longer fails here.
pub fn rewrite(trials: &mut Trials, id: NodeId) -> Option<Vec<Edit>> {
    let (walk, sources) = (&trials.planner.walk, trials.sources());
    let (graph, config) = (&walk.program.graph, &walk.program.config);
    let (Repetition::ForEach(expr), span) = repetition(&walk.program, id)? else { return None };
    let (node, (_, header)) = (&graph.nodes[id], graph.describe(config, id));
    let module = &config.modules[node.module].module;
    let block = match node.kind {
        Kind::Call => Address {
            module: ModuleInstance::default().child(&module.calls[node.index].name.name, InstanceKey::None),
            resource: None,
        },
        _ => Address {
            module: ModuleInstance::default(),
            resource: Some((module.resources[node.index].address.clone(), InstanceKey::None)),
        },
    };
    // Whatever reads the block would see other keys.
    let name = block.to_string();
    let edges = graph.nodes.iter().flat_map(|own| &own.needs).filter(|edge| edge.link == Link::Reference);
    let mut written = edges.filter_map(|edge| edge.span).map(|own| sources.text(own));
    if written.any(|text| text.strip_prefix(&name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '['])))
    {
        return None;
    }

    let rekeyed = Rekeyed::of(sources, expr)?;
    let old_keys = syntax::parse_expression(&sources.add("<keys>", rekeyed.old_keys.as_bytes().into())).0;
    let mut moves: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (at, frame) in
        walk.frames.iter().enumerate().filter(|(_, own)| config.modules[own.module].module.folder == module.folder)
    {
        for (new, old) in walk
            .at(at)
            .value(&old_keys, &mut Vec::new())
            .as_mapping()
            .filter(|own| own.keys().len() <= MOVED_BLOCKS)?
            .iter()
        {
            let old = convert(old, &Type::String).ok()?.as_shared_str()?.clone();
            let [from, to] =
                [old, new.clone()].map(|key| draft::instance_of(&frame.address, &block, InstanceKey::Name(key)));
            if from != to && trials.planner.previous.instances.keys().any(|stored| from.contains(stored)) {
                moves.entry(draft::header_of(config, 0, &to)?).or_default().push((from, to));
            }
        }
    }
    let mut edits = vec![(span, rekeyed.for_each)];
    let mut keys = Vec::new();
    draft::block_at(sources, header)?.body.each_expression(&mut |attribute, _| {
        each_name(&attribute.value, &mut |name| {
            if let Name::Reference(traversal) = name
                && let Ok(Reference { subject: Subject::Each(name), span, .. }) = Reference::parse(traversal)
                && &**name == "key"
            {
                keys.push(span);
            }
        });
    });
    for span in keys {
        edits.push((span, rekeyed.each_key.clone()?));
    }
    for (header, moves) in &moves {
        edits.push(draft::moved_blocks(sources, *header, moves).filter(|_| moves.len() <= MOVED_BLOCKS)?);
    }
    let after = trials.plan_after(&edits)?;
    let works = trials.lost_in(&after).into_iter().all(destroys) && failures(&after).iter().all(|(own, _)| *own != id);
    works.then(|| draft::tidied(sources, &edits))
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
            let key = each.key_name.as_ref().map_or(&*key, |own| &own.name);
            let condition = each.condition.as_ref().map(|own| format!(" if {}", text(own))).unwrap_or_default();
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
                let entry = |(at, own)| match name_of(own).filter(|_| names.len() == items.len()) {
                    Some(name) => format!("{name} = {}", text(own)),
                    None => format!("\"{at}\" = {}", text(own)),
                };
                format!("{{ {} }}", items.iter().enumerate().map(entry).collect::<Vec<_>>().join(", "))
            }
            ExprKind::Access(source, steps) => match (&source.kind, &steps[..]) {
                (kind, [Access::Splat(_, star)]) => {
                    let collection = match kind {
                        ExprKind::Call(call) if &*call.name.name == "values" => call.arguments.first()?,
                        _ => source,
                    };
                    plain(collection, &sources.text(crate::source::Span { start: star.end, ..items.span }))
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
    let ExprKind::Reference(traversal) = &expr.kind else { return None };
    let reference = Reference::parse(traversal).ok()?;
    let is_whole = !matches!(reference.rest.first()?.kind, StepKind::Index(_));
    match reference.subject {
        Subject::Resource(resource) if is_whole => Some(resource.name.to_string()),
        Subject::Module(name) if is_whole => Some(name.to_string()),
        _ => None,
    }
}
