//! Holds our parser against hcl-edit, which was written independently, and records where hcl-rs is at fault.

use hcl::edit::expr::{Expression, ObjectKey, TraversalOperator};
use hcl::edit::parser::{parse_body, parse_expr};
use hcl::edit::structure::Structure;
use hcl::edit::template::{Directive, Element};
use planpad_core::syntax::*;

use crate::properties::{edits, random_text};
use crate::{native, outline, source};

const LOCK_FILE: &str = r#"# A comment.

provider "example.com/a/b" {
  version = "1.2.0" // why
  hashes = [
    "h1:x=",
    "",
  ]
}
module m {}
"#;

#[test]
fn both_parsers_give_the_same_tree_where_both_accept() {
    let mut compared = 0;
    for seed in 0..2_000 {
        // No `<<-`, for the fault in `hcl_edit_loses_text_in_an_indented_heredoc`.
        let text = random_text(if seed % 4 == 0 { "B" } else { "a = E\n" }, seed).replace("<<-", "<<");
        let (ours, diagnostics) = native(&text);
        assert_eq!(diagnostics, [], "{text}");
        let Ok(theirs) = parse_body(&text) else { continue };
        assert_eq!(outline::arguments(&ours, |value| Ours(&text).expr(value)), their_arguments(&theirs, ""), "{text}");
        compared += 1;
    }
    assert!(compared > 1_000, "only {compared} files were compared");
}

#[test]
fn hcl_edit_refuses_some_valid_expressions() {
    for text in ["{a = 1, a = 2}", &format!("{}1{}", "[".repeat(100), "]".repeat(100)), &["1"; 200].join("+")] {
        assert_eq!(parse_expression(&source("", text)).1, [], "{text}");
        assert!(parse_expr(text).is_err(), "{text}");
    }
}

#[test]
fn hcl_edit_accepts_some_invalid_expressions() {
    for text in ["\"a\nb\"", "a.*.b.*.c"] {
        assert_ne!(parse_expression(&source("", text)).1, [], "{text}");
        assert!(parse_expr(text).is_ok(), "{text}");
    }
}

#[test]
fn hcl_edit_leaves_escapes_inside_a_directive_undecoded() {
    let text = r#""%{ if a }\u0041%{ endif }""#;
    assert_eq!(Ours(text).expr(&parse_expression(&source("", text)).0), "<%(if a <A> <>)>");
    assert_eq!(their_expr(&parse_expr(text).unwrap()), r"<%(if a <\u0041> <>)>");
}

#[test]
fn hcl_edit_loses_text_in_an_indented_heredoc() {
    let text = "<<-X\na ${b}\n  c\nX\n";
    assert_eq!(Ours(text).expr(&parse_expression(&source("", text)).0), "<a${b}c>");
    let theirs = their_arguments(&parse_body(&format!("x = {text}")).unwrap(), "");
    assert_eq!(theirs, ["x = <${b}c>"]);
}

