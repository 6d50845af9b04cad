//! Holds an object against the laws of its type: unique names, ranges, zones and protection.

use std::borrow::Cow;
use std::rc::Rc;

use planpad_language::diagnostic::Code;
use planpad_language::functions::go::net::{Address, Network};
use planpad_language::provider::{Culprit, Effect, PLACEHOLDER, Problem, texts};
use planpad_language::value::Value;

use super::account::{Account, Found, Standing, is_same_name, references};
use super::conditions::{holds, is_like, top};
use super::memory;
use crate::invent;
use crate::model::find;
use crate::rules::cloud::{Law, Test};

/// The first law that a create or an update of `object` breaks. An update answers only for what it changes.
pub fn breach(account: &Account, prior: &Value, written: &Value, object: &Value) -> Option<Problem> {
    let trial = Trial { account, prior, written, object };
    account.cx.kind.cloud_rules.laws.iter().find_map(|law| match &law.test {
        Test::Unique { paths, is_global } => trial.unique(law, paths, *is_global),
        Test::Agrees { name, paths } => trial.agrees(law, name, paths),
        Test::Inside { path, parent, ranges } => trial.inside(law, path, parent, ranges),
        Test::Apart { path, parents } => trial.apart(law, path, parents),
        Test::Zones(paths) => paths.iter().find_map(|path| trial.zones(law, path)),
        Test::Same(one, other) => trial.same(law, one, other),
        Test::Reserves { name, .. } => memory::reservation(account, law, name, object).filter(|_| prior.is_null()),
        Test::Refuses(conditions) => (prior.is_null() && conditions.iter().all(|condition| trial.meets(condition)))
            .then(|| Problem::error(Code::RequestRefused.with(&[&law.code]), &*law.reason))
            .map(|problem| problem.at_attribute(top(&conditions[0]))),
        Test::Protected(_) => None,
    })
}

/// The refusal to delete `object`, if its own settings forbid that.
pub fn protection(account: &Account, object: &Value) -> Option<Problem> {
    account.cx.kind.cloud_rules.laws.iter().find_map(|law| {
        let Test::Protected(conditions) = &law.test else { return None };
        let usual = || format!("Its `{}` forbids that.", conditions[0].split('=').next().unwrap_or_default());
        let reason = if law.reason.is_empty() { usual() } else { law.reason.to_string() };
        let detail = format!("{reason} A delete sees the object as it is, so apply the new setting first.");
        let is_protected = conditions.iter().all(|condition| holds(condition, object));
        is_protected.then(|| Problem::error(Code::ObjectIsProtected.with(&[&law.code]), detail))
    })
}

/// Some services take a create for a write, so that two blocks come to share one object.
pub fn overwritten(account: &Account, prior: &Value, object: &Value) -> Option<Effect> {
    let paths = &account.cx.kind.cloud_rules.overwrites;
    let trial = Trial { account, prior, written: object, object };
    let Found { type_name, object, .. } = prior.is_null().then(|| trial.peers(paths, false).pop())??;
    Some(Effect::Remove { type_name, object })
}

/// Leads from `problem` to the other object. `role` completes "It …".
pub fn blaming(problem: Problem, other: &Found, role: &'static str) -> Problem {
    problem.about(Culprit::Present { type_name: other.type_name.clone(), object: other.object.clone(), role })
}

struct Trial<'a> {
    account: &'a Account<'a>,
    prior: &'a Value,
    written: &'a Value,
    object: &'a Value,
}

