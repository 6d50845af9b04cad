//! What the recorded cases cannot check about functions: their docs, their limits, causes and secrets.
#![cfg(test)]

use planpad_core::cause::Origin;
use planpad_core::diagnostic::Diagnostic;
use planpad_core::dialect::Dialect;
use planpad_core::eval::{Context, Phase, Scope, evaluate};
use planpad_core::functions::{self, Function};
use planpad_core::render::{console, console_type};
use planpad_core::source::{Files, Span};
use planpad_core::syntax::{Ident, Step, Traversal, parse_expression};
use planpad_core::value::{CauseId, Type, Value};

/// The files that examples may read. The key was made for this test and protects nothing.
const FILES: [(&str, &[u8]); 7] = [
    ("greeting.tftpl", b"Hello, ${name}!"),
    ("hello.txt", b"Hello\n"),
    ("key.pem", include_bytes!("function_files/key.pem")),
    ("secret.bin", include_bytes!("function_files/secret.bin")),
    ("site/css/main.css", b""),
    ("site/index.html", b""),
    ("site/notes.txt", b""),
];

#[test]
fn every_function_and_parameter_has_docs() {
    for function in every_function() {
        let summary = function.docs.split("\n\n").next().unwrap();
        assert!(summary.ends_with('.') && !summary.contains("```"), "{} has no summary", function.name);
        for parameter in function.parameters().iter().chain(function.variadic()) {
            assert!(parameter.docs.ends_with('.'), "{} of {} has no docs", parameter.name, function.name);
        }
    }
}

#[test]
fn every_function_has_an_example_that_prints_what_it_says() {
    for function in every_function() {
        let blocks = function.docs.split("```tofu").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        let examples: Vec<_> = blocks.flat_map(|block| block.split("\n> ").skip(1)).collect();
        let call = format!("{}(", function.name);
        assert!(examples.iter().any(|example| example.contains(&call)), "{} has no example", function.name);
        let dialect = dialect_with(function);
        let value = |expression: &str| run(&context().in_dialect(dialect), expression).expect(expression);
        for (expression, expected) in examples.iter().map(|example| example.split_once('\n').unwrap()) {
            // Only the console can show a type, since no value holds one.
            let printed = match expression.strip_prefix("type(") {
                Some(inner) => console_type(&value(&format!("({inner}")).ty()),
                None => console(&value(expression)),
            };
            assert_eq!(printed.trim_end(), expected, "{expression}");
        }
    }
}

#[test]
fn no_name_is_declared_twice() {
    for function in functions::all() {
        assert!(std::ptr::eq(functions::find(function.name).unwrap(), function), "{}", function.name);
    }
}

#[test]
fn a_signature_shows_types() {
    let signatures = ["join", "lookup", "cidrsubnets"].map(|name| functions::find(name).unwrap().signature());
    let expected = [
        "join(separator string, lists... list(string)) string",
        "lookup(map any, key string, default... any) any",
        "cidrsubnets(prefix string, newbits... number) list(string)",
    ];
    assert_eq!(signatures, expected);
}

#[test]
fn an_unknown_result_has_the_cause_of_the_argument_that_made_it_so() {
    let expressions = [
        "upper(var.second)",
        "join(\"-\", [\"a\", var.second])",
        "format(\"%s\", var.second)",
        "formatlist(\"%s\", [\"a\", var.second])",
        "sort([var.second, \"a\"])",
        "lookup({ a = var.first }, var.second)",
        "lookup({ a = var.first, b = var.second }, \"b\")",
        "flatten([var.first, split(\",\", var.second)])",
        "zipmap([var.second], [var.first])",
        "coalesce(\"\", var.second, var.first)",
    ];
    for expression in expressions {
        assert_eq!(origin(&context(), expression), "second", "{expression}");
    }
}

#[test]
fn an_impure_function_is_its_own_cause_until_apply() {
    for expression in ["timestamp()", "uuid()", "bcrypt(\"a\")"] {
        assert_eq!(origin(&context(), expression), expression);
    }
}

#[test]
fn an_error_quotes_an_argument_unless_it_is_sensitive() {
    let calls = [
        "base64decode(_)",
        "cidrhost(_, 1)",
        "file(_)",
        "format(\"%${_}\")",
        "formatdate(\"D\", _)",
        "lookup({}, _)",
        "parseint(_, 2)",
        "regex(\"(${_}\", \"\")",
        "uuidv5(_, \"\")",
        "yamldecode(\"!!int ${_}\")",
    ];
    for call in calls {
        let detail = |argument| run(&context(), &call.replace('_', argument)).unwrap_err().detail.clone();
        assert!(detail("\"_secret\"").contains("_secret"), "{call}");
        assert!(!detail("sensitive(\"_secret\")").contains("secret"), "{call}");
    }
}

