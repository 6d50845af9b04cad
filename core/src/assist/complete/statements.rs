//! The arguments and blocks of a body, and the keys of an object whose type is known.

use planpad_language::syntax::sketch::Kind;
use planpad_language::value::Type;

use super::{Enter, ItemKind, LIKELY, Offer, RARE, REQUIRED, USUAL};
use crate::assist::language::Role;
use crate::assist::members::Member;
use crate::assist::place::{Item, Level};
use crate::assist::symbol::About;

/// Levels of required blocks that one snippet fills in.
const SNIPPET_DEPTH: usize = 3;

impl Offer<'_> {
    /// Offers the arguments and blocks that the body can still take, the required ones first.
    pub(super) fn statement(&mut self) {
        let (project, place) = (self.scope.project, self.scope.place);
        let body = Member::body_at(project, place);
        if body.section == "requirements" {
            return self.requirements();
        }
        let members = self.unset(&body, place.statement());
        let is_new = self.is_new(place.statement());
        let missing: Vec<Member> = members.iter().filter(|member| member.is_required).cloned().collect();
        // The order of the language's own entries is that of how often they are used.
        for (member, order) in members.iter().zip((0..USUAL).rev().chain(std::iter::repeat(RARE))) {
            let is_meta = member.entry().is_some() && (body.typed.is_some() || body.module.is_some());
            let rank = match member.about {
                _ if member.is_required => REQUIRED,
                About::Language(_) => order + if is_meta { RARE } else { USUAL },
                _ => LIKELY,
            };
            self.member(&body, member, rank, is_new);
        }
        if missing.len() > 1 && is_new && self.typed().is_empty() {
            let names: Vec<&str> = missing.iter().map(|member| &*member.name).collect();
            let item = self.add("all that is required", ItemKind::Snippet, REQUIRED + 1);
            (item.detail, item.snippet) = (names.join(", "), Some(lines(&body, &missing, 0).join("\n")));
        }
    }

    /// Offers the keys that `object` is known to take and that are not written yet.
    pub(super) fn keys(&mut self, object: &Member) {
        let level = self.scope.place.last();
        self.enter = Enter::Always;
        let is_new = self.is_new(level) && !self.is_quoted;
        for member in self.unset(object, level) {
            self.member(object, &member, if member.is_required { REQUIRED } else { USUAL }, is_new);
        }
    }

    /// The members that can still be written beside the other items of a level.
    fn unset(&self, holder: &Member, level: Level) -> Vec<Member> {
        let others = self.scope.place.siblings(level);
        let made = |item: &Item| {
            if item.name() == "dynamic" { item.label(0).unwrap_or_default() } else { item.name() }.to_owned()
        };
        let written: Vec<String> = others.iter().filter(|item| item.nodes.len() > 1).map(made).collect();
        let has = |name: &str| written.iter().any(|present| present == name);
        let mut members = holder.members(None);
        members.retain(|member| match &member.about {
            _ if has(&member.name) && !member.repeats => false,
            About::Language(entry) if !entry.exists_in(self.scope.project.cx.dialect) => false,
            About::Language(entry) => match entry.name {
                "id" | "identity" if holder.section == "import" => !has("id") && !has("identity"),
                "count" => !has("for_each"),
                "for_each" => !has("count"),
                "dynamic" => holder.typed.is_none() || holder.members(None).iter().any(is_nested_block),
                _ => true,
            },
            About::Schema(typed) if holder.role == Role::Results => {
                typed.attribute().is_none_or(|attribute| attribute.computed)
            }
            About::Schema(typed) => typed.is_settable(),
            _ => true,
        });
        members.iter_mut().for_each(|member| member.is_required &= !has(&member.name));
        members
    }

    /// Nothing follows the word, so it gets its `=` or its braces.
    fn is_new(&self, level: Level) -> bool {
        level.nodes.len() <= usize::from(self.scope.place.name().is_some())
            && (level.group.kind != Kind::OpenBrace || self.scope.place.name().is_none_or(|name| name.end == self.to))
    }

    fn member(&mut self, holder: &Member, member: &Member, rank: i8, is_new: bool) {
        let has_choices = match member.entry().map(|entry| entry.labels()).unwrap_or_default().first() {
            Some(label) => !matches!(*label, "name" | "kind"),
            None if member.is_block => false,
            None => has_own_list(member) || member.ty.is_primitive() && !member.allowed(self.scope.project).is_empty(),
        };
        let item = self.add_about(&member.name, &member.about, rank);
        item.kind = if member.is_block { ItemKind::Block } else { ItemKind::Attribute };
        if member.is_required {
            item.detail =
                if item.detail.is_empty() { "required".to_owned() } else { format!("{}, required", item.detail) };
        }
        if is_new {
            item.snippet = Some(lines(holder, std::slice::from_ref(member), 0).join("\n"));
            item.reopens = has_choices;
        }
    }

    fn requirements(&mut self) {
        let place = self.scope.place;
        let written = place.siblings(place.statement());
        let is_new = self.is_new(place.statement());
        for (source, _) in self.scope.project.registry.sources() {
            if !written.iter().any(|item| *item.name() == *source.name) {
                let snippet = format!("{} = {{\n\tsource = \"{}\"${{}}\n}}", source.name, source.short());
                let item = self.add(&source.name, ItemKind::Attribute, USUAL);
                (item.detail, item.snippet) = (source.short(), is_new.then_some(snippet));
            }
        }
    }
}

/// Whether it is a block of a provider's schema, which `dynamic` can generate, and not one of the language.
pub(super) fn is_nested_block(member: &Member) -> bool {
    member.is_block && member.entry().is_none()
}

fn has_own_list(member: &Member) -> bool {
    member.ty == Type::Bool || !matches!(member.role, Role::Expression | Role::Constant | Role::Default | Role::Alias)
}

/// A snippet's lines for these members, with each `=` aligned as `fmt` would, and the blocks last.
fn lines(holder: &Member, members: &[Member], depth: usize) -> Vec<String> {
    let arguments = members.iter().filter(|member| !member.is_block);
    let width = arguments.clone().map(|member| member.name.chars().count()).max().unwrap_or(0);
    let mut all: Vec<String> = arguments.map(|member| format!("{:width$} = {}", member.name, blank(member))).collect();
    for member in members.iter().filter(|member| member.is_block) {
        let labels = member.entry().map(|entry| entry.labels()).unwrap_or_default();
        // A label with a list to pick from starts empty, so that the whole list shows.
        let label = |name: &&str| if *name == "name" { " \"${name}\"" } else { " \"${}\"" };
        all.push(format!("{}{} {{", member.name, labels.iter().map(label).collect::<String>()));
        let body = holder.body_of(member);
        let mut inner = if depth < SNIPPET_DEPTH { body.members(None) } else { Vec::new() };
        inner.retain(|child| child.is_required || child.entry().is_some_and(|entry| entry.has("usual")));
        let inner = if inner.is_empty() { vec!["${}".to_owned()] } else { lines(&body, &inner, depth + 1) };
        all.extend(inner.into_iter().map(|line| format!("\t{line}")));
        all.push("}".to_owned());
    }
    all
}

/// Quotes and brackets are given only where nothing else could follow the `=`.
fn blank(member: &Member) -> &'static str {
    match member.role {
        _ if member.entry().is_some_and(|entry| entry.is_list()) => "[${}]",
        Role::Providers | Role::Results | Role::Outputs => "{ ${} }",
        Role::Alias | Role::ModuleSource | Role::ProviderSource => "\"${}\"",
        Role::Constant if member.entry().is_some() && member.ty == Type::String => "\"${}\"",
        _ => "${}",
    }
}
