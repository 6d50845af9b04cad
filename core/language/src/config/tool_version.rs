//! The stand-in for the tool's own version, with which old code gets past its `required_version`.
//!
//! Invariant: it changes nothing but that check. Everything else is answered as the dialect's own version would.

use super::{Config, Requirement, TOOL, version};
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::Context;

/// The last minor version before 1.0.
const LAST_BEFORE_ONE: i64 = 15;

/// A version that meets every `required_version`, where the dialect's own does not.
///
/// `None` also if they conflict, or ask for a version that neither tool has reached. Both are mistakes.
pub fn tool_version_to_assume(config: &Config) -> Option<String> {
    let requirements = requirements(config);
    let meets_all = |version: &str| requirements.iter().all(|required| required.allows(version));
    if meets_all(config.dialect.version()) {
        return None;
    }
    let newest = [config.dialect, config.dialect.other()].map(|dialect| version::numbers(dialect.version()));
    let newest = newest.into_iter().max()??;
    let exists = |numbers @ [major, minor, _]: &[i64; 3]| {
        *numbers <= newest && *minor >= 0 && (*major > 0 || *minor <= LAST_BEFORE_ONE)
    };
    // The author most likely used a version that a constraint names. Failing that, take one beside such a bound.
    let named: Vec<_> = requirements.iter().flat_map(|required| required.bounds()).take(version::MOST_BOUNDS).collect();
    let beside = named.iter().flat_map(|&[major, minor, patch]| {
        let before = if [major, minor] == [1, 0] { [0, LAST_BEFORE_ONE, 0] } else { [major, minor - 1, 0] };
        [[major, minor, patch.saturating_add(1)], [major, minor, 0], before]
    });
    let text = |[major, minor, patch]: [i64; 3]| format!("{major}.{minor}.{patch}");
    let is_good = |numbers: &[i64; 3]| exists(numbers) && meets_all(&text(*numbers));
    named.iter().copied().filter(is_good).max().or_else(|| beside.filter(is_good).max()).map(text)
}

/// Replaces the reports of an unmet `required_version` by advice if the stand-in meets all, and else drops the stand-in.
pub(super) fn assume(cx: &Context, config: &mut Config, diagnostics: &mut Vec<Diagnostic>) {
    let Some((header, assumed)) = config.stand_ins.versions.remove(TOOL) else { return };
    let is_unmet = |diagnostic: &Diagnostic| diagnostic.code == Code::UnsupportedTofuCoreVersion;
    let Some(place) = diagnostics.iter().find(|diagnostic| is_unmet(diagnostic)).map(|first| first.span) else {
        return;
    };
    if !requirements(config).iter().all(|required| required.allows(&assumed.text)) {
        return;
    }
    diagnostics.retain(|diagnostic| !is_unmet(diagnostic));
    let (dialect, own) = (cx.dialect, cx.dialect.version());
    let advice = Diagnostic::advice(place, Code::ToolVersionIsAssumed).detail(format!(
        "{dialect} {own} would stop here. A stand-in passes this check as version {0}, but the answer still follows \
         the rules of {own}, and {0} may differ.",
        assumed.text
    ));
    diagnostics.push(advice.label(assumed.span, "assumed here"));
    config.stand_ins.versions.insert(TOOL.into(), (header, assumed));
}

fn requirements(config: &Config) -> Vec<&Requirement> {
    config.distinct_modules().into_iter().flat_map(|module| &module.required_versions).collect()
}
