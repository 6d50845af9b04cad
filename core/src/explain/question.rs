//! Decides what there is to explain about an instance, an attribute or a value: one chain for each thing.

use planpad_language::config::{IgnoreChanges, ModuleId};
use planpad_language::value::{CauseId, Path, PathStep, Value};
use planpad_planner::graph::Kind;
use planpad_planner::plan::{Action, Change, Invocation, PlanMode};
use planpad_planner::render;
use planpad_planner::walk::FrameId;

use super::actions::{differs, sides};
use super::changed::first_difference;
use super::site::name_of;
use super::trace::{Chain, End, Quality, Spot, Step, Tracer};
use super::words::{self, part};
use crate::analysis::Subject;

/// Of the reasons for one change, or the parts of one value, this many get a chain.
pub(super) const MOST_CHAINS: usize = 6;

impl<'p> Tracer<'p> {
    /// `path` is as a line of the entry's diff has it. With `is_prior` that line is about the old value alone.
    pub(super) fn about_entry(&self, subject: Subject, path: Option<&str>, is_prior: bool) -> Vec<Chain> {
        let (plan, path) = (&self.planner.plan, path.map(|text| self.read_path(text)));
        match (subject, path) {
            (Subject::Change(at), None) => self.about_change(&plan.changes[at]),
            (Subject::Change(at), Some(path)) if path == [PathStep::Attribute("create_before_destroy".into())] => {
                Vec::from_iter(self.about_inheritance(&plan.changes[at]))
            }
            (Subject::Change(at), Some(path)) => self.about_attribute(&plan.changes[at], &path, is_prior),
            (Subject::Drift(at), Some(path)) => self.about_attribute(&plan.drift[at], &path, true),
            (Subject::Drift(at), None) => {
                let Change { address, action, .. } = &plan.drift[at];
                let found =
                    if *action == Action::Delete { "no longer exists" } else { "is no longer as the state has it" };
                match action {
                    Action::NoOp => self.about_change(&plan.drift[at]),
                    _ => vec![self.single(
                        self.in_state(address),
                        End::Drift,
                        format!("refreshing found that `{address}` {found}"),
                    )],
                }
            }
            (Subject::Invocation(at), Some(path)) => self.about_attribute(&plan.invocations[at].change, &path, false),
            (Subject::Invocation(at), None) => vec![self.about_invocation(&plan.invocations[at])],
            (Subject::Output(at), path) => self.about_output(&plan.outputs[at].name, &path.unwrap_or_default()),
            (Subject::Blocked(id), _) => vec![self.chain("", &mut |_| Step::Failure(id))],
            (Subject::Held(at), _) => vec![self.about_held(&self.planner.held[at])],
        }
    }

    /// A chain for each reason for `change`, and one more if it inherits `create_before_destroy`.
    pub(super) fn about_change(&self, change: &'p Change) -> Vec<Chain> {
        let reasons = self.reasons(change);
        let mut chains: Vec<_> = reasons
            .iter()
            .take(MOST_CHAINS)
            .map(|path| self.chain("", &mut |chain| self.by_argument(chain, change, path)))
            .collect();
        if chains.is_empty() && (change.action != Action::NoOp || render::is_shown(change)) {
            chains.push(self.chain("", &mut |_| Step::Action(change)));
        }
        chains.extend(self.about_inheritance(change));
        chains.extend(self.about_refusal(change));
        chains
    }

    /// Leads from an action to the change that triggers it, and on to the reason for that.
    pub(super) fn about_invocation(&self, Invocation { change, trigger, .. }: &Invocation) -> Chain {
        let action = &change.address;
        let changes = &self.planner.plan.changes;
        let cause = trigger
            .as_ref()
            .and_then(|firing| Some((firing, changes.iter().find(|other| other.address == firing.resource)?)));
        let Some((firing, cause)) = cause else {
            let words = format!("`{action}` is invoked because the plan was given `-invoke` for it");
            return self.single(self.place_of(action, &[]), End::Option, words);
        };
        self.chain("", &mut |chain| {
            let (event, resource) = (firing.event.keyword(), &firing.resource);
            chain.say(
                Some(firing.span),
                format!("`{action}` is invoked because `{resource}` has a trigger for `{event}`"),
            );
            Step::Action(cause)
        })
    }

    /// Why the cloud will refuse `change`, ending at the other object.
    fn about_refusal(&self, change: &Change) -> Option<Chain> {
        let foreseen = (change.action != Action::NoOp).then(|| planpad_planner::apply::foresee(self.planner))?;
        let (address, error) = foreseen.into_iter().find(|(address, _)| **address == change.address)?;
        let place = error.span.or_else(|| self.place_of(address, &[]));
        let mut chain = self.single(place, End::Refusal, error.detail.trim_end_matches('.').to_owned());
        // The last label is on the other object. A delete has one before it, on its own block.
        if let Some(other) = error.labels.last().filter(|label| error.span.is_some() || Some(label.span) != place) {
            chain.say(Some(other.span), format!("the cloud refuses `{address}` because {}", other.message));
        }
        Some(chain)
    }

