//! Reads the notation of `tables/`.

use std::rc::Rc;

use planpad_language::schema::{Attribute, Block, NestedBlock, Nesting, Schema, Trust};
use planpad_language::value::{Type, Value, convert};

use super::{Check, Format, Names, Replace, Rule, Table};

/// The keyword and name of each section, such as `resource` and `random_pet`.
pub fn sections(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter(|line| !line.starts_with(' ')).filter_map(|line| {
        let mut words = line.split(' ');
        Some((words.next()?, words.next()?))
    })
}

/// The error names what is wrong with the text.
pub fn decode(text: &str, keyword: &str, name: &str) -> Result<Table> {
    let (header, body) = section(text, keyword, name)?;
    let mut members = Members::default();
    members.read(text, &body)?;
    let (block, rules) = members.finish();
    let mut schema = Schema { version: 0, block, trust: Trust::Measured };
    let (mut deprecated, mut any_of) = (false, Names::new());
    for word in header.split(' ').skip(2) {
        match word.split_once('=').unwrap_or((word, "")) {
            ("checked", "") => schema.trust = Trust::Checked,
            ("deprecated", "") => deprecated = true,
            ("version", version) => schema.version = version.parse().map_err(|_| unknown(word))?,
            ("any-of", list) => any_of = names(list),
            _ => return Err(unknown(word)),
        }
    }
    Ok(Table { schema: Rc::new(schema), rules, deprecated, any_of })
}

type Result<T> = std::result::Result<T, String>;

#[derive(Default)]
struct Members {
    attributes: Vec<Attribute>,
    blocks: Vec<NestedBlock>,
    rules: Vec<Rule>,
}

impl Members {
    fn read(&mut self, text: &str, mut lines: &[&str]) -> Result<()> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        while let [line, rest @ ..] = lines {
            let inner;
            (inner, lines) = rest.split_at(rest.iter().take_while(|next| indent(next) > indent(line)).count());
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["use", shared] => self.read(text, &section(text, "shared", shared)?.1)?,
                [names, ty, ref words @ ..] => {
                    for name in names.split(',') {
                        match inside(ty, "blocks") {
                            Some(nesting) => self.add_block(name, nesting, words, text, inner)?,
                            None => self.add_attribute(name, ty, words)?,
                        }
                    }
                }
                _ => return Err(unknown(line)),
            }
        }
        Ok(())
    }

    fn add_attribute(&mut self, name: &str, ty: &str, words: &[&str]) -> Result<()> {
        let mut attribute = Attribute::new(name, read_type(ty)?);
        let mut rule = Rule { name: attribute.name.clone(), ..Rule::default() };
        rule.checks.extend((ty == "int").then_some(Check::Integer));
        for &word in words {
            match word.split_once('=').unwrap_or((word, "")) {
                ("required", "") => attribute.required = true,
                ("optional", "") => attribute.optional = true,
                ("computed", "") => attribute.computed = true,
                ("sensitive", "") => attribute.sensitive = true,
                ("write-only", "") => attribute.write_only = true,
                ("deprecated", "") => attribute.deprecated = true,
                ("default", text) => {
                    rule.default = Some(convert(&Value::string(text), &attribute.ty).map_err(|_| unknown(word))?);
                }
                _ => add_rule(&mut rule, word).ok_or_else(|| unknown(word))?,
            }
        }
        self.attributes.push(attribute);
        self.rules.push(rule);
        Ok(())
    }

    fn add_block(&mut self, name: &str, nesting: &str, words: &[&str], text: &str, lines: &[&str]) -> Result<()> {
        let nesting = match nesting {
            "single" => Nesting::Single,
            "list" => Nesting::List,
            "set" => Nesting::Set,
            "map" => Nesting::Map,
            _ => return Err(unknown(nesting)),
        };
        let mut members = Members::default();
        members.read(text, lines)?;
        let (block, inner) = members.finish();
        let mut rule = Rule { name: name.into(), inner, ..Rule::default() };
        words.iter().try_for_each(|word| add_rule(&mut rule, word).ok_or_else(|| unknown(word)))?;
        self.blocks.push(NestedBlock { name: rule.name.clone(), nesting, block, min_items: 0, max_items: 0 });
        self.rules.push(rule);
        Ok(())
    }

    fn finish(mut self) -> (Block, Vec<Rule>) {
        self.rules.sort_by(|a, b| a.name.cmp(&b.name));
        (Block::new(self.attributes, self.blocks), self.rules)
    }
}

