//! What names mean at one place in one module instance.

use std::rc::Rc;

use planpad_language::address::{InstanceKey, Mode, Reference, Subject};
use planpad_language::cause::Origin;
use planpad_language::config::{Child, Module};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::{self, Decoder, Name, Phase, Scope, Share};
use planpad_language::functions::{self, Function};
use planpad_language::source::Span;
use planpad_language::syntax::{Expr, Ident, Step, StepKind, Traversal};
use planpad_language::value::{Marks, Type, Value};

use super::{Each, FrameId, Stage, Walk};
use crate::graph::{Kind, NodeId, split_function};

/// A place in one module instance. It is the scope that the walk evaluates expressions in.
#[derive(Clone, Copy)]
pub struct At<'w> {
    pub walk: &'w Walk,
    pub frame: FrameId,
    pub phase: Phase,
    pub each: Option<&'w Each>,
    /// The resource that `self` means, and its value.
    pub self_object: Option<(NodeId, &'w Value)>,
    /// The variable being validated, and its value, which is not in its slot yet.
    pub variable: Option<(NodeId, &'w Value)>,
    /// The local value being evaluated.
    pub local: Option<&'w Rc<str>>,
    /// The position of the `check` block that this is inside.
    pub check: Option<usize>,
    /// Validation has not been through the expressions here, so their references still need checking.
    pub unchecked: bool,
    /// The same expressions are evaluated here for many instances.
    pub is_repeated: bool,
}

impl Walk {
    /// The top level of a module instance, where there is no `count`, `each` or `self`.
    pub fn at(&self, frame: FrameId) -> At<'_> {
        let unchecked = matches!(self.stage, Stage::Validate | Stage::Console);
        At {
            walk: self,
            frame,
            phase: self.phase,
            each: None,
            self_object: None,
            variable: None,
            local: None,
            check: None,
            unchecked,
            is_repeated: false,
        }
    }
}

impl<'w> At<'w> {
    /// The same place inside one instance of a block.
    pub fn with_each(self, each: &'w Each) -> At<'w> {
        At { each: Some(each), ..self }
    }

    /// For the arguments of one instance of a block, which can share work with its siblings.
    pub(super) fn for_instance(self, each: &'w Each) -> At<'w> {
        At { each: Some(each), is_repeated: each.key != InstanceKey::None, ..self }
    }

    /// The same place, with references checked before they are evaluated, as in validation.
    pub fn unchecked(self) -> At<'w> {
        At { unchecked: true, ..self }
    }

    /// For a line that is typed into a console. It is evaluated only once, so `timestamp` and `uuid` have values.
    pub fn for_console_line(self) -> At<'w> {
        // A line about a plan is evaluated as in an apply, where impure functions are not left unknown.
        let phase = match self.walk.stage {
            Stage::Console => Phase::Console,
            Stage::Validate => Phase::Static,
            Stage::Plan | Stage::Apply => Phase::Apply,
        };
        At { phase, ..self.unchecked() }
    }

    /// Using a deprecated value warns here, once, and the result is deprecated no longer.
    pub fn value(&self, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Value {
        let value = eval::evaluate(&self.walk.program.cx, self, expr, diagnostics);
        self.warn_of_deprecation(value, |_| expr.span, diagnostics)
    }

    /// `None` if the body has an error.
    pub fn body(&self, decoder: &Decoder, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let start = diagnostics.len();
        let value = decoder.evaluate(&self.walk.program.cx, self, diagnostics);
        let value = self.warn_of_deprecation(value, |path| decoder.place_of(path), diagnostics);
        (!has_errors(&diagnostics[start..])).then_some(value)
    }

    /// The declarations that names here refer to.
    pub(super) fn module(&self) -> &'w Module {
        &self.walk.program.config.modules[self.walk.frames[self.frame].module].module
    }