    fn about_inheritance(&self, change: &Change) -> Option<Chain> {
        let id = self.node_of(&change.address).filter(|_| change.action == Action::CreateThenDelete)?;
        let is_written = self.graph.block(self.config, id).create_before_destroy == Some(true);
        (!is_written)
            .then(|| self.chain("", &mut |chain| self.creates_first(chain, &format!("`{}`", change.address), id)))
    }

    /// Chains for why the value at `path` forces replacement, is hidden or is unknown, or else why it changes or not.
    pub(super) fn about_attribute(&self, change: &'p Change, path: &[PathStep], is_prior: bool) -> Vec<Chain> {
        let (address, schema, (before, after)) = (&change.address, &change.schema.block, sides(change));
        let mut chains = Vec::new();
        // A name matches whether it is an attribute or a map's key. Either path may be the longer one.
        let is_same_step = |(forcing, asked): (&PathStep, &PathStep)| {
            forcing == asked || name_of(forcing).is_some() && name_of(forcing) == name_of(asked)
        };
        let forcing = change.replace_paths.iter().filter(|forcing| forcing.iter().zip(path).all(is_same_step));
        for forcing_path in forcing.take(MOST_CHAINS) {
            let is_inside =
                path.len() > forcing_path.len() && !is_prior && differs(&part(&before, path), &part(&after, path));
            if is_inside || path.len() <= forcing_path.len() || is_prior {
                chains.push(self.chain("", &mut |chain| {
                    self.by_argument(chain, change, if is_inside { path } else { forcing_path })
                }));
            }
        }
        let is_forcing = !chains.is_empty();
        let is_asked = |(found, _): &(Path, CauseId)| !is_forcing || found.len() <= path.len();
        let secrets = |side: &Value| {
            Quality::Sensitive.parts(side, path, MOST_CHAINS).into_iter().filter(is_asked).collect::<Vec<_>>()
        };
        let planned = if is_prior { Vec::new() } else { secrets(&after) };
        let stored = if planned.is_empty() { secrets(&before) } else { Vec::new() };
        // OpenTofu prints a block that becomes unknown with the attributes of the block around it.
        let stray = if part(&after, path).is_known() { &[] } else { &path[path.len().saturating_sub(1)..] };
        let write_only = [path, stray]
            .into_iter()
            .find(|candidate| schema.is_write_only(candidate))
            .map(|write_only_path| (write_only_path.to_vec(), CauseId::NONE));
        let planned_secrets = planned.into_iter().map(|secret| (secret, true));
        let other_secrets = stored.into_iter().chain(write_only).map(|secret| (secret, false));
        for ((path, cause), is_planned) in planned_secrets.chain(other_secrets) {
            chains.push(self.chain(Quality::Sensitive.opening(), &mut |chain| {
                match self.spot_of(address, path.clone()) {
                    Some(spot) if is_planned => Step::Has(spot, Quality::Sensitive, cause),
                    _ => self
                        .by_schema(chain, address, schema, &path)
                        .unwrap_or_else(|| self.by_state(chain, address, schema, &path)),
                }
            }));
        }
        let Some(spot) = self.spot_of(address, path.to_vec()).filter(|_| !is_prior) else { return chains };
        // An argument that forces replacement by being unknown has just been followed.
        let is_followed =
            is_forcing && self.written_value(&spot).is_some_and(|config| !part(&config, path).is_wholly_known());
        if !is_followed && (!is_forcing || !part(&after, path).is_known()) {
            chains.extend(self.about_parts(&spot, &self.walk.exposed(spot.id, change.after.clone()), Quality::Unknown));
        }
        if chains.is_empty()
            && !change.before.is_null()
            && !change.after.is_null()
            && differs(&part(&before, path), &part(&after, path))
        {
            chains.push(self.chain("", &mut |chain| {
                let (path, words) = self.difference(chain, change, path);
                chain.say_change(self.place_of(address, &path), words::attribute(address, &path), words);
                self.new_value(change, path)
            }));
        }
        if chains.is_empty() {
            chains.extend(self.about_ignoring(&spot, change));
        }
        chains
    }

