//! Chooses the release of each provider: by the lock file, or else by the constraints of all modules and a stand-in,
//! or else the newest.
//!
//! Invariant: choosing loads no table but that of the chosen release, and the next one's if something is borrowed.

use rustc_hash::FxHashSet;

use super::misfits::{self, Found};
use super::{Config, LockedVersion, Module, Requirement, TOOL, Table, version};
use crate::address::ProviderSource;
use crate::diagnostic::{Code, Diagnostic};
use crate::provider::{Leniency, Offer, Registry, Release, Usage};
use crate::source::Span;

/// Which release of one provider a configuration gets, and why.
#[derive(Clone)]
pub struct Choice {
    pub offer: Offer,
    /// In the offer's releases.
    pub position: usize,
    pub reason: Reason,
    /// The major version that the configuration asks for, if the offer lacks it.
    pub lacking_major: Option<i64>,
    pub leniency: Leniency,
    /// What the configuration uses that the release lacks, and that was added to its schemas.
    pub(super) added: Vec<Found>,
}

/// What decided a [`Choice`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// Nothing rules out the newest.
    Newest,
    /// The `version` at this place in the lock file.
    Locked(Span),
    /// The constraint at this place, with the others.
    Constrained(Span),
    /// The stand-in at this place, within what the constraints allow.
    Assumed(Span),
    /// No version meets all constraints. The one at this place was the first to be left out.
    Conflict(Span),
}

/// No provider has come near this major version.
const LAST_MAJOR: i64 = 99;

impl Choice {
    /// The chosen one of the offer's releases.
    pub fn release(&self) -> &Release {
        &self.offer.releases[self.position]
    }
}

impl Config {
    /// Each module once, however many times its folder is called.
    pub fn distinct_modules(&self) -> Vec<&Module> {
        let mut folders = FxHashSet::default();
        self.modules.iter().map(|node| &*node.module).filter(|module| folders.insert(&module.folder)).collect()
    }

    /// Whether a type that this provider's mock lacks may well exist in the real one.
    pub fn takes_as_written(&self, source: &ProviderSource) -> bool {
        // Few choices are lenient, so this is quicker than hashing the source.
        self.provider_choices.iter().any(|(other, choice)| choice.leniency == Leniency::AsWritten && other == source)
    }
}

impl Module {
    /// Each constraint on a provider's version, in `required_providers` or in a `provider` block.
    pub fn provider_requirements(&self) -> impl Iterator<Item = (ProviderSource, &Requirement)> {
        let sound_entries = self.required_providers.iter().filter(|(_, entry)| !entry.broken);
        let entries = sound_entries.map(|(name, entry)| (name, &entry.requirement));
        let blocks = self.providers.iter().map(|(name, block)| (&name.local_name, &block.version));
        entries.chain(blocks).filter_map(|(name, required)| Some((self.provider_source(name), required.as_ref()?)))
    }
}

