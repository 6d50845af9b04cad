//! Prints a tree without its spans, with brackets that show its shape.

use planpad_core::render::console;
use planpad_core::syntax::*;
use planpad_core::value::Value;

/// Each argument at any depth, after the headers of the blocks around it.
pub fn arguments(body: &Body, print: impl Fn(&Expr) -> String) -> Vec<String> {
    let mut lines = Vec::new();
    body.each_expression(&mut |attribute, blocks| {
        let path: String = blocks.iter().map(|block| format!("{} > ", header(block))).collect();
        lines.push(format!("{path}{} = {}", attribute.name.name, print(&attribute.value)));
    });
    lines
}

/// A block's type and labels.
pub fn header(block: &Block) -> String {
    list([&block.kind].into_iter().chain(&block.labels), |ident| ident.name.to_string())
}

/// An expression, with each operation in brackets.
pub fn expr(tree: &Expr) -> String {
    match &tree.kind {
        ExprKind::Literal(value) => literal(value),
        ExprKind::Reference(reference) => traversal(reference),
        ExprKind::Access(base, steps) => format!("(access {} {})", expr(base), list(steps, access)),
        ExprKind::Parentheses(inner) => format!("(group {})", expr(inner)),
        ExprKind::Unary(operator, operand) => format!("({operator:?} {})", expr(operand)),
        ExprKind::Binary(first, rest) => {
            format!("({} {})", expr(first), list(rest, |(operator, operand)| format!("{operator:?} {}", expr(operand))))
        }
        ExprKind::Conditional(choice) => {
            format!("(if {})", list([&choice.condition, &choice.if_true, &choice.if_false], expr))
        }
        ExprKind::Call(call) => {
            format!("{}({}{})", call.name.name, list(&call.arguments, expr), if call.expands { "..." } else { "" })
        }
        ExprKind::Tuple(items) => format!("[{}]", list(items, expr)),
        ExprKind::Object(items) => {
            format!("{{{}}}", list(items, |item| format!("{}={}", expr(&item.key), expr(&item.value))))
        }
        ExprKind::For(each) => repetition(each),
        ExprKind::Template(parts) => format!("(template {})", list(parts, part)),
        ExprKind::Interpolation(inner) => format!("(interpolation {})", expr(inner)),
        ExprKind::JsonString(string) => format!("(json {})", string.template.as_ref().map_or("broken".into(), expr)),
        ExprKind::Broken => "broken".into(),
    }
}

/// A root name and its steps.
pub fn traversal(traversal: &Traversal) -> String {
    traversal.steps.iter().fold(traversal.root.name.to_string(), |text, next| text + &step(next))
}

fn literal(value: &Value) -> String {
    value.as_str().map_or_else(|| console(value), |text| format!("{text:?}"))
}

/// One step, as `.name` or `[key]`.
pub fn step(step: &Step) -> String {
    match &step.kind {
        StepKind::Attribute(name) => format!(".{name}"),
        StepKind::Index(key) => format!("[{}]", literal(key)),
    }
}

fn access(it: &Access) -> String {
    match it {
        Access::Step(it) => step(it),
        Access::Index(key, _) => format!("[{}]", expr(key)),
        Access::Splat(each, _) => format!("(each {})", list(each, access)),
    }
}

fn part(part: &TemplatePart) -> String {
    match part {
        TemplatePart::Text(text) => format!("{text:?}"),
        TemplatePart::Value(value) => expr(value),
        TemplatePart::For(each, _) => repetition(each),
    }
}

fn repetition(each: &For) -> String {
    let names = list(each.key_name.iter().chain([&each.value_name]), |name| name.name.to_string());
    let key = each.key.as_ref().map_or(String::new(), |key| format!("{} => ", expr(key)));
    let condition = each.condition.as_ref().map_or(String::new(), |condition| format!(" if {}", expr(condition)));
    let groups = if each.groups { "..." } else { "" };
    format!("(for {names} in {}: {key}{}{groups}{condition})", expr(&each.collection), expr(&each.value))
}

fn list<T>(items: impl IntoIterator<Item = T>, print: impl Fn(T) -> String) -> String {
    items.into_iter().map(print).collect::<Vec<_>>().join(" ")
}