impl Trial<'_> {
    fn unique(&self, law: &Law, parts: &[Rc<str>], is_global: bool) -> Option<Problem> {
        let kind = self.account.cx.kind;
        let (conditions, paths): (Vec<_>, Vec<_>) = parts.iter().cloned().partition(|part| part.starts_with('!'));
        let is_by_id = &**paths.first()? == "id";
        // A name that the cloud chooses is free.
        let is_derived = find(&kind.members, &paths[0]).is_some_and(|member| !member.configurable);
        let is_chosen = is_by_id || is_derived || !texts(self.written, &paths[0]).is_empty();
        if !is_chosen || !conditions.iter().all(|condition| holds(condition, self.object)) {
            return None;
        }
        // An id is a name only as far as it is built from the arguments alone.
        let is_name = || !is_by_id || invent::foretold(self.account.cx, self.object, "id").is_some();
        let is_changed = paths.iter().any(|path| texts(self.prior, path) != texts(self.object, path));
        let holder = is_changed.then(|| self.peers(&paths, is_global).pop())?.filter(|_| is_name())?;
        let path = if is_by_id && self.object.get("name").is_some() { "name" } else { &paths[0] };
        let name = texts(self.object, path).pop().filter(|name| !name.contains(PLACEHOLDER));
        let name = name.map_or(format!("same `{path}`"), |name| format!("`{path}` `{name}`"));
        let within: String = paths[1..].iter().map(|path| format!(" and the same `{}`", top(path))).collect();
        let within = if law.reason.is_empty() { format!("{within}.") } else { format!(". {}", law.reason) };
        let detail = format!("Another `{}` already has the {name}{within}", kind.name);
        let problem = Problem::error(Code::NameIsTaken.with(&[&self.account.expand(&law.code, self.object)]), detail);
        Some(blaming(problem.at_attribute(top(path)), &holder, "is in the way"))
    }

    fn agrees(&self, law: &Law, name: &Rc<str>, paths: &[Rc<str>]) -> Option<Problem> {
        let holder = self.prior.is_null().then(|| self.peers(std::slice::from_ref(name), false).pop())??;
        let differs = |path: &&Rc<str>| {
            let (own, theirs) = (texts(self.object, path), texts(&holder.object, path));
            !own.is_empty() && !theirs.is_empty() && own != theirs
        };
        let path = paths.iter().find(differs)?;
        let detail = format!("Another `{}` already has this `{name}`, with a different `{path}`.", holder.type_name);
        let problem = Problem::error(Code::NameIsTaken.with(&[&law.code]), detail).at_attribute(name);
        Some(blaming(problem, &holder, "is in the way"))
    }

    fn inside(&self, law: &Law, path: &str, parent: &str, sources: &[Rc<str>]) -> Option<Problem> {
        let account = self.account;
        let (_, reference) = references(account.cx.kind).iter().find(|(member, _)| member == parent)?;
        let name = texts(self.object, parent).pop()?;
        // The ranges of an invented object are made up too, and pasted code cannot be held to them.
        let found =
            account.resolve(reference, &name, self.object).filter(|found| found.standing != Standing::Invented)?;
        let mut ranges = Vec::new();
        for source in sources {
            let (holders, path) = match source.split_once(':') {
                Some((type_name, path)) => {
                    // A real apply makes siblings side by side, so one that is still to come may well be in time.
                    let made = account.inventory.all(type_name);
                    let is_made = |text: &Cow<str>| made.iter().any(|other| texts(other, path).contains(text));
                    let expected = account.inventory.expected(type_name).iter();
                    let coming = expected.filter(|planned| !texts(planned, path).iter().any(is_made));
                    (account.inventory.candidates(type_name, parent, &name).into_iter().chain(coming).collect(), path)
                }
                None => (vec![&found.object], &**source),
            };
            for holder in holders {
                holder.get(top(path)).filter(|value| value.is_wholly_known())?;
                ranges.extend(texts(holder, path));
            }
        }
        let networks: Vec<Network> = ranges.iter().filter_map(|text| range(text)).collect();
        let is_outside = |text: &Cow<str>| {
            let Some(own) = range(text) else { return false };
            let mut alike = networks.iter().filter(|outer| outer.first.width == own.first.width).peekable();
            alike.peek().is_some() && !alike.any(|outer| outer.contains(own.first) && outer.contains(own.last()))
        };
        let outside = self.new_texts(path).into_iter().find(is_outside)?;
        let detail =
            format!("`{outside}` does not lie within its `{}`, which has `{}`.", found.type_name, ranges.join("`, `"));
        let problem = Problem::error(Code::InvalidAddressRange.with(&[&law.code]), detail).at_attribute(top(path));
        Some(blaming(problem, &found, "sets the range"))
    }

    fn apart(&self, law: &Law, path: &str, parents: &[Rc<str>]) -> Option<Problem> {
        self.new_texts(path).iter().find_map(|text| {
            let own = range(text)?;
            let overlaps = |other: Network| other.contains(own.first) || own.contains(other.first);
            self.peers(parents, false).iter().find_map(|peer| {
                let taken = texts(&peer.object, path).into_iter().find(|text| range(text).is_some_and(overlaps))?;
                let detail = format!(
                    "`{text}` overlaps `{taken}`, which another `{}` with the same `{}` has.",
                    peer.type_name, parents[0]
                );
                let problem = Problem::error(Code::InvalidAddressRange.with(&[&law.code]), detail);
                Some(blaming(problem.at_attribute(top(path)), peer, "has that range"))
            })
        })
    }

    fn zones(&self, law: &Law, path: &str) -> Option<Problem> {
        let zones = self.new_texts(path);
        let patterns = zones.first().and_then(|_| invent::outside(self.account.cx, self.object, "zone_patterns"))?;
        let stray = zones.iter().find(|zone| !patterns.split(' ').any(|pattern| is_like(pattern, zone)))?;
        let region = self.account.expand("<region_of_zone|region>", self.object);
        let example = patterns.split(' ').next().unwrap_or_default();
        let detail =
            format!("`{stray}` is no zone of the region `{region}`, whose zones have names such as `{example}`.");
        Some(Problem::error(Code::InvalidZone.with(&[&law.code]), detail).at_attribute(top(path)))
    }

    fn same(&self, law: &Law, one: &str, other: &str) -> Option<Problem> {
        let is_changed =
            |path: &str| self.prior.get(top(path)).zip(self.object.get(top(path))).is_none_or(|(a, b)| !a.same(b));
        if !is_changed(one) && !is_changed(other) {
            return None;
        }
        let follow = |path| self.account.follow(self.account.cx.kind, self.written, path);
        let (wanted, anchor) = follow(other).pop()?;
        let (text, holder) = follow(one).into_iter().find(|(text, _)| *text != wanted)?;
        // An id that is still unknown can turn out to be any other.
        if [&text, &wanted].iter().any(|text| text.starts_with(PLACEHOLDER)) {
            return None;
        }
        let detail = format!("{} One has `{text}`, and the other `{wanted}`.", law.reason);
        let problem = Problem::error(Code::RequestRefused.with(&[&law.code]), detail).at_attribute(top(one));
        Some(holder.or(anchor).map_or(problem.clone(), |found| blaming(problem, &found, "lies elsewhere")))
    }

    /// The pattern of `condition` can be a template.
    fn meets(&self, condition: &str) -> bool {
        holds(&self.account.expand(condition, self.object), self.object)
    }

    /// What the configuration has at `path` and the object did not have before.
    fn new_texts(&self, path: &str) -> Vec<Cow<'_, str>> {
        let before = texts(self.prior, path);
        texts(self.written, path).into_iter().filter(|text| !before.contains(text)).collect()
    }

    /// The other objects of its type and scope that agree with it at all of `paths`. The first must have a value.
    fn peers(&self, paths: &[Rc<str>], is_global: bool) -> Vec<Found> {
        let (account, kind) = (self.account, self.account.cx.kind);
        let first = paths.first().and_then(|path| texts(self.object, path).pop());
        let is_known = |path: &Rc<str>, object: &Value| {
            !texts(object, path).is_empty() || object.get(top(path)).is_none_or(Value::is_wholly_known)
        };
        let Some(first) = first.filter(|_| paths.iter().all(|path| is_known(path, self.object))) else {
            return Vec::new();
        };
        let agrees = |path: &Rc<str>, other: &Value| {
            // `PATH:N` is only the first N characters.
            let (path, length) = path.split_once(':').map_or((&**path, None), |(path, n)| (path, n.parse().ok()));
            match (texts(self.object, path).pop(), texts(other, path).pop(), length) {
                (Some(own), Some(theirs), Some(length)) => own.chars().take(length).eq(theirs.chars().take(length)),
                (Some(own), Some(theirs), None) => is_same_name(kind, path, &theirs, &own),
                (own, theirs, _) => own == theirs && length.is_none(),
            }
        };
        let mut peers = account.made_with(kind, &paths[0], &first);
        peers.retain(|peer| {
            let is_itself = !self.prior.is_null() && texts(&peer.object, "id") == texts(self.prior, "id");
            let is_alike = paths.iter().all(|path| is_known(path, &peer.object) && agrees(path, &peer.object));
            !is_itself && is_alike && (is_global || account.is_in_scope(kind, self.object, &peer.object))
        });
        peers
    }
}

/// A network, or one address as a network.
fn range(text: &str) -> Option<Network> {
    Network::parse(text).or_else(|| Address::parse(text).map(|address| Network::around(address, address.width)))
}
