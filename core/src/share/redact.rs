//! Gathers a scenario's secrets, and rewrites one step at a time without them.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use planpad_language::cloud::CLOUD_FILE;
use planpad_language::diagnostic::has_errors;
use planpad_language::order::Order;
use planpad_language::provider::Registry;
use planpad_language::source::{FileKind, Files, Sources};
use planpad_language::syntax::{self, sketch::Sketch};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::files::{Used, is_configuration};
use super::literals::{self, Literal};
use super::secrets::{DISTINCTIVE, Owner, Reach, Secrets};
use super::sites::{Site, Sites};
use super::stored::{Leaf, Role, Stored};
use super::story::{Engine, Kind, Part, Stage, Step};
use super::survey::Survey;
use super::{Item, Reason};

/// Holds a scenario's secrets and what is to become of each file, so that any step can be rewritten by itself.
pub struct Redactor<'s> {
    steps: &'s [Step],
    pub secrets: Secrets,
    /// See [`Leaf::home`].
    pub homes: FxHashSet<String>,
    sites: Sites,
    /// How each step that writes a file is treated, unless as text.
    treatments: BTreeMap<usize, Treatment>,
    /// By path.
    file_items: IndexMap<String, Item, FxBuildHasher>,
}

enum Treatment {
    LeftOut,
    Emptied,
    /// A provider's schema is all names, and holds no values.
    Untouched,
    Stored(Stored, Rc<dyn Registry>),
}

