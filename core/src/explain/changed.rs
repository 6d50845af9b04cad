//! Follows a known value that is not what it was, back to where the new value is written.
//!
//! The state keeps what resources were, but nothing keeps what the text or the variables were. So a reference to a
//! resource is blamed only if its value has changed. Any other input may be innocent, since the expression around it
//! may have been edited, and the chain says when it cannot tell.

use planpad_language::address::Mode;
use planpad_language::source::Span;
use planpad_language::syntax::{Expr, ExprKind, TemplatePart};
use planpad_language::value::{Path, Value};
use planpad_planner::graph::Kind;
use planpad_planner::render::for_print;
use planpad_planner::walk::{At, FrameId, Stage, Walk};

use super::site::{Mention, Site};
use super::trace::{Chain, End, Quality, Spot, Step, Tracer};
use super::words::{self, part};

/// Of several references that may have changed, this many are followed.
const SUSPECTS: usize = 3;

struct Suspect<'e> {
    mention: Mention<'e>,
    spot: Spot,
    now: Value,
    /// Set if it differs from `now`, which takes a resource that has changed.
    earlier: Option<Value>,
}

impl<'p> Tracer<'p> {
    /// Adds a link for a known value that changed, and returns what to follow next. `old` is its last value, if known.
    pub(super) fn changed(&self, chain: &mut Chain, spot: Spot, old: Option<Value>) -> Step<'p> {
        if self.is_resource(&spot)
            && let Some(step) = self.changed_outside(chain, &spot)
        {
            return step;
        }
        let site = self.site(&spot);
        let now = match self.written_value(&spot) {
            Some(written) => part(&written, &spot.path),
            None => self.walk.get(spot.frame, spot.id).map_or(Value::bool(true), |value| part(value, &spot.path)),
        };
        chain.is_secret |= self.walk.get(spot.frame, spot.id).is_some_and(|value| value.marks().is_sensitive());
        let shown = chain.show_value(&now);
        if site.written.is_empty() {
            return self.not_written(chain, &spot, shown);
        }
        let mut suspects = Vec::new();
        let mut place = None;
        for (expr, path) in &site.written {
            let (expr, rest) = site.narrow(self.walk, expr, path, false);
            place = place.or(Some(expr));
            self.add_suspects(&site, expr, rest, &mut suspects);
        }
        let only = place.filter(|_| site.written.len() == 1);
        let is_whole = |suspect: &Suspect| suspect.mention.is_whole && only.is_some();
        if let Some(suspect) = suspects.iter().find(|suspect| suspect.earlier.is_some()) {
            let inner = first_difference(suspect.earlier.as_ref().unwrap_or(&suspect.now), &suspect.now);
            let to = self
                .spot_in(&site, &suspect.mention, &[&suspect.mention.path[..], &inner].concat())
                .unwrap_or(suspect.spot.clone());
            self.link(chain, &spot, suspect.mention.span, is_whole(suspect), &to);
            return match part(&suspect.now, &inner).cause() {
                Some(cause) => Step::Has(to, Quality::Unknown, cause),
                None => Step::Changed(to, suspect.earlier.as_ref().map(|earlier| part(earlier, &inner))),
            };
        }
        suspects.retain(|suspect| {
            // No resource was seen to change above, and the state would have shown it, so those are ruled out.
            !self.is_resource(&suspect.spot) && self.graph.nodes[suspect.spot.id].kind != Kind::Call
                || suspect.spot.is_repetition
        });
        suspects.retain(|suspect| is_whole(suspect) || !is_still_in(&suspect.now, &now, old.as_ref(), only));
        let had_suspects = !suspects.is_empty();
        suspects.retain(|suspect| is_whole(suspect) || !self.is_in_state(&site, suspect));
        let span = match self.is_resource(&spot) {
            true => self.place_of(&self.address_of(&spot), &spot.path),
            false => place.map(|expr| expr.span),
        };
        match &suspects[..] {
            [] if had_suspects => {
                let predicate = "is worked out by this expression, which seems to have been edited, since the state \
                                 shows no change in its inputs";
                chain.tell(span, &self.name(&spot), predicate);
                Step::End(End::Written)
            }
            [] => {
                // The link before may have pointed at this same text, and shown its value.
                if chain.links.last().is_none_or(|last| last.span != span) {
                    chain.tell(
                        span,
                        &self.name_of_origin(chain, &spot),
                        &shown.map_or("is set here".to_owned(), |shown| format!("is set here, to {shown}")),
                    );
                }
                Step::End(End::Written)
            }
            [suspect] if is_whole(suspect) || is_converted(suspect, only) || is_new_in(suspect, old.as_ref(), only) => {
                self.link(chain, &spot, suspect.mention.span, is_whole(suspect), &suspect.spot);
                Step::Changed(suspect.spot.clone(), old.filter(|_| is_whole(suspect)))
            }
            _ => self.undecided(chain, &spot, span, &suspects),
        }
    }

    /// Where the expression at `span` may have been edited, and any of `suspects` may have changed.
    fn undecided(&self, chain: &mut Chain, spot: &Spot, span: Option<Span>, suspects: &[Suspect]) -> Step<'p> {
        let followed = &suspects[..suspects.len().min(SUSPECTS)];
        let mut names: Vec<_> = followed.iter().map(|suspect| self.name(&suspect.spot)).collect();
        names.extend((suspects.len() > SUSPECTS).then(|| format!("{} more", suspects.len() - SUSPECTS)));
        let is_split = suspects.len() > 1;
        let predicate = format!(
            "is worked out from {}, but Planpad cannot tell whether this expression was edited or {} has changed",
            words::list(&names),
            if is_split { "one of those" } else { "that" }
        );
        chain.tell(span, &self.name(spot), &predicate);
        chain.is_unsure = true;
        if is_split && std::mem::replace(&mut chain.has_split, true) {
            return Step::End(End::Written);
        }
        Step::Each(followed.iter().map(|suspect| Step::Changed(suspect.spot.clone(), None)).collect())
    }

    /// Whether a resource in the same module takes the suspect as a whole argument, and has that value in the state.
    fn is_in_state(&self, site: &Site, suspect: &Suspect) -> bool {
        let frame = suspect.spot.frame;
        // Only there do names mean what they mean at `site`.
        if suspect.spot.is_repetition || site.at(self.walk).frame != frame {
            return false;
        }
        let (module, now) = (self.walk.frames[frame].module, suspect.now.unmarked_deep());
        let is_suspect = |expr: &Expr| {
            let mention = matches!(expr.kind, ExprKind::Reference(_)).then(|| site.mentions(self.walk, expr).pop());
            mention.flatten().and_then(|mention| self.spot_in(site, &mention, &mention.path)).as_ref()
                == Some(&suspect.spot)
        };
        let mut matches = Vec::new();
        for index in 0..self.config.modules[module].module.resources.len() {
            let id = self.graph.node(module, Kind::Resource, index);
            let first = self.planner.expansions.get(&(id, frame)).and_then(|instances| instances.first());
            let Some(first) = first else { continue };
            self.graph.block(self.config, id).body.each_expression(&mut |attribute, blocks| {
                if blocks.is_empty() && is_suspect(&attribute.value) {
                    let address = self.address_of(&Spot { key: first.key.clone(), ..Spot::new(frame, id) });
                    let instance = self.planner.previous.instances.get(&address);
                    let stored =
                        instance.and_then(|instance| instance.current.as_ref()?.value.get(&attribute.name.name));
                    matches.extend(stored.map(|stored| stored.unmarked_deep().same(&now)));
                }
            });
        }
        !matches.is_empty() && matches.iter().all(|&is_same| is_same)
    }

    fn add_suspects<'e>(
        &self,
        site: &Site,
        expr: &'e Expr,
        rest: &[planpad_language::value::PathStep],
        found: &mut Vec<Suspect<'e>>,
    ) {
        for mut mention in site.mentions(self.walk, expr) {
            if mention.is_whole {
                mention.path.extend_from_slice(rest);
            }
            let read = |at: At| {
                let (value, taken) = mention.subject(at);
                part(&value, &mention.path[taken..])
            };
            let Some(spot) = self.spot_in(site, &mention, &mention.path) else { continue };
            let now = read(site.at(self.walk));
            let needs_resource = self.graph.nodes[spot.id].kind == Kind::Resource
                || self.graph.upstream_resources(spot.id).next().is_some();
            let earlier = needs_resource.then(|| site.in_other(self.walk, self.earlier()).map(read)).flatten();
            // The value that changed is known, so it takes nothing from a part that is not.
            let earlier = earlier
                .filter(|earlier| !earlier.same(&now) && part(&now, &first_difference(earlier, &now)).is_known());
            if now.is_known() && found.iter().all(|other| other.spot != spot) {
                found.push(Suspect { mention, spot, now, earlier });
            }
        }
    }

    fn earlier(&self) -> &Walk {
        self.earlier.get_or_init(|| {
            let mut walk = Walk::new(self.walk.program.clone(), Stage::Console);
            walk.phase = self.walk.phase;
            walk.program.cx.renew_work();
            walk.run_on_state(&self.planner.previous, |_| true);
            walk.program.cx.renew_work();
            walk
        })
    }

    /// Where refreshing or reading accounts for the difference, and the configuration does not.
    fn changed_outside(&self, chain: &mut Chain, spot: &Spot) -> Option<Step<'p>> {
        let (address, schema) = (self.address_of(spot), &self.graph.binding(spot.id).schema.block);
        let at = |value: &Value| part(&for_print(schema, value), &spot.path);
        let of = |state: &planpad_language::state::State| {
            state.instances.get(&address)?.current.as_ref().map(|object| at(&object.value))
        };
        let (stored, found) = (of(&self.planner.previous), of(&self.planner.plan.prior));
        let planned = self.change(&address).map(|change| at(&change.after)).or(found.clone());
        chain.is_secret |= [&stored, &found, &planned].into_iter().flatten().any(words::is_hidden);
        let header = Some(self.graph.block(self.config, spot.id).header);
        if address.resource.mode != Mode::Managed {
            let is_written = self.written_value(spot).is_some_and(|config| !part(&config, &spot.path).is_null());
            let planned = planned.filter(|_| !is_written)?;
            let shown = chain.show_value(&planned).map(|shown| format!(", as {shown}")).unwrap_or_default();
            chain.tell(header, &self.name(spot), &format!("is read by the provider during this plan{shown}"));
            return Some(Step::End(End::Drift));
        }
        let (stored, found, planned) = (stored?, found?, planned?);
        if stored.same(&found) || !planned.same(&stored) && !planned.same(&found) {
            return None;
        }
        let (shown, ending) =
            (chain.show_value(&found), if planned.same(&found) { "" } else { ", and the plan changes it back" });
        let to = shown.map(|shown| format!(" to {shown}")).unwrap_or_default();
        chain.tell(header, &self.name(spot), &format!("was changed{to} outside the configuration{ending}"));
        Some(Step::End(End::Drift))
    }

    fn name_of_origin(&self, chain: &Chain, spot: &Spot) -> String {
        self.name(spot) + if chain.is_unsure { ", which may not have changed," } else { "" }
    }

    fn not_written(&self, chain: &mut Chain, spot: &Spot, shown: Option<String>) -> Step<'p> {
        let (node, header) = (&self.graph.nodes[spot.id], self.graph.header(self.config, spot.id));
        if node.kind != Kind::Variable {
            let change = self.is_resource(spot).then(|| self.change(&self.address_of(spot))).flatten();
            let is_filled = change.is_some_and(|change| !part(&change.after, &spot.path).is_null());
            let ending = if is_filled { ", so the provider chooses its value" } else { "" };
            chain.tell(Some(header), &self.name(spot), &format!("is not set in this block{ending}"));
            return Step::End(End::Written);
        }
        let name = &self.config.modules[node.module].module.variables[node.index].name.name;
        let (span, source) =
            match self.walk.program.given.get(name).filter(|_| spot.frame == FrameId::ROOT).map(|given| given.span) {
                Some(Some(span)) => {
                    (self.assignment_of(span), format!("set in `{}`", self.cx.sources.get(span.file).path))
                }
                Some(None) => (header, format!("given by `-var` or `TF_VAR_{name}`")),
                None => (self.argument_in(header, "default"), "taken from its default".to_owned()),
            };
        chain.tell(
            Some(span),
            &self.name_of_origin(chain, spot),
            &shown.map_or(format!("is {source}"), |shown| format!("is {shown}, {source}")),
        );
        Step::End(End::Written)
    }
}

