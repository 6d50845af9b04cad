//! Functions of a value's type and marks, and those that the evaluator runs itself.

use super::Result;
use super::support::{bool_type, converted, failure, first_type, invalid};
use crate::dialect::Switch;
use crate::value::{Data, Marks, Type, Value, is_convertible};

crate::functions! {
    /// Converts `"true"` or `"false"` to a bool. A null stays null.
    ///
    /// ```tofu
    /// > tobool("false")
    /// false
    /// ```
    fn tobool(
        /// A bool or a string.
        value: &Value [null, untyped, marked],
    ) -> Value [nullable, keeps_marks] as bool_target {
        converted(value, &Type::Bool, 0)
    }

    /// Converts a string of decimal digits to a number. A null stays null.
    ///
    /// ```tofu
    /// > tonumber("08.50")
    /// 8.5
    /// ```
    fn tonumber(
        /// A number or a string.
        value: &Value [null, untyped, marked],
    ) -> Value [nullable, keeps_marks] as number_target {
        converted(value, &Type::Number, 0)
    }

    /// Converts a number or a bool to a string. A null stays null. For a collection, use `jsonencode`.
    ///
    /// ```tofu
    /// > tostring(1e3)
    /// "1000"
    /// ```
    fn tostring(
        /// A string, number or bool.
        value: &Value [null, untyped, marked],
    ) -> Value [nullable, keeps_marks] as string_target {
        converted(value, &Type::String, 0)
    }

    /// Converts a tuple or set to a list, whose elements all have one type.
    ///
    /// ```tofu
    /// > tolist([1, "two"])
    /// tolist([
    ///   "1",
    ///   "two",
    /// ])
    /// ```
    fn tolist(
        /// A list, set or tuple.
        value: &Value [null, untyped, marked],
    ) -> Value [nullable, keeps_marks] as list_target {
        converted(value, &Type::list(Type::Dynamic), 0)
    }

    /// Converts a list or tuple to a set, which drops repeats and the order. `for_each` takes a set of strings.
    ///
    /// ```tofu
    /// > toset(["b", "a", "b"])
    /// toset([
    ///   "a",
    ///   "b",
    /// ])
    /// ```
    fn toset(
        /// A list, set or tuple.
        value: &Value [null, untyped, marked],
    ) -> Value [thorough, nullable, keeps_marks] as set_target {
        converted(value, &Type::set(Type::Dynamic), 0)
    }

    /// Converts an object to a map, whose values all have one type.
    ///
    /// ```tofu
    /// > tomap({ port = 80, name = "web" })
    /// tomap({
    ///   "name" = "web"
    ///   "port" = "80"
    /// })
    /// ```
    fn tomap(
        /// A map or object.
        value: &Value [null, untyped, marked],
    ) -> Value [nullable, keeps_marks] as map_target {
        converted(value, &Type::map(Type::Dynamic), 0)
    }

    /// Marks a value so that plans hide it, and whatever is computed from it. State still holds it in plain text.
    ///
    /// ```tofu
    /// > "user:${sensitive("hunter2")}"
    /// (sensitive value)
    /// ```
    fn sensitive[host](
        /// The value to hide.
        value: &Value [null, unknown, untyped, marked],
    ) -> Value [nullable, instant] as first_type {
        Ok(value.clone().marked(&Marks::sensitive(host.origin())))
    }

    /// Takes the sensitive mark off a value. Elements that are marked themselves stay so.
    ///
    /// ```tofu
    /// > nonsensitive(length(sensitive("hunter2")))
    /// 7
    /// ```
    fn nonsensitive(
        /// The value to reveal.
        value: &Value [null, unknown, untyped, marked],
    ) -> Value [nullable, instant] as first_type {
        Ok(value.unmarked().marked(&value.marks().without_sensitive()))
    }

    /// Says whether the value itself is sensitive, whatever its elements are. It is unknown while the value is,
    /// except that Terraform already says `true` for a sensitive one.
    ///
    /// ```tofu
    /// > issensitive(sensitive("a"))
    /// true
    /// > issensitive([sensitive("a")])
    /// false
    /// ```
    fn issensitive[host](
        /// The value to ask about.
        value: &Value [null, unknown, untyped, marked],
    ) -> Value [instant, nullable] as bool_type {
        let is_sensitive = value.marks().is_sensitive();
        if value.is_known() || is_sensitive && host.meets(Switch::MarksOnUnknowns) {
            return Ok(Value::bool(is_sensitive));
        }
        let unknown = Value::unknown(Type::Bool);
        Ok(if host.meets(Switch::UnrefinedIssensitive) { unknown } else { unknown.not_null() })
    }

    /// Puts null in place of each ephemeral part of a value, so that the rest can be stored.
    ///
    /// ```tofu
    /// > ephemeralasnull({ user = "ada" })
    /// {
    ///   "user" = "ada"
    /// }
    /// ```
    fn ephemeralasnull(
        /// A value that may have ephemeral parts.
        value: &Value [null, unknown, untyped, marked],
    ) -> Value [nullable] as first_type {
        Ok(without_ephemeral(value))
    }

    /// Gives the first argument that evaluates without an error. An undeclared name is an error all the same.
    ///
    /// The result is unknown if that argument holds an unknown anywhere.
    ///
    /// ```tofu
    /// > try({ name = "web" }.port, 80)
    /// 80
    /// ```
    fn r#try(
        /// The expressions to try, in order.
        expressions: &[Value] [null, unknown, untyped, marked],
    ) -> Value {
        left_to_evaluator()
    }

    /// Says whether an expression evaluates without an error. It suits the condition of a `validation` block.
    ///
    /// ```tofu
    /// > can(cidrhost("10.0.0.0/33", 0))
    /// false
    /// ```
    fn can(
        /// The expression to test.
        expression: &Value [null, unknown, untyped, marked],
    ) -> bool {
        left_to_evaluator()
    }

    /// Converts a value to a type, as a variable of that `type` would. Only Terraform has it.
    ///
    /// The type is written out, and can have `optional` attributes with defaults.
    ///
    /// ```tofu
    /// > convert({ port = "80" }, object({ port = number, open = optional(bool, true) }))
    /// {
    ///   "open" = true
    ///   "port" = 80
    /// }
    /// ```
    fn convert(
        /// The value to convert.
        value: &Value [null, unknown, untyped, marked],
        /// A type, such as `list(string)`.
        constraint: &Value [null, unknown, untyped, marked],
    ) -> Value {
        Err(super::CallError::Argument(1, "the type must be written out in the call".to_owned()))
    }

    /// Shows the type of a value. It exists only in the console.
    ///
    /// ```tofu
    /// > type(split(",", "a,b"))
    /// list(string)
    /// ```
    fn r#type(
        /// The value to ask about.
        value: &Value [null, unknown, untyped],
    ) -> Value {
        left_to_evaluator()
    }
}

