//! `import` and `refresh`: bring the state into line with what exists, and change nothing else.

use planpad_language::address::{Mode, ResourceInstance};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::source::clean_path;
use planpad_language::state::State;
use planpad_language::value::{Value, quote};
use planpad_planner::graph::{Kind, NodeId, find_module};
use planpad_planner::plan::{Instance, check_cloud};
use planpad_planner::render;
use planpad_planner::walk::{self, Program, Stage, Walk};

use super::flags::Flags;
use super::{Run, plan};

/// Reads the object with this id from the cloud, and records it at an address that the configuration declares.
pub fn import(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let [address, id] = flags.operands(Code::ImportCommandExpectsTwoArguments, "import ADDRESS ID")?;
    let address = &run.instance(address)?;
    if address.resource.mode != Mode::Managed {
        let what = if address.resource.mode == Mode::Data { "a data" } else { "an ephemeral" };
        let headline = Code::ImportNeedsManagedResource.with(&[&what]);
        return Err(
            Diagnostic::error(None, headline).detail("Only an instance of a `resource` block can take over an object.")
        );
    }
    let loaded = run.load_from(flags.last("config").map(clean_path).as_deref(), flags);
    if !loaded.has_files {
        return Err(Diagnostic::error(None, Code::NoTofuConfigurationFiles)
            .detail("An object is imported into a `resource` block, and there is no `.tf` or `.tofu` file."));
    }
    run.diagnostics.extend(loaded.input_diagnostics);
    let Some(mut state) = run.read_state(flags).filter(|_| !run.has_errors()) else { return Ok(()) };
    let program = &loaded.program;
    let node = block_for(program, address)?;
    run.diagnostics.extend(walk::validate(program).diagnostics);
    if run.has_errors() {
        return Ok(());
    }
    if state.instances.get(address).is_some_and(|instance| instance.current.is_some()) {
        return Err(Diagnostic::error(None, Code::ResourceAlreadyManagedByTofu)
            .detail(format!("The state already has an object at `{address}`."))
            .hint("To import another in its place, take it out with `state rm` first."));
    }

    let evaluated = |state: &State| {
        let mut walk = Walk::new(program.clone(), Stage::Plan);
        walk.run_on_state(state, |id| program.graph.nodes[id].kind != Kind::Check);
        walk
    };
    let (mut walk, found) = (evaluated(&state), &mut run.diagnostics);
    found.append(&mut walk.diagnostics);
    if planpad_language::diagnostic::has_errors(found) {
        return Ok(());
    }
    let undeclared = || {
        let error = Diagnostic::error(None, Code::ConfigurationForImportTargetDoesNotExist);
        error.detail(format!("The block is there, but `count` and `for_each` give it no instance `{address}`."))
    };
    let frame = walk.find_frame(&address.module).ok_or_else(undeclared)?;
    let block = program.graph.block(&program.config, node);
    let Some(instances) = walk.expand(frame, &block.repetition, block.header, found) else { return Ok(()) };
    let each = instances.iter().find(|each| each.key == address.key).ok_or_else(undeclared)?;
    let Some((provider, provider_config)) = walk.provider_for(node, frame, each, found) else { return Ok(()) };

    let mut remote = run.read_remote()?;
    run.diagnostics.extend(check_cloud(program, &state, &mut remote.cloud));
    if run.has_errors() {
        return Ok(());
    }
    remote.assume(&state, &**run.registry);
    remote.pair_with(&state, &**run.registry);
    let config = walk.arguments(node, frame, each, &mut Vec::new());
    let handle = walk.handle(Instance { id: node, frame, each, address }, &provider_config);
    let schema = &program.graph.binding(node).schema;
    let Some(object) = walk.imported(&remote, handle, schema, id, config.as_ref(), &mut run.diagnostics) else {
        return Ok(());
    };
    let refreshing = refreshing(address, &object.value);
    state.set_object(address, None, &provider, Some(object));
    evaluated(&state).save_outputs(&mut state, false);
    run.write_state(flags, state);
    remote.save();
    run.keep_remote(&remote);
    run.text = format!(
        "{address}: Importing from ID {}...\n{address}: Import prepared!\n  Prepared {} for import\n{refreshing}\n\
             Import successful!\n",
        quote(id),
        address.resource.type_name
    );
    Ok(())
}

/// Writes the state as refreshing finds it, and changes no object.
pub fn refresh(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    let Some(state) = run.read_state(flags) else { return Ok(()) };
    let managed = || state.instances.iter().filter(|(address, _)| address.resource.mode == Mode::Managed);
    if managed().next().is_none() {
        run.diagnostics
            .push(Diagnostic::warning(None, Code::EmptyOrNonExistentState).detail("It tracks no objects to refresh."));
    }
    // Unlike `apply -refresh-only`, this makes an ordinary plan and keeps only its state, so that plan's errors count.
    let Some(mut planner) = plan::plan_and_advise(run, flags)?.planner.filter(|_| !run.has_errors()) else {
        return Ok(());
    };
    planner.remote.save();
    run.keep_remote(&planner.remote);
    let state = planner.plan.prior;
    if flags.starts_stream() {
        run.stream.diagnostics(&run.cx.sources, &run.diagnostics);
        run.stream.outputs(&state);
    } else if !state.outputs.is_empty() {
        run.text = format!("\nOutputs:\n\n{}", render::outputs_text(&state, render::Secrets::Hidden));
    }
    run.write_state(flags, state);
    Ok(())
}

fn refreshing(address: &ResourceInstance, object: &Value) -> String {
    let id = object.get("id").and_then(|id| id.as_str()).map(|id| format!(" [id={id}]")).unwrap_or_default();
    format!("{address}: Refreshing state...{id}\n")
}

fn block_for(program: &Program, address: &ResourceInstance) -> Result<NodeId, Diagnostic> {
    let block = address.config_resource();
    find_module(&program.config, &block.module.0).map_err(|_| {
        Diagnostic::error(None, Code::ImportToNonExistentModule)
            .detail(format!("The configuration has no `{}`.", block.module))
    })?;
    program.graph.find_resource(&program.config, &block).ok_or_else(|| {
        let headline = Code::ImportAddressNotConfigured.with(&[&quote(&address.to_string())]);
        let (type_name, name) = (&block.resource.type_name, &block.resource.name);
        Diagnostic::error(None, headline)
            .detail(format!("Write its block first: `resource \"{type_name}\" \"{name}\" {{ … }}`."))
    })
}