#[test]
fn runaway_calls_are_refused_even_inside_try() {
    let repeat = |text: &str, count: usize| format!("replace(format(\"%{count}s\", \"\"), \" \", \"{text}\")");
    let aliases: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\\n", n - 1)).collect();
    let calls = [
        "format(\"%99999999999999999999d\", 1)".to_owned(),
        "format(\"%.99999999f\", 1)".to_owned(),
        "formatlist(\"%9000000s\", range(1000))".to_owned(),
        "indent(9999999999, \"a\")".to_owned(),
        "setproduct(range(1000), range(1000), range(1000))".to_owned(),
        "bcrypt(\"a\", 31)".to_owned(),
        "jsonencode(jsondecode(\"[1e99999999]\"))".to_owned(),
        "jsonencode(setproduct([1e9999], range(1000), range(9)))".to_owned(),
        "textencodebase64(\"日本\", \"Shift_JIS\")".to_owned(),
        format!("yamldecode(\"a0: &a0 x\\n{aliases}\")"),
        format!("yamldecode({})", repeat("- ", 1000)),
        format!("jsondecode({})", repeat("[", 1000)),
        format!("regex({}, \"\")", repeat("(", 1000)),
        format!("regex({}, \"\")", repeat("(?i)\\\\p{Any}", 1000)),
        format!("parseint({}, 10)", repeat("9", 50_000)),
        format!("replace({0}, \"a\", {0})", repeat("a", 50_000)),
        format!("replace({0}, \"/a/\", {0})", repeat("a", 50_000)),
        format!("join({}, range(1000))", repeat("a", 50_000)),
    ];
    for call in calls {
        let error = run(&context(), &format!("try({call}, 0)")).err();
        assert_eq!(error.as_ref().map(|error| &*error.summary), Some("Planpad limit reached"), "{call}");
    }
}

/// Each call does far more than its arguments and its result show, and a loop repeats it. One that gives a
/// collection reads `n`, since it would otherwise be worked out only once.
#[test]
fn work_that_leaves_no_trace_in_the_result_is_charged() {
    let zeros = console(&value("base64gzip(format(\"%0400000d\", 0))"));
    let keys: String = (0..100).map(|n| format!("k{n}: 1, ")).collect();
    let calls = [
        "format(\"%1000000s%d\", \"\")".to_owned(),
        format!("base64gunzip(\"{}\")", &zeros[1..281]),
        format!("yamldecode(\"a: &a {{{keys}}}\\nb: {{{}}}\\nc: ${{n}}\")", "<<: *a, ".repeat(200)),
        "regex(\"a{1000}${n}\", var.first)".to_owned(),
        "regex(\"(?i)[a-\\\\x{1ffff}]${n}\", \"\")".to_owned(),
        "matchkeys(range(250), range(250), concat(range(250), [length(var.first) + n]))".to_owned(),
    ];
    for call in calls {
        let context = context();
        context.spend(planpad_core::limits::WORK as usize - 100_000);
        let error = run(&context, &format!("[for n in range(20) : can({call})]")).err();
        assert_eq!(error.as_ref().map(|error| &*error.summary), Some("Planpad limit reached"), "{call}");
    }
}

/// Searching afresh after each match would take five billion steps here, far past the limit on work.
#[test]
fn all_matches_of_a_pattern_are_found_in_linear_time() {
    let count = value("length(regexall(\".*[^0]|0\", format(\"%0100000d\", 0)))");
    assert_eq!(console(&count), "100000");
}

const FIRST: CauseId = CauseId(0);
const SECOND: CauseId = CauseId(1);

/// `var.first` and `var.second` are unknown strings.
struct Names(Phase);

impl Scope for Names {
    fn phase(&self) -> Phase {
        self.0
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, _: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        let variables = [("first", FIRST), ("second", SECOND)];
        (
            Value::object(variables.map(|(name, cause)| (name, Value::unknown_because(Type::String, cause)))),
            &traversal.steps,
        )
    }

    fn provider_function(&self, name: &Ident, call: &mut dyn FnMut(&Function)) -> Result<(), Diagnostic> {
        let bare = name.name.strip_prefix("provider::terraform::");
        let found = functions::terraform_provider_functions().iter().find(|function| Some(function.name) == bare);
        found
            .map(call)
            .ok_or_else(|| Diagnostic::error(name.span, planpad_core::diagnostic::Code::FunctionNotFoundInProvider))
    }
}

fn every_function() -> impl Iterator<Item = &'static Function> {
    functions::all().chain(functions::terraform_provider_functions())
}

/// The default dialect, unless only the other has `function`.
fn dialect_with(function: &Function) -> Dialect {
    let has = |dialect| functions::in_dialect(dialect).any(|own| own.name == function.name);
    if has(Dialect::default()) || !has(Dialect::default().other()) {
        Dialect::default()
    } else {
        Dialect::default().other()
    }
}

fn context() -> Context {
    let files: Files = FILES.into_iter().map(|(path, bytes)| (path.to_owned(), bytes.into())).collect();
    let context = Context::new(&files, "default", 1, "2031-03-07T16:05:00Z");
    let declare = |name: &str| Span::new(context.sources.add(name, name.as_bytes().into()).id, 0, name.len());
    assert_eq!(["first", "second"].map(|name| context.causes.origin(Origin::Error, declare(name))), [FIRST, SECOND]);
    context
}

fn run(context: &Context, expression: &str) -> Result<Value, Diagnostic> {
    run_in(Phase::Apply, context, expression)
}

fn run_in(phase: Phase, context: &Context, expression: &str) -> Result<Value, Diagnostic> {
    let (parsed, mut diagnostics) = parse_expression(&context.sources.add("example", expression.as_bytes().into()));
    let value = evaluate(context, &Names(phase), &parsed, &mut diagnostics);
    diagnostics.into_iter().next().map_or(Ok(value), Err)
}

fn value(expression: &str) -> Value {
    run(&context(), expression).unwrap_or_else(|error| panic!("{expression}: {}", error.detail))
}

/// The text at the place that the first unknown in the result comes from.
fn origin(context: &Context, expression: &str) -> String {
    let cause = run_in(Phase::Plan, context, expression).unwrap().unknown_cause().unwrap();
    context.sources.text(context.causes.root(cause).unwrap().1.unwrap())
}
