//! One place in the old and the new value, and the steps from it to the places inside.

use std::collections::VecDeque;

use planpad_language::dialect::{Switch, Switches};
use planpad_language::order::Order;
use planpad_language::schema::Block;
use planpad_language::value::{Path, PathStep, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Diff, Edit, Kind, Node, Secret, Shape, align};

/// The old and the new value at one place, and what the places around it say about how to show it.
#[derive(Clone, Default)]
pub struct Pair<'a> {
    pub switches: Switches,
    pub before: Side<'a>,
    pub after: Side<'a>,
    /// The new value is not known yet.
    pub is_unknown: bool,
    /// A whole object becomes unknown, so each attribute of this schema does.
    pub unknown_attributes: Option<&'a Block>,
    pub position: Option<usize>,
    /// Whether an empty string stays one even in a dialect that takes it for null. Keys pass this on, and indexes do not.
    pub keeps_empty_strings: bool,
    /// Inside a sensitive value, where further marks say nothing.
    ignores_marks: bool,
    /// What is left of each path that forces replacement.
    replace: Vec<&'a [PathStep]>,
    /// What is left of each path whose changes are to be shown. `None` for all.
    relevant: Option<Vec<&'a [PathStep]>>,
}

/// The old or the new half of a [`Pair`].
#[derive(Clone, Copy, Default)]
pub struct Side<'a> {
    /// Neither null nor unknown.
    pub node: Option<Node<'a>>,
    /// An element or an entry is there, even if it is null.
    pub is_listed: bool,
    pub is_sensitive: bool,
}

impl<'a> Side<'a> {
    /// Whether there is anything on this side, if only a null element.
    pub fn exists(self) -> bool {
        self.is_listed || self.node.is_some()
    }

    /// The kind of JSON on this side, which is null if there is nothing.
    pub fn kind(self) -> Kind {
        self.node.map_or(Kind::Null, Node::kind)
    }

    fn items(self) -> Vec<Node<'a>> {
        self.node.into_iter().flat_map(Node::items).collect()
    }
}

