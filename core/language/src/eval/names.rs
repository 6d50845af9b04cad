//! Finds the names that an expression or a body takes from its scope.

use std::rc::Rc;

use crate::syntax::{Access, Body, Expr, ExprKind, For, Ident, TemplatePart, Traversal};

#[derive(Clone, Copy)]
pub enum Name<'e> {
    Reference(&'e Traversal),
    Function(&'e Ident),
}

/// In source order, without the names that a `for` binds.
pub fn each_name<'e>(expr: &'e Expr, visit: &mut dyn FnMut(Name<'e>)) {
    Finder { bound: Vec::new(), visit }.expression(expr);
}

/// For a body that has no schema. The iterators of its `dynamic` blocks are left out.
pub fn each_name_in_body(body: &Body, visit: &mut dyn FnMut(Name)) {
    body.each_expression(&mut |attribute, blocks| {
        // `iterator = name` looks like a reference, but declares that name.
        if blocks.last().is_some_and(|block| &*block.kind.name == "dynamic") && &*attribute.name.name == "iterator" {
            return;
        }
        let iterators: Vec<_> = blocks.iter().filter_map(|block| super::body::iterator_of(block)).collect();
        each_name(&attribute.value, &mut |name| match name {
            Name::Reference(traversal) if iterators.contains(&traversal.root.name) => {}
            _ => visit(name),
        });
    });
}

struct Finder<'e, 'v> {
    bound: Vec<&'e Rc<str>>,
    visit: &'v mut dyn FnMut(Name<'e>),
}

impl<'e> Finder<'e, '_> {
    fn expression(&mut self, expr: &'e Expr) {
        match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Broken => {}
            ExprKind::Reference(traversal) if self.bound.contains(&&traversal.root.name) => {}
            ExprKind::Reference(traversal) => (self.visit)(Name::Reference(traversal)),
            ExprKind::Access(source, steps) => {
                self.expression(source);
                self.steps(steps);
            }
            ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) | ExprKind::Unary(_, inner) => {
                self.expression(inner)
            }
            ExprKind::Binary(first, rest) => {
                self.expression(first);
                rest.iter().for_each(|(_, operand)| self.expression(operand));
            }
            ExprKind::Conditional(choice) => {
                self.expression(&choice.condition);
                self.expression(&choice.if_true);
                self.expression(&choice.if_false);
            }
            ExprKind::Call(call) => {
                (self.visit)(Name::Function(&call.name));
                call.arguments.iter().for_each(|argument| self.expression(argument));
            }
            ExprKind::Tuple(items) => items.iter().for_each(|item| self.expression(item)),
            ExprKind::Object(items) => {
                for item in items {
                    self.expression(&item.key);
                    self.expression(&item.value);
                }
            }
            ExprKind::For(each) => self.for_each(each),
            ExprKind::Template(parts) => {
                for part in parts {
                    match part {
                        TemplatePart::Text(_) => {}
                        TemplatePart::Value(value) => self.expression(value),
                        TemplatePart::For(each, _) => self.for_each(each),
                    }
                }
            }
            ExprKind::JsonString(string) => string.template.iter().for_each(|template| self.expression(template)),
        }
    }

    fn steps(&mut self, steps: &'e [Access]) {
        for step in steps {
            match step {
                Access::Step(_) => {}
                Access::Index(key, _) => self.expression(key),
                Access::Splat(each, _) => self.steps(each),
            }
        }
    }

    fn for_each(&mut self, each: &'e For) {
        self.expression(&each.collection);
        // The loop's names hold from here on. The collection above is outside their reach.
        let outer = self.bound.len();
        self.bound.extend(each.key_name.iter().chain([&each.value_name]).map(|ident| &ident.name));
        each.key.iter().chain([&each.value]).chain(&each.condition).for_each(|part| self.expression(part));
        self.bound.truncate(outer);
    }
}
