//! The [`functions!`](crate::functions!) macro, and the Rust types that its signatures may use.

use super::{CallError, Function, Host, Parameter, Result};
use crate::value::{Number, Type, Value};

/// Declares `pub static FUNCTIONS: &[Function]`.
///
/// ```
/// planpad_language::functions! {
///     /// Says `text` twice.
///     fn twice(
///         /// What to say.
///         text: &str,
///     ) -> String [nullable] {
///         Ok(text.repeat(2))
///     }
/// }
/// assert_eq!(FUNCTIONS[0].signature(), "twice(text string) string");
/// ```
///
/// - A parameter's type is an [`Argument`](crate::functions::declare::Argument). Fields of
///   [`Accepts`](crate::functions::declare::Accepts) may follow in brackets, then `as` and a narrower type.
/// - The result's type is an [`Outcome`](crate::functions::declare::Outcome), which the body gives in a `Result`.
///   Fields of [`Traits`](crate::functions::declare::Traits) may follow in brackets, then `as` and a function from the
///   arguments to the result's type. That is called in place of the body when the result has to be unknown.
/// - Every call is charged for reading its arguments and making its result. A function that does more ends its
///   signature with `where cost = FUEL,`, an expression over its parameters that is charged before the body runs. Only
///   work that the arguments do not foretell, such as matching a pattern, is charged from inside the body.
/// - `fn name[host](…)` gives the body its [`Host`](crate::functions::Host).
#[macro_export]
macro_rules! functions {
    ($(
        $(#[doc = $docs:literal])+
        fn $name:ident $([$host:ident])? ($(
            $(#[doc = $parameter_docs:literal])+
            $parameter:ident: $argument:ty $([$($accepts:ident),+])? $(as $constraint:expr)?,
        )*) -> $outcome:ty $([$($traits:ident),+])? $(as $result_type:path)? $(where cost = $fuel:expr,)? $body:block
    )*) => {
        #[allow(unused_variables, unused_mut, clippy::needless_update, clippy::redundant_closure)]
        pub static FUNCTIONS: &[$crate::functions::Function] = {
            use $crate::functions::declare::{self, Accepts, Argument, Outcome, Traits};
            &[$(declare::function(
                stringify!($name),
                $crate::functions!(@text $($docs)+),
                &[$(declare::parameter(
                    stringify!($parameter),
                    $crate::functions!(@text $($parameter_docs)+),
                    $crate::functions!(@first $((|| $constraint))? (<$argument as Argument>::ty)),
                    Accepts { $($($accepts: true,)+)? ..Accepts::NONE },
                    <$argument as Argument>::IS_VARIADIC,
                )),*],
                Traits { $($($traits: true,)+)? ..Traits::NONE },
                $crate::functions!(@first $(($result_type))? (declare::result_type::<$outcome>)),
                {
                    fn body(
                        arguments: &[$crate::value::Value],
                        host: &mut dyn $crate::functions::Host,
                    ) -> $crate::functions::Result<$outcome> {
                        let mut positions = 0..;
                        $(let $parameter = declare::read::<$argument>(arguments, &mut positions)?;)*
                        $(host.charge($fuel)?;)?
                        $(let $host = host;)?
                        $body
                    }
                    {
                        // Unlike a closure, a method has a name in the wasm, by which the site can leave it for later.
                        #[allow(non_camel_case_types)]
                        struct $name {}
                        impl $name {
                            fn call(
                                arguments: &[$crate::value::Value],
                                host: &mut dyn $crate::functions::Host,
                            ) -> $crate::functions::Result<$crate::value::Value> {
                                body(arguments, host).map(Outcome::into_value)
                            }
                        }
                        $name::call
                    }
                },
            )),*]
        };
    };
    (@first ($chosen:expr) $($others:tt)*) => { $chosen };
    (@text $($line:literal)+) => {{
        const LINES: &str = concat!($($line, "\n"),+);
        const BYTES: [u8; LINES.len()] = declare::unindent(LINES);
        const TEXT: &str = declare::trimmed(&BYTES);
        TEXT
    }};
}

/// The unusual arguments that a body deals with itself.
#[derive(Clone, Copy)]
pub struct Accepts {
    /// Otherwise a null is an error.
    pub null: bool,
    /// Otherwise an argument that is itself unknown makes the result unknown. Unknown elements always pass.
    pub unknown: bool,
    /// Otherwise an argument of no type makes the result an unknown of no type.
    pub untyped: bool,
    /// Otherwise marks at any depth move to the result.
    pub marked: bool,
}

/// What the call wrapper must know about a function besides its signature: how to treat its result, and what fuel to
/// charge.
#[derive(Clone, Copy)]
pub struct Traits {
    /// An unknown result may turn out null, as that of every provider's function may.
    pub nullable: bool,
    /// The result is unknown until apply.
    pub impure: bool,
    /// The work grows with the length of the result, and not with what its elements hold.
    pub shallow: bool,
    /// The work does not grow with the arguments.
    pub instant: bool,
    /// Every node of the arguments is hashed, sorted or written out, which costs several times as much as passing it.
    pub thorough: bool,
    /// Every node of the result is newly made, and none is shared with an argument.
    pub builds: bool,
    /// With [`Switch::MarksOnUnknowns`](crate::dialect::Switch), an unknown result has the marks of the arguments that must be known.
    pub keeps_marks: bool,
}

impl Accepts {
    pub const NONE: Accepts = Accepts { null: false, unknown: false, untyped: false, marked: false };
}

impl Traits {
    pub const NONE: Traits = Traits {
        nullable: false,
        impure: false,
        shallow: false,
        instant: false,
        thorough: false,
        builds: false,
        keeps_marks: false,
    };
}

/// `&str`, `&Number`, `i64`, `bool`, `&Value`, or `&[Value]` for all remaining arguments.
pub trait Argument<'a>: Sized {
    const IS_VARIADIC: bool = false;
    fn ty() -> Type;
    /// `rest` starts with the argument to read.
    fn read(rest: &'a [Value]) -> Option<Self>;
}

/// `String`, `Number`, `bool`, `Value`, a `Vec` for a list, or an `Option` whose `None` is unknown.
pub trait Outcome {
    fn ty() -> Type;
    fn into_value(self) -> Value;
}

macro_rules! arguments {
    ($($rust:ty: $ty:ident = $read:expr;)*) => {$(
        impl<'a> Argument<'a> for $rust {
            fn ty() -> Type {
                Type::$ty
            }

            fn read(rest: &'a [Value]) -> Option<Self> {
                rest.first().and_then($read)
            }
        }
    )*};
}

arguments! {
    &'a str: String = Value::as_str;
    &'a Number: Number = Value::as_number;
    i64: Number = |value| value.as_number()?.as_i64();
    bool: Bool = Value::as_bool;
    &'a Value: Dynamic = Some;
}

impl<'a> Argument<'a> for &'a [Value] {
    const IS_VARIADIC: bool = true;

    fn ty() -> Type {
        Type::Dynamic
    }

    fn read(rest: &'a [Value]) -> Option<Self> {
        Some(rest)
    }
}

macro_rules! outcomes {
    ($($rust:ty $(where $item:ident)?: $ty:expr => $into_value:expr;)*) => {$(
        impl$(<$item: Outcome>)? Outcome for $rust {
            fn ty() -> Type {
                $ty
            }

            fn into_value(self) -> Value {
                let into_value: fn(Self) -> Value = $into_value;
                into_value(self)
            }
        }
    )*};
}

outcomes! {
    String: Type::String => Value::string;
    Number: Type::Number => Value::number;
    bool: Type::Bool => Value::bool;
    Value: Type::Dynamic => std::convert::identity;
    Vec<T> where T: Type::list(T::ty()) => |items| Value::list(T::ty(), items.into_iter().map(T::into_value).collect());
    Option<T> where T: T::ty() => |known| known.map_or_else(|| Value::unknown(T::ty()), T::into_value);
}

/// Builds a function's entry for the `functions!` macro.
#[doc(hidden)]
pub const fn function(
    name: &'static str,
    docs: &'static str,
    declared: &'static [Parameter],
    traits: Traits,
    result_type: fn(&[Value]) -> Result<Type>,
    body: fn(&[Value], &mut dyn Host) -> Result<Value>,
) -> Function {
    // `try` is a keyword of Rust, so it is declared as `r#try`.
    let name = if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name };
    Function { name, docs, reference: None, declared, traits, result_type, body }
}

