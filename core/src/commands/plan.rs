//! `plan`, and the planning that `apply`, `refresh`, `why`, `inspect` and the page share.

use planpad_language::address::Mode;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::source::clean_path;
use planpad_language::value::quote;
use planpad_planner::plan::{self, Action, Options, PlanMode, Planner};
use planpad_planner::render;
use planpad_planner::walk::{self, Program};
use rustc_hash::FxHashMap;

use super::flags::Flags;
use super::{Request, Run, table, targets};
use crate::analysis::Planned;
use crate::traps;
use crate::upgrade;

/// Prints the plan, and keeps it for the caller. With errors it does neither.
pub fn plan(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    if run.is_rehearsal {
        return make_plan(run, flags, false).map(drop);
    }
    if let Some(planner) = plan_and_advise(run, flags)?.planner.filter(|_| !run.has_errors()) {
        if flags.starts_stream() {
            run.stream.plan(&planner.plan);
        } else {
            run.print(|out| *out = render::styled_plan(&planner.plan));
        }
        run.plan = Some(KeptPlan(Box::new(planner)));
    }
    Ok(())
}

/// A plan whose JSON is made only if it is asked for, since that takes up to a third as long as planning.
pub struct KeptPlan(Box<Planner>);

impl KeptPlan {
    /// The text of `tofu show -json`.
    pub fn json(&self) -> String {
        plan_json(&self.0)
    }
}

/// As `tofu show -json` gives a saved plan.
#[inline(never)]
pub fn plan_json(planner: &Planner) -> String {
    let Program { config, cx, registry, .. } = &*planner.walk.program;
    let configuration = render::configuration_json(config, cx, &**registry);
    render::plan_json(&planner.plan, &planner.relevant_attributes(), Some(&configuration))
}

/// Plans as `plan` does with these arguments, and prints nothing.
pub fn plan_only(run: &mut Run, arguments: &[String]) -> Result<Planned, Diagnostic> {
    let flags = plan_flags(run, arguments)?;
    plan_and_advise(run, &flags)
}

/// As [`plan_only`], without looking for old syntax or for traps.
pub(crate) fn plan_without_advice(run: &mut Run, arguments: &[String]) -> Result<Planned, Diagnostic> {
    let flags = plan_flags(run, arguments)?;
    make_plan(run, &flags, flags.is_on("destroy"))
}

fn plan_flags(run: &Run, arguments: &[String]) -> Result<Flags, Diagnostic> {
    let flags = Flags::parse(&table::PLAN, arguments)?;
    flags.expect_in_dialect(&run.cx)?;
    flags.expect_no_more().map(|()| flags)
}

/// Plans, and then looks for old syntax and for traps.
pub(super) fn plan_and_advise(run: &mut Run, flags: &Flags) -> Result<Planned, Diagnostic> {
    let planned = make_plan(run, flags, flags.is_on("destroy"))?;
    run.hide_deprecations(flags);
    run.diagnostics.extend(upgrade::offer(&planned.program, &run.diagnostics));
    let Some(planner) = &planned.planner else { return Ok(planned) };
    let is_sound = !run.has_errors();
    let advice = traps::find(planner, is_sound, &mut |edited| {
        let mut request = Request::clone(run.request);
        request.files.extend(edited);
        let mut trial = Run::new(&request, run.registry, run.cache);
        plan_with(&mut trial, flags, planner.options.clone()).planner.filter(|_| !trial.has_errors())
    });
    run.diagnostics.extend(advice);
    Ok(planned)
}

/// Loads, validates and plans, going as far as errors allow.
pub(super) fn make_plan(run: &mut Run, flags: &Flags, is_destroy: bool) -> Result<Planned, Diagnostic> {
    let options = options(run, flags, is_destroy)?;
    let generated_path = flags.last("generate-config-out").map(clean_path);
    if let Some(path) = generated_path.as_ref().filter(|path| run.request.files.contains_key(*path)) {
        return Err(Diagnostic::error(None, Code::TargetGeneratedFileAlreadyExists)
            .detail(format!("`{path}` would be overwritten. Name a new file.")));
    }
    if flags.last("out").is_some() {
        run.diagnostics.push(
            Diagnostic::advice(None, Code::PlanIsNotSaved)
                .detail("Only the `planpad` program writes plan files. `apply` plans again, with the same result."),
        );
    }
    let planned = plan_with(run, flags, options);
    match (generated_path, &planned.planner) {
        (Some(path), Some(planner)) if !planner.generated.is_empty() && !run.has_errors() => {
            Ok(plan_generated(run, flags, planner, path))
        }
        _ => Ok(planned),
    }
}