impl<'s> Redactor<'s> {
    /// `keep` holds the ids of what the user has put back.
    pub fn new(
        steps: &'s [Step],
        sites: Sites,
        survey: &Survey,
        engine: &Engine,
        used: &Used,
        keep: &BTreeSet<String>,
    ) -> Redactor<'s> {
        let mut redactor = Redactor {
            steps,
            secrets: Secrets::new(keep.clone()),
            homes: FxHashSet::default(),
            sites,
            treatments: BTreeMap::new(),
            file_items: IndexMap::default(),
        };
        redactor.sort_files(engine, used, keep);
        redactor.gather_given(survey);
        redactor.gather_stored(survey);
        redactor.secrets.choose_stand_ins();
        redactor
    }

    /// The secrets that rewriting has met, and then the files.
    pub fn items(&self) -> Vec<Item> {
        self.secrets.items().into_iter().chain(self.file_items.values().cloned()).collect()
    }

    /// Whether a step after `at` writes a state or the cloud.
    pub fn stores_after(&self, at: usize) -> bool {
        self.treatments.range(at..).any(|(_, treatment)| matches!(treatment, Treatment::Stored(..)))
    }

    /// The step at `at` as it is shared. `None` if it is left out.
    pub fn rewrite(&mut self, at: usize) -> Option<Step> {
        let step = &self.steps[at];
        self.secrets.place = step.place().into();
        let parts = match self.treatments.get(&at) {
            Some(Treatment::LeftOut) => return None,
            Some(Treatment::Emptied) => vec![Part([].into())],
            Some(Treatment::Untouched) => step.parts.clone(),
            _ if self.secrets.is_empty() || step.kind == Kind::Clock => step.parts.clone(),
            Some(Treatment::Stored(stored, registry)) => {
                let mut stored = stored.clone();
                match stored.edit(&**registry, &mut |leaf| replace_stored(&mut self.secrets, &self.homes, leaf)) {
                    true => vec![Part(stored.print().into_bytes().into())],
                    false => step.parts.clone(),
                }
            }
            None => (0..step.parts.len()).map(|part| self.rewrite_text(at, part)).collect(),
        };
        Some(Step { kind: step.kind, name: step.name.clone(), parts })
    }

    fn sort_files(&mut self, engine: &Engine, used: &Used, keep: &BTreeSet<String>) {
        let named_states: BTreeSet<String> = self.steps.iter().flat_map(|step| step.paths_of("state")).collect();
        let provider_files = engine.provider_files.read();
        // A state must be read with every schema that the scenario has, whichever file comes first.
        let mut providers = Stage::new();
        let describes_provider = |step: &&Step| {
            step.path().is_some_and(|path| {
                provider_files.contains(&path)
                    || is_configuration(&path)
                    || path.ends_with(planpad_language::config::LOCK_FILE)
            })
        };
        self.steps
            .iter()
            .filter(|step| step.kind == Kind::Write)
            .filter(describes_provider)
            .for_each(|step| providers.take(step));
        let registry = engine.registry(&providers);

        for (at, step) in self.steps.iter().enumerate() {
            let Some(path) = step.path() else { continue };
            let content = step.parts.first().map_or(&[][..], |part| &part.0);
            let is_blank = content.trim_ascii().is_empty();
            let is_kept = keep.contains(&path);
            let mut objection = used.objection(&path).filter(|reason| *reason != Reason::OnlyNamed || !is_blank);
            if provider_files.contains(&path) && !is_configuration(&path) {
                self.treatments.insert(at, Treatment::Untouched);
            } else if (objection.is_none() || is_kept) && !is_blank && !is_configuration(&path) {
                let is_cloud = path == CLOUD_FILE;
                match if is_cloud { Stored::cloud(content) } else { Stored::state(content) } {
                    Some(stored) => _ = self.treatments.insert(at, Treatment::Stored(stored, registry.clone())),
                    None if is_cloud || FileKind::State.matches(&path) || named_states.contains(&path) => {
                        objection = objection.or(Some(Reason::Damaged));
                    }
                    None => {}
                }
            }
            let Some(reason) = objection else { continue };
            if !is_kept {
                let treatment = if reason == Reason::OnlyNamed { Treatment::Emptied } else { Treatment::LeftOut };
                self.treatments.insert(at, treatment);
            }
            if step.kind == Kind::Write {
                let item = Item { id: path.as_str().into(), reason, places: BTreeSet::new(), kept: is_kept };
                self.file_items.entry(path).or_insert(item);
            }
        }
    }

    /// Values that the user wrote, and files whose whole content is marked where it is used.
    fn gather_given(&mut self, survey: &Survey) {
        let is_marked = |text: &str| text.len() >= 4 && survey.marked.contains(text.trim());
        for (at, step) in self.steps.iter().enumerate().filter(|(at, _)| !self.treatments.contains_key(at)) {
            for Site { literal, owner, .. } in self.sites.get(&at).into_iter().flatten() {
                match owner.reason {
                    Reason::Flows if !is_marked(&literal.text) => {}
                    Reason::Undeclared | Reason::Unparsed => self.secrets.add(&literal.text, owner, Reach::Nowhere),
                    _ => self.secrets.add(&literal.text, owner, Reach::Everywhere),
                }
            }
            let Some((path, Part(content))) = step.path().zip(step.parts.first()) else { continue };
            if let Some(text) = str::from_utf8(content).ok().filter(|text| is_marked(text) && !is_configuration(&path))
            {
                let start = text.len() - text.trim_start().len();
                let literal = Literal::bare(content, start..start + text.trim().len());
                let owner = Owner { id: path.into(), reason: Reason::Flows };
                self.secrets.add(&literal.text, &owner, Reach::Everywhere);
                self.sites.insert(at, vec![Site { part: 0, literal, owner }]);
            }
        }
    }

    fn gather_stored(&mut self, survey: &Survey) {
        for (&at, treatment) in &mut self.treatments {
            let Treatment::Stored(stored, registry) = treatment else { continue };
            stored.read(&**registry, |leaf| {
                if !leaf.is_marked() {
                    return;
                }
                self.homes.extend((leaf.text.len() < DISTINCTIVE).then(|| leaf.home()));
                // The receiver's commands make this value again, so the replay says what must stand here.
                if survey.generated.get(leaf.text).is_some_and(|&made_at| made_at < at) {
                    return;
                }
                let id = [leaf.holder, leaf.attribute].join(if leaf.attribute.is_empty() { "" } else { "." });
                let reach = if leaf.role == Role::Marked { Reach::Everywhere } else { Reach::Stored };
                self.secrets.add(leaf.text, &Owner { id: id.into(), reason: Reason::Stored }, reach);
            });
        }
    }

    fn rewrite_text(&mut self, at: usize, part: usize) -> Part {
        let step = &self.steps[at];
        let content = &step.parts[part].0;
        let sites = self.sites.get(&at).into_iter().flatten().filter(|site| site.part == part);
        let mut values: Vec<(Literal, bool)> = sites
            .map(|site| (site.literal.clone(), self.secrets.belongs_to(&site.literal.text, &site.owner.id)))
            .collect();
        let has_sites = !values.is_empty();

        let path = step.path();
        let configuration = path.as_ref().filter(|path| is_configuration(path));
        let mut parses = false;
        if let Some(path) = configuration.filter(|_| self.secrets.reaches(Reach::Everywhere)) {
            let source = Sources::new(&Files::new()).add(path, content.clone());
            let (body, errors) = syntax::parse_file(&source);
            let mut strings = Vec::new();
            body.each_expression(&mut |attribute, _| literals::add_strings(&source, &attribute.value, &mut strings));
            values.extend(strings.into_iter().map(|literal| (literal, false)));
            parses = !has_errors(&errors) && !path.ends_with(".json");
        }
        values.order_by_key(|(literal, is_secret)| (literal.range.start, !is_secret));

        // Between the values lie names, which must stay, and comments and mistakes, where a copy can hide.
        let sketch = LazyCell::new(|| Sketch::new(String::from_utf8_lossy(content).into()));
        let is_code = configuration.is_some() || has_sites || matches!(step.kind, Kind::Run | Kind::Options);
        let between = |secrets: &mut Secrets, start: usize, end: usize| {
            let counts = |offset: usize, is_word: bool| {
                !is_code || (!is_word && !parses) || (path.is_some() && sketch.is_in_comment(start + offset))
            };
            let text = &content[start..end];
            secrets.replace_copies(text, Reach::Everywhere, &counts).unwrap_or_else(|| text.to_vec())
        };
        let (mut rewritten, mut done) = (Vec::new(), 0);
        for (literal, is_secret) in values {
            if literal.range.start < done || literal.range.end > content.len() {
                continue;
            }
            rewritten.extend(between(&mut self.secrets, done, literal.range.start));
            let new = match is_secret {
                true => self.secrets.replace(&literal.text),
                false => self.secrets.replace_in_value(&literal.text, Reach::Everywhere, true),
            };
            match new.filter(|new| *new != literal.text) {
                Some(new) => rewritten.extend(literal.spell(&new).bytes()),
                None => rewritten.extend_from_slice(&content[literal.range.clone()]),
            }
            done = literal.range.end;
        }
        rewritten.extend(between(&mut self.secrets, done, content.len()));
        Part(rewritten.into())
    }
}

fn replace_stored(secrets: &mut Secrets, homes: &FxHashSet<String>, leaf: &Leaf) -> Option<String> {
    let is_short_copy = leaf.role == Role::Value && leaf.text.len() < DISTINCTIVE && homes.contains(&leaf.home());
    let whole = (leaf.is_marked() || is_short_copy).then(|| secrets.replace(leaf.text)).flatten();
    whole.or_else(|| secrets.replace_in_value(leaf.text, Reach::Stored, leaf.role != Role::Name))
}