    /// Chains for why the root output `name` is removed, hidden, unknown or changed.
    pub(super) fn about_output(&self, name: &str, path: &[PathStep]) -> Vec<Chain> {
        let root = self.config.root();
        let change = self.planner.plan.outputs.iter().find(|change| *change.name == *name);
        let stored =
            |words: &str| self.single(self.output_in_state(name), End::State, format!("`output.{name}` {words}"));
        let was_sensitive = self.planner.previous.outputs.get(name).is_some_and(|stored| stored.sensitive);
        let secrecy = || was_sensitive.then(|| stored("is hidden because the state records it as sensitive"));
        let found = root.outputs.get_full(name).filter(|_| change.is_none_or(|change| change.action != Action::Delete));
        let Some((index, _, output)) = found else {
            let reason = if self.planner.plan.mode == PlanMode::Destroy {
                "this plan was made with `-destroy`"
            } else {
                "the configuration no longer has its block"
            };
            return [stored(&format!("is removed because {reason}"))].into_iter().chain(secrecy()).collect();
        };
        let spot = Spot {
            path: path.to_vec(),
            ..Spot::new(FrameId::ROOT, self.graph.node(ModuleId::ROOT, Kind::Output, index))
        };
        let mut chains = self.about_value(&spot);
        if output.sensitive
            && !self.has_failed(spot.id)
            && self
                .walk
                .get(FrameId::ROOT, spot.id)
                .is_none_or(|value| Quality::Sensitive.parts(value, path, 1).is_empty())
        {
            chains.insert(
                0,
                self.chain(Quality::Sensitive.opening(), &mut |_| {
                    Step::Has(spot.clone(), Quality::Sensitive, CauseId::NONE)
                }),
            );
        }
        chains.extend(secrecy().filter(|_| !output.sensitive));
        let changed = change.filter(|output_change| {
            output_change.action == Action::Update
                && chains.is_empty()
                && !part(&output_change.before, path).same(&part(&output_change.after, path))
        });
        chains.extend(changed.map(|change| {
            let path = [path, &first_difference(&part(&change.before, path), &part(&change.after, path))].concat();
            let (before, after, spot) =
                (part(&change.before, &path), part(&change.after, &path), Spot { path, ..spot });
            self.chain("", &mut |chain| {
                let words = chain.show_change(&before, &after);
                chain.say_change(Some(output.header), self.name(&spot), words);
                Step::Changed(spot.clone(), Some(before.clone()))
            })
        }));
        chains
    }

    /// For a variable, a local value or an output.
    pub(super) fn about_value(&self, spot: &Spot) -> Vec<Chain> {
        match self.walk.get(spot.frame, spot.id) {
            Some(value) => self.about_qualities(spot, value),
            None => Vec::from_iter(self.has_failed(spot.id).then(|| self.chain("", &mut |_| Step::Failure(spot.id)))),
        }
    }

    /// A chain for each part of `value` that is sensitive, ephemeral or unknown.
    pub(super) fn about_qualities(&self, spot: &Spot, value: &Value) -> Vec<Chain> {
        [Quality::Sensitive, Quality::Ephemeral, Quality::Unknown]
            .into_iter()
            .flat_map(|quality| self.about_parts(spot, value, quality))
            .collect()
    }

    /// For an object that the plan leaves alone because the configuration has text that cannot be read.
    pub(super) fn about_held(&self, address: &planpad_language::address::ResourceInstance) -> Chain {
        let message = format!(
            "`{address}` is left as it is because part of the configuration cannot be read, and may still declare or move it"
        );
        self.single(self.in_state(address), End::Error, message)
    }

    /// A chain of one link.
    pub(super) fn single(&self, span: Option<planpad_language::source::Span>, end: End, message: String) -> Chain {
        let mut chain = Chain::default();
        chain.say(span, message);
        chain.end = end;
        chain
    }

    fn about_parts(&self, spot: &Spot, value: &Value, quality: Quality) -> Vec<Chain> {
        let chain = |(path, cause): (Path, CauseId)| {
            self.chain(quality.opening(), &mut |_| {
                Step::Has(Spot { path: path.clone(), ..spot.clone() }, quality, cause)
            })
        };
        quality.parts(value, &spot.path, MOST_CHAINS).into_iter().map(chain).collect()
    }

    /// For an attribute that does not become what is written.
    fn about_ignoring(&self, spot: &Spot, change: &Change) -> Option<Chain> {
        let (block, written) = (self.graph.block(self.config, spot.id), part(&self.written_value(spot)?, &spot.path));
        let is_same_name = |(ignored, asked): (&PathStep, &PathStep)| name_of(ignored) == name_of(asked);
        let span = match &block.ignore_changes {
            _ if change.before.is_null() || change.action.is_replace() || written.is_null() => return None,
            _ if written.same(&part(&change.after, &spot.path)) => return None,
            IgnoreChanges::All => self.argument_in(block.header, "ignore_changes"),
            IgnoreChanges::Paths(paths) => {
                paths.iter().find(|(_, ignored)| ignored.iter().zip(&spot.path).all(is_same_name))?.0.span()
            }
        };
        let message =
            format!("{} keeps its value, whatever its block says, because `ignore_changes` covers it", self.name(spot));
        Some(self.single(Some(span), End::Written, message))
    }

    fn read_path(&self, text: &str) -> Path {
        let source = self.cx.sources.add("<address>", format!("value{text}").as_bytes().into());
        let traversal = planpad_language::syntax::parse_expression(&source).0.as_traversal();
        traversal.iter().flat_map(|traversal| &traversal.steps).map_while(planpad_planner::plan::path_step).collect()
    }
}
