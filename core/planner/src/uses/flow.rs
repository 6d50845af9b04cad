//! Hands what is wanted of an expression on to the references in it.

use std::rc::Rc;

use planpad_language::address::{Reference, Subject};
use planpad_language::config::{Module, references};
use planpad_language::eval;
use planpad_language::syntax::{
    Access, BinaryOperator, Expr, ExprKind, For, ObjectItem, Step, StepKind, TemplatePart, Traversal, UnaryOperator,
};
use planpad_language::value::Value;

use super::Uses;
use super::want::{Bounds, Form, HINTS, Want};
use crate::program::Program;

/// How many local values a constant is followed through.
const CONSTANT_DEPTH: usize = 4;

/// The search through one module.
pub(super) struct Flow<'f> {
    pub program: &'f Program,
    pub uses: Uses,
    module: &'f Module,
    /// The names that a `for` or a block binds here, with what has been asked of each.
    bound: Vec<(Rc<str>, Want)>,
    room: &'f mut usize,
}

impl<'f> Flow<'f> {
    pub fn new(program: &'f Program, module: &'f Module, room: &'f mut usize) -> Flow<'f> {
        Flow { program, uses: Uses::default(), module, bound: Vec::new(), room }
    }

    /// Gives what `inside` asks of each of `names`.
    pub fn with_names(&mut self, names: &[Rc<str>], inside: impl FnOnce(&mut Self)) -> Vec<Want> {
        let outer = self.bound.len();
        self.bound.extend(names.iter().map(|name| (name.clone(), Want::default())));
        inside(self);
        self.bound.drain(outer..).map(|(_, want)| want).collect()
    }

    /// Notes that `want` is asked of `expr`.
    pub fn push(&mut self, expr: &Expr, want: &Want) {
        if matches!(expr.kind, ExprKind::Literal(_)) {
            return;
        }
        *self.room = self.room.saturating_sub(want.size() * (1 + want.places.len() / 8));
        let nothing = Want::default();
        let want = if *self.room == 0 { &nothing } else { want };
        match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Broken => {}
            ExprKind::Reference(traversal) => self.reference(traversal, want.clone()),
            ExprKind::Access(source, steps) => {
                let whole = self.before(steps, want.clone(), Some(source));
                self.push(source, &whole);
            }
            ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) => self.push(inner, want),
            ExprKind::JsonString(string) => string.template.iter().for_each(|inner| self.push(inner, want)),
            ExprKind::Unary(UnaryOperator::Not, inner) => self.push(inner, &want.other(Form::Bool)),
            ExprKind::Unary(UnaryOperator::Negate, inner) => self.push(inner, &want.other(Form::Number)),
            ExprKind::Binary(first, rest) => self.binary(first, rest, want),
            ExprKind::Conditional(choice) => {
                self.push(&choice.condition, &want.other(Form::Bool));
                self.beside(&choice.if_true, &choice.if_false, want);
                self.beside(&choice.if_false, &choice.if_true, want);
            }
            ExprKind::Call(call) => self.call(call, want),
            ExprKind::Tuple(items) => items.iter().for_each(|item| self.push(item, &want.of_element())),
            ExprKind::Object(items) => items.iter().for_each(|item| self.item(item, want)),
            ExprKind::For(each) => self.loop_over(each, want),
            ExprKind::Template(parts) => {
                for part in parts {
                    match part {
                        TemplatePart::Text(_) => {}
                        TemplatePart::Value(value) => self.push(value, &want.other(Form::Text)),
                        TemplatePart::For(each, _) => self.loop_over(each, &want.other(Form::Text).each_in(Form::List)),
                    }
                }
            }
        }
    }

    /// For one of two values that must have the same type.
    pub fn beside(&mut self, expr: &Expr, other: &Expr, want: &Want) {
        let mut want = want.clone();
        if let Some(value) = self.constant(other).filter(|value| !value.is_null() && want.form == Form::Any) {
            want = want.typed(&value.ty());
        }
        self.push(expr, &want);
    }

    pub fn reference(&mut self, traversal: &Traversal, want: Want) {
        let through = |steps: &[Step], want: Want| steps.iter().rev().fold(want, |want, step| before_step(step, want));
        if let Some((_, asked)) = self.bound.iter_mut().rfind(|(name, _)| *name == traversal.root.name) {
            return asked.add(&through(&traversal.steps, want));
        }
        let Ok(reference) = Reference::parse(traversal) else { return };
        if let Some(address) = address_of(&reference.subject) {
            let (asked, _) = self.uses.names.entry(address).or_insert_with(|| (Want::default(), traversal.clone()));
            asked.add(&through(reference.rest, want));
        }
    }

    /// For a value that must be one of the keys of `map`, and the map itself, whose element is wanted as `want` is.
    pub fn keyed(&mut self, map: Option<&Expr>, key: &Expr, want: Want) -> Want {
        let known = self.constant(key);
        let keys = map.and_then(|map| self.constant(map)).map(|map| keys_of(&map)).unwrap_or_default();
        let is_position = match &key.kind {
            ExprKind::Reference(traversal) => matches!(&*traversal.root.name, "count" | "i" | "idx" | "index"),
            ExprKind::Binary(..) => true,
            ExprKind::Call(call) => matches!(&*call.name.name, "index" | "tonumber" | "length"),
            _ => known.as_ref().is_some_and(|key| key.as_number().is_some()),
        };
        self.push(key, &Want { choices: keys, ..want.other(if is_position { Form::Number } else { Form::Text }) });
        match known.as_ref().and_then(Value::as_str) {
            Some(name) => want.member_of(Form::Map, name),
            None if is_position => want.each_in(Form::List),
            None => Want { keys_from: self.address_in(key).into_iter().collect(), ..want.each_in(Form::Map) },
        }
    }

    /// The value of `expr`, where the text alone decides it. A variable counts as having its default.
    pub fn constant(&self, expr: &Expr) -> Option<Value> {
        self.constant_within(expr, CONSTANT_DEPTH)
    }

    fn constant_within(&self, expr: &Expr, depth: usize) -> Option<Value> {
        let inner = |expr| self.constant_within(expr, depth.checked_sub(1)?);
        match &expr.kind {
            ExprKind::Literal(value) => Some(value.clone()),
            ExprKind::Reference(traversal) if !self.bound.iter().any(|(name, _)| *name == traversal.root.name) => {
                let reference = Reference::parse(traversal).ok()?;
                let whole = match reference.subject {
                    Subject::Variable(name) => {
                        let is_root = std::ptr::eq(self.module, self.program.config.root());
                        let given = self.program.given.get(name).filter(|given| is_root && !given.failed);
                        let is_own = !self.program.config.stand_ins.values.contains_key(&*format!("var.{name}"));
                        let default = || self.module.variables.get(name)?.default.clone();
                        given.filter(|_| is_own).map(|given| given.value.clone()).or_else(default)?
                    }
                    Subject::Local(name) => inner(&self.module.locals.get(name)?.attribute.value)?,
                    Subject::Terraform(name) if &**name == "workspace" => {
                        self.program.config.workspace_name(&self.program.cx)
                    }
                    _ => return None,
                };
                reference.rest.iter().try_fold(whole, |value, step| eval::take_step(&value, step).ok())
            }
            ExprKind::Call(call) => match (&*call.name.name, &call.arguments[..]) {
                ("keys", [map]) => Some(Value::tuple(keys_of(&inner(map)?))),
                ("toset" | "tolist" | "tomap", [collection]) => inner(collection),
                _ => None,
            },
            ExprKind::Tuple(_) | ExprKind::Object(_) if references(expr).is_empty() => {
                Some(eval::constant(&self.program.cx, expr, &mut Vec::new())).filter(Value::is_wholly_known)
            }
            _ => None,
        }
    }

    /// What must be asked of a value so that `steps` into it give what `want` asks for.
    fn before(&mut self, steps: &[Access], mut want: Want, source: Option<&Expr>) -> Want {
        for (at, step) in steps.iter().enumerate().rev() {
            want = match step {
                Access::Step(step) => before_step(step, want),
                Access::Index(key, _) => self.keyed(source.filter(|_| at == 0), key, want),
                Access::Splat(each, _) => {
                    Want { length: want.length, ..self.before(each, want.of_element(), None).each_in(Form::List) }
                }
            };
        }
        want
    }

    fn binary(&mut self, first: &Expr, rest: &[(BinaryOperator, Expr)], want: &Want) {
        use BinaryOperator::*;
        let operands = || std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
        match rest {
            [(And | Or, _), ..] => {
                let each = Want { must_hold: want.must_hold, ..want.other(Form::Bool) };
                operands().for_each(|operand| self.push(operand, &each));
            }
            [(operator @ (Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual), second)] => {
                self.compared(first, (*operator, false), second, want);
                self.compared(second, (*operator, true), first, want);
            }
            [(Equal | NotEqual, _), ..] => operands().for_each(|operand| self.push(operand, &want.other(Form::Any))),
            _ => operands().for_each(|operand| self.push(operand, &want.other(Form::Number))),
        }
    }

    fn compared(&mut self, expr: &Expr, (operator, is_second): (BinaryOperator, bool), other: &Expr, whole: &Want) {
        use BinaryOperator::*;
        let is_equality = matches!(operator, Equal | NotEqual);
        let mut want = whole.other(if is_equality { Form::Any } else { Form::Number });
        if let Some(value) = self.constant(other).filter(|value| !value.is_null()) {
            want = want.typed(&value.ty());
            let number = value.as_number().and_then(|number| number.as_i64()).filter(|_| whole.must_hold);
            let shifted = |by: i64| number.map(|number| number.saturating_add(by));
            want.bounds = match (operator, is_second) {
                (Equal, _) => Bounds { least: number, most: number },
                (Greater, false) | (Less, true) => Bounds { least: shifted(1), most: None },
                (GreaterOrEqual, false) | (LessOrEqual, true) => Bounds { least: number, most: None },
                (Less, false) | (Greater, true) => Bounds { least: None, most: shifted(-1) },
                (LessOrEqual, false) | (GreaterOrEqual, true) => Bounds { least: None, most: number },
                _ => Bounds::default(),
            };
            // `var.a == "" || …` only excuses a value that is not set.
            let is_choice = operator == Equal && whole.must_hold && value.as_str() != Some("");
            want.choices.extend(is_choice.then_some(value));
        }
        self.push(expr, &want);
    }

    fn item(&mut self, ObjectItem { key, value }: &ObjectItem, whole: &Want) {
        self.push(key, &whole.other(Form::Text));
        match self.constant(key).as_ref().and_then(Value::as_str) {
            Some(name) => self.push(value, &whole.of_member(name).named(name)),
            None => self.push(value, &whole.of_element()),
        }
    }

    fn loop_over(&mut self, each: &For, whole: &Want) {
        let names: Vec<_> =
            [&each.value_name].into_iter().chain(&each.key_name).map(|name| name.name.clone()).collect();
        let mut asked = self.with_names(&names, |flow| {
            each.key.iter().for_each(|key| flow.push(key, &whole.other(Form::Text)));
            flow.push(&each.value, &if each.groups { whole.of_element().of_element() } else { whole.of_element() });
            each.condition.iter().for_each(|condition| flow.push(condition, &whole.other(Form::Bool)));
        });
        let form = match (names.get(1).map(|name| &**name), asked.get(1)) {
            (None, _) => Form::Collection,
            (Some("i" | "idx" | "index"), _) | (_, Some(Want { form: Form::Number, .. })) => Form::List,
            _ => Form::Map,
        };
        let mut want = asked.swap_remove(0).each_in(form);
        want.add(&whole.other(Form::Any));
        self.push(&each.collection, &want);
    }

    /// The address of the name that `expr` is, with no steps after it.
    fn address_in(&self, expr: &Expr) -> Option<Rc<str>> {
        let ExprKind::Reference(traversal) = &expr.kind else { return None };
        address_of(&Reference::parse(traversal).ok().filter(|reference| reference.rest.is_empty())?.subject)
    }
}

fn before_step(step: &Step, want: Want) -> Want {
    let key = match &step.kind {
        StepKind::Attribute(name) => return want.member_of(Form::Object, name),
        StepKind::Index(key) => key,
    };
    match (key.as_str(), key.as_number().and_then(|index| index.as_i64())) {
        (Some(name), _) => want.member_of(Form::Map, name),
        (_, index) => {
            let least = index.map(|index| index.saturating_add(1));
            Want { length: Bounds { least, most: None }, ..want.each_in(Form::List) }
        }
    }
}

fn address_of(subject: &Subject) -> Option<Rc<str>> {
    Some(match subject {
        Subject::Variable(name) => format!("var.{name}").into(),
        Subject::Local(name) => format!("local.{name}").into(),
        Subject::Module(name) => format!("module.{name}").into(),
        Subject::Resource(resource) => resource.to_string().into(),
        Subject::Terraform(name) => format!("terraform.{name}").into(),
        _ => return None,
    })
}

fn keys_of(map: &Value) -> Vec<Value> {
    map.as_mapping().into_iter().flat_map(|map| map.keys().iter()).take(HINTS).map(Value::string).collect()
}
