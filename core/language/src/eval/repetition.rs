//! The values that `count`, `for_each` and `enabled` accept.

use super::{Context, mention};
use crate::address::InstanceKey;
use crate::cause::Cause;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::source::Span;
use crate::value::{CauseId, Type, Value, convert};

/// Unlike the other two, `count` takes a sensitive value. Whether it takes an ephemeral one depends on the dialect.
pub fn count_of(cx: &Context, value: &Value, span: Span) -> Result<usize, Diagnostic> {
    let invalid = |detail: String| Diagnostic::error(span, Code::InvalidCountArgument).detail(detail);
    let count = convert(value, &Type::Number).map_err(|problem| {
        let error = Diagnostic::error(span, Code::IncorrectValueType).detail(format!("For `count`, {problem}."));
        error.hint(if value.ty() == Type::Bool {
            "Write `condition ? 1 : 0`."
        } else {
            "Count a collection with `length(…)`."
        })
    })?;
    if let Some(cause) = value.marks().ephemeral_cause().filter(|_| !cx.meets(Switch::EphemeralCount, span)) {
        let error = invalid("The number of instances is kept in the plan, and this value is ephemeral.".to_owned());
        return Err(with_cause(cx, error.about_mark(), Some(cause)));
    }
    if !count.is_known() {
        let error =
            invalid("The plan must know how many instances there are, and this is not known until apply.".to_owned());
        return Err(with_cause(cx, error, count.unknown_cause())
            .hint("Count something that the configuration already knows.")
            .hint(apply_first(cx))
            .about_unknown());
    }
    let whole = count.as_number().and_then(|number| number.as_i64()).filter(|count| *count >= 0);
    let whole = whole
        .ok_or_else(|| invalid(format!("`count` must be a whole number from 0, and this is {}.", mention(&count))))?;
    // A count too big for wasm's 32 bits must still be refused by the limit on instances, and not wrap round.
    Ok(usize::try_from(whole).unwrap_or(usize::MAX))
}

/// Each instance's key and its `each.value`. Only `import` blocks take a tuple.
pub fn for_each_entries(
    cx: &Context,
    value: &Value,
    span: Span,
    allow_tuple: bool,
) -> Result<Vec<(InstanceKey, Value)>, Diagnostic> {
    let invalid = |detail: String| Diagnostic::error(span, Code::InvalidForEachArgument).detail(detail);
    // Any known map or object will do, so its type need not be worked out.
    let ty = if value.as_mapping().is_some() { Type::Dynamic } else { value.ty() };
    let is_lenient = || allow_tuple && cx.meets(Switch::LenientImportForEach, span);
    // Where a set's elements are judged only once they are known, this is whether they are of the wrong type.
    let mut has_odd_elements = false;
    match &ty {
        Type::Dynamic | Type::Map(_) | Type::Object(_) => {}
        Type::Tuple(_) if allow_tuple => {}
        Type::Set(element) if matches!(**element, Type::String | Type::Dynamic) => {}
        Type::List(_) | Type::Set(_) if is_lenient() => {}
        Type::Set(_) if cx.meets(Switch::ForEachSetErrors, span) => has_odd_elements = true,
        _ => {
            let error = invalid(format!("`for_each` needs a map, or a set of strings, and this is {}.", ty.describe()));
            let is_strings =
                matches!(ty, Type::List(_) | Type::Tuple(_)) && ty.members().iter().all(|ty| *ty == Type::String);
            return Err(match is_strings {
                true => error.fix("Wrap in `toset`", vec![(span, format!("toset({})", cx.sources.text(span)))]),
                false => error.hint("Give each element a key, as in `{ for item in items : item.name => item }`."),
            });
        }
    }
    if value.is_null() {
        return Err(invalid("`for_each` needs a map or a set, and this is null.".to_owned())
            .hint("For no instances, use `{}`."));
    }
    if !value.marks().is_sensitive() || !is_lenient() {
        let error = invalid("Instance keys show in plans and in the state, so they cannot be secret.".to_owned());
        refuse_secret(cx, value, error)?;
    }
    let is_set = matches!(ty, Type::Set(_));
    // A set's elements are its keys, so all must be known. A map's values may still be unknown.
    if !value.is_known() || is_set && !value.is_wholly_known() {
        let error =
            invalid("The plan must know each instance's key, and these keys are not known until apply.".to_owned());
        let error = with_cause(cx, error, value.unknown_cause());
        return Err(error
            .hint("Use a map whose keys are written in the configuration. Its values may be unknown.")
            .hint(apply_first(cx))
            .about_unknown());
    }
    let invalid_set = |detail: String| match cx.meets(Switch::ForEachSetErrors, span) {
        true => Diagnostic::error(span, Code::InvalidForEachSetArgument).detail(detail),
        false => invalid(detail),
    };
    if has_odd_elements && !value.children().is_empty() {
        let error = invalid_set(format!("A set in `for_each` must hold strings, and this is {}.", ty.describe()));
        return Err(error.hint("Give each element a key, as in `{ for item in items : item.name => item }`."));
    }
    let secrecy = value.marks().without_deprecated();
    let entries = value.children().iter().enumerate();
    let entries =
        entries.map(|(at, item)| Some((InstanceKey::from_value(&value.key_at(at))?, item.clone().marked(&secrecy))));
    entries.collect::<Option<_>>().ok_or_else(|| {
        invalid_set("This set holds null, which cannot be a key.".to_owned()).hint("Drop it with `compact(…)`.")
    })
}