    /// An `Err` of `None` is a name that an unreadable part of the module may well declare.
    pub(super) fn lookup<'t>(&self, reference: &Reference<'t>) -> Result<(Value, &'t [Step]), Option<Diagnostic>> {
        let Walk { program, frames, .. } = self.walk;
        let value =
            match (&reference.subject, program.graph.target(&program.config, frames[self.frame].module, reference)) {
                (Subject::Module(_), Some(id)) => return Ok(self.module_reference(id, reference)),
                (Subject::Local(name), _) if self.local == Some(name) => {
                    let error = Diagnostic::error(reference.span, Code::SelfReferencingLocalValue);
                    return Err(Some(error.detail(format!("`local.{name}` cannot be worked out from itself."))));
                }
                (_, Some(id)) => self.declared(id),
                (Subject::Count(name) | Subject::Each(name), _) => self.repetition_value(reference, name)?,
                (Subject::Path(name), _) => self.path(name, reference.span)?,
                (Subject::Terraform(name), _) => self.terraform(name, reference.span)?,
                (Subject::Own, _) => self.self_object.map(|(_, value)| value.clone()).ok_or_else(|| {
                    Diagnostic::error(reference.span, Code::InvalidSelfReference).detail(
                        "`self` exists only in a resource's `postcondition`, `provisioner` and `connection` blocks.",
                    )
                })?,
                _ => self
                    .stand_in(reference)
                    .ok_or_else(|| (!self.module().incomplete).then(|| self.undeclared(reference)))?,
            };
        Ok((value, reference.rest))
    }

    /// The value that `stub` has written for a resource or a module that the root does not declare.
    fn stand_in(&self, reference: &Reference) -> Option<Value> {
        let stand_ins = Some(&self.walk.program.config.stand_ins).filter(|_| self.frame == FrameId::ROOT)?;
        match &reference.subject {
            Subject::Resource(resource) => stand_ins.value_of(resource).cloned(),
            Subject::Module(name) => stand_ins.value_of(&format_args!("module.{name}")).cloned(),
            _ => None,
        }
    }

    fn declared(&self, id: NodeId) -> Value {
        let program = &self.walk.program;
        match self.variable {
            Some((validated, value)) if validated == id => value.clone(),
            // An ephemeral resource is marked even before it has a value, so that validation finds its misuse.
            _ if self.walk.get(self.frame, id).is_none()
                && program.graph.nodes[id].kind == Kind::Resource
                && program.graph.block(&program.config, id).address.mode == Mode::Ephemeral =>
            {
                self.walk.read(self.frame, id).marked(&self.walk.ephemeral_mark(id))
            }
            _ => self.walk.read(self.frame, id),
        }
    }

    /// One named output is read from its own slot, because the rest of the module may not have been reached yet.
    fn module_reference<'t>(&self, id: NodeId, reference: &Reference<'t>) -> (Value, &'t [Step]) {
        let (walk, node) = (self.walk, &self.walk.program.graph.nodes[id]);
        // `id` is one output inside the called module, or else the end of the call in this one.
        let call = match (node.kind, walk.program.config.modules[node.module].parent) {
            (Kind::Output, Some((_, call))) => call,
            _ => node.index,
        };
        let caller = &walk.program.config.modules[node.module];
        if let (Kind::CallEnd, Some(&Child::Loaded(called))) = (node.kind, caller.children.get(call))
            && caller.module.calls[call].repetition.is_keyed()
            && walk.program.config.modules[called].module.outputs.is_empty()
        {
            // The answer is not needed here. Asking records this line as one where the dialects differ.
            walk.program.cx.meets(Switch::InstancesWithoutOutputs, reference.span);
        }
        let (key, steps) = reference.split_key();
        let value = match (node.kind, walk.child_frame(self.frame, call, &key)) {
            (Kind::Output, Some(child))
                if walk.stage != Stage::Validate
                    && !matches!(reference.rest, [Step { kind: StepKind::Index(_), .. }, ..] if key == InstanceKey::None) =>
            {
                // The first step was the output's name, and has been taken.
                return (walk.read(child, id), &steps[1..]);
            }
            (Kind::CallEnd, _) => walk.get(self.frame, id).cloned(),
            _ => {
                walk.get(self.frame, walk.program.graph.node(walk.frames[self.frame].module, Kind::Call, call)).cloned()
            }
        };
        // Whatever is not stored yet is put together from the outputs that have been reached.
        (value.unwrap_or_else(|| walk.module_value(self.frame, call)), reference.rest)
    }

    fn repetition_value(&self, reference: &Reference, name: &str) -> Result<Value, Diagnostic> {
        let error = |code: Code, detail: &str| Diagnostic::error(reference.span, code).detail(detail);
        let value = match (&reference.subject, name) {
            (Subject::Count(_), "index") => self.each.and_then(|each| each.index.clone()).ok_or_else(|| {
                error(Code::ReferenceToCountInNonCountedContext, "`count.index` exists only inside a block that sets `count`.")
            })?,
            (Subject::Count(_), _) => return Err(error(Code::InvalidCountAttribute, "`count` has only `count.index`.")),
            (_, "key") => self.each.and_then(|each| each.name.clone()).ok_or_else(|| {
                error(Code::ReferenceToEachInContextWithoutForEach, "`each.key` exists only inside a block that sets `for_each`.")
                    .hint("In a `dynamic` block, use the block's label in place of `each`.")
            })?,
            (_, "value") => self.each.and_then(|each| each.value.clone()).ok_or_else(|| {
                error(Code::EachValueCannotBeUsedInThisContext, "`each.value` exists only inside a block that sets `for_each`, and not while an object is destroyed.")
                    .hint("In a `dynamic` block, use the block's label in place of `each`.")
            })?,
            _ => return Err(error(Code::InvalidEachAttribute, "`each` has only `each.key` and `each.value`.").hint(format!("Did you mean `each.value.{name}`?"))),
        };
        Ok(value)
    }

    fn path(&self, name: &str, span: Span) -> Result<Value, Diagnostic> {
        match name {
            "module" => Ok(Value::string(&self.module().folder)),
            "root" => Ok(Value::string(&self.walk.program.config.root().folder)),
            "cwd" => Ok(Value::string(functions::WORKING_DIRECTORY)),
            _ => Err(Diagnostic::error(span, Code::InvalidPathAttribute)
                .detail("`path` has only `path.module`, `path.root` and `path.cwd`.")),
        }
    }

    fn terraform(&self, name: &str, span: Span) -> Result<Value, Diagnostic> {
        let cx = &self.walk.program.cx;
        // A parsed reference does not keep which of the two names was written.
        let root = if cx.sources.text(span).starts_with("tofu") { "tofu" } else { "terraform" };
        if root == "tofu" && !cx.meets(Switch::TofuObject, span) {
            let meant = format!("terraform.{name}");
            return Err(Diagnostic::error(span, Code::ReferenceToUndeclaredResource)
                .detail(format!("Only OpenTofu has the `tofu` object. Terraform reads `tofu.{name}` as a resource."))
                .fix(format!("Change to `{meant}`"), vec![(span, meant)]));
        }
        match name {
            "workspace" => Ok(self.walk.program.config.workspace_name(cx)),
            "applying" => {
                let cause = cx.causes.origin(Origin::Declared("terraform.applying".into()), span);
                Ok(Value::bool(self.walk.stage == Stage::Apply).marked(&Marks::ephemeral(cause)))
            }
            _ => {
                let detail = format!("`{root}` has only `{root}.workspace` and `{root}.applying`.");
                Err(Diagnostic::error(span, Code::InvalidObjectAttribute.with(&[&root])).detail(detail))
            }
        }
    }
}