/// This is why hcl-rs writes no value that comes from a user.
#[test]
fn hcl_rs_writes_other_bytes_than_opentofu() {
    let written = |value: hcl::Value| hcl::format::to_string(&value).unwrap();
    // It leaves an invisible character as it is.
    assert_eq!((source_string("\u{200b}"), written("\u{200b}".into())), (r#""\u200b""#.into(), "\"\u{200b}\"".into()));
    // It leaves an interpolation alive after `%`.
    assert_eq!((source_string("%${a}"), written("%${a}".into())), (r#""%$${a}""#.into(), r#""%${a}""#.into()));
    // Its numbers have 64 bits, where OpenTofu's have 512.
    let digits = "0.12345678901234567890123";
    assert_eq!(outline::expr(&parse_expression(&source("", digits)).0), digits);
    assert_eq!(
        written(hcl::Value::Number(hcl::Number::from_f64(digits.parse().unwrap()).unwrap())),
        "0.12345678901234568"
    );
    // It does not line up the `=` of neighbouring arguments.
    let body = hcl::format::to_string(&hcl::body!({ a = 1 long = 2 })).unwrap();
    assert_eq!((&*body, format(&source("", &body)).unwrap()), ("a = 1\nlong = 2\n", b"a    = 1\nlong = 2\n".to_vec()));
}

#[test]
fn plain_data_gets_the_body_that_our_parser_would_give() {
    let mut read = 0;
    let samples = [LOCK_FILE.into(), LOCK_FILE.replace('\n', "\r\n").into_bytes()];
    assert!(samples.iter().all(|text| parse_plain_data(&source("", text)).is_some()));
    for text in edits(LOCK_FILE).map(|(_, text)| text).chain(samples) {
        let Some(body) = parse_plain_data(&source("main.tf", &text)) else { continue };
        let shown = String::from_utf8_lossy(&text);
        assert_eq!(format!("{:?}", (body, [(); 0])), format!("{:?}", native(&text)), "{shown}");
        read += 1;
    }
    assert!(read > 1_000, "only {read} files were plain data");
}

/// If any of these reached hcl-edit, it could take very long or run out of stack.
#[test]
fn only_plain_data_reaches_hcl_edit() {
    for unit in ["(", "[", "{a=", "f(", "!", "a?", "\"${", "a[", "[for x in ", "\"\"\n}\nb {\nb {\na = "] {
        assert!(parse_plain_data(&source("", format!("b {{\na = {}", unit.repeat(5_000)))).is_none(), "{unit}");
    }
    let nested = |levels| parse_plain_data(&source("", "b {\n".repeat(levels) + &"}\n".repeat(levels)));
    assert!(nested(4).is_some() && nested(5).is_none());
    assert!(parse_plain_data(&source("", "b {\n}\n".repeat(50_000))).is_none());
}

/// Prints our tree as the functions below print hcl-edit's. It holds the text of the file.
///
/// hcl-edit keeps steps flat, and does not apply `~` to a template's text. So splats are printed flat, and templates
/// without their white space.
struct Ours<'a>(&'a str);

impl Ours<'_> {
    fn expr(&self, tree: &Expr) -> String {
        let written = &self.0[tree.span.start as usize..];
        match &tree.kind {
            ExprKind::Literal(_) if written.starts_with("<<") => format!("<{}>", self.template(tree)),
            ExprKind::Template(_) | ExprKind::Interpolation(_) => format!("<{}>", self.template(tree)),
            ExprKind::Literal(_) => outline::expr(tree),
            ExprKind::Reference(reference) => outline::traversal(reference),
            ExprKind::Access(base, steps) => self.expr(base) + &self.steps(steps),
            ExprKind::Parentheses(inner) => format!("(group {})", self.expr(inner)),
            ExprKind::Unary(operator, operand) => {
                format!("({} {})", if *operator == UnaryOperator::Not { "!" } else { "-" }, self.expr(operand))
            }
            ExprKind::Binary(first, rest) => rest.iter().fold(self.expr(first), |left, (operator, right)| {
                format!("({left} {} {})", sign(*operator), self.expr(right))
            }),
            ExprKind::Conditional(_) => format!("(if {})", self.list(tree.parts())),
            ExprKind::Call(call) => format!("{}({} {})", call.name.name, self.list(tree.parts()), call.expands),
            ExprKind::Tuple(_) => format!("[{}]", self.list(tree.parts())),
            ExprKind::Object(_) => format!("{{{}}}", self.list(tree.parts())),
            ExprKind::For(each) => {
                format!("(for {} {} {} {})", names(each), self.list(tree.parts()), each.key.is_some(), each.groups)
            }
            ExprKind::JsonString(_) | ExprKind::Broken => unreachable!("the text is valid native syntax"),
        }
    }

    fn list(&self, items: Vec<&Expr>) -> String {
        items.into_iter().map(|item| self.expr(item) + ",").collect()
    }

    fn steps(&self, steps: &[Access]) -> String {
        let print = |access: &Access| match access {
            Access::Step(step) => outline::step(step),
            Access::Index(key, _) => format!("[{}]", self.expr(key)),
            Access::Splat(each, span) if self.0[span.start as usize..].starts_with('.') => {
                format!(".*{}", self.steps(each))
            }
            Access::Splat(each, _) => format!("[*]{}", self.steps(each)),
        };
        steps.iter().map(print).collect()
    }

    fn template(&self, tree: &Expr) -> String {
        match &tree.kind {
            ExprKind::Template(parts) => parts.iter().map(|part| self.part(part)).collect(),
            ExprKind::Interpolation(inner) => format!("${{{}}}", self.expr(inner)),
            ExprKind::Literal(text) => without_spaces(text.as_str().unwrap_or_default()),
            _ => unreachable!("this is no template"),
        }
    }

    fn part(&self, part: &TemplatePart) -> String {
        match part {
            TemplatePart::Text(text) => without_spaces(text),
            TemplatePart::Value(Expr { kind: ExprKind::Conditional(choice), span })
                if self.0[span.start as usize..].starts_with('%') =>
            {
                let [if_true, if_false] = [&choice.if_true, &choice.if_false].map(|arm| self.template(arm));
                format!("%(if {} <{if_true}> <{if_false}>)", self.expr(&choice.condition))
            }
            TemplatePart::Value(value) => format!("${{{}}}", self.expr(value)),
            TemplatePart::For(each, _) => {
                format!("%(for {} {} <{}>)", names(each), self.expr(&each.collection), self.template(&each.value))
            }
        }
    }
}

fn names(each: &For) -> String {
    format!("{} {}", each.key_name.as_ref().map_or("", |key| &key.name), each.value_name.name)
}

fn sign(operator: BinaryOperator) -> &'static str {
    ["||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"][operator as usize]
}

/// Also without any `\n`, for the fault in [`hcl_edit_leaves_escapes_inside_a_directive_undecoded`].
fn without_spaces(text: &str) -> String {
    text.replace("\\n", "").split_whitespace().collect()
}

/// As [`outline::arguments`]: a body's own arguments, and then those of its blocks.
fn their_arguments(body: &hcl::edit::structure::Body, path: &str) -> Vec<String> {
    let attributes = body.iter().filter_map(Structure::as_attribute);
    let mut lines: Vec<_> = attributes
        .map(|attribute| format!("{path}{} = {}", attribute.key.as_str(), their_expr(&attribute.value)))
        .collect();
    for block in body.blocks() {
        let labels: String = block.labels.iter().map(|label| format!(" {}", label.as_str())).collect();
        lines.extend(their_arguments(&block.body, &format!("{path}{}{labels} > ", block.ident.as_str())));
    }
    lines
}

fn their_expr(tree: &Expression) -> String {
    match tree {
        Expression::Null(_) => "null".into(),
        Expression::Bool(flag) => flag.value().to_string(),
        Expression::Number(number) => match number.value().as_f64().unwrap_or(f64::NAN) {
            // hcl-edit makes the sign a part of the number.
            negative if negative < 0.0 => format!("(- {})", -negative),
            number => number.to_string(),
        },
        Expression::String(text) => format!("{:?}", text.as_str()),
        Expression::Variable(name) => name.as_str().into(),
        Expression::StringTemplate(template) => format!("<{}>", their_template(template.iter())),
        Expression::HeredocTemplate(heredoc) => format!("<{}>", their_template(heredoc.template.iter())),
        Expression::Traversal(traversal) => {
            traversal.operators.iter().fold(their_expr(&traversal.expr), |text, step| text + &their_step(step))
        }
        Expression::Parenthesis(group) => format!("(group {})", their_expr(group.inner())),
        Expression::UnaryOp(unary) => format!("({} {})", unary.operator.as_str(), their_expr(&unary.expr)),
        Expression::BinaryOp(binary) => {
            format!("({} {} {})", their_expr(&binary.lhs_expr), binary.operator.as_str(), their_expr(&binary.rhs_expr))
        }
        Expression::Conditional(choice) => {
            format!("(if {})", their_list([&choice.cond_expr, &choice.true_expr, &choice.false_expr]))
        }
        Expression::FuncCall(call) => {
            let name: Vec<_> = call.name.namespace.iter().chain([&call.name.name]).map(|part| part.as_str()).collect();
            format!("{}({} {})", name.join("::"), their_list(call.args.iter()), call.args.expand_final())
        }
        Expression::Array(items) => format!("[{}]", their_list(items.iter())),
        Expression::Object(object) => {
            let key_text = |key: &ObjectKey| match key {
                ObjectKey::Ident(name) => format!("{:?}", name.as_str()),
                ObjectKey::Expression(key) => their_expr(key),
            };
            let items = object.iter().map(|(key, value)| format!("{},{},", key_text(key), their_expr(value.expr())));
            format!("{{{}}}", items.collect::<String>())
        }
        Expression::ForExpr(each) => {
            let (intro, condition) = (&each.intro, each.cond.as_ref().map(|condition| &condition.expr));
            let parts = [Some(&intro.collection_expr), each.key_expr.as_ref(), Some(&each.value_expr), condition];
            let (key, value) = (intro.key_var.as_ref().map_or("", |key| key.as_str()), intro.value_var.as_str());
            let parts = their_list(parts.into_iter().flatten());
            format!("(for {key} {value} {parts} {} {})", each.key_expr.is_some(), each.grouping)
        }
    }
}

fn their_list<'a>(items: impl IntoIterator<Item = &'a Expression>) -> String {
    items.into_iter().map(|item| their_expr(item) + ",").collect()
}