/// The path to the first part that differs, without going into a set or anything hidden.
pub(super) fn first_difference(before: &Value, after: &Value) -> Path {
    let (mut before, mut after, mut path) = (before.clone(), after.clone(), Path::new());
    while before.marks().is_empty() && after.marks().is_empty() {
        let is_list = |value: &Value| value.as_sequence().is_some_and(|sequence| !sequence.is_set());
        let pairs_up = before.as_mapping().is_some() && after.as_mapping().is_some()
            || is_list(&before) && is_list(&after) && before.children().len() == after.children().len();
        let steps = [&after, &before]
            .into_iter()
            .filter(|_| pairs_up)
            .flat_map(|list| (0..list.children().len()).map(|at| list.step_to(at)));
        let sides = steps
            .map(|step| (part(&before, std::slice::from_ref(&step)), part(&after, std::slice::from_ref(&step)), step));
        // A known difference is certain, where an unknown may turn out the same.
        let differing = sides.filter(|(old, new, _)| !(old.same(new) || old.is_null() && new.is_null()));
        let Some((old, new, step)) = differing.min_by_key(|(_, new, _)| !new.is_wholly_known()) else { break };
        (before, after) = (old, new);
        path.push(step);
    }
    path
}

/// Whether a template's old text, like its new one, holds this part, which is then unlikely to be what changed.
fn is_still_in(piece: &Value, new: &Value, old: Option<&Value>, expr: Option<&Expr>) -> bool {
    let piece = text_of(piece);
    let (Some(piece), Some(new), Some(old)) = (piece, new.as_str(), old.and_then(Value::as_str)) else { return false };
    let is_equal = |(old_byte, new_byte): &(u8, u8)| old_byte == new_byte;
    let same_start = old.bytes().zip(new.bytes()).take_while(is_equal).count();
    // The two must not overlap, as they would for `aa` and `aaa`.
    let room = old.len().min(new.len()) - same_start;
    let same_end = old.bytes().rev().zip(new.bytes().rev()).take(room).take_while(is_equal).count();
    // A piece that touches the edit may be the one that grew or shrank.
    let is_clear = |(at, _): (usize, &str)| at + piece.len() < same_start || at > new.len() - same_end;
    expr.is_some_and(copies_text) && new.contains(&piece) && new.match_indices(&piece).all(is_clear)
}