impl Scope for At<'_> {
    fn phase(&self) -> Phase {
        self.phase
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, diagnostics: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        let dialect = self.walk.program.cx.dialect;
        let found = match Reference::parse_in(traversal, dialect) {
            Ok(reference) => self.lookup(&reference),
            Err(mut error) if eval::is_type_keyword(traversal, dialect) => {
                error.retitle(Code::UnknownVariable);
                Err(Some(error))
            }
            Err(error) => Err(Some(error)),
        };
        found.unwrap_or_else(|error| {
            // OpenTofu resolves references before it evaluates, so nothing catches these.
            let mut error = error.unwrap_or_else(|| Diagnostic::follow_on(traversal.span()));
            error.fatal = true;
            diagnostics.push(error);
            let cause = self.walk.program.cx.causes.origin(Origin::Error, traversal.span());
            (Value::unknown_because(Type::Dynamic, cause), &[])
        })
    }

    fn check(&self, name: Name, diagnostics: &mut Vec<Diagnostic>) {
        match name {
            Name::Reference(traversal) => self.check_reference(traversal, diagnostics),
            Name::Function(name) if name.name.starts_with("provider::") => {
                let error = self.provider_function(name, &mut |_| {}).err();
                diagnostics
                    .extend(error.filter(|_| !self.walk.program.cx.meets(Switch::ProviderFunctionsAtCall, name.span)));
            }
            Name::Function(_) => {}
        }
    }

    fn share(&self) -> Option<Share<'_>> {
        self.is_repeated.then_some(Share { values: &self.walk.shared, frame: self.frame.0 })
    }

    fn wants_check(&self) -> bool {
        self.unchecked
    }

    fn provider_function(&self, name: &Ident, call: &mut dyn FnMut(&Function)) -> Result<(), Diagnostic> {
        let Some((provider, function)) = split_function(&name.name) else { return Ok(()) };
        let local_name = &provider.local_name;
        let required = self.module().required_providers.get(local_name).ok_or_else(|| {
            Diagnostic::error(name.span, Code::UnknownFunctionProvider).detail(format!(
                "To call functions of `{local_name}`, this module must list it under `required_providers`."
            ))
        })?;
        self.walk.program.cx.note_contact();
        // With no mock of the provider, any function may exist, and its result is unknown.
        let Some(provider) = self.walk.program.registry.find(&required.source) else { return Ok(()) };
        match provider.functions().iter().find(|offered| offered.name == function) {
            Some(function) => call(function),
            // A real provider can add functions once it is configured, so validation lets any name pass.
            None if self.walk.stage == Stage::Validate
                && !self.walk.program.cx.dialect.has(Switch::ProviderFunctionsAtCall) => {}
            None if !provider.knows_its_functions() => {}
            None => {
                let error = Diagnostic::error(name.span, Code::FunctionNotFoundInProvider);
                let error =
                    error.detail(format!("The provider `{}` has no function `{function}`.", required.source.short()));
                return Err(error.suggest(function, None, provider.functions().iter().map(|offered| offered.name)));
            }
        }
        Ok(())
    }
}