fn their_step(step: &TraversalOperator) -> String {
    match step {
        TraversalOperator::GetAttr(name) => format!(".{}", name.as_str()),
        TraversalOperator::LegacyIndex(index) => format!("[{}]", index.value()),
        TraversalOperator::Index(key) => format!("[{}]", their_expr(key)),
        TraversalOperator::AttrSplat(_) => ".*".into(),
        TraversalOperator::FullSplat(_) => "[*]".into(),
    }
}

fn their_template<'a>(elements: impl Iterator<Item = &'a Element>) -> String {
    let print = |element: &Element| match element {
        Element::Literal(text) => without_spaces(text),
        Element::Interpolation(sequence) => format!("${{{}}}", their_expr(&sequence.expr)),
        Element::Directive(directive) => match &**directive {
            Directive::If(choice) => {
                let if_true = their_template(choice.if_expr.template.iter());
                let if_false =
                    choice.else_expr.as_ref().map(|arm| their_template(arm.template.iter())).unwrap_or_default();
                format!("%(if {} <{if_true}> <{if_false}>)", their_expr(&choice.if_expr.cond_expr))
            }
            Directive::For(each) => {
                let each = &each.for_expr;
                let (key, value) = (each.key_var.as_ref().map_or("", |key| key.as_str()), each.value_var.as_str());
                format!(
                    "%(for {key} {value} {} <{}>)",
                    their_expr(&each.collection_expr),
                    their_template(each.template.iter())
                )
            }
        },
    };
    elements.map(print).collect()
}