/// Whether the expression only gives the suspect another type or a mark, as `toset(var.names)` does.
fn is_converted(suspect: &Suspect, expr: Option<&Expr>) -> bool {
    let Some(ExprKind::Call(call)) = expr.map(|expr| &expr.kind) else { return false };
    let keeps_value = ["nonsensitive", "sensitive", "tolist", "tomap", "toset"].contains(&&*call.name.name);
    keeps_value && matches!(&call.arguments[..], [argument] if argument.span == suspect.mention.span)
}

/// Whether the suspect stands by itself in a template whose old text lacks its value, so that it brought the change.
fn is_new_in(suspect: &Suspect, old: Option<&Value>, expr: Option<&Expr>) -> bool {
    let Some(ExprKind::Template(parts)) = expr.map(|expr| &expr.kind) else { return false };
    let is_suspect =
        |part: &TemplatePart| matches!(part, TemplatePart::Value(inner) if inner.span == suspect.mention.span);
    let texts = text_of(&suspect.now).zip(old.and_then(Value::as_str));
    parts.iter().any(is_suspect) && texts.is_some_and(|(piece, old)| !old.contains(&piece))
}

/// In the result of another function, such as `cidrsubnet`, the text of an argument would be there by chance.
fn copies_text(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(call) => {
            ["format", "join", "jsonencode", "templatefile", "yamlencode"].contains(&&*call.name.name)
        }
        kind => matches!(kind, ExprKind::Template(_)),
    }
}

fn text_of(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string))
}
