//! The tree that native and JSON syntax are both lowered to.
//!
//! Invariant: its depth is bounded by [`crate::limits::SYNTAX_DEPTH`] times a small constant, because chains
//! of operators and of traversal steps are flat lists. Walking and dropping it may recurse.

use std::rc::Rc;

use crate::source::Span;
use crate::value::Value;

#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Rc<str>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Ident,
    /// [`ExprKind::Broken`] if the value failed to parse.
    pub value: Rc<Expr>,
    /// From the name to the end of the value.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A number, bool, `null`, or a string or heredoc that holds only text.
    Literal(Value),
    /// A bare name and the constant steps right after it: `var.a[0]["b"].c`.
    Reference(Traversal),
    /// Steps after anything else, or from the first step that is not constant: `f().a`, the `[i].b` of `var.a[i].b`.
    Access(Box<Expr>, Vec<Access>),
    Parentheses(Box<Expr>),
    Unary(UnaryOperator, Box<Expr>),
    /// Operators of one precedence level, applied from left to right.
    Binary(Box<Expr>, Vec<(BinaryOperator, Expr)>),
    Conditional(Box<Conditional>),
    Call(Box<Call>),
    Tuple(Vec<Expr>),
    Object(Vec<ObjectItem>),
    For(Box<For>),
    /// Always gives a string. Strip markers and heredoc indentation are already applied.
    Template(Vec<TemplatePart>),
    /// `"${x}"`: a template that is one interpolation and so passes its value through unconverted.
    Interpolation(Box<Expr>),
    /// A string in a JSON file, whose meaning depends on where it stands.
    JsonString(Box<JsonString>),
    /// Text that failed to parse. The parser has reported why.
    Broken,
}

#[derive(Clone, Debug)]
pub struct Traversal {
    pub root: Ident,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    /// Includes the dot or the brackets.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Attribute(Rc<str>),
    /// `[0]`, `.0`, `["key"]`, `[true]` or `[null]`.
    Index(Value),
}

#[derive(Clone, Debug)]
pub enum Access {
    Step(Step),
    /// `[key]` with a key that must be evaluated. The span includes the brackets.
    Index(Expr, Span),
    /// `[*]` or `.*` at the span, and the steps that apply to each element. Steps that follow a `.*` but apply to
    /// its whole result come after this one in the enclosing list.
    Splat(Vec<Access>, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

#[derive(Clone, Debug)]
pub struct Conditional {
    pub condition: Expr,
    pub if_true: Expr,
    pub if_false: Expr,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// With its namespaces and no spaces: `provider::time::rfc3339_parse`.
    pub name: Ident,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub expands: bool,
    /// From `(` to `)`.
    pub parentheses: Span,
}

#[derive(Clone, Debug)]
pub struct ObjectItem {
    /// A bare name, `null`, `true` and `false` included, is lowered to a string literal. A bare `a.b` stays a
    /// [`ExprKind::Reference`], which the evaluator refuses as ambiguous.
    pub key: Expr,
    pub value: Expr,
}

/// A `for` expression, or the `%{ for }` directive of a template.
#[derive(Clone, Debug)]
pub struct For {
    pub key_name: Option<Ident>,
    pub value_name: Ident,
    pub collection: Expr,
    /// Present in the `{ }` form.
    pub key: Option<Expr>,
    pub value: Expr,
    pub condition: Option<Expr>,
    /// The value is followed by `...`.
    pub groups: bool,
}

#[derive(Clone, Debug)]
pub enum TemplatePart {
    Text(Rc<str>),
    /// `${x}`, or `%{ if }` as a [`ExprKind::Conditional`] whose arms are strings (`""` for a missing `else`).
    Value(Expr),
    /// `%{ for }` at the span. Its `value` gives a string, and the results are joined.
    For(Box<For>, Span),
}

#[derive(Clone, Debug)]
pub struct JsonString {
    /// The string with its JSON escapes decoded: its value where no expressions are allowed.
    pub text: Rc<str>,
    /// The text read as a template: its meaning anywhere else. The errors are reported when it is evaluated.
    pub template: Result<Expr, Vec<crate::diagnostic::Diagnostic>>,
}
