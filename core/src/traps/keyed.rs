//! Rewrites `count = length(list)` to `for_each`, with the `moved` blocks and the references that go with it.
//!
//! Invariant: blocks that follow the same list change together.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::address::{InstanceKey, Mode, Reference, ResourceInstance, Subject};
use planpad_language::config::{Module, ModuleId, Repetition, references};
use planpad_language::source::Sources;
use planpad_language::syntax::{Access, Expr, ExprKind, Traversal, is_identifier};
use planpad_language::value::{Type, Value, convert, quote};
use planpad_planner::plan::Planner;
use planpad_planner::walk::FrameId;

use super::draft::{self, Edit, as_reference};
use super::moving::{self, MOVED_BLOCKS, Move};
use super::rewriter::Rewriter;
use super::shift::{Counted, Shift, counted_in, group_of, indexes, picks_by_index};
use super::{Trials, destroys};

/// The blocks that change, and the edits. `None` unless a plan shows that the shifted objects stay.
#[inline(never)]
pub fn rewrite<'c>(trials: &mut Trials<'c, '_>, shift: &Shift, all: &[Shift]) -> Option<(Vec<Counted<'c>>, Vec<Edit>)> {
    trials.start_rewrite()?;
    let (planner, sources) = (trials.planner, trials.sources());
    let (walk, config) = (&planner.walk, &planner.walk.program.config);
    let module = &config.modules[shift.module].module;
    let list = List::counted_by(module, shift.block.count, 0)?;
    let mut family = counted_in(config, shift.module);
    family.retain(|block| {
        List::counted_by(module, block.count, 0)
            .is_some_and(|counted| counted.guarded(sources, "") == list.guarded(sources, ""))
            && picks_by_index(block.body)
    });

    // The text serves every instance of every call of this folder, so each needs keys and moves of its own.
    let frames = walk.frames.ids().filter(|&at| config.modules[walk.frames[at].module].module.folder == module.folder);
    let values: Vec<_> = frames.map(|frame| (frame, walk.at(frame).value(list.items, &mut Vec::new()))).collect();
    let keying = Keying::for_values(&values)?;
    let Fates { moves, kept, dropped } = Fates::of(planner, &family, all, &keying, &values)?;

    let mut rewriter = Rewriter::new(sources, &family, &list, &keying);
    if let [(_, only)] = &values[..] {
        rewriter.numbers = keying.keys(only).map(|keys| numbers(shift, &keys));
    }
    for body in draft::bodies(sources, &module.folder) {
        body.each_expression(&mut |attribute, blocks| rewriter.attribute(attribute, blocks));
    }
    let mut edits = rewriter.edits;
    edits.extend(moving::edits(sources, config, &moves)?);
    let after = trials.plan_after(&edits)?;
    // The fix may destroy an object whose item left the list, or one that the plan at hand loses for another reason.
    let is_fair = trials
        .lost_in(&after)
        .iter()
        .all(|change| dropped.holds(&change.address) || destroys(change) && !kept.holds(&change.address));
    is_fair.then(|| (family, draft::tidied(sources, &edits)))
}

/// The text of a map from each key to the index that its item had. A new item gets an index that none has had.
fn numbers(shift: &Shift, keys: &[Rc<str>]) -> String {
    let old_of: BTreeMap<_, _> = shift.places.iter().map(|(old, new)| (*new, *old)).collect();
    let mut unused = shift.places.keys().last().map_or(0, |last| last + 1).max(keys.len());
    let mut entries = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        let number = old_of.get(&index).copied().unwrap_or(unused);
        unused += usize::from(number == unused);
        entries.push(format!("{} = {number}", quote(key)));
    }
    format!("{{ {} }}", entries.join(", "))
}

/// What becomes of the stored instances of the blocks that change.
#[derive(Default)]
struct Fates {
    moves: Vec<Move>,
    /// Those that have shifted, and that the moves are meant to save.
    kept: Instances,
    /// Those whose item has left the list.
    dropped: Instances,
}

