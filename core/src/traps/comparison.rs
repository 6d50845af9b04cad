//! A `==` or `!=` whose answer is settled by the types of its operands.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::eval::{Context, Mismatched};
use planpad_language::source::Span;
use planpad_language::syntax::{self, Expr, ExprKind};
use planpad_language::value::{Type, Value, convert};

use super::draft::{self, Edit};

/// Advice for each comparison of mismatched types that evaluation met and that looks like an accident.
pub fn find(cx: &Context) -> Vec<Diagnostic> {
    let found = cx.comparisons.mismatched();
    found.iter().take(planpad_language::limits::DIAGNOSTICS).filter_map(|comparison| advise(cx, comparison)).collect()
}

struct Side<'a> {
    span: Span,
    text: String,
    expr: Expr,
    value: &'a Value,
}

fn advise(cx: &Context, comparison: &Mismatched) -> Option<Diagnostic> {
    let (span, source) = (comparison.spans[0].to(comparison.spans[1]), cx.sources.get(comparison.spans[0].file));
    let [left, right] = [0, 1].map(|at| {
        let text = cx.sources.text(comparison.spans[at]);
        let expr = syntax::parse_expression(&cx.sources.add("<operand>", text.as_bytes().into())).0;
        Side { span: comparison.spans[at], text, expr, value: &comparison.values[at] }
    });
    let types = [left.value.ty(), right.value.ty()];
    // A value of no fixed type is often compared with one of another type on purpose, to see which it has.
    let is_accident = comparison.is_declared || is_near_miss(left.value, right.value);
    if !draft::is_own(&cx.sources, &source)
        || !is_accident
        || is_probe(cx, &left, &right)
        || is_probe(cx, &right, &left)
    {
        return None;
    }
    let between = cx.sources.text(Span { start: left.span.end, end: right.span.start, ..span });
    let (operator, answer) = if between.contains("!=") { ("!=", "true") } else { ("==", "false") };
    let [first, second] = match types.each_ref().map(Type::describe) {
        [first, second] if first == second => types.each_ref().map(|ty| format!("`{ty}`")),
        described => described,
    };
    let advice = Diagnostic::advice(span, Code::ConstantComparison.with(&[&answer])).detail(format!(
        "`{operator}` converts nothing, so values of different types are never equal. The left side is {first}, and the right side is {second}."
    ));
    let fix = match_type(&left, &right, operator, comparison.met_null)
        .or_else(|| match_type(&right, &left, operator, comparison.met_null))
        .or_else(|| spell_out(&left, &right))
        .or_else(|| spell_out(&right, &left));
    Some(match fix.filter(|_| draft::is_editable(&cx.sources, &source)) {
        Some((title, edits)) => advice.fix(title, edits),
        None => {
            advice.hint("Convert one side to the type of the other, with a function such as `tostring` or `tolist`.")
        }
    })
}

/// The two could be the same value, written in two ways.
fn is_near_miss(a: &Value, b: &Value) -> bool {
    let fits = |value: &Value, other: &Value| match (value.ty(), other.ty()) {
        (Type::String, ty @ (Type::Bool | Type::Number)) => value.is_known() && convert(value, &ty).is_ok(),
        (Type::Tuple(_) | Type::List(_), Type::List(_) | Type::Set(_)) | (Type::Object(_), Type::Map(_)) => true,
        _ => false,
    };
    fits(a, b) || fits(b, a)
}

/// Whether the types differ by design: `other` is the fallback of `side`, or the line tries `side` in both types.
fn is_probe(cx: &Context, side: &Side, other: &Side) -> bool {
    if let ExprKind::Call(call) = &side.expr.kind
        && matches!(&*call.name.name, "try" | "lookup" | "coalesce")
        && call.arguments.last().is_some_and(|fallback| cx.sources.text(fallback.span) == other.text)
    {
        return true;
    }
    // Looks for the same test in the other type nearby, as in `x == true || x == "true"`.
    let bytes = &cx.sources.get(side.span.file).bytes;
    let start = (side.span.start as usize).saturating_sub(200);
    let nearby = String::from_utf8_lossy(&bytes[start..bytes.len().min(side.span.end as usize + 200)]);
    let twin = match other.value.as_str() {
        Some(_) => other.text.trim_matches('"').to_owned(),
        None => format!("\"{}\"", other.text),
    };
    let is_twin = |line: &str, operator| line.contains(&format!("{} {operator} {twin}", side.text));
    let is_joined = |line: &&str| line.contains("||") || line.contains("&&");
    matches!(other.expr.kind, ExprKind::Literal(_))
        && !twin.is_empty()
        && nearby.lines().filter(is_joined).any(|line| is_twin(line, "==") || is_twin(line, "!="))
}

/// Writes `written` in the type of `other`, if it is spelt out in the text.
fn match_type(other: &Side, written: &Side, operator: &str, met_null: bool) -> Option<(String, Vec<Edit>)> {
    let wanted = other.value.ty();
    let replace = |text: String| Some((format!("Compare with `{}`", brief(&text)), vec![(written.span, text)]));
    let is_empty =
        written.value.is_known() && written.value.children().is_empty() && !written.value.ty().is_primitive();
    let is_constant = matches!(written.text.as_str(), "[]" | "{}" | "tolist([])" | "toset([])" | "tomap({})");
    match &written.expr.kind {
        ExprKind::Literal(value) if wanted.is_primitive() => {
            let value = convert(value, &wanted).ok()?;
            replace(planpad_language::value::json::to_text(&value))
        }
        _ if is_empty && is_constant && !wanted.is_primitive() => {
            // `length` refuses null, where the comparison did not.
            let text = format!("length({}) {operator} 0", other.text);
            let whole =
                if other.span < written.span { other.span.to(written.span) } else { written.span.to(other.span) };
            (!met_null).then(|| ("Test the length".to_owned(), vec![(whole, text)]))
        }
        ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::For(_) => {
            let (function, loose) = match wanted {
                Type::List(_) => ("tolist", Type::list(Type::Dynamic)),
                Type::Set(_) => ("toset", Type::set(Type::Dynamic)),
                Type::Map(_) => ("tomap", Type::map(Type::Dynamic)),
                _ => return None,
            };
            convert(written.value, &loose).ok().filter(|value| value.ty() == wanted)?;
            replace(format!("{function}({})", written.text))
        }
        _ => None,
    }
}

/// Any number or bool has a spelling as a string, so this conversion cannot fail.
fn spell_out(side: &Side, other: &Side) -> Option<(String, Vec<Edit>)> {
    let fits = matches!(side.value.ty(), Type::Bool | Type::Number)
        && other.value.ty() == Type::String
        && !matches!(other.expr.kind, ExprKind::Literal(_));
    fits.then(|| ("Compare as strings".to_owned(), vec![(side.span, format!("tostring({})", side.text))]))
}

fn brief(text: &str) -> String {
    match text.split_once('(') {
        Some((function, _)) if text.len() > 30 || text.contains('\n') => format!("{function}(…)"),
        _ => text.to_owned(),
    }
}
