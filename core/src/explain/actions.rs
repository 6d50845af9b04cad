//! Why an instance is created, updated or replaced.

use planpad_language::cause::Origin;
use planpad_language::value::{Path, PathStep, Value};
use planpad_planner::plan::{Action, Change, Reason};
use planpad_planner::render::for_print;

use super::changed::first_difference;
use super::trace::{Chain, End, Quality, Step, Tracer};
use super::words::Difference;
use super::words::{self, part};

impl<'p> Tracer<'p> {
    /// Says why `change` has its action. Where there are several reasons, it follows the first.
    pub(super) fn action(&self, chain: &mut Chain, change: &'p Change) -> Step<'p> {
        let (address, header) = (&change.address, self.place_of(&change.address, &[]));
        let (span, predicate, end) = match (change.action, change.reason) {
            (Action::Delete | Action::Forget, _) => return self.removal(chain, change),
            (Action::Read, _) => return self.deferral(chain, change),
            (_, Some(Reason::ReplaceByTriggers)) => return self.triggered(chain, change),
            (_, Some(Reason::ReplaceBecauseTainted)) => (
                self.in_state(address),
                "is replaced because the state marks it as tainted, by `taint` or a failed create",
                End::State,
            ),
            (_, Some(Reason::ReplaceByRequest)) => {
                (header, "is replaced because the plan was given `-replace` for it", End::Option)
            }
            (Action::Create, _)
                if self.planner.previous.instances.get(address).is_some_and(|stored| stored.current.is_some()) =>
            {
                (
                    header,
                    "is created again because refreshing found that the object in the state no longer exists",
                    End::Drift,
                )
            }
            (Action::Create, _) => {
                (header, "is created because the state has no object at this address", End::Creation)
            }
            (Action::NoOp, _) => return self.relocation(chain, change),
            _ => match self.reasons(change).first() {
                Some(path) => return self.by_argument(chain, change, path),
                None => {
                    (header, "is updated because its provider plans a change with no argument changed", End::Schema)
                }
            },
        };
        chain.say(span, format!("`{address}` {predicate}"));
        Step::End(end)
    }

    /// The attributes that call for an update or a replacement. What the provider then works out anew is left out.
    pub(super) fn reasons(&self, change: &Change) -> Vec<Path> {
        if change.action.is_replace() {
            let is_forced = change.reason == Some(Reason::ReplaceBecauseCannotUpdate);
            return if is_forced { change.replace_paths.clone() } else { Vec::new() };
        }
        let config = self.spot_of(&change.address, Path::new()).and_then(|spot| self.written_value(&spot));
        let sides = sides(change);
        let paths = (0..change.after.children().len())
            .filter(|_| change.action == Action::Update)
            .map(|at| vec![change.after.step_to(at)]);
        let differing: Vec<_> = paths.filter(|path| differs(&part(&sides.0, path), &part(&sides.1, path))).collect();
        let is_argument = |path: &&Path| {
            config.as_ref().is_some_and(|written| !part(written, path).is_null()) || part(&change.after, path).is_null()
        };
        let is_known = |path: &&Path| part(&change.after, path).is_wholly_known();
        let arguments: Vec<_> = differing.iter().filter(is_argument).cloned().collect();
        if arguments.is_empty() { differing.iter().filter(is_known).cloned().collect() } else { arguments }
    }

    /// `path` is one of [`Tracer::reasons`], or lies inside one.
    pub(super) fn by_argument(&self, chain: &mut Chain, change: &'p Change, path: &[PathStep]) -> Step<'p> {
        // It is the first plan of a replacement that calls for it. The second differs wherever the provider decides.
        let proposal = change.action.is_replace().then(|| self.proposal(change)).flatten();
        let first = proposal.as_ref().map(|proposal| proposal.first_plan.marked_at(&proposal.wanted.marked_paths()));
        let compared = Change { after: first.unwrap_or_else(|| change.after.clone()), ..change.clone() };
        let (path, mut words) = self.difference(chain, &compared, path);
        let config = || self.written_value(&self.spot_of(&change.address, Path::new())?);
        if matches!(words, Difference::BecomesUnknown)
            && config().is_some_and(|config| part(&config, &path).is_wholly_known())
        {
            words = Difference::Other(words::CHANGES.to_owned());
        }
        let (address, name) = (&change.address, words::argument(&path));
        let message = match change.action.is_replace() {
            true => format!("`{address}` must be replaced because {name}, which the provider cannot change in place,"),
            false => format!("`{address}` is updated because {name}"),
        };
        chain.say_change(self.place_of(address, &path), message, words);
        self.new_value(change, path)
    }

    /// The innermost path that differs, and words for how.
    pub(super) fn difference(&self, chain: &mut Chain, change: &Change, path: &[PathStep]) -> (Path, Difference) {
        if change.schema.block.is_write_only(path) {
            chain.is_secret = true;
            return (path.to_vec(), Difference::Other("is given a write-only value".to_owned()));
        }
        let (before, after) = sides(change);
        let path = [path, &first_difference(&part(&before, path), &part(&after, path))].concat();
        let words = chain.show_change(&part(&before, &path), &part(&after, &path));
        (path, words)
    }

    /// The step that accounts for what the plan has at `path`.
    pub(super) fn new_value(&self, change: &'p Change, path: Path) -> Step<'p> {
        let Some(mut spot) = self.spot_of(&change.address, path) else { return Step::End(End::State) };
        let (before, after) = (part(&change.before, &spot.path), part(&change.after, &spot.path));
        // The second plan of a replacement leaves unknown what the provider would fill in, which is no reason for it.
        let source = if change.action.is_replace() { self.written_value(&spot) } else { None };
        // A value that differs though its content is the same can only have changed in sensitivity.
        let quality = if before.same(&after) { Quality::Sensitive } else { Quality::Unknown };
        let source = source.as_ref().unwrap_or(&change.after);
        let is_computed_here = |cause| match self.cx.causes.root(cause) {
            Some((Origin::Computed(owner), _)) => *owner == change.address.to_string(),
            _ => false,
        };
        let found = quality.parts(source, &spot.path, 64).into_iter().find(|(_, cause)| !is_computed_here(*cause));
        match found {
            Some((path, cause)) => {
                spot.path = path;
                Step::Has(spot, quality, cause)
            }
            None => Step::Changed(spot, Some(before)),
        }
    }

    fn triggered(&self, chain: &mut Chain, change: &'p Change) -> Step<'p> {
        let trigger = self.planner.triggers.get(&change.address);
        let Some((trigger, target)) = trigger.and_then(|trigger| Some((trigger, self.change(&trigger.target)?))) else {
            return Step::End(End::Lost);
        };
        let words = match target.action {
            _ if !trigger.path.is_empty() => self.difference(chain, target, &trigger.path).1,
            Action::Update => Difference::Other("is updated".to_owned()),
            _ => Difference::Other("is replaced".to_owned()),
        };
        let name = words::attribute(&trigger.target, &trigger.path);
        let message =
            format!("`{}` is replaced because its `replace_triggered_by` names {name}, which", change.address);
        chain.say_change(Some(trigger.span), message, words);
        let unknown = Quality::Unknown.parts(&target.after, &trigger.path, 1).pop();
        match unknown.and_then(|(path, cause)| Some((self.spot_of(&target.address, path)?, cause))) {
            _ if trigger.path.is_empty() => Step::Action(target),
            Some((spot, cause)) => Step::Has(spot, Quality::Unknown, cause),
            None => self.new_value(target, trigger.path.clone()),
        }
    }

    /// For an instance that is only imported or moved.
    fn relocation(&self, chain: &mut Chain, change: &Change) -> Step<'p> {
        let address = &change.address;
        if let Some(id) = &change.importing {
            let imports = self.node_of(address).map_or(&[][..], |node| &self.graph.binding(node).imports);
            let span = imports.first().map(|&at| self.config.root().imports[at].header);
            chain.say(span, format!("`{address}` is imported because an `import` block gives it the id `{id}`, and the state has no object here"));
        } else if let Some(from) = &change.moved_from {
            let span = self.move_of(from);
            let is_implied = span.is_none_or(|span| {
                self.config.modules.iter().flat_map(|node| &node.module.moved).all(|moved| moved.header != span)
            });
            let reason = if is_implied { "`count` was added or taken away" } else { "a `moved` block says so" };
            chain.say(span, format!("`{from}` moves to `{address}` because {reason}"));
        }
        Step::End(End::Written)
    }
}

/// Before and after, with all that the plan hides marked.
pub(super) fn sides(change: &Change) -> (Value, Value) {
    (for_print(&change.schema.block, &change.before), for_print(&change.schema.block, &change.after))
}

/// In content, or in where the sensitive parts are.
pub(super) fn differs(before: &Value, after: &Value) -> bool {
    let secrets = |value| Quality::Sensitive.parts(value, &[], usize::MAX).into_iter().map(|(path, _)| path);
    !(before.same(after) || before.is_null() && after.is_null() && before.is_dynamic())
        || !secrets(before).eq(secrets(after))
}
