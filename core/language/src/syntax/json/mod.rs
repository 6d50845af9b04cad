//! A JSON file as a tree that keeps every place, and repeated properties.
//!
//! `reader` builds the tree. A value becomes a body (`body`) or an expression (here) only once it is asked for as one.
//!
//! Invariant: after an error, all that came before it is kept, and each value around the error is marked damaged.

mod aftermath;
mod body;
mod reader;

use std::cell::OnceCell;
use std::rc::Rc;

use self::aftermath::{Aftermath, aftermath};
pub use self::body::Json;
use self::reader::Reader;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Source, Span};
use crate::syntax::Tree;
use crate::syntax::ast::*;
use crate::syntax::body::Body;
use crate::syntax::parser::Parser;
use crate::value::{Type, Value};

#[derive(Debug)]
pub struct Node {
    pub data: Data,
    pub span: Span,
    pub is_damaged: bool,
    /// OpenTofu gives the whole value up, because of a syntax error.
    pub is_dropped: bool,
    /// How many arrays and objects are around it.
    depth: usize,
    expr: OnceCell<Rc<Expr>>,
}

#[derive(Debug)]
pub enum Data {
    Object(Vec<Property>),
    Array(Vec<Rc<Node>>),
    String(Rc<str>),
    /// A number or a bool.
    Scalar(Value),
    Null,
    Broken,
}

#[derive(Debug)]
pub struct Property {
    pub name: Ident,
    pub value: Rc<Node>,
}

/// Reads a file in JSON syntax.
pub fn parse(source: &Source) -> Tree {
    const ROOT: Code = Code::RootValueMustBeObject;
    let mut reader = Reader::new(&source.bytes, source.id, Vec::new());
    let mut root = reader.file();
    if let Some(first) = reader.diagnostics.first().filter(|first| !first.fatal) {
        let Aftermath { dropped, blamed } = aftermath(&source.bytes, source.id);
        let is_elsewhere = |at: &usize| {
            first.span.is_some_and(|span| source.position(span.start).line != source.position(*at as u32).line)
        };
        let at_root = Some(root.span.start as usize).filter(|at| dropped.contains(at));
        let places = [(blamed, first.headline()), (at_root, ROOT.into())];
        let echoes: Vec<_> = places
            .into_iter()
            .filter_map(|(at, headline)| {
                at.filter(is_elsewhere).map(|at| Diagnostic::echo(Span::new(source.id, at, at), headline))
            })
            .collect();
        reader = Reader::new(&source.bytes, source.id, dropped);
        root = reader.file();
        reader.diagnostics.extend(echoes);
    }
    let body = match root.data {
        Data::Object(_) | Data::Array(_) => {
            Body::json(Json::new(Rc::new(Node { is_damaged: reader.has_failed, is_dropped: false, ..root })))
        }
        Data::Broken => Body::unreadable(root.span),
        _ => {
            let detail = "A configuration in JSON is one object in `{ }`, or an array of objects.";
            reader.diagnostics.insert(0, Diagnostic::error(root.span, ROOT).detail(detail));
            Body::unreadable(root.span)
        }
    };
    Tree { body, diagnostics: reader.diagnostics, fuel: reader.fuel }
}

impl Node {
    /// The opening bracket, or the whole of a value that has none.
    pub fn opening(&self) -> Span {
        match self.data {
            Data::Object(_) | Data::Array(_) => Span { end: self.span.start + 1, ..self.span },
            _ => self.span,
        }
    }

    /// The value as an expression. Strings are parsed as templates only now, since many never are expressions.
    pub fn expr(&self) -> Rc<Expr> {
        self.expr.get_or_init(|| Rc::new(self.lower())).clone()
    }

    fn lower(&self) -> Expr {
        let kind = match &self.data {
            _ if self.is_damaged => ExprKind::Broken,
            Data::Object(properties) => {
                let item = |Property { name, value }: &Property| ObjectItem {
                    key: Expr { kind: self.string(&name.name, name.span), span: name.span },
                    value: value.lower(),
                };
                ExprKind::Object(properties.iter().map(item).collect())
            }
            Data::Array(items) => ExprKind::Tuple(items.iter().map(|item| item.lower()).collect()),
            Data::String(text) => self.string(text, self.span),
            Data::Scalar(value) => ExprKind::Literal(value.clone()),
            Data::Null => ExprKind::Literal(Value::null(Type::Dynamic)),
            Data::Broken => ExprKind::Broken,
        };
        Expr { kind, span: self.span }
    }

    #[inline(never)]
    fn string(&self, text: &Rc<str>, span: Span) -> ExprKind {
        let mut parser = Parser::in_json(text, span);
        parser.depth = self.depth;
        let (expr, mut diagnostics) = parser.whole(Parser::lone_template);
        for diagnostic in &mut diagnostics {
            // A fix would need JSON's escapes on top of its own.
            diagnostic.fix = None;
        }
        let template = if diagnostics.is_empty() { Ok(expr) } else { Err(diagnostics) };
        ExprKind::JsonString(Box::new(JsonString { text: text.clone(), template }))
    }
}
