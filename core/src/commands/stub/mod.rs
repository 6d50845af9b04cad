//! `stub`: supplies whatever stops a plan. It plans, writes stand-ins for what is missing, and plans again, until
//! nothing more is missing and no error is left that another made-up value could mend.
//!
//! Invariant: it writes only the stand-ins file and, for objects to import, the cloud. With nothing missing it writes
//! nothing.

mod answers;
mod draft;
mod needs;
mod tune;
mod versions;

use planpad_language::cloud::CLOUD_FILE;
use planpad_language::config::{Child, STAND_INS_FILE, StandIns};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::Context;
use planpad_language::functions::file_key;
use planpad_language::limits;
use planpad_language::source::{Files, Span};
use planpad_language::value::Value;
use planpad_planner::uses::Finder;
use rustc_hash::FxHashSet;

use self::draft::{Draft, Written};
use self::needs::Need;
use self::tune::Tuning;
use self::versions::Versions;
use super::flags::Flags;
use super::plan::make_plan;
use super::{Request, Run};
use crate::analysis::Planned;

/// Plans that one command makes. It also stops once they have used the fuel of one run together.
const TRIALS: usize = 40;

/// A plan with some stand-ins.
struct Trial {
    planned: Planned,
    diagnostics: Vec<Diagnostic>,
    files: Files,
}

/// What is known to be missing, and the cloud with the objects that are.
#[derive(Default)]
struct Found {
    needs: Vec<Need>,
    cloud: Option<String>,
}

/// Succeeds even if errors are left: those are for `plan` to report.
pub fn stub(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    let Some(written) = read_written(run) else { return Ok(()) };
    let mut trial = attempt(run, flags, None, None)?;
    let (mut found, mut tuning) = (Found::default(), Tuning::default());
    let mut draft = Draft { text: written.text.clone(), names: Vec::new(), knobs: Vec::new() };
    let (mut versions, mut fuel) = (Versions::default(), 0);
    for round in 1..=TRIALS {
        fuel += trial.planned.program.cx.spent();
        trial.planned.program.cx.renew_work();
        let is_last = round == TRIALS || fuel > limits::WORK;
        if !is_last && versions.learn(&trial.planned.program, &trial.diagnostics, &written.stand_ins) {
            // What else is missing depends on the providers' schemas, so the search starts again.
            (found, tuning) = Default::default();
            draft = written.draft(&trial.planned.program, &versions.assumed, &[], &tuning.settings);
            trial = attempt(run, flags, Some(&draft.text), None)?;
            continue;
        }
        let (walk, known) = (trial.planned.walk(), found.needs.len());
        found.add(run, &trial)?;
        let mut errors: Vec<_> =
            trial.diagnostics.iter().filter(|found| found.is_error()).take(needs::ERRORS).cloned().collect();
        errors.iter_mut().for_each(|error| error.span = error.span.and_then(|span| trial.place_in(run, span)));
        found.needs[known..].iter().for_each(|need| tuning.validate(walk, need));
        if is_last {
            tuning.give_up(&draft.knobs, &errors);
        } else if known == found.needs.len() && !tuning.blame(walk, &found.needs, &draft.knobs, &errors) {
            break;
        }
        draft = written.draft(&trial.planned.program, &versions.assumed, &found.needs, &tuning.settings);
        if is_last || (draft.names.is_empty() && found.cloud.is_none()) {
            break;
        }
        trial = attempt(run, flags, Some(&draft.text), found.cloud.as_deref())?;
    }
    run.text = report(&draft, &found, has_errors(&trial.diagnostics));
    if !draft.names.is_empty() {
        run.write(STAND_INS_FILE, draft.text);
    }
    found.cloud.into_iter().for_each(|cloud| run.write(CLOUD_FILE, cloud));
    Ok(())
}

/// Whether `stub` would write something for the plan that `run` has made.
pub fn can_stub(run: &Run, planned: &Planned) -> bool {
    let config = &planned.program.config;
    if !run.has_errors() && !config.modules.iter().any(|node| node.children.contains(&Child::Absent)) {
        return false;
    }
    lacks_stand_ins(run, planned)
}

#[inline(never)]
fn lacks_stand_ins(run: &Run, planned: &Planned) -> bool {
    let (program, config) = (&*planned.program, &planned.program.config);
    if Versions::default().learn(program, &run.diagnostics, &config.stand_ins) {
        return true;
    }
    let needs = needs::find(planned, &run.diagnostics, &run.request.files, &mut Finder::new(program, false));
    let (old, new): (Vec<_>, Vec<_>) =
        needs.into_iter().partition(|need| config.stand_ins.value_of(&need.name()).is_some());
    let lacks_member = |(name, sample): (String, Value)| {
        config.stand_ins.value_of(&name).is_some_and(|stand_in| needs::completed(stand_in, &sample).is_some())
    };
    !new.is_empty()
        || draft::sample(program, &old, &Default::default(), &config.stand_ins).0.into_iter().any(lacks_member)
}