fn add_rule(rule: &mut Rule, word: &str) -> Option<()> {
    let (key, argument) = word.split_once('=').unwrap_or((word, ""));
    match key {
        "keep" => rule.keep = true,
        "replace" => rule.replace = Some(read_replace(argument)?),
        _ => rule.checks.push(read_check(key, argument, &rule.name)?),
    }
    Some(())
}

fn read_replace(argument: &str) -> Option<Replace> {
    Some(match argument {
        "" => Replace::Always,
        "unless-null-entries" => Replace::UnlessNullEntries,
        "unless-emptied" => Replace::UnlessEmptied,
        "if-pem" => Replace::IfPem,
        _ => return None,
    })
}

fn read_check(key: &str, argument: &str, own_name: &str) -> Option<Check> {
    // Attributes that share a line share its list, which may then name them too.
    let others = || names(argument).into_iter().filter(|name| &**name != own_name).collect();
    Some(match (key, argument) {
        ("min", _) => Check::Minimum(argument.parse().ok()?),
        ("covers", _) => Check::Covers(others()),
        ("among", _) => Check::Among(names(argument)),
        ("not-empty", "") => Check::NotEmpty,
        ("format", "duration") => Check::Format(Format::Duration),
        ("format", "permission") => Check::Format(Format::Permission),
        ("format", "timestamp") => Check::Format(Format::Timestamp),
        ("format", "tls-url") => Check::Format(Format::TlsUrl),
        ("required", "") => Check::Present,
        ("most", _) => Check::Most(argument.parse().ok()?),
        ("exactly-one", _) => Check::ExactlyOne(others()),
        ("any-of", _) => Check::AnyOf(others()),
        ("conflicts", _) => Check::Conflicts(others()),
        ("with", _) => Check::With(others()),
        ("not-none", "") => Check::NotNone,
        ("or-true", _) => Check::OrTrue(others()),
        _ => return None,
    })
}

fn read_type(text: &str) -> Result<Type> {
    for (kind, around) in [("list", Type::list as fn(Type) -> Type), ("set", Type::set), ("map", Type::map)] {
        if let Some(element) = inside(text, kind) {
            return read_type(element).map(around);
        }
    }
    if let Some(members) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        let mut depth = 0;
        let members = members.split(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth == 0
        });
        let members = members.map(|member| {
            let (name, ty) = member.split_once(':').ok_or_else(|| unknown(member))?;
            Ok((name, read_type(ty)?))
        });
        return Ok(Type::object(members.collect::<Result<Vec<_>>>()?));
    }
    match text {
        "any" => Ok(Type::Dynamic),
        "bool" => Ok(Type::Bool),
        "int" | "number" => Ok(Type::Number),
        "string" => Ok(Type::String),
        _ => Err(unknown(text)),
    }
}

/// The header and the indented lines below it.
fn section<'a>(text: &'a str, keyword: &str, name: &str) -> Result<(&'a str, Vec<&'a str>)> {
    let mut lines = text.lines().skip_while(|line| !line.split(' ').take(2).eq([keyword, name]));
    let header = lines.next().ok_or_else(|| format!("there is no `{keyword} {name}`"))?;
    Ok((header, lines.take_while(|line| line.starts_with(' ')).collect()))
}

/// The `x` of `kind(x)`.
fn inside<'a>(text: &'a str, kind: &str) -> Option<&'a str> {
    text.strip_prefix(kind)?.strip_prefix('(')?.strip_suffix(')')
}

fn names(list: &str) -> Names {
    list.split(',').map(Rc::from).collect()
}

fn unknown(word: &str) -> String {
    format!("`{word}` means nothing here")
}
