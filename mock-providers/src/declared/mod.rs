//! Providers that the workspace itself describes, in `*.mock.hcl` files or as `tofu providers schema -json` prints
//! them. See `docs/own-provider.md`.
//!
//! Invariant: the files are read in a context of their own, and again only when one of them changes.

mod formula;
mod hcl;
mod json;
mod model;
mod plan;
mod provider;

use std::cell::RefCell;
use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::diagnostic::Diagnostic;
use planpad_language::eval::Context;
use planpad_language::functions::Function;
use planpad_language::provider::{Leniency, Misfit, Offer, Provider, Registry, is_mock_file};
use planpad_language::source::{Files, Sources, Span};

pub use self::formula::{Change, Formulas};
use self::model::Declaration;
use self::provider::Declared;

/// What the latest such files were found to say.
#[derive(Default)]
pub struct Cache(RefCell<Option<Rc<Reading>>>);

impl Cache {
    /// `base` and the providers that `files` describe, if there are any.
    pub fn registry(&self, base: Rc<dyn Registry>, files: &Files, now: &str) -> Option<Rc<dyn Registry>> {
        let wanted = files.iter().filter(|(path, bytes)| {
            (is_mock_file(path) || json::is_schema(path, bytes)) && !path.starts_with(".terraform/")
        });
        let wanted = wanted.inspect(|(path, _)| files.usage.note_read(path));
        let files: Files = wanted.map(|(path, bytes)| (path.clone(), bytes.clone())).collect();
        let kept = self.0.take().filter(|kept| kept.files == files);
        if files.is_empty() {
            return None;
        }
        let cx = Rc::new(Context::new(&files, "default", 0, now));
        let reading = kept.unwrap_or_else(|| Rc::new(Reading::of(files, &cx, &*base)));
        self.0.replace(Some(reading.clone()));
        Some(Rc::new(Workspace { base, reading, cx }))
    }
}

struct Reading {
    files: Files,
    /// Those of `*.mock.hcl` files come first.
    providers: Vec<Rc<Declaration>>,
    diagnostics: Vec<Diagnostic>,
}

impl Reading {
    #[inline(never)]
    fn of(files: Files, cx: &Context, base: &dyn Registry) -> Reading {
        let (mut providers, mut diagnostics) = (Vec::new(), Vec::new());
        let (written, printed): (Vec<_>, Vec<_>) =
            files.keys().filter_map(|path| cx.sources.find(path)).partition(|source| is_mock_file(&source.path));
        for source in written {
            hcl::read(cx, &source, &mut providers, &mut diagnostics);
        }
        let built_in: Vec<_> = base.sources().into_iter().map(|(source, _)| source).collect();
        for source in printed {
            providers.extend(json::read(&source, &built_in, &mut diagnostics));
        }
        Reading { files, providers: providers.into_iter().map(Rc::new).collect(), diagnostics }
    }
}

/// The registry of one run.
struct Workspace {
    base: Rc<dyn Registry>,
    reading: Rc<Reading>,
    cx: Rc<Context>,
}

impl Registry for Workspace {
    fn find(&self, source: &ProviderSource) -> Option<Rc<dyn Provider>> {
        let named = || self.reading.providers.iter().filter(|declaration| declaration.name == source.name);
        let mut found = self.base.find(source);
        // With no `required_providers`, a configuration asks for `hashicorp/NAME` whoever wrote the provider.
        let is_loose = found.is_none() && &*source.namespace == "hashicorp";
        let printed = named().find(|declaration| declaration.namespace.as_ref() == Some(&source.namespace));
        let printed = printed.or_else(|| named().find(|declaration| is_loose && declaration.namespace.is_some()));
        for declaration in [printed, named().find(|declaration| declaration.namespace.is_none())].into_iter().flatten()
        {
            found = Some(Rc::new(Declared { declaration: declaration.clone(), base: found, cx: self.cx.clone() }));
        }
        found
    }

    fn sources(&self) -> Vec<(ProviderSource, &'static [Function])> {
        let mut all = self.base.sources();
        for declaration in &self.reading.providers {
            let mut source = ProviderSource::implied(&declaration.name);
            source.namespace = declaration.namespace.clone().unwrap_or(source.namespace);
            if all.iter().all(|(other, _)| *other != source) {
                all.push((source, &[]));
            }
        }
        all
    }

    fn would_load(&self, source: &ProviderSource) -> bool {
        self.base.would_load(source)
    }

    fn offer(&self, source: &ProviderSource) -> Option<Offer> {
        // What the workspace declares is exact, so nothing that it lacks is taken as written.
        let is_declared = self.reading.providers.iter().any(|declaration| declaration.name == source.name);
        self.base.offer(source).map(|offer| Offer { can_widen: offer.can_widen && !is_declared, ..offer })
    }

    fn choose(&self, choices: &[(&ProviderSource, usize, Leniency)]) {
        self.base.choose(choices);
    }

    fn forget_choices(&self) {
        self.base.forget_choices();
    }

    fn has_chosen(&self) -> bool {
        self.base.has_chosen()
    }

    fn widen(&self, source: &ProviderSource, misfits: Vec<Misfit>) {
        self.base.widen(source, misfits);
    }

    fn majors_with(
        &self,
        source: &ProviderSource,
        owner: Option<&(Mode, Rc<str>)>,
        feature: &str,
    ) -> Option<Vec<String>> {
        self.base.majors_with(source, owner, feature)
    }

    fn problems(&self, sources: &Sources) -> Vec<Diagnostic> {
        let mut diagnostics = self.reading.diagnostics.clone();
        let carry = |span: &mut Span| {
            if let Some(source) = sources.find(&self.cx.sources.get(span.file).path) {
                span.file = source.id;
            }
        };
        for diagnostic in &mut diagnostics {
            diagnostic.span.iter_mut().for_each(carry);
            diagnostic.labels.iter_mut().for_each(|label| carry(&mut label.span));
            diagnostic.fix.iter_mut().flat_map(|fix| &mut fix.edits).for_each(|(span, _)| carry(span));
        }
        diagnostics
    }
}