impl Request {
    /// Adds the files that only have a stand-in, so that functions and providers find them.
    pub(crate) fn add_stand_in_files(&mut self) {
        let Some(text) = self.files.get(STAND_INS_FILE).cloned() else { return };
        let cx = Context::new(&[(STAND_INS_FILE.to_owned(), text)].into_iter().collect(), "", self.seed, &self.now);
        for (path, file) in StandIns::read(&cx, &mut Vec::new()).files {
            let key = file_key(&self.files.root, &path);
            // The real file may be in a part of the folder that has not been listed.
            self.files.gaps.note_looking(&key);
            self.files.entry(key).or_insert_with(|| file.value.as_str().unwrap_or_default().as_bytes().into());
        }
    }
}

impl Trial {
    /// The same place in the files of `run`. A trial that has more files numbers them otherwise.
    fn place_in(&self, run: &Run, span: Span) -> Option<Span> {
        let path = self.planned.program.cx.sources.get(span.file).path.clone();
        run.request.files.get(&*path).filter(|_| *path != *STAND_INS_FILE)?;
        Some(Span { file: run.cx.sources.peek(&path)?.id, ..span })
    }
}

impl Found {
    /// Adds what `trial` shows to be missing, and is not known yet.
    fn add(&mut self, run: &Run, trial: &Trial) -> Result<(), Diagnostic> {
        let Trial { planned, diagnostics, files } = trial;
        let known = self.needs.len();
        let mut names: FxHashSet<String> = self.needs.iter().map(Need::name).collect();
        for mut need in needs::find(planned, diagnostics, files, &mut Finder::new(&planned.program, true)) {
            if names.insert(need.name()) {
                need.want_mut().into_iter().for_each(|want| want.move_places(&|span| trial.place_in(run, span)));
                self.needs.push(need);
            }
        }
        let is_object = |need: &Need| matches!(need, Need::Object { .. });
        if let Some(state) = planned.state.as_ref().filter(|_| self.needs[known..].iter().any(is_object)) {
            let mut remote = run.read_remote()?;
            remote.assume(state, &**run.registry);
            for need in &self.needs {
                if let Need::Object { type_name, id } = need {
                    remote.cloud.of_type_mut(type_name).insert(id.to_string(), Default::default());
                }
            }
            self.cloud = Some(remote.cloud.write());
        }
        Ok(())
    }
}

/// `None`, beside errors, if the file cannot be added to.
fn read_written(run: &mut Run) -> Option<Written> {
    let stand_ins = StandIns::read(&run.cx, &mut run.diagnostics);
    let text = run.request.files.get(STAND_INS_FILE).map(|bytes| String::from_utf8(bytes.to_vec()));
    let Ok(text) = text.unwrap_or(Ok(String::new())) else {
        let error =
            Diagnostic::error(None, Code::InvalidStandIn).detail(format!("`{STAND_INS_FILE}` is not UTF-8 text."));
        run.diagnostics.push(error);
        return None;
    };
    (!run.has_errors()).then_some(Written { text, stand_ins })
}

fn attempt(run: &mut Run, flags: &Flags, text: Option<&str>, cloud: Option<&str>) -> Result<Trial, Diagnostic> {
    // A `required_version` that is not met is no reason to leave the rest unfilled.
    let mut request = Request { for_page: true, ..run.request.clone() };
    for (path, content) in [(STAND_INS_FILE, text), (CLOUD_FILE, cloud)] {
        request.files.extend(content.map(|content| (path.to_owned(), content.as_bytes().into())));
    }
    request.add_stand_in_files();
    run.registry.forget_choices();
    let mut trial = Run::new(&request, run.registry, run.cache);
    let planned = make_plan(&mut trial, flags, false)?;
    let diagnostics = trial.diagnostics;
    Ok(Trial { planned, diagnostics, files: request.files })
}

fn report(draft: &Draft, found: &Found, has_errors: bool) -> String {
    let section = |heading: String, names: Vec<String>| match names.is_empty() {
        true => String::new(),
        false => heading + &names.iter().map(|name| format!("  {name}\n")).collect::<String>(),
    };
    let objects = found.needs.iter().filter(|need| matches!(need, Need::Object { .. })).map(Need::name).collect();
    let text = section(format!("Wrote stand-ins to {STAND_INS_FILE}, where you can edit them:\n"), draft.names.clone())
        + &section(format!("Added objects to import to the pretend cloud, in {CLOUD_FILE}:\n"), objects);
    match (text.is_empty(), has_errors) {
        (true, false) => "Nothing is missing.\n".to_owned(),
        (true, true) => "No stand-in can mend the errors of this configuration. `plan` shows them.\n".to_owned(),
        (false, true) => text + "\nErrors are left that no stand-in can mend. `plan` shows them.\n",
        (false, false) => text,
    }
}
