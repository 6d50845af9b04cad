//! Writes blocks. HCL 1 did not tell a block from an argument, so the language or a schema decides which each is.

use planpad_language::address::ProviderSource;
use planpad_language::diagnostic::Code;
use planpad_language::schema::{Attribute, Block, Nesting};
use planpad_language::syntax::is_identifier;
use planpad_language::value::Type;

use super::expression::escaped;
use super::facts::{is_among, is_list};
use super::hcl1::{Item, Kind, Node};
use super::keywords::{dependency, ignored};
use super::writer::{Age, Reading, Writer};

/// Blocks that came after 0.11, and those that can only be blocks.
const BLOCKS: &str = "backend cloud connection content dynamic lifecycle postcondition precondition provider_meta provisioner required_providers validation workspaces";
/// Without a schema, these are taken for maps.
pub const MAPS: &str = "keepers labels tags triggers variables vars";

/// What a body belongs to.
#[derive(Clone, Copy)]
pub enum Place<'s> {
    Variable(&'s str),
    Output,
    Locals,
    Module(&'s str),
    /// A module's `providers`.
    Providers,
    Terraform,
    /// A backend or another block whose strings are only text.
    Settings,
    Provider(Option<&'s Block>),
    /// With its own body.
    Resource(Option<&'s Block>, &'s Node),
    Lifecycle,
    Provisioner(Option<&'s Block>, &'s Node),
    Connection,
    Nested(Option<&'s Block>),
}

impl Writer<'_> {
    /// `None` for what is no block of Terraform 0.11, which is left as it is.
    pub(super) fn top_level(&mut self, item: &Item) -> Option<String> {
        let (kind, labels) = (item.name(), item.labels());
        self.at = item.start();
        let provider_name = labels.first().filter(|_| kind == "provider");
        let provider = provider_name.and_then(|name| self.registry.find(&ProviderSource::implied(name)));
        let settings = provider.map(|provider| provider.config_schema());
        let place = match (kind, &labels[..]) {
            _ if is_among(kind, "check ephemeral import moved removed") => return None,
            ("terraform", _) if item.value.get("encryption").is_some() => return None,
            _ if !item.value.is_object()
                || !is_among(kind, "data locals module output provider resource terraform variable") =>
            {
                self.todo(format!("There is no `{kind}` block, so this was left as it is."));
                return None;
            }
            ("variable", [name]) => Place::Variable(name),
            ("output", [_]) => Place::Output,
            ("locals", []) => Place::Locals,
            ("module", [name]) => Place::Module(name),
            ("terraform", []) => Place::Terraform,
            ("provider", [_]) => Place::Provider(settings.as_ref().map(|schema| &schema.block)),
            ("resource" | "data", [type_name, name]) => {
                let parts = [kind, type_name, name];
                let resource = self.facts.resource(&parts[usize::from(kind != "data")..]);
                let schema = resource.and_then(|(resource, _)| resource.schema.as_deref());
                Place::Resource(schema.map(|schema| &schema.block), &item.value)
            }
            _ => {
                self.fail(Code::InvalidLegacyBlock.with(&[&kind]), "It has the wrong number of labels.");
                return None;
            }
        };
        if is_among(kind, "data output resource")
            && labels.last().is_some_and(|name| name.starts_with(char::is_numeric))
        {
            self.todo(
                "A name can no longer start with a digit. Give this another, here and wherever it is used.".to_owned(),
            );
        }
        Some(self.block(item, &item.value, place, ""))
    }

    /// `first` goes before what the body holds.
    fn block(&mut self, item: &Item, body: &Node, place: Place, first: &str) -> String {
        if item.has_equals != matches!(place, Place::Providers) {
            self.date(Age::Obsolete);
        }
        let above = self.comments_before(body.start) + &self.take_todos(item.start());
        let labels: String = item.labels().iter().map(|label| format!(" \"{}\"", escaped(label, true))).collect();
        let equals = if matches!(place, Place::Providers) { " =" } else { "" };
        // The original moves a comment on the opening line down to the first argument, and one on the closing line up.
        let is_plain = |argument: &Item| {
            matches!(argument.value.kind, Kind::String(_) | Kind::Number(_) | Kind::Bool(_))
                && !self.has_comment_after(argument.value.end)
        };
        let moves_down = !self.is_lenient && body.items().first().is_some_and(is_plain);
        let mut opening = String::new();
        if moves_down {
            let comments = self.comments_after(body.start + 1);
            self.carried += &comments;
        } else if self.is_lenient || body.items().is_empty() {
            opening = self.comments_after(body.start + 1);
        }
        let inside = self.body(body, place);
        let mut closing = self.comments_after(body.end);
        if !self.is_lenient && opening.is_empty() {
            std::mem::swap(&mut opening, &mut closing);
        }
        format!("{above}{}{labels}{equals} {{{opening}\n{first}{inside}}}{closing}\n", item.name())
    }

    fn body(&mut self, body: &Node, place: Place) -> String {
        let mut out = String::new();
        let are_repeated = |a: &Item, b: &Item| {
            a.name() == b.name() && [a, b].iter().all(|item| item.keys.len() == 1 && item.value.is_object())
        };
        let mut groups = body.items().chunk_by(are_repeated).peekable();
        while let Some(group) = groups.next() {
            let (first, last) = (&group[0], &group[group.len() - 1]);
            out += &self.comments_before(first.value.start);
            self.at = first.start();
            // The original sets apart an argument that took over the comment of the opening line.
            let takes_comment = !self.carried.is_empty();
            out += &match group {
                [item] => self.item(item, place),
                // Repeating a name made a list of the maps.
                _ => {
                    let kind = Kind::List(group.iter().map(|item| item.value.clone()).collect());
                    self.item(
                        &Item { value: Node { kind, end: last.value.end, ..first.value }, ..first.clone() },
                        place,
                    )
                }
            };
            let is_followed = groups.peek().is_some() || self.has_comment_before(body.end);
            if is_followed && !out.ends_with("\n\n") && (takes_comment || self.is_set_apart(&last.value)) {
                out.push('\n');
            }
        }
        let rest = self.comments_before(body.end);
        out + &rest
    }

    /// Whether a blank line follows. As in the original, one also follows a string that took several lines.
    fn is_set_apart(&self, value: &Node) -> bool {
        let is_tall = value.as_str().is_some() && self.text[value.start..value.end].contains('\n');
        is_tall || !self.blank_line_after(value.end.max(self.comments_end)).is_empty()
    }

    fn item(&mut self, item: &Item, place: Place) -> String {
        let (name, node) = (item.name(), &item.value);
        let is_telltale = match (place, &node.kind) {
            (Place::Terraform, Kind::String(versions)) => {
                ["0.9", "0.10", "0.11"].iter().any(|old| versions.contains(old))
            }
            // Today a default can refer to nothing.
            (Place::Variable(_), Kind::String(text) | Kind::Heredoc(_, text)) => text.replace("$${", "").contains("${"),
            _ => false,
        };
        if is_telltale && !self.is_lenient {
            self.date(Age::Dated);
        }
        let value = match (place, name) {
            (_, _) if matches!(node.kind, Kind::Modern(_)) => self.value(node, Reading::Plain),
            (Place::Variable(variable), "type") => self.variable_type(variable, node),
            (Place::Output | Place::Resource(..), "depends_on") => self.references(item, dependency),
            (Place::Lifecycle, "ignore_changes") => self.references(item, ignored),
            (Place::Resource(..), "provider")
            | (Place::Provisioner(..), "when" | "on_failure")
            | (Place::Providers, _) => {
                self.unquoted(node, &|text| text.split('.').all(is_identifier).then(|| text.to_owned()))
            }
            (Place::Resource(..), "count") => match (&node.kind, self.parsed(node)) {
                (Kind::String(_), Some(expr)) => self.count(&expr),
                (Kind::Bool(flag), _) => u8::from(*flag).to_string(),
                _ => self.value(node, Reading::Plain),
            },
            (Place::Module(_), "source") => return self.source(item),
            (Place::Module(_), "providers") if node.is_object() => return self.block(item, node, Place::Providers, ""),
            (Place::Variable(_), "default" | "description" | "sensitive" | "nullable" | "ephemeral" | "deprecated")
            | (Place::Output, "description" | "sensitive" | "ephemeral" | "deprecated")
            | (Place::Module(_), "version")
            | (Place::Provider(_), "alias" | "version")
            | (Place::Terraform, "required_version" | "experiments") => self.argument(item, None, Reading::Plain),
            (Place::Module(_), "lifecycle" | "_") if self.is_lenient && !item.has_equals => {
                return self.blocks(item, Place::Nested(None));
            }
            (Place::Module(module), _) => {
                let wanted = self.facts.modules.get(module).map(|called| called.variable_type(name));
                self.argument(item, wanted.as_ref(), Reading::Interpolated)
            }
            (Place::Locals, _) | (Place::Output, "value") => self.argument(item, None, Reading::Interpolated),
            (Place::Resource(schema, resource), "provisioner") => {
                return self.blocks(item, Place::Provisioner(schema, resource));
            }
            (Place::Resource(schema, resource) | Place::Provisioner(schema, resource), "connection")
                if node.is_object() =>
            {
                return self.connection(item, schema, resource);
            }
            (Place::Resource(..), "lifecycle") => return self.blocks(item, Place::Lifecycle),
            (Place::Resource(schema, _) | Place::Provider(schema) | Place::Nested(schema), _) => {
                return self.by_schema(item, schema);
            }
            (Place::Terraform | Place::Settings, _) if is_among(name, BLOCKS) => {
                return self.blocks(item, Place::Settings);
            }
            (_, _) if is_among(name, BLOCKS) && node.is_object() => return self.blocks(item, Place::Nested(None)),
            (Place::Settings | Place::Lifecycle, _) => self.argument(item, None, Reading::Plain),
            (Place::Provisioner(..) | Place::Connection, _) => self.argument(item, None, Reading::Interpolated),
            (Place::Variable(_) | Place::Output | Place::Terraform, _) => {
                let code = if item.has_equals { Code::UnrecognizedAttributeName } else { Code::UnrecognizedBlockType };
                self.fail(code, &format!("This block takes no `{name}`."));
                String::new()
            }
        };
        self.line(item, name, &value)
    }

    fn argument(&mut self, item: &Item, wanted: Option<&Type>, reading: Reading) -> String {
        if item.keys.len() > 1 {
            self.fail(
                Code::BlockWhereAttributeWasExpected,
                &format!("`{}` is an argument, so it takes no labels.", item.name()),
            );
        }
        if !item.has_equals {
            self.date(Age::Obsolete);
        }
        let inner =
            if let Kind::List(items) = &item.value.kind { &items[..] } else { std::slice::from_ref(&item.value) };
        if wanted.and_then(Type::element).is_some_and(|element| !element.is_primitive()) {
            self.note_lists_of_maps(inner);
        }
        match (wanted, &item.value.kind) {
            _ if self.is_among_modern => self.value(&item.value, reading),
            // A map was a list of maps underneath, so either could be given for the other.
            (Some(Type::Map(_) | Type::Object(_)), Kind::List(maps)) => {
                self.changes_meaning = true;
                let maps: Vec<_> = maps.iter().map(|map| self.value(map, reading)).collect();
                if maps.len() == 1 { maps.concat() } else { format!("merge({})", maps.join(", ")) }
            }
            (Some(wanted), Kind::Object(_)) if is_list(wanted) => {
                self.changes_meaning = true;
                format!("[{}]", self.value(&item.value, reading))
            }
            _ => self.value(&item.value, reading),
        }
    }

    fn note_lists_of_maps(&mut self, nodes: &[Node]) {
        for expr in nodes.iter().filter_map(|node| super::hil::parse(node.as_str()?).ok()) {
            if nodes.len() == 1 || is_list(&self.facts.type_of(&expr)) {
                self.note_nested(&expr);
            }
        }
    }

    fn by_schema(&mut self, item: &Item, schema: Option<&Block>) -> String {
        let (name, node) = (item.name(), &item.value);
        if let Some(nested) = schema.and_then(|schema| schema.block(name)) {
            return self.blocks(item, Place::Nested(Some(&nested.block)));
        }
        let attribute = schema.and_then(|schema| schema.attribute(name));
        let is_empty = matches!(&node.kind, Kind::List(items) if items.is_empty());
        let plain_attribute = attribute.filter(|attribute| attribute.nested.is_none() && !is_empty);
        match plain_attribute.and_then(|attribute| as_block(&attribute.ty)) {
            // These take either form today, but only blocks may leave attributes out.
            Some(block) if !self.is_among_modern || !item.has_equals => {
                return self.blocks(item, Place::Nested(Some(&block)));
            }
            Some(_) => {}
            None if attribute.is_some() || item.has_equals => {}
            None if is_among(name, BLOCKS) || item.keys.len() > 1 => return self.blocks(item, Place::Nested(None)),
            None if self.is_among_modern => return self.blocks(item, Place::Nested(None)),
            // Only a guess, which says nothing about the block's age.
            None if is_among(name, MAPS) || !node.items().iter().all(|inner| is_argument_name(inner.name())) => {
                self.changes_meaning = true;
                let value = self.value(node, Reading::Interpolated);
                return self.line(item, name, &value);
            }
            None => {
                if node.items().iter().all(|inner| inner.has_equals) {
                    self.changes_meaning = true;
                    self.todo(format!(
                        "There is no schema to say whether `{name}` is a block. If it is a map, write `{name} = {{`."
                    ));
                }
                return self.blocks(item, Place::Nested(None));
            }
        }
        let value = self.argument(item, attribute.map(|attribute| &attribute.ty), Reading::Interpolated);
        self.line(item, name, &value)
    }

    /// A block for each map in the value, and a `dynamic` block for each expression.
    fn blocks(&mut self, item: &Item, place: Place) -> String {
        let nodes =
            if let Kind::List(items) = &item.value.kind { &items[..] } else { std::slice::from_ref(&item.value) };
        if nodes.is_empty() {
            self.date(Age::Obsolete);
        }
        let mut out = String::new();
        for node in nodes {
            out += &match place {
                _ if node.is_object() => self.block(item, node, place, ""),
                Place::Nested(Some(schema)) => self.dynamic(item, node, schema),
                _ => {
                    self.fail(
                        Code::InvalidValueForNestedBlock,
                        &format!("`{}` is a block, so its value must be a map.", item.name()),
                    );
                    String::new()
                }
            };
        }
        out
    }

    fn dynamic(&mut self, item: &Item, node: &Node, schema: &Block) -> String {
        self.date(Age::Obsolete);
        let (ty, above) = (self.facts.node_type(node), self.comments_before(node.start));
        let mut for_each = self.value(node, Reading::Interpolated);
        if matches!(ty, Type::Map(_) | Type::Object(_)) {
            for_each = format!("[{for_each}]");
        } else {
            self.note_lists_of_maps(std::slice::from_ref(node));
        }
        self.todo("Blocks can no longer be assigned, so this sets every argument that the maps might hold. Remove those that they never do.".to_owned());
        above + &self.take_todos(item.start()) + &dynamic_block(item.name(), &for_each, schema, 0)
    }

    /// Providers used to fill in `host`.
    fn connection(&mut self, item: &Item, schema: Option<&Block>, resource: &Node) -> String {
        let has = |name: &&str| schema.is_some_and(|schema| schema.attribute(name).is_some());
        let mut first = String::new();
        let inherited_host = resource.get("connection").and_then(|connection| connection.get("host"));
        if item.value.get("host").or(inherited_host).is_none() {
            self.date(Age::Obsolete);
            match ["public_ip", "private_ip"].iter().all(has) {
                true => first = "host = coalesce(self.public_ip, self.private_ip)\n".to_owned(),
                false => self.todo("A connection no longer finds its address by itself. Set `host`.".to_owned()),
            }
        }
        self.block(item, &item.value, Place::Connection, &first)
    }

    fn source(&mut self, item: &Item) -> String {
        let Some(source) = item.value.as_str() else {
            self.fail(Code::InvalidSourceArgument, "A module's `source` is one string.");
            return String::new();
        };
        if self.facts.bare_sources.contains(source) {
            self.date(Age::Obsolete);
            self.todo(format!(
                "A local path must now start with `./`. If this names the folder `{source}`, write `./{source}`."
            ));
        }
        let value = self.value(&item.value, Reading::Plain);
        self.lifted(item.value.end) + &self.line(item, "source", &value)
    }
}

/// Whether `name` looks like a provider's argument, in lowercase with underscores, and not like a map's key.
pub fn is_argument_name(name: &str) -> bool {
    is_identifier(name) && name.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'_')
}

/// A list or a set of objects, as the schema of a block.
fn as_block(ty: &Type) -> Option<Block> {
    let Type::Object(object) = ty.element().filter(|_| is_list(ty))? else { return None };
    let attributes = object.iter().map(|(name, ty)| Attribute { optional: true, ..Attribute::new(name, ty.clone()) });
    Some(Block::new(attributes.collect(), Vec::new()))
}

fn dynamic_block(name: &str, for_each: &str, schema: &Block, depth: usize) -> String {
    let mut content = String::new();
    let settable = schema.attributes.iter().filter(|attribute| attribute.required || attribute.optional);
    for Attribute { name: argument, required, .. } in settable {
        content += &match required {
            true => format!("{argument} = {name}.value.{argument}\n"),
            false => format!("{argument} = lookup({name}.value, \"{argument}\", null)\n"),
        };
    }
    // Some schemas nest thousands of blocks, and no 0.11 value was that deep.
    for nested in schema.blocks.iter().filter(|nested| nested.nesting != Nesting::Map && depth < 2) {
        let items = format!("flatten([lookup({name}.value, \"{}\", [])])", nested.name);
        content += &format!("\n{}", dynamic_block(&nested.name, &items, &nested.block, depth + 1));
    }
    format!("dynamic \"{name}\" {{\nfor_each = {for_each}\ncontent {{\n{content}}}\n}}\n")
}
