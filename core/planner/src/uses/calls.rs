//! What each function wants of its arguments, given what is wanted of its result.

use planpad_language::functions;
use planpad_language::syntax::{Call, Expr, ExprKind, TemplatePart};
use planpad_language::value::Value;

use super::flow::Flow;
use super::want::{Bounds, Encoding, Form, HINTS, Want};

impl Flow<'_> {
    pub(super) fn call(&mut self, call: &Call, result: &Want) {
        let (name, arguments) = (&*call.name.name, &call.arguments[..]);
        if let ("file", [path]) = (name, arguments) {
            self.uses.files.entry(known_end(path).into()).or_default().add(result);
        }
        let function = functions::find(name);
        for (at, argument) in arguments.iter().enumerate() {
            let parameter = function.and_then(|function| function.parameters().get(at).or(function.variadic()));
            let declared = || match parameter {
                Some(parameter) => result.other(Form::Any).typed(&parameter.ty()),
                None => result.other(Form::Any),
            };
            let want = self.special(name, arguments, at, result).unwrap_or_else(declared);
            let is_expanded = call.expands && at + 1 == arguments.len();
            self.push(argument, &if is_expanded { want.each_in(Form::List) } else { want });
        }
    }

    /// For the argument at `at`, where there is more to say than its parameter's type.
    fn special(&mut self, name: &str, arguments: &[Expr], at: usize, result: &Want) -> Option<Want> {
        let text = || result.other(Form::Text);
        let constant = |flow: &Self, at: usize| flow.constant(arguments.get(at)?);
        let decoded = |encoding| Want { decoded: Some((encoding, Box::new(result.clone()))), ..text() };
        let matching = |pattern: String| Want { patterns: vec![pattern.into()], ..text() };
        Some(match (name, at) {
            ("sensitive" | "nonsensitive" | "ephemeralasnull" | "coalesce" | "tostring", _) => result.clone(),
            ("lower" | "upper" | "trimspace" | "chomp", _) => Want { form: Form::Text, ..result.clone() },
            ("try", _) => match constant(self, arguments.len() - 1).filter(|value| !value.is_null()) {
                Some(fallback) if result.form == Form::Any && fallback.ty().is_primitive() => {
                    result.clone().typed(&fallback.ty())
                }
                _ => result.clone(),
            },
            ("can", _) => Want { must_hold: result.must_hold, ..result.other(Form::Any) },
            ("tonumber", _) => Want { form: Form::Number, ..result.clone() },
            ("tobool", _) => result.other(Form::Bool),
            ("length", _) => Want { length: result.bounds, ..result.other(Form::Collection) },
            ("alltrue" | "anytrue", _) => {
                Want { must_hold: result.must_hold, ..result.other(Form::Bool) }.each_in(Form::List)
            }
            ("tolist" | "toset" | "distinct" | "compact" | "sort" | "reverse" | "concat" | "coalescelist", _)
            | ("setunion" | "setintersection" | "setsubtract", _)
            | ("slice", 0) => {
                let end = constant(self, 2).filter(|_| name == "slice").and_then(|end| end.as_number()?.as_i64());
                let length = Bounds { least: end.or(result.length.least), most: None };
                Want { length, ..result.of_element().each_in(Form::List) }
            }
            ("flatten", _) => match &arguments[0].kind {
                ExprKind::Tuple(_) | ExprKind::For(_) => result.of_element().each_in(Form::List).each_in(Form::List),
                _ => result.of_element().each_in(Form::List),
            },
            ("element", 0) => result.clone().each_in(Form::List),
            ("one", _) => Want { length: Bounds { least: None, most: Some(1) }, ..result.clone().each_in(Form::List) },
            ("merge" | "tomap", _) => Want { form: Form::Map, ..result.clone() },
            ("values", _) | ("zipmap", 1) => result.of_element().each_in(if at == 0 { Form::Map } else { Form::List }),
            ("keys", _) => {
                let names = result.choices.iter().filter_map(Value::as_shared_str);
                Want { members: names.map(|name| (name.clone(), Want::default())).collect(), ..result.other(Form::Map) }
            }
            ("templatefile" | "templatestring", 1) => result.other(Form::Object),
            // With a default, the key need not be there. What is asked of one key says nothing about the others.
            ("lookup", 0) if arguments.len() > 2 && constant(self, 1).is_some() => {
                result.other(Form::Any).each_in(Form::Map)
            }
            ("lookup", 0) if arguments.len() > 2 => result.clone().each_in(Form::Map),
            ("lookup", 0) => self.keyed(Some(&arguments[0]), arguments.get(1)?, result.clone()),
            ("lookup", 2) => result.clone(),
            ("contains", 0) if result.must_hold => {
                let choices = constant(self, 1).into_iter().collect();
                Want { choices, ..result.other(Form::List) }
            }
            ("contains" | "index", 0) | ("setproduct", _) | ("chunklist", 0) => result.other(Form::List),
            ("contains" | "index", 1) => {
                let listed = constant(self, 0).filter(|_| result.must_hold || name == "index");
                let choices = listed
                    .map(|list| list.children().iter().take(HINTS).cloned().collect::<Vec<_>>())
                    .unwrap_or_default();
                let ty = choices.first().map(Value::ty);
                let want = Want { choices, ..text() };
                ty.iter().fold(want, Want::typed)
            }
            ("regex", 1) => matching(constant(self, 0)?.as_str()?.to_owned()),
            ("regexall", 1) if result.length.least > Some(0) => matching(constant(self, 0)?.as_str()?.to_owned()),
            ("startswith" | "endswith" | "strcontains", 0) if result.must_hold => {
                let part = literally(constant(self, 1)?.as_str()?);
                matching(if name == "endswith" { format!(".*{part}$") } else { format!("^{part}.*") })
            }
            ("split", 1) => {
                let (separator, parts) = (literally(constant(self, 0)?.as_str()?), result.length.least?);
                matching(format!("^(.+{separator}){{{}}}.+$", parts.clamp(1, 50) - 1))
            }
            ("format", 1..) => text(),
            ("cidrsubnet" | "cidrsubnets" | "cidrhost" | "cidrnetmask" | "cidrcontains", 0) => {
                text().named("network_cidr")
            }
            ("cidrsubnet" | "cidrsubnets", 1) => result.other(Form::Number).named("newbits"),
            ("timeadd" | "timecmp", 0) | ("formatdate", 1) => text().named("timestamp"),
            ("timeadd", 1) => text().named("duration"),
            ("jsondecode" | "yamldecode", _) => decoded(Encoding::Json),
            ("csvdecode", _) => decoded(Encoding::Csv),
            ("base64decode", _) => decoded(Encoding::Base64),
            ("fileset", 0) => text().named("directory"),
            ("templatefile", 0) => text().named("file"),
            (_, 0) if name.starts_with("file") => {
                let is_key = result.names.iter().any(|name| name.contains("public_key") || name.contains("ssh"));
                text().named(if is_key { "public_key_file" } else { "file" })
            }
            _ => return None,
        })
    }
}

/// The text at the end of a path, which is all of it unless it has an interpolation.
fn known_end(path: &Expr) -> &str {
    match &path.kind {
        ExprKind::Literal(value) => value.as_str().unwrap_or_default(),
        ExprKind::Template(parts) => match parts.last() {
            Some(TemplatePart::Text(text)) => text,
            _ => "",
        },
        _ => "",
    }
}

/// A regular expression for just this text.
fn literally(text: &str) -> String {
    text.chars().flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c])).collect()
}
