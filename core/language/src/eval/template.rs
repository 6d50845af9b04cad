//! String templates: written in place, or read by `templatefile` and `templatestring`.

use std::rc::Rc;

use super::context::ParsedTemplate;
use super::shared::Reads;
use super::{Evaluator, Name, each_name};
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::functions::{CallError, Template};
use crate::limits::{self, cost};
use crate::source::Span;
use crate::syntax::{self, JsonString, TemplatePart};
use crate::value::{Marks, Type, Value};

/// OpenTofu keeps this many bytes of what an unknown template starts with.
const KEPT_PREFIX: usize = 128;

#[derive(Default)]
struct Builder {
    /// Up to the first unknown part.
    text: String,
    marks: Marks,
    unknown: Option<Value>,
    /// Owed for work that the length of `text` does not show.
    fuel: usize,
}

impl Evaluator<'_> {
    /// Joins the parts of a template. With an unknown part the result is unknown, but keeps the text before it as a
    /// prefix.
    #[inline(never)]
    pub(super) fn template(&mut self, parts: &[TemplatePart], span: Span) -> Value {
        let start = self.mark();
        let mut builder = Builder::default();
        for part in parts {
            let before = builder.text.len();
            match part {
                TemplatePart::Text(text) if builder.unknown.is_none() => builder.text.push_str(text),
                TemplatePart::Text(_) => {}
                TemplatePart::Value(expr) => {
                    let value = self.value(expr);
                    self.append(&mut builder, &value, expr.span);
                }
                TemplatePart::For(each, span) => {
                    let results = self.for_each(each);
                    self.append_all(&mut builder, &results, *span);
                }
            }
            // From its first error on, a template is still checked, but its text grows no more.
            if self.failed_since(start) {
                builder.fuel += cost::of_text(&builder.text[before..]);
                builder.text.truncate(before);
            }
        }
        self.charge(builder.fuel + cost::of_text(&builder.text), span);
        builder.finish(self.failed_since(start))
    }

    /// A string in a JSON file, which is a template except where a constant is wanted.
    #[inline(never)]
    pub(super) fn json_string(&mut self, string: &JsonString, span: Span) -> Value {
        match &string.template {
            _ if self.scope.is_none() => Value::string(&string.text),
            Ok(template) => self.value(template),
            Err(errors) => {
                self.diagnostics.extend(errors.iter().cloned());
                self.failed(Type::Dynamic, span)
            }
        }
    }

    /// The fuel that [`Evaluator::render`] takes before it evaluates anything.
    pub(super) fn cost_of_rendering(&self, template: &Template, variables: &Value) -> usize {
        let (bytes, is_parsed) = match template {
            Template::File(source) => (source.bytes.len(), self.cx.templates.borrow().contains_key(&source.id)),
            Template::Text(text) => (text.len(), false),
        };
        let of_parsing = if is_parsed { 0 } else { cost::of_parsing(bytes) };
        // Looking for names goes through arms and loops that evaluation may not.
        let of_names = bytes / cost::TEMPLATE_BYTES_PER_FUEL + cost::ELEMENT * variables.children().len();
        cost::TEMPLATE + of_parsing + of_names
    }

    /// The template sees `variables` and functions, and nothing else of the scope.
    pub(super) fn render(&mut self, template: Template, variables: &Value) -> Result<Value, CallError> {
        let parsed = self.sound_template(template)?;
        let (expr, _) = &*parsed;
        let mut missing = None;
        each_name(expr, &mut |name| match name {
            Name::Reference(traversal) if variables.get(&traversal.root.name).is_none() => {
                _ = missing.get_or_insert(&traversal.root)
            }
            _ => {}
        });
        if let Some(name) = missing {
            let place = self.cx.sources.place(name.span);
            return Err(CallError::Argument(
                1,
                format!("the template uses `{}` at {place}, and it is not among these variables", name.name),
            ));
        }
        // Both arms of a condition are evaluated, so even a recursion that ends runs into this bound in an unused
        // arm. Like OpenTofu's own bound, it must therefore be an ordinary error that can be discarded.
        let depth = self.cx.template_depth.get();
        if depth >= limits::TEMPLATE_DEPTH {
            return Err(CallError::Call(format!(
                "templates call each other {depth} levels deep, which is where Planpad stops"
            )));
        }
        // The caller's loop variables must not show through, so they are put aside while the template runs.
        let given = variables.as_mapping().into_iter().flat_map(|mapping| mapping.iter());
        let outer =
            std::mem::replace(&mut self.bindings, given.map(|(name, value)| (name.clone(), value.clone())).collect());
        let (outer_loops, outer_reads) = (std::mem::take(&mut self.loops), std::mem::take(&mut self.reads));
        let start = self.mark();
        self.cx.template_depth.set(depth + 1);
        let value = self.value(expr);
        self.cx.template_depth.set(depth);
        (self.bindings, self.loops) = (outer, outer_loops);
        // All that it has read came through `variables`, other than chance.
        if std::mem::replace(&mut self.reads, outer_reads).has_chance() {
            self.reads.add(Reads::CHANCE);
        }
        if self.failed_since(start) { Err(CallError::Nested(self.discard(start..self.mark()))) } else { Ok(value) }
    }

    /// The parsed template, or its syntax errors.
    pub(super) fn sound_template(&mut self, template: Template) -> Result<Rc<ParsedTemplate>, CallError> {
        let parsed = self.parsed(template);
        let (_, errors) = &*parsed;
        if has_errors(errors) { Err(CallError::Nested(errors.clone())) } else { Ok(parsed) }
    }

    #[inline(never)]
    fn parsed(&mut self, template: Template) -> Rc<ParsedTemplate> {
        match template {
            Template::File(source) => {
                let mut templates = self.cx.templates.borrow_mut();
                templates.entry(source.id).or_insert_with(|| Rc::new(syntax::parse_template(&source))).clone()
            }
            Template::Text(text) => {
                Rc::new(syntax::parse_template(&self.cx.sources.add("<templatestring>", text.as_bytes().into())))
            }
        }
    }

    #[inline(never)]
    fn append(&mut self, builder: &mut Builder, value: &Value, span: Span) {
        let invalid = || Diagnostic::error(span, Code::InvalidTemplateInterpolationValue);
        if !value.is_null() {
            builder.marks.add(value.marks());
        }
        match self.cx.convert(value, &Type::String) {
            _ if value.is_null() => self.diagnostics.push(
                invalid()
                    .detail("This is null, which has no form as text.")
                    .hint("Give a fallback, as in `x == null ? \"\" : x`."),
            ),
            _ if !value.is_known() => _ = builder.unknown.get_or_insert_with(|| value.clone()),
            Ok(text) if builder.unknown.is_none() => {
                let text = text.as_str().unwrap_or_default();
                if builder.text.len() + text.len() > limits::STRING_BYTES {
                    return self.stop(span, &format!("strings of {} MB", limits::STRING_BYTES >> 20));
                }
                builder.text.push_str(text);
            }
            Ok(_) => {}
            Err(_) => self.diagnostics.push(
                invalid()
                    .detail(format!(
                        "Only a string, number or bool can stand in a template, and this is {}.",
                        value.describe()
                    ))
                    .hint("Turn it into text with `jsonencode(…)` or `join(\", \", …)`."),
            ),
        }
    }

    /// A `%{ for }` counts as one part, so none of its text is known unless all is.
    #[inline(never)]
    fn append_all(&mut self, builder: &mut Builder, results: &Value, span: Span) {
        if results.is_known() {
            builder.marks.add(results.marks());
        }
        if results.is_wholly_known() {
            builder.fuel += cost::ELEMENT * results.children().len();
            results.children().iter().for_each(|result| self.append(builder, result, span));
        } else {
            builder.unknown.get_or_insert_with(|| results.clone());
        }
    }
}

impl Builder {
    #[inline(never)]
    fn finish(self, failed: bool) -> Value {
        let value = match self.unknown {
            None => Value::string(self.text),
            Some(unknown) => {
                let prefix = if failed { "" } else { &self.text[..self.text.floor_char_boundary(KEPT_PREFIX)] };
                unknown.unknown_as(Type::String).with_prefix(prefix).not_null()
            }
        };
        value.marked(&self.marks)
    }
}