impl Fates {
    /// `values` holds the list in each frame. `None` if there are too many moves.
    fn of(
        planner: &Planner,
        family: &[Counted],
        shifts: &[Shift],
        keying: &Keying,
        values: &[(FrameId, Value)],
    ) -> Option<Fates> {
        let (mut fates, mut stored) = (Fates::default(), Instances::default());
        for address in planner.previous.instances.keys() {
            indexes(address).for_each(|(depth, index)| stored.add(group_of(address, depth), index));
        }
        for (frame, value) in values {
            let (frame, keys) = (&planner.walk.frames[*frame].address, keying.keys(value).unwrap_or_default());
            let here: Vec<_> = shifts.iter().filter(|shift| shift.frame == *frame).collect();
            let shared = here.iter().find(|shift| family.iter().any(|block| block.header == shift.block.header));
            for block in family {
                let shift = here.iter().find(|shift| shift.block.header == block.header).or(shared);
                let group = frame.qualify(&block.address);
                for &old in stored.0.get(&group).into_iter().flatten() {
                    let new = shift.map_or(Some(old), |shift| shift.places.get(&old).copied());
                    let Some(key) = new.and_then(|new| keys.get(new)) else {
                        fates.dropped.add(group.clone(), old);
                        continue;
                    };
                    if shift.is_some() {
                        fates.kept.add(group.clone(), old);
                    }
                    let [from, to] = [InstanceKey::Index(old), InstanceKey::Name(key.clone())]
                        .map(|key| moving::instance_of(frame, &block.address, key));
                    fates.moves.push(Move { module: ModuleId::ROOT, from, to });
                }
                if fates.moves.len() > MOVED_BLOCKS {
                    return None;
                }
            }
        }
        Some(fates)
    }
}

/// Instances of blocks that have `count`: their indexes, by [`group_of`].
#[derive(Default)]
struct Instances(BTreeMap<String, BTreeSet<usize>>);

impl Instances {
    fn add(&mut self, group: String, index: usize) {
        self.0.entry(group).or_default().insert(index);
    }

    /// Whether `address` is one of them, or lies in one.
    fn holds(&self, address: &ResourceInstance) -> bool {
        indexes(address)
            .any(|(depth, index)| self.0.get(&group_of(address, depth)).is_some_and(|held| held.contains(&index)))
    }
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
        let is_zero = |arm: &Expr| matches!(&arm.kind, ExprKind::Literal(value) if value.same(&Value::number(0usize)));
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
                    as_reference(whole).filter(|reference| reference.rest.is_empty()).and_then(|reference| {
                        match &reference.subject {
                            Subject::Resource(resource) => Some(&module.resources.get(resource)?.repetition),
                            Subject::Module(name) => Some(&module.calls.get(*name)?.repetition),
                            _ => None,
                        }
                    });
                // Keys that come from a managed resource might not be known in a first plan.
                let is_managed = references(items).into_iter().any(is_managed_resource);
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

    /// The list as it is written, under the same condition as in [`List::guard`].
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
    fn for_values(values: &[(FrameId, Value)]) -> Option<Keying> {
        let first = values.iter().find_map(|(_, value)| value.children().first())?;
        let attribute_names = first.as_mapping().into_iter().flat_map(|mapping| mapping.keys().iter().cloned());
        let names =
            ["name", "key", "id"].into_iter().map(Rc::from).chain(attribute_names).filter(|name| is_identifier(name));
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
            let is_open = [collection, item, &key].iter().all(|value| value.marks().is_empty());
            key.as_shared_str().filter(|_| is_open).cloned()
        };
        let keys: Vec<_> = collection.as_sequence()?.items().iter().map(key_of).collect::<Option<_>>()?;
        (keys.iter().collect::<BTreeSet<_>>().len() == keys.len()).then_some(keys)
    }
}

fn is_managed_resource(traversal: &Traversal) -> bool {
    let subject = Reference::parse(traversal).map(|reference| reference.subject);
    matches!(subject, Ok(Subject::Resource(resource)) if resource.mode == Mode::Managed)
}