/// Chooses for every provider that the configuration names and the registry has, and tells the registry.
///
/// Constraints that conflict are an error in `diagnostics`, also for a provider that the registry lacks.
pub(super) fn choose(
    config: &Config,
    registry: &dyn Registry,
    diagnostics: &mut Vec<Diagnostic>,
) -> Table<ProviderSource, Choice> {
    let modules = config.distinct_modules();
    let mut named: Table<ProviderSource, Vec<&Requirement>> = Table::default();
    for module in &modules {
        for (source, requirement) in module.provider_requirements() {
            named.entry(source).or_default().push(requirement);
        }
        let configured = module.providers.keys().map(|name| &name.local_name);
        for local_name in module.required_providers.keys().chain(configured) {
            named.entry(module.provider_source(local_name)).or_default();
        }
        for resource in module.resources.values() {
            if !named.contains_key(&resource.source) {
                named.insert(resource.source.clone(), Vec::new());
            }
        }
    }

    let mut choices = Table::default();
    for (source, requirements) in named {
        let asked = Asked::by(requirements);
        diagnostics.extend(conflict(&source, &asked));
        let Some(offer) = registry.offer(&source) else { continue };
        let locked = config.lock_file.get(&source);
        let mut choice = decide(offer, locked, &asked);
        let (assumptions, is_open) =
            (&config.stand_ins.versions, matches!(choice.reason, Reason::Newest | Reason::Constrained(_)));
        if is_open
            && !assumptions.is_empty()
            && let Some((_, assumed)) = assumptions.get(&*source.short())
        {
            let narrowed = decide(choice.offer.clone(), None, &Asked::by([&asked.all[..], &[assumed]].concat()));
            if narrowed.position != choice.position && matches!(narrowed.reason, Reason::Constrained(_)) {
                choice = Choice { reason: Reason::Assumed(assumed.span), ..narrowed };
            }
        }
        choices.insert(source, choice);
    }
    let locked_only = config.lock_file.entries().filter(|(source, _)| !choices.contains_key(*source));
    // The state may still hold objects of such a provider.
    let for_state: Vec<_> = locked_only
        .filter_map(|(source, locked)| Some((source, decide(registry.offer(source)?, Some(locked), &Asked::default()))))
        .collect();
    let all = choices.iter().chain(for_state.iter().map(|(source, choice)| (*source, choice)));
    registry.choose(&all.map(|(source, choice)| (source, choice.position, choice.leniency)).collect::<Vec<_>>());

    for (source, choice) in choices.iter_mut().filter(|(_, choice)| choice.leniency != Leniency::None) {
        choice.added = widen(&modules, registry, source, choice);
    }
    choices
}

/// Keeps only those stand-ins for providers' versions that decided a choice.
pub(super) fn drop_unused_stand_ins(config: &mut Config) {
    let has_decided = |span| config.provider_choices.values().any(|choice| choice.reason == Reason::Assumed(span));
    config.stand_ins.versions.retain(|name, (_, assumed)| **name == *TOOL || has_decided(assumed.span));
}

/// Has the registry add what the configuration needs, and gives what it did add.
fn widen(modules: &[&Module], registry: &dyn Registry, source: &ProviderSource, choice: &Choice) -> Vec<Found> {
    let search = || Some(misfits::find(modules, source, &*registry.find(source)?, false));
    // A beta provider requires what its stand-in does.
    let may_omit = choice.leniency == Leniency::Borrow || choice.lacking_major.is_some();
    let can_be_added = |found: &Found| may_omit || found.misfit.usage != Usage::Omitted;
    let mut found = search().unwrap_or_default();
    found.retain(can_be_added);
    if found.is_empty() {
        return found;
    }
    registry.widen(source, found.iter().map(|found| found.misfit.clone()).collect());
    let Some(mut left) = search() else { return Vec::new() };
    let is_as_written = choice.leniency == Leniency::AsWritten;
    // A beta provider's own type has a schema by now, and the text may use more than that has too.
    let seen: FxHashSet<Span> = found.iter().map(|found| found.span).collect();
    let is_new = |left: &&Found| is_as_written && can_be_added(left) && !seen.contains(&left.span);
    let more: Vec<Found> = left.iter().filter(is_new).cloned().collect();
    if !more.is_empty() {
        registry.widen(source, more.iter().map(|found| found.misfit.clone()).collect());
        found.extend(more);
        left = search().unwrap_or_default();
    }
    let left: FxHashSet<Span> = left.iter().map(|left| left.span).collect();
    // A whole type is taken as written where it still has no schema, and a member where it now fits.
    found.retain(|found| left.contains(&found.span) == (is_as_written && found.misfit.path.is_empty()));
    found
}

