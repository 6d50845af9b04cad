//! References, functions, allowed values and types.

use planpad_language::address::Mode;
use planpad_language::functions;
use planpad_language::source::FileKind;
use planpad_language::syntax::is_identifier;
use planpad_language::syntax::sketch::Kind;
use planpad_language::syntax::source_string;
use planpad_language::value::Type;

use super::{Enter, ItemKind, LIKELY, Offer, RARE, REQUIRED, USUAL, verbatim};
use crate::assist::docs::literal;
use crate::assist::language::{self, Role};
use crate::assist::library;
use crate::assist::members::{Member, is_whole_operand};
use crate::assist::mention::indexed;
use crate::assist::place::ends_operand;
use crate::assist::scope::{BindingKind, For};
use crate::assist::symbol::{About, Symbol, SymbolKind};
use crate::assist::things::{Origin, Thing};

impl Offer<'_> {
    /// Offers what can come next in an expression. After a whole operand, that is nothing.
    pub(super) fn expression(&mut self, expected: &Member) {
        let (place, level) = (self.scope.place, self.scope.place.last());
        let (before, is_constant) = (level.before(), expected.role == Role::Constant);
        match before.last().map(|node| node.kind) {
            Some(Kind::Dot) if !is_constant && !self.chain_before().is_empty() => {
                (self.enter, self.is_prompted) = (Enter::IfPrefix, true);
                self.steps(&self.scope.thing(self.chain_before()));
            }
            Some(Kind::DoubleColon) if !is_constant => self.namespaced(),
            Some(Kind::Dot | Kind::DoubleColon) => {}
            None if level.group.kind == Kind::OpenDirective => {
                for entry in language::entries("directives") {
                    self.add_about(entry.name, &About::Language(entry), USUAL);
                }
            }
            _ if level.group.is_for && level.at <= For::read(place.sketch(), level.nodes).header => {}
            _ if ends_operand(place.sketch(), before) => {}
            _ => {
                self.literals(expected);
                if !is_constant {
                    self.references(expected.role == Role::Triggers);
                }
                if !is_constant && expected.role != Role::Triggers {
                    self.functions();
                }
            }
        }
    }

    /// Inside quotes: the allowed values, or the keys of what is being indexed.
    pub(super) fn string(&mut self, expected: &Member) {
        if let Some(holder) = indexed(self.scope.place) {
            let holder = self.scope.thing(holder);
            for field in
                self.scope.fields(&holder).into_iter().filter(|_| !matches!(holder.origin, Origin::Resources(..)))
            {
                self.add_about(&field.name, &field.about, USUAL).snippet =
                    Some(verbatim(unquoted(&source_string(&field.name))));
            }
        } else if self.is_whole_value() {
            for text in expected.allowed(self.scope.project).iter().filter_map(|value| value.as_str()) {
                self.add(text, ItemKind::Value, USUAL).snippet = Some(verbatim(unquoted(&source_string(text))));
            }
        }
    }

    /// Offers the keywords of a type constraint. `optional` is offered only for an object's attribute.
    pub(super) fn types(&mut self) {
        let (place, level) = (self.scope.place, self.scope.place.last());
        if ends_operand(place.sketch(), level.before()) {
            return;
        }
        let is_attribute = place.levels.len() > place.bodies && level.group.kind == Kind::OpenBrace;
        let is_new = !level.is_followed_by(Kind::OpenParenthesis);
        for entry in language::entries("types").into_iter().filter(|entry| is_attribute || entry.name != "optional") {
            let inside = entry.word("call").map(|inside| if inside == "object" { "{\n\t${}\n}" } else { inside });
            let item =
                self.add_about(entry.name, &About::Language(entry), if inside.is_some() { USUAL } else { LIKELY });
            (item.kind, item.snippet) =
                (ItemKind::Type, inside.filter(|_| is_new).map(|inside| format!("{}({inside})", entry.name)));
        }
    }

    /// After a dot. What needs an index first is offered with one.
    fn steps(&mut self, holder: &Thing) {
        let is_schema = |thing: &Thing| matches!(thing.origin, Origin::Object(_) | Origin::Outputs(_));
        let fields = self.scope.fields(holder);
        if holder.is_sequence()
            || matches!(&holder.origin, Origin::Many(element) if is_schema(element) || fields.is_empty())
        {
            let first_key = fields.first().map_or("key", |field| &field.name);
            let index = match holder.value.ty() {
                Type::Set(_) => "*".to_owned(),
                _ if holder.is_sequence() => "${1:0}".to_owned(),
                _ if fields.is_empty() && holder.value.is_dynamic() => "${}".to_owned(),
                _ if is_identifier(first_key) => format!("\"${{{first_key}}}\""),
                _ => verbatim(&source_string(first_key)),
            };
            for field in self.scope.fields(&holder.element()).into_iter().filter(|field| is_identifier(&field.name)) {
                let item = self.add_about(&field.name, &field.about, USUAL);
                (item.snippet, item.replaces_dot) = (Some(format!("[{index}].{}${{}}", field.name)), true);
            }
            return;
        }
        for field in fields {
            let leads_on = matches!(holder.origin, Origin::Resources(_, None));
            let item = self.add_about(&field.name, &field.about, USUAL);
            if leads_on {
                (item.snippet, item.reopens) = (Some(format!("{}.", field.name)), true);
            } else if !is_identifier(&field.name) {
                (item.snippet, item.replaces_dot) =
                    (Some(format!("[{}]", verbatim(&source_string(&field.name)))), true);
            }
        }
    }

    fn literals(&mut self, expected: &Member) {
        let (level, is_whole) = (self.scope.place.last(), self.is_whole_value());
        for value in expected.allowed(self.scope.project).iter().filter(|_| is_whole && !expected.ty.is_collection()) {
            self.add(&literal(value), ItemKind::Value, REQUIRED).snippet = Some(verbatim(&literal(value)));
        }
        for entry in language::entries("literals") {
            let is_expected = is_whole && expected.ty == Type::Bool && entry.ty() == Type::Bool;
            self.add(entry.name, ItemKind::Keyword, if is_expected { REQUIRED } else { RARE + 1 });
        }
        if level.group.kind == Kind::OpenBracket && level.part == 0 && level.nodes.len() <= 1 {
            self.add("for", ItemKind::Snippet, RARE).snippet = Some("for ${item} in ${} : ${item}".to_owned());
        }
    }

    /// Whole references, so that a name is found without its prefix.
    fn references(&mut self, only_managed: bool) {
        let scope = self.scope;
        let (module, place) = (&scope.module, scope.place);
        if place.file.kind == FileKind::Mock {
            for entry in language::entries("formula") {
                self.add_about(entry.name, &About::Language(entry), LIKELY).kind = ItemKind::Variable;
            }
            return;
        }
        let enclosing = self.own_address();
        let resources = module
            .resources
            .keys()
            .filter(|resource| scope.sees_module() && (!only_managed || resource.mode == Mode::Managed))
            .filter(|resource| resource.mode != Mode::Action);
        let mut symbols: Vec<Symbol> = resources.map(|resource| Symbol::of_resource(module, resource)).collect();
        let mut roots = vec!["var"];
        roots.extend(["local", "module"].into_iter().filter(|_| scope.sees_module()));
        roots.extend(
            ["run", "output"].into_iter().filter(|root| scope.is_test() && (*root == "run" || scope.sees_module())),
        );
        for field in roots.into_iter().filter(|_| !only_managed).flat_map(|root| scope.fields(&scope.root(root))) {
            symbols.extend(if let About::Symbol(symbol) = field.about { Some(symbol) } else { None });
        }
        for symbol in symbols.into_iter().filter(|symbol| symbol.address() != enclosing) {
            let rank = if matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Local) { USUAL + 1 } else { USUAL };
            self.add_about(&symbol.address(), &About::Symbol(symbol), rank);
        }
        if only_managed {
            return;
        }
        let visible = scope
            .bindings
            .iter()
            .filter(|binding| scope.binding(binding.name).is_some_and(|last| last.start == binding.start));
        for binding in visible {
            match binding.kind {
                BindingKind::Key | BindingKind::Value => {
                    self.add(binding.name, ItemKind::Variable, LIKELY).detail = "iterator".to_owned()
                }
                BindingKind::Pair | BindingKind::Count => self.prefixed(binding.name, LIKELY),
            }
        }
        if let Some(entry) = language::entry("roots", "self").filter(|_| scope.has_self()) {
            self.add_about("self", &About::Language(entry), LIKELY);
        }
        for root in ["path", "terraform"].into_iter().filter(|_| scope.sees_module()) {
            self.prefixed(root, RARE + 1);
        }
    }

    fn prefixed(&mut self, root: &str, rank: i8) {
        for field in self.scope.fields(&self.scope.root(root)) {
            self.add_about(&format!("{root}.{}", field.name), &field.about, rank).kind = ItemKind::Variable;
        }
    }

    /// `type` exists only at the console, and a provider's functions only in a module that requires it.
    fn functions(&mut self) {
        for function in functions::in_dialect(self.scope.project.cx.dialect).filter(|function| function.name != "type")
        {
            self.function(function, function.name, function.name);
        }
        let (registry, module) = (self.scope.project.registry, &self.scope.module);
        for provider in module.required_providers.keys() {
            for function in library::provided(registry, module, provider) {
                let name = format!("provider::{provider}::{}", function.name);
                self.function(function, &name, &name);
            }
        }
    }

    /// After `::`.
    fn namespaced(&mut self) {
        let place = self.scope.place;
        let (registry, module) = (self.scope.project.registry, &self.scope.module);
        let nodes = place.last().before();
        let pairs = nodes.rchunks_exact(2).take_while(|pair| pair[1].kind == Kind::DoubleColon);
        let mut names: Vec<&str> = pairs.map(|pair| place.sketch().text(&pair[0])).collect();
        names.reverse();
        self.is_prompted = true;
        let functions = match names[..] {
            ["core"] => functions::in_dialect(self.scope.project.cx.dialect).collect(),
            ["provider", provider, ..] => library::provided(registry, module, provider).iter().collect(),
            ["provider"] => {
                for (name, rank) in self.providers() {
                    if !library::provided(registry, module, &name).is_empty() {
                        let item = self.add(&name, ItemKind::Type, rank);
                        (item.snippet, item.reopens) = (Some(format!("{name}::")), true);
                        if !module.required_providers.contains_key(&name) {
                            item.detail = "needs an entry in required_providers".to_owned();
                        }
                    }
                }
                Vec::new()
            }
            _ => Vec::new(),
        };
        for function in functions {
            self.function(function, function.name, &format!("{}::{}", names.join("::"), function.name));
        }
    }

    fn function(&mut self, function: &functions::Function, label: &str, name: &str) {
        let is_new = !self.scope.place.last().is_followed_by(Kind::OpenParenthesis);
        let item = self.add_about(label, &About::Function(name.into()), RARE);
        let is_bare = function.parameters().is_empty() && function.variadic().is_none();
        item.docs.iter_mut().for_each(|docs| docs.paragraphs.truncate(1));
        item.snippet = is_new.then(|| format!("{label}({})", if is_bare { "" } else { "${}" }));
    }

    fn is_whole_value(&self) -> bool {
        let level = self.scope.place.last();
        is_whole_operand(level, if level.group.kind == Kind::OpenBrace { 2 } else { 0 })
    }
}

fn unquoted(string: &str) -> &str {
    &string[1..string.len() - 1]
}
