//! The values of a file's locals and outputs, short enough to stand beside them. It only reads slots.

use planpad_language::source::{FileId, Span};
use planpad_language::syntax::{Expr, ExprKind};
use planpad_planner::graph::{Kind, NodeId};
use serde::Serialize;

use super::print::{Printer, joined, placeholder};
use super::sites::secrecy;
use crate::analysis::Planned;

const BYTES: usize = 120;
/// Of a module with many instances, this many are looked at.
const INSTANCES: usize = 4;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hint {
    /// The start of its expression, in UTF-16 units.
    offset: u32,
    text: String,
}

/// A hint for each local and output in `file` whose value says more than its text. Secrets stay hidden.
pub fn hints(planned: &Planned, file: FileId) -> Vec<Hint> {
    let (program, walk) = (&planned.program, planned.walk());
    let printer = Printer { causes: &program.cx.causes, reveals: false };
    // A folder that is called many times has many nodes for each expression.
    let mut found: Vec<(Span, Vec<String>)> = Vec::new();
    for node in program.graph.nodes.ids().filter(|_| planned.planner.is_some()) {
        let Some(expr) = expression(planned, node).filter(|expr| expr.span.file == file && !is_spelled_out(expr))
        else {
            continue;
        };
        let at = found.partition_point(|(span, _)| *span < expr.span);
        if found.get(at).is_none_or(|(span, _)| *span != expr.span) {
            found.insert(at, (expr.span, Vec::new()));
        }
        let texts = &mut found[at].1;
        for value in walk.frames_for(node).into_iter().filter_map(|frame| walk.get(frame, node)) {
            if texts.len() > INSTANCES {
                break;
            }
            let text = joined(&match secrecy(program, node) {
                (false, false) => printer.line(value, BYTES),
                (is_sensitive, _) => placeholder(is_sensitive),
            });
            if !texts.contains(&text) {
                texts.push(text);
            }
        }
    }
    let source = program.cx.sources.get(file);
    let hint = |(span, mut texts): (Span, Vec<String>)| {
        texts.iter_mut().skip(INSTANCES).for_each(|text| *text = "…".to_owned());
        (!texts.is_empty()).then(|| Hint { offset: source.position(span.start).utf16, text: texts.join(" | ") })
    };
    found.into_iter().filter_map(hint).collect()
}

fn expression(planned: &Planned, node: NodeId) -> Option<&Expr> {
    let node = &planned.program.graph.nodes[node];
    let module = &planned.program.config.modules[node.module].module;
    match node.kind {
        Kind::Local => Some(&module.locals[node.index].attribute.value),
        Kind::Output => Some(&module.outputs[node.index].value),
        _ => None,
    }
}

/// Whether the value would only repeat the text.
fn is_spelled_out(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Literal(_) => true,
        ExprKind::Tuple(items) => items.iter().all(is_spelled_out),
        ExprKind::Object(items) => items.iter().all(|item| is_spelled_out(&item.key) && is_spelled_out(&item.value)),
        ExprKind::JsonString(string) => string.template.as_ref().is_ok_and(is_spelled_out),
        _ => false,
    }
}