fn plan_with(run: &mut Run, flags: &Flags, options: Options) -> Planned {
    let loaded = run.load(flags);
    run.diagnostics.extend(loaded.input_diagnostics);
    let mut validation = walk::validate(&loaded.program);
    run.diagnostics.append(&mut validation.diagnostics);
    let (state, remote) = (run.read_state(flags), run.read_remote().map_err(|error| run.diagnostics.push(error)).ok());
    let is_empty = !loaded.has_files && options.mode != PlanMode::Destroy;
    if is_empty {
        run.diagnostics.push(super::roots::no_configuration(&run.request.files));
    }
    // OpenTofu would have stopped by now, so a plan made all the same must leave no trace in the files.
    let would_plan = !run.has_errors();
    let mut planner = state
        .clone()
        .zip(remote)
        .filter(|_| !is_empty)
        .map(|(state, remote)| plan::plan(&validation, state, remote, options));
    if let Some(planner) = &mut planner {
        run.diagnostics.append(&mut planner.walk.diagnostics);
        crate::explain::annotate(planner, &mut run.diagnostics);
        if would_plan {
            run.keep_files(&planner.remote.world);
        }
        let destroys = planner.plan.changes.iter().any(|change| change.action > Action::Forget);
        if !run.has_errors() && (destroys || loaded.program.graph.has_before_triggers()) {
            run.diagnostics.extend(planner.schedule().err());
        }
    }
    Planned { program: loaded.program, validation, state_path: run.state_path(flags), state, planner }
}

/// Writes the generated blocks to `path`, and plans again with that file in the workspace.
fn plan_generated(run: &mut Run, flags: &Flags, first: &Planner, path: String) -> Planned {
    let blocks = first.generated.iter().map(|(_, block)| format!("\n{block}\n"));
    let text = String::from("# Generated from imported objects. Look these over, and move them into your own files.\n")
        + &blocks.collect::<String>();
    let mut request = Request::clone(run.request);
    request.files.insert(path.clone(), text.as_bytes().into());
    let mut again = Run::new(&request, run.registry, run.cache);
    let mut planned = plan_with(&mut again, flags, Options { generate_config: false, ..first.options.clone() });
    (run.cx, run.diagnostics, run.wrote) = (again.cx, again.diagnostics, again.wrote);
    run.write(path, text);
    let blocks: FxHashMap<_, _> = first.generated.iter().map(|(address, block)| (address, block)).collect();
    for change in planned.planner.iter_mut().flat_map(|planner| &mut planner.plan.changes) {
        change.generated_config = blocks.get(&change.address).copied().cloned();
    }
    let warning = Diagnostic::warning(None, Code::ConfigGenerationIsExperimental);
    run.diagnostics.push(warning.detail("A generated block holds every attribute that the provider reports, so it may need trimming before it is valid."));
    planned
}

fn options(run: &Run, flags: &Flags, is_destroy: bool) -> Result<Options, Diagnostic> {
    let refusal = |code: Code, detail: &str| Err(Diagnostic::error(None, code).detail(detail));
    let (targets, excludes) = (targets::with_files(run, flags, "target")?, targets::with_files(run, flags, "exclude")?);
    let replace = targets::addresses(run, flags, "replace", "force-replace address")?.into_iter().map(|address| {
        address.instance().filter(|instance| instance.resource.mode == Mode::Managed).ok_or_else(|| {
            Diagnostic::error(None, Code::InvalidForceReplaceAddress.with(&[&quote(&address.to_string())]))
                .detail("Only an instance of a `resource` block can be replaced.")
        })
    });
    let replace = replace.collect::<Result<Vec<_>, _>>()?;
    let skip_refresh = flags.is_off("refresh");
    let mode = match (is_destroy, flags.is_on("refresh-only")) {
        (true, true) => {
            return refusal(Code::IncompatiblePlanModeOptions, "Choose one of `-destroy` and `-refresh-only`.");
        }
        (_, true) if skip_refresh => {
            return refusal(
                Code::IncompatibleRefreshOptions,
                "`-refresh-only` with `-refresh=false` leaves nothing to do.",
            );
        }
        (true, _) => PlanMode::Destroy,
        (_, true) => PlanMode::RefreshOnly,
        _ => PlanMode::Normal,
    };
    let invoked = targets::invoked(run, flags)?;
    let invokes = invoked.is_some();
    let (mode, targets) = match invoked {
        None => (mode, targets),
        Some(_) if !targets.is_empty() => {
            return refusal(Code::InvalidArguments, "Choose one of `-invoke` and `-target`.");
        }
        Some(_) if is_destroy => {
            return refusal(Code::IncompatiblePlanOptions, "Choose one of `-invoke` and `-destroy`.");
        }
        Some(action) => (PlanMode::RefreshOnly, vec![action]),
    };
    if !targets.is_empty() && !excludes.is_empty() {
        return refusal(Code::InvalidCombinationOfArguments, "Choose one of `-target` and `-exclude`.");
    }
    if !replace.is_empty() && mode != PlanMode::Normal {
        return refusal(
            Code::UnsupportedPlanMode,
            "`-replace` cannot go with `-destroy`, `-refresh-only` or `-invoke`.",
        );
    }
    Ok(Options {
        mode,
        skip_refresh,
        targets,
        excludes,
        invokes,
        replace,
        generate_config: flags.last("generate-config-out").is_some(),
        shows_sensitive: flags.is_on("show-sensitive"),
        ..Options::default()
    })
}
