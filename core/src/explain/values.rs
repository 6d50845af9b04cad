//! Follows an unknown or a mark from one declaration to the next.
//!
//! A cause records only the references that gave it bare, and none that carried it inside a collection. So the next
//! declaration is found by looking into what each reference holds, for a cause that this one descends from.

use planpad_language::address::ResourceInstance;
use planpad_language::cause::{Cause, Origin};
use planpad_language::schema::{Block, Trust};
use planpad_language::source::Span;
use planpad_language::syntax::ExprKind;
use planpad_language::value::{CauseId, PathStep};
use planpad_planner::graph::Kind;
use planpad_planner::plan::{Action, PlanMode};

use super::site::{Mention, Site};
use super::trace::{Chain, End, Quality, Spot, Step, Tracer};

/// More than the references that one expression can pass a value through.
const NEAR_CAUSES: usize = 256;

/// The reference that brings a cause into an expression.
struct Carrier {
    span: Span,
    /// If it is the whole expression, how many steps further in the cause is.
    depth: Option<usize>,
    spot: Spot,
    cause: CauseId,
}

impl<'p> Tracer<'p> {
    /// Adds a link for why `spot` is unknown or marked, and returns the reference that brought that in, if any.
    pub(super) fn has(&self, chain: &mut Chain, spot: Spot, quality: Quality, mut cause: CauseId) -> Step<'p> {
        if self.is_resource(&spot)
            && let Some(step) = self.in_resource(chain, &spot, quality, &mut cause)
        {
            return step;
        }
        let carrier = self.carrier(&spot, quality, cause);
        if let Some(span) = self.declaration_of(&spot, quality) {
            let word = if quality == Quality::Sensitive { "sensitive" } else { "ephemeral" };
            chain.tell(
                Some(span),
                &self.name(&Spot { path: Vec::new(), ..spot.clone() }),
                &format!("is declared with `{word} = true`"),
            );
            if carrier.is_none() {
                return Step::End(End::Written);
            }
            chain.open_with(if quality == Quality::Sensitive {
                "would be sensitive in any case, because it "
            } else {
                ""
            });
        }
        let Some(carrier) = carrier else {
            let is_missing = matches!(self.cx.causes.root(cause), Some((Origin::NotPlanned, _)));
            if is_missing && self.has_failed(spot.id) {
                return Step::Failure(spot.id);
            }
            return self.origin(chain, &self.name(&spot), self.graph.header(self.config, spot.id), cause);
        };
        if self.is_in_unused_arm(&spot, carrier.span) {
            let predicate = format!(
                "has {} in an arm that is not chosen, whose marks count all the same",
                self.name(&carrier.spot)
            );
            chain.tell(Some(carrier.span), &self.name(&spot), &predicate);
        } else {
            self.link(
                chain,
                &spot,
                carrier.span,
                carrier.depth.is_some_and(|depth| depth <= spot.path.len()),
                &carrier.spot,
            );
        }
        Step::Has(carrier.spot, quality, carrier.cause)
    }

    /// For a value that the one expression of `site`, or a part of it, has given.
    pub(super) fn in_expression(&self, site: &Site, span: Span, quality: Quality, cause: CauseId) -> Chain {
        self.chain(quality.opening(), &mut |chain| {
            let Some(carrier) = self.carrier_in(site, false, quality, cause) else {
                return self.origin(chain, "this", span, cause);
            };
            chain.tell(Some(carrier.span), "this", &format!("uses {}", self.name(&carrier.spot)));
            Step::Has(carrier.spot, quality, carrier.cause)
        })
    }

    /// Says that `from` gets its value from `to`. If the last link only said that it is unknown, that one is reworded.
    pub(super) fn link(&self, chain: &mut Chain, from: &Spot, span: Span, is_whole: bool, to: &Spot) {
        let verb = if is_whole { "comes from" } else { "is worked out from" };
        let predicate = format!("{verb} {}", self.name(to));
        let last = chain.links.last_mut().filter(|last| last.span.is_some_and(|last_span| last_span.contains(span)));
        match last.and_then(|last| Some((last.unknown_from.take()?, last))) {
            Some((length, last)) => {
                last.message.replace_range(length.., &format!("{predicate}, which is not known until apply."))
            }
            None => chain.tell(Some(span), &self.name(from), &predicate),
        }
    }

    /// The reason for a mark that the configuration does not give, where there is one.
    pub(super) fn by_schema(
        &self,
        chain: &mut Chain,
        address: &ResourceInstance,
        schema: &Block,
        path: &[PathStep],
    ) -> Option<Step<'p>> {
        let (length, attribute) = (1..=path.len()).find_map(|length| {
            Some((
                length,
                schema.attribute_at(&path[..length]).filter(|attribute| attribute.sensitive || attribute.write_only)?,
            ))
        })?;
        let (name, span) = (super::words::attribute(address, &path[..length]), self.place_of(address, &path[..length]));
        match attribute.write_only {
            true => chain.say(
                span,
                format!("{name} is write-only in the provider's schema, so neither the plan nor the state keeps it"),
            ),
            false => chain.tell(span, &name, "is marked sensitive in the provider's schema"),
        }
        Some(Step::End(End::Schema))
    }

    /// For a sensitive part of a stored object, or one that is so only for what it holds.
    pub(super) fn by_state(
        &self,
        chain: &mut Chain,
        address: &ResourceInstance,
        schema: &Block,
        path: &[PathStep],
    ) -> Step<'p> {
        let name = super::words::attribute(address, path);
        let inner =
            path.iter().filter_map(super::site::name_of).try_fold(schema, |block, name| Some(block.nested(name)?.1));
        if inner.is_some_and(Block::has_sensitive) && !path.is_empty() {
            chain.tell(
                self.place_of(address, path),
                &name,
                "holds an attribute that is marked sensitive in the provider's schema",
            );
            return Step::End(End::Schema);
        }
        chain.tell(
            self.in_state(address),
            &name,
            "was given a sensitive value when it was last applied, as the state records",
        );
        Step::End(End::State)
    }

    /// `None` where the block's own text is the next place to look, for `cause` as this leaves it.
    fn in_resource(&self, chain: &mut Chain, spot: &Spot, quality: Quality, cause: &mut CauseId) -> Option<Step<'p>> {
        let (address, block) = (self.address_of(spot), self.graph.block(self.config, spot.id));
        let schema = &self.graph.binding(spot.id).schema.block;
        if quality == Quality::Sensitive
            && let Some(step) = self.by_schema(chain, &address, schema, &spot.path)
        {
            return Some(step);
        }
        let Some((_, Cause::Origin { kind, span })) = self.cx.causes.history(*cause).next() else { return None };
        let is_own = span == Some(block.header);
        match kind {
            Origin::Schema(_) if is_own => Some(self.by_state(chain, &address, schema, &spot.path)),
            Origin::State(owner) if *owner == address.to_string() || self.carrier(spot, quality, *cause).is_none() => {
                Some(self.by_state(chain, &address, schema, &spot.path))
            }
            Origin::Declared(_) if is_own => {
                chain.tell(span, &self.name(spot), "belongs to an `ephemeral` block");
                Some(Step::End(End::Written))
            }
            Origin::NoSchema(name) if is_own => {
                chain.tell(
                    span,
                    &self.name(spot),
                    &format!("is not written in its block, and Planpad has no schema for `{name}`"),
                );
                Some(Step::End(End::Limit))
            }
            Origin::Computed(owner) | Origin::DeferredRead(owner) if *owner == address.to_string() => {
                // A provider may answer an unknown argument with an unknown of its own.
                let written = self.written_value(spot).map(|config| Quality::Unknown.parts(&config, &spot.path, 1));
                match written.and_then(|mut parts| parts.pop()) {
                    Some((_, written)) => {
                        *cause = written;
                        None
                    }
                    None => Some(self.by_provider(chain, spot, &address)),
                }
            }
            _ => None,
        }
    }

    fn by_provider(&self, chain: &mut Chain, spot: &Spot, address: &ResourceInstance) -> Step<'p> {
        let (header, schema) = (self.graph.block(self.config, spot.id).header, &self.graph.binding(spot.id).schema);
        let is_optional = schema.trust != Trust::NoSchema
            && schema.block.attribute_at(&spot.path).is_some_and(|attribute| attribute.optional);
        let is_unset = is_optional && self.site(spot).written.is_empty();
        let decided = if is_unset { "is not set, so the provider decides it" } else { "is decided by the provider" };
        let mut tell = |when: &str| chain.tell(Some(header), &self.name(spot), &format!("{decided} when {when}"));
        // A plan to destroy is preceded by an ordinary one, whose changes are not kept.
        let Some(change) = self.change(address).filter(|_| self.planner.plan.mode == PlanMode::Normal) else {
            tell("the plan is applied");
            return Step::End(End::Creation);
        };
        match change.action {
            Action::Read => tell("the data is read, which waits until apply"),
            Action::Update => tell("it updates the object"),
            Action::Create => {
                tell("it creates the object");
                if self.planner.previous.instances.get(address).is_none_or(|stored| stored.current.is_none()) {
                    return Step::End(End::Creation);
                }
            }
            _ => tell("it creates the replacement"),
        }
        Step::Action(change)
    }

    /// Where a variable or an output asks for the mark.
    fn declaration_of(&self, spot: &Spot, quality: Quality) -> Option<Span> {
        let node = &self.graph.nodes[spot.id];
        let module = &self.config.modules[node.module].module;
        let (header, sensitive, ephemeral) = match node.kind {
            Kind::Variable => module
                .variables
                .get_index(node.index)
                .map(|(_, variable)| (variable.header, variable.sensitive, variable.ephemeral))?,
            Kind::Output => module
                .outputs
                .get_index(node.index)
                .map(|(_, output)| (output.header, output.sensitive, output.ephemeral))?,
            _ => return None,
        };
        match quality {
            Quality::Sensitive if sensitive => Some(self.argument_in(header, "sensitive")),
            Quality::Ephemeral if ephemeral => Some(self.argument_in(header, "ephemeral")),
            _ => None,
        }
    }

    fn is_in_unused_arm(&self, spot: &Spot, span: Span) -> bool {
        let site = self.site(spot);
        site.written.iter().any(|(expr, path)| {
            let ExprKind::Conditional(choice) = &site.narrow(self.walk, expr, path, false).0.kind else { return false };
            let truth = site.at(self.walk).value(&choice.condition, &mut Vec::new()).as_bool();
            truth.is_some_and(|truth| if truth { &choice.if_false } else { &choice.if_true }.span.contains(span))
        })
    }

    fn carrier(&self, spot: &Spot, quality: Quality, cause: CauseId) -> Option<Carrier> {
        let search = |spot: &Spot, narrows| self.carrier_in(&self.site(spot), narrows, quality, cause);
        // An arm that is not taken still gives its marks, and a provider may copy one argument into another.
        search(spot, true)
            .or_else(|| search(spot, false))
            .or_else(|| search(&Spot { path: Vec::new(), ..spot.clone() }, false))
            .or_else(|| self.carrier_in(&self.provider_site(spot)?, false, quality, cause))
    }

    fn carrier_in(&self, site: &Site, narrows: bool, quality: Quality, cause: CauseId) -> Option<Carrier> {
        let history: Vec<_> = self.cx.causes.history(cause).take(NEAR_CAUSES).collect();
        let mut found = Vec::new();
        for (expr, path) in &site.written {
            let expr = if narrows { site.narrow(self.walk, expr, path, true).0 } else { expr };
            let mentions = site.mentions(self.walk, expr);
            found.extend(mentions.iter().filter_map(|mention| self.carried(site, mention, quality, &history)));
        }
        found.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, carrier)| carrier)
    }

    /// The nearest cause of `history` that `mention` holds. A lower rank is better.
    fn carried(
        &self,
        site: &Site,
        mention: &Mention,
        quality: Quality,
        history: &[(CauseId, Cause)],
    ) -> Option<((usize, bool), Carrier)> {
        let (value, taken) = mention.subject(site.at(self.walk));
        let mut best: Option<(usize, Vec<PathStep>)> = None;
        quality.search(&value, &mention.path[taken..], &mut |path, cause| {
            let rank = history.iter().position(|(id, _)| *id == cause);
            if let Some(rank) = rank.filter(|rank| best.as_ref().is_none_or(|(best, _)| rank < best)) {
                best = Some((rank, [&mention.path[..taken], path].concat()));
            }
            rank != Some(0)
        });
        // These leave nothing in a value to find: the objects have no such attribute, or there is no object.
        let (rank, path) = best.or_else(|| match history.last()? {
            (_, Cause::Origin { kind: Origin::NoSchema(_) | Origin::RemoteModule(_), span }) => {
                let id = self.spot_in(site, mention, &mention.path)?.id;
                (Some(self.graph.header(self.config, id)) == *span).then(|| (history.len() - 1, mention.path.clone()))
            }
            _ => None,
        })?;
        // Of references that hold the same cause, prefer one that evaluation recorded it as passing through.
        let is_recorded = history[..rank]
            .iter()
            .any(|(_, cause)| matches!(cause, Cause::Hop { span, .. } if mention.span.contains(*span)));
        let depth = mention.is_whole.then(|| path.len().saturating_sub(mention.path.len()));
        let spot = self.spot_in(site, mention, &path)?;
        Some(((rank, !is_recorded), Carrier { span: mention.span, depth, spot, cause: history[rank].0 }))
    }

    /// No reference brings the cause in, so it starts here.
    fn origin(&self, chain: &mut Chain, name: &str, header: Span, cause: CauseId) -> Step<'p> {
        let Some((kind, span)) = self.cx.causes.root(cause) else {
            chain.tell(Some(header), name, "has an origin that Planpad has lost track of");
            return Step::End(End::Lost);
        };
        let (predicate, end) = match &kind {
            Origin::Function(function) if function.ends_with("sensitive") => {
                ("is passed through `sensitive` here".to_owned(), End::Function)
            }
            Origin::Function(function) => {
                (format!("calls `{function}`, which gives its result only during apply"), End::Function)
            }
            Origin::NoSchema(function) if function.contains("::") => {
                (format!("calls `{function}`, whose provider Planpad has no mock of"), End::Limit)
            }
            Origin::RemoteModule(source) => {
                (format!("comes from `{source}`, which is not in the workspace"), End::Limit)
            }
            Origin::Declared(declared) if &**declared == "terraform.applying" => {
                ("uses `terraform.applying`, which is always ephemeral".to_owned(), End::Written)
            }
            Origin::NotPlanned => {
                ("has nothing in the state, and this plan does not create it".to_owned(), End::Option)
            }
            Origin::Error => ("has an error".to_owned(), End::Error),
            _ => {
                let hop = self
                    .cx
                    .causes
                    .history(cause)
                    .find_map(|(_, cause)| if let Cause::Hop { span, .. } = cause { Some(span) } else { None });
                chain.tell(
                    hop.or(Some(header)),
                    name,
                    &hop.map_or("is passed on by its provider".to_owned(), |hop| {
                        format!("gets part of its value from `{}`", self.cx.sources.text(hop))
                    }),
                );
                chain.say(span.or(Some(header)), kind.describe());
                return Step::End(End::Lost);
            }
        };
        chain.tell(span.or(Some(header)), name, &predicate);
        Step::End(end)
    }
}
