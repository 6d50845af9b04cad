//! Module calls: their instances, and their value as a whole.

use planpad_language::cause::Origin;
use planpad_language::config::{Child, Output, Repetition};
use planpad_language::diagnostic::Diagnostic;
use planpad_language::dialect::Switch;
use planpad_language::limits::cost;
use planpad_language::value::{Deprecation, Marks, Type, Value};

use super::{FrameId, Kept, Stage, Walk, gather};
use crate::graph::{Kind, NodeId};

impl Walk {
    /// Makes a frame for each instance of the module call `id` in `frame`.
    pub(super) fn start_call(
        &mut self,
        id: NodeId,
        frame: FrameId,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Value> {
        let program = self.program.clone();
        let node = &program.graph.nodes[id];
        let caller = &program.config.modules[node.module];
        let call = &caller.module.calls[node.index];
        if self.stage == Stage::Validate {
            self.at(frame).check_depends_on(&call.depends_on, diagnostics);
        }
        let instances = self.expand(frame, &call.repetition, call.header, diagnostics)?;
        if let Child::Loaded(module) = caller.children[node.index] {
            // Instances that hold only defaults still take room and time.
            let slots = instances.len().saturating_mul(program.graph.nodes_of(module).len());
            self.keep(Kept::Slots(slots), call.header, diagnostics)?;
            for each in instances {
                let address = self.frames[frame].address.child(&call.name.name, each.key.clone());
                let child = self.add_frame(address, module, Some(frame), each);
                self.frames[frame].children[node.index].push(child);
                self.preset_outputs(child);
            }
        }
        // Validation's stand-in for the module is the same for every reference, so it is made once.
        (self.stage == Stage::Validate).then(|| self.module_value(frame, node.index))
    }

    /// If a test overrides the newest module instance, gives it its outputs and takes it out of the walk.
    fn preset_outputs(&mut self, frame: FrameId) {
        let program = self.program.clone();
        let (address, module) = (&self.frames[frame].address, self.frames[frame].module);
        let Some((_, outputs)) = program.graph.preset_modules.iter().find(|(target, _)| target == address) else {
            return;
        };
        // The frame stays for references to read, but no node of the module is visited in it.
        self.frames_of[module].pop();
        for (at, name) in program.config.modules[module].module.outputs.keys().enumerate() {
            let value = outputs.get(name).cloned().unwrap_or(Value::null(Type::Dynamic));
            self.set(frame, program.graph.node(module, Kind::Output, at), value);
        }
    }

    /// The value of the module call `id` as a whole, once everything in it has been visited.
    pub(super) fn end_call(&self, id: NodeId, frame: FrameId, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let node = &self.program.graph.nodes[id];
        let caller = &self.program.config.modules[node.module];
        // A missing module has no variables to evaluate the arguments, and their errors must still be found.
        if caller.children[node.index] == Child::Absent {
            let call = &caller.module.calls[node.index];
            let each = self.stand_in(&call.repetition);
            for argument in &call.arguments {
                self.at(frame).with_each(&each).value(&argument.value, diagnostics);
            }
        }
        Some(self.module_value(frame, node.index))
    }

    /// What validation sees of an output of the module that is called as `call`.
    fn unknown_output(&self, call: &str, output: &Output) -> Value {
        let unknown = self.no_value.unknown_as(type_of(output));
        let Some(message) = output.deprecated.clone() else { return unknown };
        let address = format!("module.{call}.{}", output.name.name);
        unknown.marked(&Marks::deprecated(Deprecation { address, message, declared: output.header }))
    }

    /// An output that has not been reached is unknown.
    pub(super) fn module_value(&self, frame: FrameId, index: usize) -> Value {
        let (program, caller) = (&self.program, &self.program.config.modules[self.frames[frame].module]);
        let call = &caller.module.calls[index];
        let Child::Loaded(module) = caller.children[index] else {
            // The module is missing. Its outputs are those of a stand-in, or else unknown for a reason that says so.
            if let Some(outputs) = program.config.stand_ins.value_of(&caller.path.child(&call.name.name)) {
                return outputs.clone();
            }
            let cause = program.cx.causes.origin(Origin::RemoteModule(call.source.clone()), call.header);
            return Value::unknown_because(Type::Dynamic, cause);
        };
        let called = &program.config.modules[module].module;
        // Its unreadable part may declare more outputs, so no reference to one may be called an error.
        if called.incomplete {
            return self.no_value.clone();
        }
        if self.stage == Stage::Validate {
            let is_deprecated = |output: &Output| output.deprecated.is_some();
            if !call.repetition.is_keyed()
                && program.cx.dialect.has(Switch::DeprecatedValuesInValidate)
                && called.outputs.values().any(is_deprecated)
            {
                let stand_in = |output| self.unknown_output(&call.name.name, output);
                return Value::object(called.outputs.iter().map(|(name, output)| (name.clone(), stand_in(output))));
            }
            // The type alone is enough to find a reference to an output that does not exist.
            let object = Type::object(called.outputs.iter().map(|(name, output)| (name.clone(), type_of(output))));
            return self.no_value.unknown_as(match call.repetition {
                Repetition::Count(_) => Type::list(object),
                Repetition::ForEach(_) => Type::map(object),
                _ => object,
            });
        }
        let object = |child| {
            program.cx.spend(cost::ALLOCATION + cost::ELEMENT * called.outputs.len());
            let outputs = called.outputs.keys().enumerate();
            Value::object(
                outputs
                    .map(|(at, name)| (name.clone(), self.read(child, program.graph.node(module, Kind::Output, at)))),
            )
        };
        // OpenTofu finds a module's instances through their outputs, so it sees none of a module without any.
        let is_seen = !called.outputs.is_empty()
            || call.repetition.expression().is_none()
            || program.cx.dialect.has(Switch::InstancesWithoutOutputs);
        let children = if is_seen { &self.frames[frame].children[index][..] } else { &[] };
        let instances = children.iter().map(|&child| (self.frames[child].each.key.clone(), object(child)));
        gather(&call.repetition, instances.collect(), || self.no_value.clone())
    }
}

fn type_of(output: &Output) -> Type {
    output.constraint.as_ref().map_or(Type::Dynamic, |constraint| constraint.ty.without_optional())
}
