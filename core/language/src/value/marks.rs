//! Sensitive, ephemeral and deprecated: facts that travel with a value through every operation.

use std::rc::Rc;

use super::{CauseId, Path, PathStep, Value};
use crate::order::Order;
use crate::source::Span;

/// Cheap to clone, and free when empty. Of two causes for one mark the first is kept.
#[derive(Clone, Debug, Default)]
pub struct Marks(Option<Rc<MarkSet>>);

#[derive(Clone, Debug, Default, PartialEq)]
struct MarkSet {
    sensitive: Option<CauseId>,
    ephemeral: Option<CauseId>,
    deprecated: Vec<Rc<Deprecation>>,
}

/// The value comes from a module's output that has a `deprecated` argument.
#[derive(Debug, PartialEq)]
pub struct Deprecation {
    /// `module.net.old_name`
    pub address: String,
    pub message: Rc<str>,
    pub declared: Span,
}

impl Marks {
    /// Only the sensitive mark, with the cause that explains it.
    pub fn sensitive(cause: CauseId) -> Marks {
        MarkSet { sensitive: Some(cause), ..MarkSet::default() }.into()
    }

    /// Only the ephemeral mark, with the cause that explains it.
    pub fn ephemeral(cause: CauseId) -> Marks {
        MarkSet { ephemeral: Some(cause), ..MarkSet::default() }.into()
    }

    /// Only the mark of one deprecation.
    pub fn deprecated(deprecation: Deprecation) -> Marks {
        MarkSet { deprecated: vec![Rc::new(deprecation)], ..MarkSet::default() }.into()
    }

    /// Whether there is no mark of any kind.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether the value must be hidden in output.
    pub fn is_sensitive(&self) -> bool {
        self.sensitive_cause().is_some()
    }

    /// Whether the value must be kept out of plans and state.
    pub fn is_ephemeral(&self) -> bool {
        self.ephemeral_cause().is_some()
    }

    /// Why the value is sensitive, if it is.
    pub fn sensitive_cause(&self) -> Option<CauseId> {
        self.0.as_ref()?.sensitive
    }

    /// Why the value is ephemeral, if it is.
    pub fn ephemeral_cause(&self) -> Option<CauseId> {
        self.0.as_ref()?.ephemeral
    }

    /// The deprecated things that the value was computed from, each once.
    pub fn deprecations(&self) -> &[Rc<Deprecation>] {
        self.0.as_ref().map_or(&[], |set| &set.deprecated)
    }

    /// Adds the marks of `other`. Where both have a mark, the cause that was here first is kept.
    pub fn add(&mut self, other: &Marks) {
        let Some(theirs) = &other.0 else { return };
        let Some(ours) = &mut self.0 else { return self.0 = Some(theirs.clone()) };
        if Rc::ptr_eq(ours, theirs) {
            return;
        }
        let ours = Rc::make_mut(ours);
        ours.sensitive = ours.sensitive.or(theirs.sensitive);
        ours.ephemeral = ours.ephemeral.or(theirs.ephemeral);
        for deprecation in &theirs.deprecated {
            if !ours.deprecated.contains(deprecation) {
                ours.deprecated.push(deprecation.clone());
            }
        }
    }

    /// The ephemeral and deprecated marks alone.
    pub fn without_sensitive(&self) -> Marks {
        self.changed(|set| set.sensitive = None)
    }

    /// The sensitive and deprecated marks alone.
    pub fn without_ephemeral(&self) -> Marks {
        self.changed(|set| set.ephemeral = None)
    }

    /// The sensitive and ephemeral marks alone.
    pub fn without_deprecated(&self) -> Marks {
        self.changed(|set| set.deprecated.clear())
    }

    /// The same marks, each with the cause that `change` gives for its present one.
    pub fn map_causes(&self, mut change: impl FnMut(CauseId) -> CauseId) -> Marks {
        self.changed(|set| {
            set.sensitive = set.sensitive.map(&mut change);
            set.ephemeral = set.ephemeral.map(&mut change);
        })
    }