fn decide(offer: Offer, locked: Option<&LockedVersion>, Asked { all, heeded, left_out }: &Asked) -> Choice {
    if locked.is_none() && all.is_empty() && offer.stand_in.is_none() {
        let (reason, leniency) = (Reason::Newest, Leniency::None);
        return Choice { offer, position: 0, reason, lacking_major: None, leniency, added: Vec::new() };
    }
    // `init` refuses a lock that the constraints rule out, and `init -upgrade` then goes by the constraints.
    let locked = locked.filter(|locked| all.iter().all(|required| required.allows(&locked.version)));
    let majors: Vec<i64> = offer.releases.iter().map(|release| version::major(&release.version)).collect();
    let admits = |major: &i64| version::highest_allowed(heeded, *major).is_some();
    let wanted = match locked {
        Some(locked) => version::major(&locked.version),
        None => majors.iter().copied().chain((0..=LAST_MAJOR).rev()).find(admits).unwrap_or(majors[0]),
    };
    // The nearest later major version has most of what one that is lacking had.
    let position = majors.iter().rposition(|&major| major >= wanted).unwrap_or(0);
    let release = &offer.releases[position];
    let lacking_major = Some(wanted).filter(|&wanted| wanted != majors[position]);

    let highest = locked.map(|locked| locked.version.to_string()).or_else(|| version::highest_allowed(heeded, wanted));
    let may_be_later = highest.is_some_and(|highest| version::is_later(&highest, &release.version));
    let leniency = match () {
        _ if !offer.can_widen => Leniency::None,
        _ if lacking_major.is_some() || offer.stand_in.is_some() => Leniency::AsWritten,
        _ if release.has_later && may_be_later && position > 0 => Leniency::Borrow,
        _ => Leniency::None,
    };
    let limiting = heeded.iter().find(|required| version::highest_allowed(&[required], majors[0]).is_none());
    let reason = match (locked, left_out, limiting) {
        (Some(locked), ..) => Reason::Locked(locked.span),
        (_, Some(required), _) => Reason::Conflict(required.span),
        (_, _, Some(required)) => Reason::Constrained(required.span),
        _ => Reason::Newest,
    };
    Choice { offer, position, reason, lacking_major, leniency, added: Vec::new() }
}

/// The error with which `init` would stop, whatever releases there are.
fn conflict(source: &ProviderSource, asked: &Asked) -> Option<Diagnostic> {
    let (heeded, left_out) = (&asked.heeded, asked.left_out?);
    // Most of the others have no part in it.
    let involved = match heeded.iter().find(|other| !version::can_be_met(&[left_out, other])) {
        _ if !version::can_be_met(&[left_out]) => Vec::new(),
        Some(&rival) => vec![rival],
        None => heeded.clone(),
    };
    let all = [&involved[..], &[left_out]].concat();
    let error = Diagnostic::error(left_out.span, Code::ProviderVersionConstraintsConflict).detail(format!(
        "No version of `{}` can meet `{}`, so `init` fails. All modules share one version of a provider.",
        source.short(),
        Requirement::combined_text(&all)
    ));
    let error =
        involved.iter().fold(error, |error, other| error.label(other.span, format!("asks for `{}`", other.text)));
    version::is_decidable(&all)
        .then(|| error.hint("Loosen a constraint, or use a version of the module that accepts yours."))
}

/// The constraints on one provider.
#[derive(Default)]
struct Asked<'r> {
    all: Vec<&'r Requirement>,
    /// Those that some version meets together with all before them.
    heeded: Vec<&'r Requirement>,
    /// The first that none does.
    left_out: Option<&'r Requirement>,
}

impl<'r> Asked<'r> {
    fn by(all: Vec<&'r Requirement>) -> Asked<'r> {
        if all.is_empty() {
            return Asked::default();
        }
        let mut texts = FxHashSet::default();
        let distinct: Vec<_> = all.iter().copied().filter(|required| texts.insert(&required.text)).collect();
        if version::can_be_met(&distinct) {
            return Asked { all, heeded: distinct, left_out: None };
        }
        let (mut heeded, mut left_out) = (Vec::new(), None);
        for required in distinct.into_iter().take(version::MOST_BOUNDS) {
            heeded.push(required);
            if !version::can_be_met(&heeded) {
                heeded.pop();
                left_out = left_out.or(Some(required));
            }
        }
        Asked { all, heeded, left_out }
    }
}
