//! Rewrites `count = length(list)` to `for_each`, with the `moved` blocks and the references that go with it.
//!
//! Invariant: every reference keeps its value, order included. Blocks that follow the same list change together.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::draft::{self, Edit, end_of, start_of};
use super::rename::MOVED_BLOCKS;
use super::shift::{Counted, Shift, counted_in, picks_by_index};
use super::{Trials, destroys};
use crate::address::{Address, InstanceKey, Mode, Reference, Subject};
use crate::config::{Module, Repetition};
use crate::eval::{Name, each_name};
use crate::source::{Sources, Span};
use crate::syntax::{Access, Attribute, Block, Expr, ExprKind, StepKind, Traversal, is_identifier};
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
struct List<'c> {
    items: &'c Expr,
    /// From `count = condition ? length(items) : 0`, and whether the items are in its first arm.
    condition: Option<(&'c Expr, bool)>,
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
    fn guard(&self, sources: &Sources, text: &str, empty: &str) -> String {
        match self.condition.map(|(condition, is_first)| (sources.text(condition.span), is_first)) {
            Some((condition, true)) => format!("{condition} ? {text} : {empty}"),
            Some((condition, false)) => format!("{condition} ? {empty} : {text}"),
            None => text.to_owned(),
        }
    }

    fn guarded(&self, sources: &Sources, empty: &str) -> String {
        self.guard(sources, &sources.text(self.items.span), empty)
    }
}

/// How an item gives its key.
enum Keying {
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

struct Mender<'a> {
    sources: &'a Sources,
    family: &'a [Counted<'a>],
    /// The items in order, fit to be indexed.
    items: String,
    /// The same, but empty where there are no instances.
    present: String,
    /// What follows an item to give its key.
    to_key: String,
    for_each: String,
    /// Collections, and what stands for their item at `count.index`. The first is `items`.
    picks: Vec<(String, &'static str)>,
    /// The expression at hand is inside a block that changes.
    is_inside: bool,
    edits: Vec<Edit>,
}

