//! Values and types as the console and `output` print them.
//!
//! Invariant: the text names a value's exact type, so that two values that `==` tells apart never look alike.

use planpad_language::order::Order;
use planpad_language::value::{Data, SequenceKind, Type, Value, quote};

use super::spaces;

/// Without a final newline.
pub fn console(value: &Value) -> String {
    let mut out = String::new();
    write_value(value, 0, &mut out);
    out
}

/// What `type(x)` prints.
pub fn console_type(ty: &Type) -> String {
    let mut out = String::new();
    write_type(ty, 0, &mut out);
    out
}

fn write_value(value: &Value, indent: usize, out: &mut String) {
    match value.data() {
        Data::Unknown(..) => out.push_str("(known after apply)"),
        _ if value.marks().is_sensitive() => out.push_str("(sensitive value)"),
        _ if value.marks().is_ephemeral() => out.push_str("(ephemeral value)"),
        Data::Null(ty) => out.push_str(&typed_null(ty)),
        Data::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Data::Number(number) => out.push_str(&number.to_string()),
        Data::String(text) => write_string(text, indent, out),
        Data::Sequence(sequence) => {
            let brackets = match sequence.kind() {
                SequenceKind::List => ("tolist([", "])"),
                SequenceKind::Set => ("toset([", "])"),
                SequenceKind::Tuple => ("[", "]"),
            };
            write_lines(brackets, sequence.items(), (indent, 2), out, |item, indent, out| {
                write_value(item, indent, out);
                out.push(',');
            });
        }
        Data::Mapping(mapping) => {
            let brackets = if mapping.is_map() { ("tomap({", "})") } else { ("{", "}") };
            write_lines(brackets, mapping.iter(), (indent, 2), out, |(key, item), indent, out| {
                write_string(key, indent, out);
                out.push_str(" = ");
                write_value(item, indent, out);
            });
        }
    }
}

fn typed_null(ty: &Type) -> String {
    match ty {
        Type::Dynamic => "null".to_owned(),
        Type::Bool | Type::Number | Type::String => format!("to{ty}(null)"),
        Type::List(element) => format!("tolist(null) /* of {} */", element.name()),
        Type::Set(element) => format!("toset(null) /* of {} */", element.name()),
        Type::Map(element) => format!("tomap(null) /* of {} */", element.name()),
        Type::Tuple(_) | Type::Object(_) => format!("null /* {} */", ty.name()),
    }
}

fn write_string(text: &str, indent: usize, out: &mut String) {
    if !text.contains('\n') {
        return out.push_str(&quote(text));
    }
    // The marker grows by an underscore for as long as some line would end the heredoc early.
    let taken = text.split('\n').filter_map(|line| line.trim().strip_prefix("EOT"));
    let mut taken: Vec<usize> = taken.filter(|rest| rest.bytes().all(|byte| byte == b'_')).map(str::len).collect();
    taken.order();
    taken.dedup();
    let underscores = taken.iter().enumerate().take_while(|(at, length)| at == *length).count();
    let marker = format!("EOT{}", "_".repeat(underscores));
    out.push_str(if indent > 0 { "<<-" } else { "<<" });
    out.push_str(&marker);
    for line in text.split('\n').chain([marker.as_str()]) {
        out.push('\n');
        spaces(indent, out);
        out.push_str(line);
    }
}

fn write_type(ty: &Type, indent: usize, out: &mut String) {
    let write_member = |member: &Type, indent: usize, out: &mut String| {
        write_type(member, indent, out);
        out.push(',');
    };
    let (open, element) = match ty {
        Type::Object(object) => {
            return write_lines(("object({", "})"), object.iter(), (indent, 4), out, |(name, ty), indent, out| {
                out.push_str(name);
                out.push_str(": ");
                write_member(ty, indent, out);
            });
        }
        Type::Tuple(tuple) => return write_lines(("tuple([", "])"), &tuple.elements, (indent, 4), out, write_member),
        Type::List(element) => ("list(", &**element),
        Type::Set(element) => ("set(", &**element),
        Type::Map(element) => ("map(", &**element),
        _ => return out.push_str(&ty.name()),
    };
    if matches!(element, Type::Object(_) | Type::Tuple(_)) {
        return write_lines((open, ")"), [element], (indent, 4), out, write_member);
    }
    out.push_str(open);
    write_type(element, indent, out);
    out.push(')');
}

/// One item a line, `step` spaces further in than the brackets.
fn write_lines<T>(
    (open, close): (&str, &str),
    items: impl IntoIterator<Item = T>,
    (indent, step): (usize, usize),
    out: &mut String,
    write: impl Fn(T, usize, &mut String),
) {
    out.push_str(open);
    let start = out.len();
    for item in items {
        out.push('\n');
        spaces(indent + step, out);
        write(item, indent + step, out);
    }
    if out.len() > start {
        out.push('\n');
        spaces(indent, out);
    }
    out.push_str(close);
}