impl<'a> Pair<'a> {
    /// The pair at the top of two values.
    pub fn of_values(before: &'a Value, after: &'a Value, switches: Switches) -> Pair<'a> {
        Pair::of_nodes(Some(Node::Value(before)), Some(Node::Value(after)), switches)
    }

    /// The pair at the top of two nodes, either of which may be missing.
    pub fn of_nodes(before: Option<Node<'a>>, after: Option<Node<'a>>, switches: Switches) -> Pair<'a> {
        Pair { switches, ..Pair::default() }.inner(before, after).unlisted()
    }

    /// Sets the paths, from this place, that force replacement.
    pub fn replaced_at(self, paths: &'a [Path]) -> Pair<'a> {
        Pair { replace: paths.iter().map(Vec::as_slice).collect(), ..self }
    }

    /// Changes elsewhere are not shown.
    pub fn only_at(self, paths: Vec<&'a [PathStep]>) -> Pair<'a> {
        Pair { relevant: paths.iter().all(|path| !path.is_empty()).then_some(paths), ..self }
    }

    /// Sets whether both sides are sensitive, whatever their marks say.
    pub fn sensitive_if(mut self, is_sensitive: bool) -> Pair<'a> {
        self.before.is_sensitive = is_sensitive;
        self.after.is_sensitive = is_sensitive;
        self
    }

    /// From here on, if `keeps`.
    pub fn keeping_empty_strings(self, keeps: bool) -> Pair<'a> {
        Pair { keeps_empty_strings: self.keeps_empty_strings || keeps, ..self }
    }

    /// Treats null as absent, as is right for an attribute.
    pub(super) fn unlisted(mut self) -> Pair<'a> {
        self.before.is_listed = false;
        self.after.is_listed = false;
        self
    }

    /// Treats an empty string as null, since the legacy SDK cannot tell the two apart.
    pub(super) fn without_empty_strings(mut self) -> Pair<'a> {
        for side in [&mut self.before, &mut self.after] {
            side.node.take_if(|node| node.as_str() == Some(""));
        }
        self
    }

    /// Forgets that anything here forces replacement.
    pub(super) fn unforced(self) -> Pair<'a> {
        Pair { replace: Vec::new(), ..self }
    }

    pub(super) fn removal(&self) -> Pair<'a> {
        Pair { after: Side::default(), is_unknown: false, unknown_attributes: None, ..self.clone() }
    }

    pub(super) fn addition(&self) -> Pair<'a> {
        Pair { before: Side::default(), ..self.clone() }
    }

    pub(super) fn is_null(&self) -> bool {
        self.before.node.is_none() && self.after.node.is_none()
    }

    pub(super) fn forces_replacement(&self) -> bool {
        self.replace.iter().any(|path| path.is_empty())
    }

    pub(super) fn diff(&self, edit: Edit, shape: Shape<'a>) -> Diff<'a> {
        Diff { edit, forces_replacement: self.forces_replacement(), position: self.position, shape }
    }

    /// The edit of a collection itself, before its members are counted.
    pub(super) fn outer_edit(&self) -> Edit {
        match (self.before.node, self.after.node) {
            (None, Some(_)) => Edit::Add,
            (Some(_), None) => Edit::Remove,
            _ => Edit::Keep,
        }
    }

    pub(super) fn primitive(&self, is_string: bool) -> Diff<'a> {
        let (before, after) = (self.before.node, self.after.node);
        let edit = match (self.before.exists(), self.after.exists()) {
            (false, true) => Edit::Add,
            (true, false) => Edit::Remove,
            _ if before.map(Node::text) == after.map(Node::text) => Edit::Keep,
            _ => Edit::Change,
        };
        let shape = match is_string {
            true => Shape::String(before.and_then(Node::as_str), after.and_then(Node::as_str)),
            false => Shape::Scalar(before, after),
        };
        self.diff(edit, shape)
    }

    /// If either side is sensitive: the edit to show, and what `compare` finds behind the marks.
    pub(super) fn secret(&self, compare: &dyn Fn(&Pair<'a>) -> Diff<'a>) -> Option<(Edit, Secret)> {
        let (was_sensitive, is_sensitive) = (self.before.is_sensitive, self.after.is_sensitive);
        if !was_sensitive && !is_sensitive {
            return None;
        }
        let content =
            compare(&Pair { ignores_marks: true, keeps_empty_strings: false, ..self.clone() }.sensitive_if(false)).edit;
        let secret = Secret { was_sensitive, is_sensitive, content };
        Some((if self.before.exists() || self.after.exists() { secret.edit() } else { content }, secret))
    }

    /// Of both sides, in order. Without `with_unknown`, a key that only holds an unknown is left out.
    pub(super) fn keys(&self, with_unknown: bool) -> Vec<&'a str> {
        let entries = self.before.node.into_iter().chain(self.after.node).flat_map(Node::entries);
        let mut keys: Vec<_> =
            entries.filter(|(_, node)| with_unknown || !node.is_unknown()).map(|(key, _)| key).collect();
        keys.order();
        keys.dedup();
        keys
    }

    pub(super) fn entry(&self, key: &str) -> Pair<'a> {
        let [before, after] = [self.before, self.after].map(|side| side.node?.get(key));
        let mut pair = Pair { keeps_empty_strings: self.keeps_empty_strings, ..self.inner(before, after) };
        pair.is_unknown |= self.unknown_attributes.is_some_and(|block| block.attribute(key).is_some());
        self.follow(pair, &|step| matches!(step, PathStep::Attribute(name) | PathStep::Key(name) if **name == *key))
            .unchanged_unless_relevant()
    }

    /// The elements of both sides, paired by position.
    pub(super) fn by_position(&self) -> impl Iterator<Item = Pair<'a>> {
        let count = |side: Side| side.node.map_or(0, |node| node.items().count());
        (0..count(self.before).max(count(self.after))).map(|at| self.position(at))
    }

    pub(super) fn position(&self, at: usize) -> Pair<'a> {
        self.element(Some(at), Some(at)).unchanged_unless_relevant()
    }

    /// The elements of both sides in order, with equal ones paired. So are neighbours that are `alike`, and strings
    /// that have a line in common.
    pub(super) fn by_order(&self, alike: impl Fn(Node, Node) -> bool) -> impl Iterator<Item = Pair<'a>> {
        let (before, after) = (self.before.items(), self.after.items());
        let (old, new) = classes(&before, &after);
        let pairs_texts = self.switches.has(Switch::MultilineElementsPaired);
        let pairs = align(&old, &new, self.switches, &|old_at, new_at| {
            alike(before[old_at], after[new_at]) || pairs_texts && share_a_line(before[old_at], after[new_at])
        });
        pairs.into_iter().map(|(old_at, new_at)| self.element(old_at, new_at))
    }

    /// The old elements, each with its equal if it has one, and then the remaining new ones.
    pub(super) fn by_content(&self) -> impl Iterator<Item = Pair<'a>> {
        let (before, after) = (self.before.items(), self.after.items());
        let (old, new) = classes(&before, &after);
        let mut waiting: FxHashMap<u32, VecDeque<usize>> = FxHashMap::default();
        // An unknown element equals nothing, so it is never paired with an old one.
        for new_at in (0..after.len()).filter(|&new_at| !before.is_empty() && !after[new_at].is_unknown()) {
            waiting.entry(new[new_at]).or_default().push_back(new_at);
        }
        let mut is_paired = vec![false; after.len()];
        let mut pairs = Vec::with_capacity(before.len().max(after.len()));
        for (old_at, class) in old.iter().enumerate() {
            let new_at =
                waiting.get_mut(class).and_then(VecDeque::pop_front).inspect(|&new_at| is_paired[new_at] = true);
            pairs.push((Some(old_at), new_at));
        }
        pairs.extend((0..after.len()).filter(|&new_at| !is_paired[new_at]).map(|new_at| (None, Some(new_at))));
        pairs.into_iter().map(|(old_at, new_at)| self.element(old_at, new_at).wholly_relevant())
    }

    pub(super) fn wholly_relevant(self) -> Pair<'a> {
        Pair { relevant: None, ..self }
    }

    fn element(&self, old: Option<usize>, new: Option<usize>) -> Pair<'a> {
        let (before, after) = (
            old.and_then(|old_at| self.before.node?.item(old_at)),
            new.and_then(|new_at| self.after.node?.item(new_at)),
        );
        let at = if before.is_some() { old } else { new };
        self.follow(Pair { position: new.or(old), ..self.inner(before, after) }, &|step| match step {
            PathStep::Index(index) => Some(*index) == at,
            PathStep::Attribute(text) | PathStep::Key(text) => text.parse().ok() == at,
        })
    }

    fn inner(&self, before: Option<Node<'a>>, after: Option<Node<'a>>) -> Pair<'a> {
        let side = |node: Option<Node<'a>>| Side {
            node: node.filter(|node| node.kind() != Kind::Null),
            is_listed: node.is_some(),
            is_sensitive: !self.ignores_marks && node.is_some_and(Node::is_sensitive),
        };
        Pair {
            before: side(before),
            after: side(after),
            is_unknown: after.is_some_and(Node::is_unknown),
            ignores_marks: self.ignores_marks,
            switches: self.switches,
            ..Pair::default()
        }
    }

    /// Gives `inner` the rest of each path that leads to it.
    fn follow(&self, mut inner: Pair<'a>, leads_there: &dyn Fn(&PathStep) -> bool) -> Pair<'a> {
        let rests = |paths: &[&'a [PathStep]]| {
            paths.iter().filter(|path| path.first().is_some_and(leads_there)).map(|path| &path[1..]).collect()
        };
        inner.replace = rests(&self.replace);
        match &self.relevant {
            Some(paths) => inner.only_at(rests(paths)),
            None => inner,
        }
    }

    fn unchanged_unless_relevant(self) -> Pair<'a> {
        match &self.relevant {
            Some(paths) if paths.is_empty() => Pair { after: self.before, is_unknown: false, ..self },
            _ => self,
        }
    }
}

/// A number for each element, such that an old and a new one are equal exactly when their numbers are.
fn classes(before: &[Node], after: &[Node]) -> (Vec<u32>, Vec<u32>) {
    if before.is_empty() || after.is_empty() {
        return (vec![0; before.len()], vec![1; after.len()]);
    }
    let mut seen: FxHashMap<Vec<u8>, u32> = FxHashMap::default();
    let mut class = |node: &Node| {
        let mut identity = Vec::new();
        node.write_identity(&mut identity);
        let next = seen.len() as u32;
        *seen.entry(identity).or_insert(next)
    };
    (before.iter().map(&mut class).collect(), after.iter().map(&mut class).collect())
}

fn share_a_line(before: Node, after: Node) -> bool {
    let Some((before, after)) = before.as_str().zip(after.as_str()) else { return false };
    if !before.contains('\n') && !after.contains('\n') {
        return false;
    }
    let lines: FxHashSet<&str> = before.split('\n').collect();
    after.split('\n').any(|line| lines.contains(line))
}