impl<'a> Mender<'a> {
    fn new(sources: &'a Sources, family: &'a [Counted<'a>], list: &List, keying: &Keying) -> Mender<'a> {
        let written = sources.text(list.items.span);
        let (items, picks) = match (keying, &list.items.kind) {
            (Keying::Map, _) => {
                let keys = format!("keys({written})");
                (keys.clone(), vec![(keys, "each.key"), (format!("values({written})"), "each.value")])
            }
            (_, ExprKind::Reference(_) | ExprKind::Call(_) | ExprKind::Tuple(_) | ExprKind::For(_)) => {
                (written.clone(), vec![(written.clone(), "each.value"), (format!("tolist({written})"), "each.value")])
            }
            _ => (format!("({written})"), vec![(written.clone(), "each.value")]),
        };
        let present = list.guard(sources, &items, "[]");
        let to_key = if let Keying::Attribute(name) = keying { format!(".{name}") } else { String::new() };
        let for_each = match keying {
            Keying::Map => list.guarded(sources, "{}"),
            Keying::Strings => format!("toset({present})"),
            _ => list.guard(sources, &format!("{{ for item in {items} : item{to_key} => item }}"), "{}"),
        };
        let present = if list.condition.is_some() { format!("({present})") } else { present };
        Mender { sources, family, items, present, to_key, for_each, picks, is_inside: false, edits: Vec::new() }
    }

    fn attribute(&mut self, attribute: &Attribute, blocks: &[&Block]) {
        let Some(outer) = blocks.first() else { return self.expression(&attribute.value) };
        self.is_inside = self.family.iter().any(|block| block.header == outer.header);
        match (&*outer.kind.name, &*attribute.name.name) {
            ("moved" | "removed", _) => {}
            (_, "count") if self.is_inside && blocks.len() == 1 => {
                // The longer name takes its room from the padding, where there is enough.
                let padded = Span { end: attribute.name.span.end + 3, ..attribute.name.span };
                let has_room = self.sources.text(attribute.span).starts_with("count    ");
                let name = if has_room { padded } else { attribute.name.span };
                self.edits.extend([(name, "for_each".to_owned()), (attribute.value.span, self.for_each.clone())]);
            }
            // These take no expressions. To wait for all instances is to wait for the one.
            (_, name @ ("depends_on" | "replace_triggered_by")) => {
                for item in attribute.value.as_list().unwrap_or_default() {
                    match self.member(item).map(|reference| reference.rest) {
                        Some([key, ..]) if name == "depends_on" => self.edits.push((key.span, String::new())),
                        Some([]) => {}
                        _ => self.expression(item),
                    }
                }
            }
            _ => self.expression(&attribute.value),
        }
    }

    fn expression(&mut self, expr: &Expr) {
        if self.whole(expr).is_none() {
            draft::parts(expr).into_iter().for_each(|part| self.expression(part));
        }
    }

    /// `Some` if `expr` is dealt with, parts and all.
    fn whole(&mut self, expr: &Expr) -> Option<()> {
        match &expr.kind {
            ExprKind::Reference(_) if self.is_index(expr) => {
                self.edits.push((expr.span, format!("index({}, {})", self.items, self.picks[0].1)));
            }
            ExprKind::Reference(_) => {
                let reference = self.member(expr)?;
                match reference.rest.first() {
                    Some(step) => {
                        let StepKind::Index(index) = &step.kind else { return None };
                        self.edits
                            .push((step.span, format!("[{}[{}]{}]", self.items, index.as_number()?, self.to_key)));
                    }
                    None => self.in_order(expr.span, expr.span, expr.span, &[]),
                }
            }
            ExprKind::Access(source, steps) => {
                self.access(expr, source, steps)?;
            }
            ExprKind::Call(call) => match (&*call.name.name, &call.arguments[..]) {
                ("length", [whole]) => _ = self.member(whole).filter(|reference| reference.rest.is_empty())?,
                ("element", [list, index]) if self.is_index(index) => {
                    let text = self.picked(list).or_else(|| self.own_instance(list))?;
                    self.edits.push((expr.span, text));
                }
                _ => return None,
            },
            _ => return None,
        }
        Some(())
    }

    fn access(&mut self, expr: &Expr, source: &Expr, steps: &[Access]) -> Option<()> {
        let is_member = self.member(source).is_some_and(|reference| reference.rest.is_empty());
        let rest = match steps {
            [Access::Index(key, brackets), rest @ ..] if self.is_index(key) => {
                let text = self.picked(source).or_else(|| self.own_instance(source))?;
                self.edits.push((source.span.to(*brackets), text));
                rest
            }
            [Access::Index(key, _), rest @ ..] if is_member => {
                self.edits.push((start_of(key.span), format!("{}[", self.items)));
                self.expression(key);
                self.edits.push((end_of(key.span), format!("]{}", self.to_key)));
                rest
            }
            [Access::Splat(each, star), Access::Index(key, brackets), rest @ ..]
                if is_member && self.is_index(key) && draft::keys_in(each).is_empty() =>
            {
                self.edits.extend([(*star, "[each.key]".to_owned()), (*brackets, String::new())]);
                rest
            }
            [Access::Splat(each, star), rest @ ..] if is_member => {
                let end = rest.first().map_or(expr.span.end, |next| place_of(next).start);
                self.in_order(source.span, source.span.to(*star), Span { end, ..expr.span }, each);
                rest
            }
            _ => return None,
        };
        draft::keys_in(rest).into_iter().for_each(|key| self.expression(key));
        Some(())
    }

    /// Makes a `for` over the instances at `name` out of `whole`, of which `head` is replaced and `steps` stay.
    fn in_order(&mut self, name: Span, head: Span, whole: Span, steps: &[Access]) {
        let wanted = if self.to_key.is_empty() { "key" } else { "item" };
        let (item, name) = (draft::fresh_name(wanted, &self.sources.text(whole)), self.sources.text(name));
        self.edits.push((head, format!("[for {item} in {} : {name}[{item}{}]", self.present, self.to_key)));
        draft::keys_in(steps).into_iter().for_each(|key| self.expression(key));
        self.edits.push((end_of(whole), "]".to_owned()));
    }

    /// What stands for the item of `collection` at `count.index`, if it is the list.
    fn picked(&self, collection: &Expr) -> Option<String> {
        let text = self.sources.text(collection.span);
        self.picks.iter().find(|(own, _)| *own == text).map(|(_, item)| (*item).to_owned())
    }

    /// The same for a block that changes, or for a splat over one.
    fn own_instance(&self, collection: &Expr) -> Option<String> {
        let (source, after) = match &collection.kind {
            ExprKind::Access(source, steps) => match &steps[..] {
                [Access::Splat(each, star)] if draft::keys_in(each).is_empty() => (&**source, star.end),
                _ => return None,
            },
            _ => (collection, collection.span.end),
        };
        self.member(source).filter(|reference| reference.rest.is_empty())?;
        let steps = self.sources.text(Span { start: after, ..collection.span });
        Some(format!("{}[each.key]{steps}", self.sources.text(source.span)))
    }

    fn is_index(&self, expr: &Expr) -> bool {
        self.is_inside && draft::is_name(expr, "count", "index")
    }

    /// `expr` as a reference to a block that changes.
    fn member<'e>(&self, expr: &'e Expr) -> Option<Reference<'e>> {
        as_reference(expr).filter(|reference| {
            self.family.iter().any(|block| match (&reference.subject, &block.address.resource) {
                (Subject::Resource(own), Some((resource, _))) => own == resource,
                (Subject::Module(name), None) => block.address.module.0[0].0 == **name,
                _ => false,
            })
        })
    }
}

fn as_reference(expr: &Expr) -> Option<Reference<'_>> {
    let traversal: &Traversal = if let ExprKind::Reference(own) = &expr.kind { own } else { return None };
    Reference::parse(traversal).ok()
}

fn place_of(step: &Access) -> Span {
    match step {
        Access::Step(step) => step.span,
        Access::Index(_, span) | Access::Splat(_, span) => *span,
    }
}
