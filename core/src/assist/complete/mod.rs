//! What can be typed at the cursor.
//!
//! The page narrows the list down to what has been typed. Nothing is offered in a comment, in the text of a string,
//! or where the user is making up a name. Unless the list is asked for, something must have been typed to go on from.

mod addresses;
mod expressions;
mod labels;
mod statements;

use serde::Serialize;

use super::docs::{self, Docs};
use super::language::Role;
use super::members::Member;
use super::place::Place;
use super::project::Project;
use super::scope::Scope;
use super::symbol::{About, SymbolKind};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Completions {
    /// The start of what an item replaces, in UTF-16 units.
    from: u32,
    /// Its end, which is past the cursor only inside quotes.
    to: u32,
    /// They are not narrowed down to what has been typed.
    items: Vec<Completion>,
    enter: Enter,
    /// Typing on can bring up items that are not in this list.
    partial: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Completion {
    label: String,
    kind: ItemKind,
    detail: String,
    /// What to insert, if not the label. `${}` is a place for the cursor, and `${text}` one with that text selected.
    snippet: Option<String>,
    /// Higher comes first.
    rank: i8,
    docs: Option<Docs>,
    /// The snippet also replaces the dot before it.
    #[serde(rename = "replacesDot")]
    replaces_dot: bool,
    /// There is a list to pick from where the snippet leaves the cursor.
    reopens: bool,
}

/// It chooses an item's icon.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "CompletionKind"))]
enum ItemKind {
    Attribute,
    Block,
    Function,
    Keyword,
    Resource,
    Snippet,
    Type,
    Value,
    Variable,
}

/// When Enter takes the selected item, as against starting a new line.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum Enter {
    /// The line cannot end here.
    Always,
    /// The line can end here only with a name from the list.
    UnlessListed,
    /// What is typed may be a name that is yet to be declared, so the item must also start with it.
    IfPrefix,
    Never,
}

/// A list in the making.
struct Offer<'s> {
    scope: &'s Scope<'s>,
    /// The bytes that an item replaces.
    from: usize,
    to: usize,
    items: Vec<Completion>,
    enter: Enter,
    is_partial: bool,
    /// What comes before the cursor calls for the list, even with no letter typed.
    is_prompted: bool,
    /// The cursor is inside the quotes of the word.
    is_quoted: bool,
}

const REQUIRED: i8 = 30;
const LIKELY: i8 = 20;
const USUAL: i8 = 10;
const RARE: i8 = 0;
const DEPRECATED: i8 = -20;

/// Beyond this many items, each goes without its docs.
const DOCUMENTED: usize = 1_000;

/// The list for `place`, or `None` if it would be empty or unwanted. `explicit` says that the user asked for it.
pub fn complete(project: &Project, place: &Place, explicit: bool) -> Option<Completions> {
    if place.sketch().is_in_comment(place.offset) {
        return None;
    }
    let (offset, string) = (place.offset, place.at_string());
    let (from, to) = match &string {
        Some(_) => {
            let (text, start) = place.sketch().word(place.last().group)?;
            (start, start + text.len())
        }
        None if place.is_in_text() => return None,
        None => (place.name().map_or(offset, |name| name.start), offset),
    };
    let (is_quoted, place) = (string.is_some(), string.as_ref().unwrap_or(place));
    let scope = Scope::new(project, place);
    let items = Vec::new();
    let mut offer = Offer {
        scope: &scope,
        from,
        to,
        items,
        enter: Enter::Always,
        is_partial: false,
        is_prompted: is_quoted,
        is_quoted,
    };
    match place.statement().at {
        _ if place.is_in_value() => offer.value(&Member::value_at(project, place)),
        _ if place.levels.len() > place.bodies => {}
        0 if !is_quoted => offer.statement(),
        0 => {}
        at => offer.label(at - 1),
    }
    let Offer { from, to, items, enter, is_partial, is_prompted, .. } = offer;
    let units = |byte: usize| place.file.source.position(byte as u32).utf16;
    let is_wanted = explicit || is_prompted || from < offset;
    (is_wanted && !items.is_empty()).then(|| Completions {
        from: units(from),
        to: units(to),
        items,
        enter,
        partial: is_partial,
    })
}

