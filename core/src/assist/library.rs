//! The functions as plain data, read from their declarations.

use planpad_language::address::ProviderSource;
use planpad_language::config::Module;
use planpad_language::dialect::Dialect;
use planpad_language::functions::{self, Function};
use planpad_language::provider::Registry;
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FunctionDocs {
    /// As it is called: `join` or `provider::NAME::FUNCTION`.
    pub name: String,
    /// `Strings`, `Provider time`.
    pub group: String,
    /// `join(separator string, lists... list(string)) string`
    pub signature: String,
    pub parameters: Vec<ParameterDocs>,
    /// Paragraphs with a blank line between them, the first a summary. Code stands between backticks.
    pub docs: String,
    pub examples: Vec<Example>,
    /// The dialect that has it, unless both do.
    pub only_in: Option<Dialect>,
    /// For a built-in function, its page in the manual of a tool that has it.
    pub link: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ParameterDocs {
    pub name: &'static str,
    #[serde(rename = "type")]
    pub ty: String,
    pub variadic: bool,
    pub docs: String,
}

/// `result` is what the console prints. Examples of file functions read files that a workspace may lack.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Example {
    pub expression: &'static str,
    pub result: &'static str,
}

/// The built-in functions by group, and then those of each provider. `dialect` chooses only the links.
pub fn list(registry: &dyn Registry, dialect: Dialect) -> Vec<FunctionDocs> {
    let mut list = Vec::new();
    for (group, parts) in functions::GROUPS {
        list.extend(
            parts
                .iter()
                .copied()
                .flatten()
                .map(|function| FunctionDocs::new("", group, function).built_in(function, dialect)),
        );
    }
    for (source, functions) in registry.sources() {
        let (namespace, group) = (format!("provider::{}::", source.name), format!("Provider {}", source.name));
        list.extend(functions.iter().map(|function| FunctionDocs::new(&namespace, &group, function)));
    }
    list
}

/// The function that a name calls in a module.
pub fn find(registry: &dyn Registry, dialect: Dialect, module: &Module, name: &str) -> Option<FunctionDocs> {
    let (namespace, bare) = name.split_at(name.rfind("::").map_or(0, |at| at + 2));
    let described = |function| FunctionDocs::new(namespace, "", function);
    match namespace.split("::").collect::<Vec<_>>()[..] {
        [""] | ["core", ""] => functions::find(bare).map(|found| described(found).built_in(found, dialect)),
        ["provider", provider, _, ..] => {
            provided(registry, module, provider).iter().find(|function| function.name == bare).map(described)
        }
        _ => None,
    }
}

/// The functions of the provider that has this local name.
pub fn provided(registry: &dyn Registry, module: &Module, local_name: &str) -> &'static [Function] {
    let wanted = module.provider_source(local_name);
    let is_wanted = |source: &ProviderSource| source.name == wanted.name && source.namespace == wanted.namespace;
    registry.sources().into_iter().find(|(source, _)| is_wanted(source)).map_or(&[], |(_, functions)| functions)
}

impl FunctionDocs {
    fn built_in(self, function: &Function, dialect: Dialect) -> FunctionDocs {
        let only_in = functions::switch_of(function.name).map(|switch| switch.rule().owner);
        FunctionDocs { only_in, link: Some(only_in.unwrap_or(dialect).function_docs(function.name)), ..self }
    }

    /// Splits the function's doc comment into prose and examples. `namespace` is empty or ends in `::`.
    pub fn new(namespace: &str, group: &str, function: &'static Function) -> FunctionDocs {
        let (mut prose, mut examples) = (String::new(), Vec::new());
        // The fences split it into prose and examples in turn.
        for (at, part) in function.docs.split("```").enumerate() {
            if at % 2 == 0 {
                prose.push_str(part);
                continue;
            }
            let shown = part.trim_end().split("\n> ").skip(1).filter_map(|example| example.split_once('\n'));
            examples.extend(shown.map(|(expression, result)| Example { expression, result }));
        }
        let parameters = function.parameters().iter().map(|parameter| (parameter, false));
        let parameters =
            parameters.chain(function.variadic().map(|parameter| (parameter, true))).map(|(parameter, variadic)| {
                ParameterDocs {
                    name: parameter.name,
                    ty: parameter.ty().to_string(),
                    variadic,
                    docs: unwrapped(parameter.docs),
                }
            });
        FunctionDocs {
            name: format!("{namespace}{}", function.name),
            group: group.to_owned(),
            signature: format!("{namespace}{}", function.signature()),
            parameters: parameters.collect(),
            docs: unwrapped(&prose),
            examples,
            only_in: None,
            link: None,
        }
    }
}

/// One line for each paragraph, and a blank line between paragraphs.
fn unwrapped(text: &str) -> String {
    let mut out = String::new();
    for paragraph in text.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty()) {
        for (at, line) in paragraph.lines().map(str::trim).enumerate() {
            out.push_str(match at {
                0 if out.is_empty() => "",
                0 => "\n\n",
                _ => " ",
            });
            out.push_str(line);
        }
    }
    out
}