/// Builds a parameter's entry for the `functions!` macro.
#[doc(hidden)]
pub const fn parameter(
    name: &'static str,
    docs: &'static str,
    ty: fn() -> Type,
    accepts: Accepts,
    is_variadic: bool,
) -> Parameter {
    Parameter { name, docs, ty, accepts, is_variadic }
}

/// The result type of a function whose Rust return type decides it, whatever the arguments.
#[doc(hidden)]
pub fn result_type<T: Outcome>(_: &[Value]) -> Result<Type> {
    Ok(T::ty())
}

/// Arguments arrive converted, so only an `i64` can fail here. OpenTofu blames the call for that.
#[doc(hidden)]
#[inline(never)]
pub fn read<'a, T: Argument<'a>>(arguments: &'a [Value], positions: &mut std::ops::RangeFrom<usize>) -> Result<T> {
    let position = positions.next().unwrap_or(0);
    arguments.get(position..).and_then(T::read).ok_or_else(|| {
        CallError::Call(format!("argument {} must be a whole number that fits in 64 bits", position + 1))
    })
}

/// Drops the space after each `///`, and pads the end with as many.
#[doc(hidden)]
pub const fn unindent<const LENGTH: usize>(lines: &str) -> [u8; LENGTH] {
    let (lines, mut bytes) = (lines.as_bytes(), [b' '; LENGTH]);
    let (mut from, mut to) = (0, 0);
    while from < LENGTH {
        if lines[from] != b' ' || (from > 0 && lines[from - 1] != b'\n') {
            bytes[to] = lines[from];
            to += 1;
        }
        from += 1;
    }
    bytes
}

/// `bytes` as text without trailing whitespace. They must be valid UTF-8.
#[doc(hidden)]
pub const fn trimmed(bytes: &[u8]) -> &str {
    match str::from_utf8(bytes) {
        Ok(text) => text.trim_ascii_end(),
        Err(_) => panic!("dropping spaces keeps text valid"),
    }
}
