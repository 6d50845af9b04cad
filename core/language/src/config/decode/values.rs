//! `variable`, `locals` and `output` blocks.

use std::rc::Rc;

use super::calls::{CALL, SILENCING};
use super::decoder::{Decoder, references, required};
use crate::address::{Reference, Subject};
use crate::config::{Constraint, Local, Output, Variable};
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::dialect::Switch;
use crate::source::Span;
use crate::syntax::{Attribute, Block, Content, ExprKind, Shape};
use crate::value::{Mismatch, Type, Value, convert};

const VARIABLE: Shape = Shape {
    attributes: &["description", "default", "type", "sensitive", "ephemeral", "deprecated", "nullable"],
    required: &[],
    blocks: &[("validation", &[])],
};

const OUTPUT: Shape = Shape {
    attributes: &["description", "value", "depends_on", "sensitive", "ephemeral", "deprecated"],
    required: &["value"],
    blocks: &[("precondition", &[]), ("postcondition", &[])],
};

const CONSTNESS: Shape = Shape { attributes: &["const"], required: &[], blocks: &[] };
const TYPING: Shape = Shape { attributes: &["type"], required: &[], blocks: &[] };

impl Decoder<'_> {
    /// Reads a `variable` block. In an override file, `base` is the variable that it changes.
    pub fn variable(&mut self, block: &Block, base: Option<Variable>) -> Variable {
        let start = self.mark();
        let name = &block.labels[0];
        let (constness, body) = self.switched(&block.body, Switch::ConstVariables, CONSTNESS);
        let content = self.content("variable", &body, VARIABLE);
        self.check_name(name, Code::InvalidVariableName);
        let is_silencing =
            SILENCING.attributes.contains(&&*name.name) && self.cx.meets(Switch::IgnoreNestedDeprecations, name.span);
        if is_silencing
            || CALL.attributes.contains(&&*name.name)
            || CALL.blocks.iter().any(|(kind, _)| **kind == *name.name)
        {
            self.report(
                Diagnostic::error(name.span, Code::InvalidVariableName)
                    .detail(format!(
                        "`{}` has a meaning of its own in a `module` block, so no caller could set this variable.",
                        name.name
                    ))
                    .hint("Choose another name."),
            );
        }
        let mut variable = base.unwrap_or_else(|| Variable::new(name.clone(), block.header));
        variable.description = self.text(&content, "description").or(variable.description);
        variable.nullable = self.flag(&content, "nullable").unwrap_or(variable.nullable);
        variable.sensitive = self.flag(&content, "sensitive").unwrap_or(variable.sensitive);
        variable.ephemeral = self.flag(&content, "ephemeral").unwrap_or(variable.ephemeral);
        variable.constant = self.flag(&constness, "const").unwrap_or(variable.constant);
        for (mark, is_set) in [("sensitive", variable.sensitive), ("ephemeral", variable.ephemeral)] {
            if is_set && variable.constant {
                self.report(Diagnostic::error(block.header, Code::ConstVariableCannotBe.with(&[&mark])).detail(format!(
                    "A `const` variable can choose a module's source, which is printed and saved, so it cannot be {mark}."
                )));
            }
        }
        if let Some(argument) = content.attribute("deprecated").filter(|argument| !self.passes_over(argument)) {
            let switch = Switch::DeprecatedVariablesInValidate;
            variable.deprecated = self.deprecation(&content, switch, name.span, Code::InvalidDeprecatedValue);
            variable.deprecated_span = argument.span;
        }
        self.type_and_default(block, &content, &mut variable);
        for validation in content.blocks_of("validation") {
            let Some(rule) = self.condition(validation) else { continue };
            let is_own = |traversal| {
                let subject = Reference::parse(traversal).map(|reference| reference.subject);
                matches!(subject, Ok(Subject::Variable(named)) if *named == name.name)
            };
            let is_read = !validation.body.is_damaged() && !matches!(rule.condition.kind, ExprKind::Broken);
            if is_read && !references(&rule.condition).into_iter().any(is_own) {
                self.report(
                    Diagnostic::error(rule.condition.span, Code::InvalidVariableValidationCondition).detail(format!(
                        "This condition never looks at `var.{}`, so it cannot validate it.",
                        name.name
                    )),
                );
            }
            variable.validations.push(rule);
        }
        variable.broken |= self.is_broken(block, start);
        variable
    }

    /// Whether every local value in the block could be read, at least by name.
    pub(super) fn locals(&mut self, block: &Block, locals: &mut Vec<Local>) -> bool {
        let start = self.mark();
        let attributes = block.body.just_attributes(&mut self.diagnostics);
        let is_whole = !block.body.lost_items() && !has_errors(&self.diagnostics[start..]);
        for attribute in attributes {
            self.check_name(&attribute.name, Code::InvalidLocalValueName);
            locals.push(Local { broken: matches!(attribute.value.kind, ExprKind::Broken), attribute });
        }
        is_whole
    }

    /// Reads an `output` block. In an override file, `base` is the output that it changes.
    pub fn output(&mut self, block: &Block, base: Option<Output>) -> Output {
        let start = self.mark();
        let shape = if self.is_override { Shape { required: &[], ..OUTPUT } } else { OUTPUT };
        let (typing, body) = self.switched(&block.body, Switch::TypedOutputs, TYPING);
        let content = self.content("output", &body, shape);
        self.check_name(&block.labels[0], Code::InvalidOutputName);
        let mut output = base
            .unwrap_or_else(|| Output::new(block.labels[0].clone(), block.header, required(&content, "value", block)));
        if let Some(argument) = content.attribute("value") {
            output.value = argument.value.clone();
        }
        if let Some(argument) = typing.attribute("type") {
            output.constraint = Constraint::read(self.cx, &argument.value, &mut self.diagnostics);
        }
        output.description = self.text(&content, "description").filter(|text| !text.is_empty()).or(output.description);
        output.sensitive = self.flag(&content, "sensitive").unwrap_or(output.sensitive);
        output.ephemeral = self.flag(&content, "ephemeral").unwrap_or(output.ephemeral);
        if let Some(argument) = content.attribute("deprecated").filter(|argument| !self.passes_over(argument)) {
            let switch = Switch::DeprecatedValuesInValidate;
            output.deprecated =
                self.deprecation(&content, switch, argument.value.span, Code::InvalidDeprecatedAttribute);
            output.deprecated_span = argument.span;
        }
        output.depends_on.extend(self.depends_on(&content));
        output.preconditions.extend(content.blocks_of("precondition").filter_map(|block| self.condition(block)));
        for Block { kind, .. } in content.blocks_of("postcondition") {
            self.report(
                Diagnostic::error(kind.span, Code::PostconditionsAreNotAllowed)
                    .detail("An output can have only preconditions.")
                    .hint("Write `precondition`, and check the same expression that `value` uses."),
            );
        }
        output.broken |= self.is_broken(block, start);
        output
    }

    /// Whether `argument`, which concerns deprecation, is in an override file where it has no effect.
    pub(super) fn passes_over(&self, argument: &Attribute) -> bool {
        self.is_override && self.cx.meets(Switch::DeprecationNotOverridden, argument.span)
    }

    /// A blank message is refused at `span`, unless the dialect has `switch`.
    fn deprecation(&mut self, content: &Content, switch: Switch, span: Span, code: Code) -> Option<Rc<str>> {
        let message = self.text(content, "deprecated")?;
        if message.trim().is_empty() && !self.cx.meets(switch, span) {
            self.report(
                Diagnostic::error(span, code)
                    .detail("`deprecated` is the message that callers see, so it cannot be blank.")
                    .hint("Say what to use instead, or remove the argument."),
            );
        }
        Some(message)
    }

    fn type_and_default(&mut self, block: &Block, content: &Content, variable: &mut Variable) {
        let ty = content.attribute("type");
        let constraint = ty.map(|ty| self.variable_type(&ty.value).unwrap_or(Type::Dynamic.into()));
        if let Some(constraint) = &constraint {
            variable.takes_plain_text = constraint.ty.is_primitive();
            variable.constraint.ty = constraint.ty.clone();
            // An override changes the type, but OpenTofu keeps the `optional` defaults of the original.
            // OpenTofu: internal/configs/module_merge.go
            if !self.is_override {
                variable.constraint.defaults = constraint.defaults.clone();
            }
        }
        if let Some(Attribute { value: expr, .. }) = content.attribute("default") {
            let constraint = constraint.unwrap_or(Type::Dynamic.into());
            let nullable = variable.nullable || content.attribute("nullable").is_none();
            let value =
                self.constant(expr).and_then(|value| self.fitting(constraint.apply(&value), nullable, expr.span));
            constraint.warn_of_dropped(self.cx, expr, &mut self.diagnostics);
            variable.default = Some(value.unwrap_or_else(|| Value::unknown(Type::Dynamic)));
        }
        if let Some(default) = variable.default.as_ref().filter(|default| self.is_override && default.is_known()) {
            let merged = convert(default, &variable.constraint.ty).and_then(|value| variable.constraint.apply(&value));
            let merged = self.fitting(merged, variable.nullable, block.header);
            variable.default = Some(merged.unwrap_or_else(|| Value::unknown(Type::Dynamic)));
        }
    }

    fn fitting(&mut self, default: Result<Value, Mismatch>, nullable: bool, span: Span) -> Option<Value> {
        let problem = match &default {
            Ok(value) if nullable || !value.is_null() => return default.ok(),
            Ok(_) => "The default is null, but the variable has `nullable = false`.".to_owned(),
            Err(mismatch) => format!("The default does not fit the variable's type: {mismatch}."),
        };
        self.report(Diagnostic::error(span, Code::InvalidDefaultValueForVariable).detail(problem));
        default.ok()
    }
}
