//! Rewrites `count = length(list)` to `for_each`, with the `moved` blocks and the references that go with it.
//!
//! Invariant: blocks that follow the same list change together.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::draft::{self, Edit};
use super::mender::{Mender, as_reference};
use super::rename::MOVED_BLOCKS;
use super::shift::{Counted, Shift, counted_in, picks_by_index};
use super::{Trials, destroys};
use crate::address::{Address, InstanceKey, Mode, Reference, Subject};
use crate::config::{Module, Repetition};
use crate::eval::{Name, each_name};
use crate::source::{Sources, Span};
use crate::syntax::{Access, Expr, ExprKind, is_identifier};
use crate::value::{Type, Value, convert};

/// The blocks that change, and the edits. `None` unless a plan shows that the shifted objects stay.
pub fn rewrite<'c>(trials: &mut Trials<'c, '_>, shift: &Shift, all: &[Shift]) -> Option<(Vec<Counted<'c>>, Vec<Edit>)> {
    let (planner, sources) = (trials.planner, trials.sources());
    let (walk, config) = (&planner.walk, &planner.walk.program.config);
    let module = &config.modules[shift.module].module;
    let list = List::counted_by(module, shift.block.count, 0)?;
    let mut family = counted_in(config, shift.module);
    family.retain(|block| {
        List::counted_by(module, block.count, 0)
            .is_some_and(|own| own.guarded(sources, "") == list.guarded(sources, ""))
            && picks_by_index(block.body)
    });

    // The text serves every instance of every call of this folder, so each needs keys and moves of its own.
    let frames =
        (0..walk.frames.len()).filter(|&at| config.modules[walk.frames[at].module].module.folder == module.folder);
    let values: Vec<_> = frames.map(|frame| (frame, walk.at(frame).value(list.items, &mut Vec::new()))).collect();
    let keying = Keying::for_values(&values)?;
    let mut moves: BTreeMap<Span, Vec<_>> = BTreeMap::new();
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    for (frame, value) in &values {
        let (frame, keys) = (&walk.frames[*frame].address, keying.keys(value).unwrap_or_default());
        let here = || all.iter().filter(|own| own.frame == *frame);
        let shared = here().find(|own| family.iter().any(|block| block.header == own.block.header));
        for block in &family {
            let shift = here().find(|own| own.block.header == block.header).or(shared);
            for old in stored_indexes(trials, &draft::instance_of(frame, &block.address, InstanceKey::None)) {
                let from = draft::instance_of(frame, &block.address, InstanceKey::Index(old));
                let new = shift.map_or(Some(old), |shift| shift.places.get(&old).copied());
                let Some(key) = new.and_then(|new| keys.get(new)) else {
                    dropped.push(from);
                    continue;
                };
                let to = draft::instance_of(frame, &block.address, InstanceKey::Name(key.clone()));
                kept.extend(shift.map(|_| from.clone()));
                moves.entry(draft::header_of(config, 0, &to)?).or_default().push((from, to));
            }
        }
    }
    if moves.values().map(Vec::len).sum::<usize>() > MOVED_BLOCKS {
        return None;
    }

    let mut mender = Mender::new(sources, &family, &list, &keying);
    for body in draft::bodies(sources, &module.folder) {
        body.each_expression(&mut |attribute, blocks| mender.attribute(attribute, blocks));
    }
    let mut edits = mender.edits;
    for (header, moves) in &moves {
        edits.push(draft::moved_blocks(sources, *header, moves)?);
    }
    let after = trials.plan_after(&edits)?;
    let is_fair = trials.lost_in(&after).iter().all(|change| {
        let is_in = |addresses: &[Address]| addresses.iter().any(|address| address.contains(&change.address));
        is_in(&dropped) || destroys(change) && !is_in(&kept)
    });
    is_fair.then(|| (family, draft::tidied(sources, &edits)))
}

fn stored_indexes(trials: &Trials, block: &Address) -> BTreeSet<usize> {
    let stored = trials.planner.previous.instances.keys().filter(|address| block.contains(address));
    let keys =
        stored.map(|own| if block.resource.is_some() { &own.key } else { &own.module.0[block.module.0.len() - 1].1 });
    keys.filter_map(|key| if let InstanceKey::Index(index) = key { Some(*index) } else { None }).collect()
}

/// What a `count` counts.
pub struct List<'c> {
    pub items: &'c Expr,
    /// From `count = condition ? length(items) : 0`, and whether the items are in its first arm.
    pub condition: Option<(&'c Expr, bool)>,
}