impl Offer<'_> {
    fn value(&mut self, expected: &Member) {
        let place = self.scope.place;
        let is_key = place.levels.len() > place.bodies && place.last().is_at_key();
        self.enter = if self.is_quoted { Enter::Always } else { Enter::UnlessListed };
        let before = &place.sketch().text[..self.from];
        match expected.role {
            // The word is the marker of a heredoc.
            _ if before.ends_with("<<") || before.ends_with("<<-") => {}
            Role::Alias | Role::Iterator => {}
            Role::ModuleSource => self.module_sources(),
            Role::ProviderSource => self.provider_sources(),
            Role::Provider | Role::Providers | Role::Aliases => self.provider_names(expected, is_key),
            _ if is_key && place.last().at == 0 => self.keys(expected),
            _ if self.is_quoted => self.string(expected),
            Role::Type => self.types(),
            Role::Keywords(words) => words.split(',').for_each(|word| _ = self.add(word, ItemKind::Keyword, LIKELY)),
            Role::Attributes => self.attributes(expected),
            Role::Dependencies | Role::Failures | Role::Actions | Role::Addresses | Role::Former => {
                self.addresses(expected.role)
            }
            _ => self.expression(expected),
        }
        if place.levels.len() == place.bodies && expected.entry().is_some_and(|entry| entry.is_list()) {
            for item in self.items.iter_mut().filter(|item| item.kind != ItemKind::Keyword) {
                item.snippet = Some(format!("[{}${{}}]", verbatim(&item.label)));
            }
        }
    }

    /// That of the resource, module call or local value that is being written, which cannot refer to itself.
    fn own_address(&self) -> String {
        let place = self.scope.place;
        let block = place.item(place.levels[0].nodes);
        let labels = [block.label(0), block.label(1)].into_iter().flatten();
        match block.name() {
            "locals" => format!("local.{}", place.item(place.statement().nodes).name()),
            "resource" => labels.collect::<Vec<_>>().join("."),
            keyword @ ("data" | "ephemeral" | "module") => {
                [keyword].into_iter().chain(labels).collect::<Vec<_>>().join(".")
            }
            _ => String::new(),
        }
    }

    fn typed(&self) -> &str {
        self.scope.place.sketch().text.get(self.from..self.scope.place.offset).unwrap_or_default()
    }

    fn add(&mut self, label: &str, kind: ItemKind, rank: i8) -> &mut Completion {
        let (label, detail) = (label.to_owned(), String::new());
        let item =
            Completion { label, kind, detail, snippet: None, rank, docs: None, replaces_dot: false, reopens: false };
        let at = self.items.len();
        self.items.push(item);
        &mut self.items[at]
    }

    fn add_about(&mut self, label: &str, about: &About, rank: i8) -> &mut Completion {
        let Scope { project, module, .. } = self.scope;
        let docs = (self.items.len() < DOCUMENTED).then(|| docs::docs(project, module, label, about)).flatten();
        let is_deprecated =
            matches!(about, About::Schema(typed) if typed.attribute().is_some_and(|attribute| attribute.deprecated));
        let kind = match about {
            About::Symbol(symbol) if matches!(symbol.kind, SymbolKind::Resource(..) | SymbolKind::Call) => {
                ItemKind::Resource
            }
            About::Symbol(_) => ItemKind::Variable,
            About::Function(_) => ItemKind::Function,
            About::Language(_) => ItemKind::Keyword,
            _ => ItemKind::Attribute,
        };
        let item = self.add(label, kind, if is_deprecated { DEPRECATED } else { rank });
        item.detail = if is_deprecated { "deprecated".to_owned() } else { docs::detail(project, about) };
        // A title alone would say no more than the list does.
        let says_more = |docs: &Docs| !docs.paragraphs.is_empty() || !docs.flags.is_empty();
        item.docs = docs.filter(says_more).map(|docs| Docs { examples: Vec::new(), ..docs });
        item
    }
}

/// `text` as a snippet that inserts just that.
fn verbatim(text: &str) -> String {
    text.replace('{', "\\{").replace('}', "\\}")
}