    fn changed(&self, change: impl FnOnce(&mut MarkSet)) -> Marks {
        let Some(set) = &self.0 else { return Marks::default() };
        let mut set = MarkSet::clone(set);
        change(&mut set);
        set.into()
    }
}

impl From<MarkSet> for Marks {
    fn from(set: MarkSet) -> Marks {
        Marks((set != MarkSet::default()).then(|| Rc::new(set)))
    }
}

impl Value {
    /// The marks on this value itself, not those of its elements.
    pub fn marks(&self) -> &Marks {
        &self.marks
    }

    /// Whether there is a mark on it, or at any depth inside it.
    pub fn has_marks(&self) -> bool {
        !self.marks.is_empty() || self.holds_marks()
    }

    /// Adds `marks` to the value as a whole, keeping those that it has.
    pub fn marked(mut self, marks: &Marks) -> Value {
        self.marks.add(marks);
        self
    }

    /// Without its own marks. Its elements keep theirs.
    pub fn unmarked(&self) -> Value {
        self.data.clone().into()
    }

    /// The marks at any depth, together.
    pub fn deep_marks(&self) -> Marks {
        let mut marks = self.marks.clone();
        if self.holds_marks() {
            self.children().iter().for_each(|child| marks.add(&child.deep_marks()));
        }
        marks
    }

    /// The value with no marks, on it or anywhere inside it.
    pub fn unmarked_deep(&self) -> Value {
        if self.has_marks() { self.map_marks(&|_| Marks::default()) } else { self.clone() }
    }

    /// Replaces the marks of each marked part, at any depth.
    pub fn map_marks(&self, change: &dyn Fn(&Marks) -> Marks) -> Value {
        let mut value = self.unmarked();
        if self.holds_marks() {
            value = value.edited(|_, child| child.has_marks().then(|| child.map_marks(change)));
        }
        if self.marks.is_empty() { value } else { value.marked(&change(&self.marks)) }
    }

    /// Where the marks are, outer parts first.
    pub fn marked_paths(&self) -> Vec<(Path, Marks)> {
        let mut found = Vec::new();
        self.collect_marks(&mut Vec::new(), &mut found);
        found
    }

    /// Puts back what [`Value::marked_paths`] gave. A path that leads nowhere is passed over.
    pub fn marked_at(&self, paths: &[(Path, Marks)]) -> Value {
        let paths: Vec<_> = paths.iter().map(|(path, marks)| (path.as_slice(), marks)).collect();
        self.apply_marks(&paths)
    }

    fn holds_marks(&self) -> bool {
        self.stored_summary().is_some_and(|summary| summary.has_marks)
    }

    fn collect_marks(&self, path: &mut Path, found: &mut Vec<(Path, Marks)>) {
        if !self.marks.is_empty() {
            found.push((path.clone(), self.marks.clone()));
        }
        if !self.holds_marks() {
            return;
        }
        for (at, child) in self.children().iter().enumerate().filter(|(_, child)| child.has_marks()) {
            path.push(self.step_to(at));
            child.collect_marks(path, found);
            path.pop();
        }
    }

    fn apply_marks(&self, paths: &[(&[PathStep], &Marks)]) -> Value {
        let mut outermost = Marks::default();
        let mut inner = Vec::new();
        for (path, marks) in paths {
            match path.split_first() {
                None => outermost.add(marks),
                Some((step, rest)) => inner.extend(self.position_of(step).map(|at| (at, (rest, *marks)))),
            }
        }
        if inner.is_empty() {
            return self.clone().marked(&outermost);
        }
        inner.order_by_key(|(at, _)| *at);
        let mut children = self.children().to_vec();
        for group in inner.chunk_by(|a, b| a.0 == b.0) {
            let paths: Vec<_> = group.iter().map(|(_, path)| *path).collect();
            children[group[0].0] = children[group[0].0].apply_marks(&paths);
        }
        self.with_children(children).marked(&outermost)
    }
}