impl<'c> List<'c> {
    fn counted_by(module: &'c Module, count: &'c Expr, depth: usize) -> Option<List<'c>> {
        let follow = |expr| List::counted_by(module, expr, depth + 1);
        let is_zero = |arm: &Expr| matches!(&arm.kind, ExprKind::Literal(own) if own.same(&Value::number(0usize)));
        match &count.kind {
            _ if depth > 16 => None,
            ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) => follow(inner),
            ExprKind::Reference(traversal) => match Reference::parse(traversal).ok()? {
                Reference { subject: Subject::Local(name), rest: [], .. } => {
                    follow(&module.locals.get(name)?.attribute.value)
                }
                _ => None,
            },
            ExprKind::Conditional(choice) => {
                let is_first = is_zero(&choice.if_false);
                let list = follow(if is_first { &choice.if_true } else { &choice.if_false })?;
                let fits = list.condition.is_none() && (is_first || is_zero(&choice.if_true));
                fits.then_some(List { condition: Some((&choice.condition, is_first)), ..list })
            }
            ExprKind::Call(call) if &*call.name.name == "length" && !call.expands => {
                let items = call.arguments.first()?;
                let whole = match &items.kind {
                    ExprKind::Access(source, steps) if matches!(&steps[..], [Access::Splat(..)]) => source,
                    _ => items,
                };
                let repetition =
                    as_reference(whole).filter(|own| own.rest.is_empty()).and_then(|own| match &own.subject {
                        Subject::Resource(resource) => Some(&module.resources.get(resource)?.repetition),
                        Subject::Module(name) => Some(&module.calls.get(*name)?.repetition),
                        _ => None,
                    });
                // Keys that come from a managed resource might not be known in a first plan.
                let mut is_managed = false;
                each_name(items, &mut |name| {
                    is_managed |= matches!(name, Name::Reference(own) if matches!(Reference::parse(own), Ok(Reference { subject: Subject::Resource(own), .. }) if own.mode == Mode::Managed));
                });
                match repetition {
                    Some(Repetition::Count(count)) => follow(count),
                    _ => (!is_managed).then_some(List { items, condition: None }),
                }
            }
            _ => None,
        }
    }

    /// `text`, or `empty` where the condition says that there are no instances.
    pub fn guard(&self, sources: &Sources, text: &str, empty: &str) -> String {
        match self.condition.map(|(condition, is_first)| (sources.text(condition.span), is_first)) {
            Some((condition, true)) => format!("{condition} ? {text} : {empty}"),
            Some((condition, false)) => format!("{condition} ? {empty} : {text}"),
            None => text.to_owned(),
        }
    }

    pub fn guarded(&self, sources: &Sources, empty: &str) -> String {
        self.guard(sources, &sources.text(self.items.span), empty)
    }
}

/// How an item gives its key.
pub enum Keying {
    Strings,
    Numbers,
    Attribute(Rc<str>),
    /// The collection is a map, which was read through `keys` and `values`.
    Map,
}

impl Keying {
    /// One that gives distinct keys in every instance of the module.
    fn for_values(values: &[(usize, Value)]) -> Option<Keying> {
        let first = values.iter().find_map(|(_, value)| value.children().first())?;
        let own = first.as_mapping().into_iter().flat_map(|mapping| mapping.keys().iter().cloned());
        let names = ["name", "key", "id"].into_iter().map(Rc::from).chain(own).filter(|name| is_identifier(name));
        let mut choices =
            [Keying::Map, Keying::Strings, Keying::Numbers].into_iter().chain(names.map(Keying::Attribute));
        choices.find(|keying| values.iter().all(|(_, value)| value.is_null() || keying.keys(value).is_some()))
    }

    fn keys(&self, collection: &Value) -> Option<Vec<Rc<str>>> {
        if let Keying::Map = self {
            return Some(collection.as_mapping().filter(|_| collection.marks().is_empty())?.keys().to_vec());
        }
        let key_of = |item: &Value| {
            let key = match self {
                Keying::Attribute(name) => item.get(name)?.clone(),
                Keying::Numbers => convert(item, &Type::String).ok()?,
                _ => item.clone(),
            };
            let is_open = [collection, item, &key].iter().all(|own| own.marks().is_empty());
            key.as_shared_str().filter(|_| is_open).cloned()
        };
        let keys: Vec<_> = collection.as_sequence()?.items().iter().map(key_of).collect::<Option<_>>()?;
        (keys.iter().collect::<BTreeSet<_>>().len() == keys.len()).then_some(keys)
    }
}