/// Whether a block with this value for `enabled` has its instance.
pub fn is_enabled(cx: &Context, value: &Value, span: Span) -> Result<bool, Diagnostic> {
    let invalid = |detail: &str| Diagnostic::error(span, Code::InvalidEnabledArgument).detail(detail);
    refuse_secret(cx, value, invalid("Whether an instance exists shows in every plan, so it cannot be secret."))?;
    if !value.is_known() {
        let error = invalid("The plan must know whether the instance exists, and this is not known until apply.");
        return Err(with_cause(cx, error, value.unknown_cause())
            .hint("Decide by something that the configuration already knows.")
            .hint(apply_first(cx))
            .about_unknown());
    }
    let flag = convert(value, &Type::Bool).map_err(|problem| invalid(&format!("For `enabled`, {problem}.")))?;
    flag.as_bool().ok_or_else(|| invalid("`enabled` must be true or false, and this is null."))
}

/// Labels the place where an unknown or a mark began, and the last few references that it came through.
pub fn with_cause(cx: &Context, mut error: Diagnostic, cause: Option<CauseId>) -> Diagnostic {
    let chain = cause.map(|cause| cx.causes.chain(cause)).unwrap_or_default();
    // A reference inside the text that the error already points at needs no label.
    let place = error.span;
    let hops = chain.iter().filter_map(|link| match link {
        Cause::Hop { span, .. } if place.is_none_or(|place| !place.contains(*span)) => Some(*span),
        _ => None,
    });
    for span in hops.take(3) {
        error = error.label(span, format!("it comes through `{}`", cx.sources.text(span)));
    }
    match chain.last() {
        Some(Cause::Origin { kind, span: Some(span) }) => error.label(*span, kind.describe()),
        _ => error,
    }
}

fn apply_first(cx: &Context) -> String {
    let how = if cx.dialect.has(Switch::TofuFlags) { "`-exclude` for this block" } else { "`-target`" };
    format!("Or apply what it depends on first, with {how}, and then apply everything.")
}

fn refuse_secret(cx: &Context, value: &Value, error: Diagnostic) -> Result<(), Diagnostic> {
    match (value.marks().sensitive_cause(), value.marks().ephemeral_cause()) {
        (None, None) => Ok(()),
        (None, cause) => Err(with_cause(cx, error.about_mark(), cause).hint("This value is ephemeral.")),
        (cause, _) => Err(with_cause(cx, error.about_mark(), cause)
            .hint("This value is sensitive. If it is safe to show, wrap it in `nonsensitive(…)`.")),
    }
}