/// These functions need expressions or give a type, and values can hold neither.
fn left_to_evaluator<T>() -> Result<T> {
    Err(failure("it must be called by name in an expression"))
}

macro_rules! targets {
    ($($name:ident = $ty:expr;)*) => {$(
        fn $name(arguments: &[Value]) -> Result<Type> {
            target(&arguments[0], $ty)
        }
    )*};
}

targets! {
    bool_target = Type::Bool;
    number_target = Type::Number;
    string_target = Type::String;
    list_target = Type::list(Type::Dynamic);
    set_target = Type::set(Type::Dynamic);
    map_target = Type::map(Type::Dynamic);
}

fn target(unknown: &Value, ty: Type) -> Result<Type> {
    if is_convertible(&unknown.ty(), &ty) {
        return Ok(ty);
    }
    Err(invalid(0, format!("{} cannot be converted to {}", unknown.describe(), ty.describe())))
}

/// An unknown stays unknown, since it may turn out not to be ephemeral, but loses its refinements.
fn without_ephemeral(value: &Value) -> Value {
    let summary = value.summary();
    let bare = match value.data() {
        _ if !summary.has_marks && !summary.has_unknown => return value.clone(),
        Data::Unknown(unknown, _) => value.unknown_as(unknown.ty.clone()),
        _ if value.marks().is_ephemeral() => Value::null(value.ty()),
        _ => value.unmarked().map_children(without_ephemeral),
    };
    bare.marked(&value.marks().without_ephemeral())
}
