//! The words of the rules that say what the pretend cloud does with an object.
//!
//! `docs/internals/cloud-rules.md` says what each means.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Names, names};
use crate::model::Member;

type Text = Rc<str>;

/// What the cloud's words add up to for one type.
#[derive(Default)]
pub struct TypeRules {
    /// Other names of this very type.
    pub also: Names,
    /// Types that take over an object of this type which was there already.
    pub adopters: Names,
    /// The attributes by which other objects name one. With none, that is its `id`.
    pub known_by: Names,
    /// What its names are unique within. Each is an attribute, and then perhaps `|ATTRIBUTE:N` for a part of another.
    pub scope: Names,
    pub ignores_case: bool,
    /// The service's code for one that does not exist.
    pub absent: Option<Text>,
    /// Its code for deleting one that is in use.
    pub in_use: Option<Text>,
    /// With this condition met, a delete takes along whatever uses the object.
    pub forced_by: Option<Text>,
    /// Attributes and patterns. An object that matches one exists, whatever was made here.
    pub always: Vec<(Text, Text)>,
    /// Templates of the objects that every account has.
    pub given: Vec<Text>,
    /// Types, or `TYPE.BLOCK`, whose every object comes with one of this type, and the template of that.
    pub implied: Vec<(Text, Text)>,
    pub laws: Vec<Law>,
    /// While one of these conditions holds, a delete leaves the object in the cloud.
    pub stays: Names,
    /// An attribute that numbers the objects of a series, and the one that names the series.
    pub counts: Option<(Text, Text)>,
    /// A create takes the place of the object that has the same values of these.
    pub overwrites: Names,
    pub echoes: Vec<Echo>,
    /// Lists that only data sources see. Each `reference` is `TYPE:PATH`, by which other objects name this one.
    pub gathers: Vec<Echo>,
    /// For a data source: templates of what the first, second and further objects have that it invents.
    pub samples: Vec<Text>,
    /// Templates of further ids that an import accepts.
    pub import_ids: Vec<Text>,
    /// For a data source: the type that it reads, and whether it lists all that match.
    pub source: Option<(Text, bool)>,
    /// For a data source: one of its arguments, attributes or filters, and the paths in the object that it means.
    pub aliases: Vec<(Text, Names)>,
    /// For a data source: arguments and templates of what they are if left out.
    pub assumes: Vec<(Text, Text)>,
    /// How many objects a list has that is made up.
    pub invents: Option<usize>,
    /// The provider's noun for it.
    pub noun: Option<Text>,
    /// The path of each member that names another object, at any depth. They are collected on first use.
    pub references: OnceCell<Vec<(String, Reference)>>,
}

/// What they add up to for one member.
#[derive(Default)]
pub struct MemberRules {
    /// For a value that the cloud fills in.
    pub template: Option<Text>,
    /// The template is for whatever has a name of this kind, and so is only a guess.
    pub is_guess: bool,
    /// The provider never reads it back, so it stays null if it is left out.
    pub is_unread: bool,
    pub reference: Option<Reference>,
    /// What the service stores in place of the planned value, unless this template gives nothing.
    pub stored: Option<Text>,
}

/// How a member names another object.
#[derive(Clone)]
pub struct Reference {
    pub types: Names,
    /// The attributes that it may give, if not those that the type is known by.
    pub by: Names,
    pub bond: Bond,
    /// The service's code if there is no such object, where it is not that of the object's type.
    pub absent: Option<Text>,
    /// The object is made first and connected afterwards, so a refusal leaves it behind.
    pub is_late: bool,
    /// The object need only exist while all of these hold.
    pub conditions: Names,
}

/// What naming an object means for that object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bond {
    /// Nothing: the text may as well name an object of another type.
    Mentions,
    /// It must exist.
    Needs,
    /// It must exist, and cannot be deleted meanwhile.
    Holds,
    /// It must exist, and deleting it deletes this one too.
    Within,
}

/// Something that the cloud refuses, with the service's code for it.
#[derive(Clone)]
pub struct Law {
    pub test: Test,
    pub code: Text,
    /// Our own words, for a test that has none.
    pub reason: Text,
}

/// What a [`Law`] asks. Each text is a path, unless it is said to be something else.
#[derive(Clone)]
pub enum Test {
    /// No two objects of a scope, or of any, agree in all of these.
    Unique { paths: Names, is_global: bool },
    /// A create may repeat a `name`, but only with the same values of `paths`.
    Agrees { name: Text, paths: Names },
    /// A range lies in one of `ranges`: paths in the object that `parent` names, or `TYPE:PATH` in a sibling.
    Inside { path: Text, parent: Text, ranges: Names },
    /// A range overlaps none of another object that agrees in `parents`.
    Apart { path: Text, parents: Names },
    /// These are zones of the object's region.
    Zones(Names),
    /// The two have one value. They can go through references.
    Same(Text, Text),
    /// It is not deleted while all of these conditions hold.
    Protected(Names),
    /// It is not created while all of these conditions hold.
    Refuses(Names),
    /// An object that is deleted while the conditions hold keeps its `name` from any other.
    Reserves { name: Text, conditions: Names },
}

/// How an object shows in the one that it belongs to, as a policy does in its bucket.
#[derive(Clone)]
pub struct Echo {
    pub reference: Text,
    pub attribute: Text,
    pub template: Text,
}

/// What the cloud does with a type as a whole.
pub struct TypeWord(Box<dyn Fn(&mut TypeRules)>);

/// What the cloud does with a member.
pub enum Word {
    /// What it fills in.
    Template(Text),
    Stored(Text),
    Unread(bool),
    Reference(Option<Reference>),
    Absent(Text),
    Late,
    When(Names),
}

impl TypeWord {
    /// From a line `key`, `key=argument` or `key: argument`.
    pub fn named(key: &str, argument: &str) -> Option<TypeWord> {
        let (text, list) = (Text::from(argument), if argument.is_empty() { Vec::new() } else { names(argument) });
        Some(match key {
            "also" => sets(list, |rules, list| rules.also = list),
            "adopted-by" => sets(list, |rules, list| rules.adopters = list),
            "known-by" => sets(list, |rules, list| rules.known_by = list),
            "scope" => sets(list, |rules, list| rules.scope = list),
            "ignores-case" => sets(true, |rules, flag| rules.ignores_case = flag),
            "absent" => sets(text, |rules, code| rules.absent = Some(code)),
            "in-use" => sets(text, |rules, code| rules.in_use = Some(code)),
            "forced-by" => sets(text, |rules, condition| rules.forced_by = Some(condition)),
            "always" => sets(pairs(argument)?, |rules, pairs| rules.always.extend(pairs)),
            "given" => sets(text, |rules, template| rules.given.push(template)),
            "implied" => {
                let ([parent], template) = fields(argument)?;
                sets((parent, template), |rules, implied| rules.implied.push(implied))
            }
            "stays" => sets(list, |rules, conditions| rules.stays = conditions),
            "counts" => {
                let ([attribute], series) = fields(argument)?;
                sets((attribute, series), |rules, counts| rules.counts = Some(counts))
            }
            "overwrites" => sets(list, |rules, list| rules.overwrites = list),
            "shows-in" => {
                let ([reference, attribute], template) = fields(argument)?;
                sets(Echo { reference, attribute, template }, |rules, echo| rules.echoes.push(echo))
            }
            "gathers" => {
                let ([attribute, reference], template) = fields(argument)?;
                sets(Echo { reference, attribute, template }, |rules, gathering| rules.gathers.push(gathering))
            }
            "sample" => sets(text, |rules, template| rules.samples.push(template)),
            "import" => sets(argument.split(' ').map(Text::from).collect(), |rules, all| rules.import_ids = all),
            "reads" | "lists" => sets((text, key == "lists"), |rules, source| rules.source = Some(source)),
            "alias" => {
                let paths = |(name, paths): (Text, Text)| (name, paths.split('|').map(Text::from).collect::<Names>());
                let aliases: Vec<_> = pairs(argument)?.into_iter().map(paths).collect();
                sets(aliases, |rules, aliases| rules.aliases.extend(aliases))
            }
            "assumes" => sets(pairs(argument)?, |rules, pairs| rules.assumes = pairs),
            "invents" => sets(argument.parse::<usize>().ok()?, |rules, count| rules.invents = Some(count)),
            "called" => sets(text, |rules, noun| rules.noun = Some(noun)),
            _ => sets(Law::named(key, argument)?, |rules, law| rules.laws.push(law)),
        })
    }

    /// Adds this word to those before it.
    pub fn apply(&self, rules: &mut TypeRules) {
        (self.0)(rules);
    }
}

impl Law {
    fn named(key: &str, argument: &str) -> Option<Law> {
        let ([first], rest) = fields(argument)?;
        let (test, rest) = match key {
            "unique" | "unique-anywhere" => (Test::Unique { paths: names(&first), is_global: key != "unique" }, rest),
            "agrees" => {
                let ([paths], rest) = fields(&rest)?;
                (Test::Agrees { name: first, paths: names(&paths) }, rest)
            }
            "zones" => (Test::Zones(names(&first)), rest),
            "protected" => (Test::Protected(names(&first)), rest),
            "refuses" => (Test::Refuses(names(&first)), rest),
            "reserves" => {
                let mut conditions = names(&first);
                (Test::Reserves { name: conditions.remove(0), conditions }, rest)
            }
            "inside" => {
                let ([parent, ranges], rest) = fields(&rest)?;
                (Test::Inside { path: first, parent, ranges: names(&ranges) }, rest)
            }
            "apart" => {
                let ([parents], rest) = fields(&rest)?;
                (Test::Apart { path: first, parents: names(&parents) }, rest)
            }
            "same" => {
                let ([second], rest) = fields(&rest)?;
                (Test::Same(first, second), rest)
            }
            _ => return None,
        };
        let (code, reason) = rest.split_once(" | ").unwrap_or((&rest, ""));
        Some(Law { test, code: code.into(), reason: reason.into() })
    }
}

impl Word {
    /// From all that follows the paths of a line.
    pub fn whole_line(rest: &str) -> Option<Word> {
        if let Some(template) = rest.strip_prefix("stored: ") {
            return Some(Word::Stored(template.into()));
        }
        rest.strip_prefix('=').map(|template| Word::Template(template.trim_start().into()))
    }

    /// From one word of a line, `key` or `key=argument`.
    pub fn named(key: &str, argument: &str) -> Option<Word> {
        let bond = match key {
            "unread" => return Some(Word::Unread(true)),
            "read-back" => return Some(Word::Unread(false)),
            "absent" => return Some(Word::Absent(argument.into())),
            "late" => return Some(Word::Late),
            "when" => return Some(Word::When(names(argument))),
            "free" => return Some(Word::Reference(None)),
            "mentions" => Bond::Mentions,
            "needs" => Bond::Needs,
            "holds" => Bond::Holds,
            "within" => Bond::Within,
            _ => return None,
        };
        let (types, by) = argument.split_once(':').map_or((argument, Vec::new()), |(types, by)| (types, names(by)));
        let (types, conditions) = (names(types), Vec::new());
        Some(Word::Reference(Some(Reference { types, by, bond, absent: None, is_late: false, conditions })))
    }

    /// Adds this word to those before it. `pattern` is the path of the line that matched the member.
    pub fn apply(&self, member: &mut Member, pattern: &str, is_data: bool) {
        let rules = &mut member.cloud_rules;
        match self {
            // An argument that is left out is mostly left empty by the cloud too, whatever its name.
            Word::Template(_) if pattern.starts_with('*') && member.configurable && !is_data => {}
            Word::Template(template) => {
                (rules.template, rules.is_guess) = (Some(template.clone()), pattern.starts_with('*'));
            }
            Word::Stored(stored) => rules.stored = Some(stored.clone()).filter(|_| !is_data),
            Word::Unread(is_unread) => rules.is_unread = *is_unread,
            Word::Reference(reference) => rules.reference = reference.clone().filter(|_| member.configurable),
            Word::Absent(code) => {
                rules.reference.iter_mut().for_each(|reference| reference.absent = Some(code.clone()))
            }
            Word::When(all) => rules.reference.iter_mut().for_each(|reference| reference.conditions.clone_from(all)),
            Word::Late => rules.reference.iter_mut().for_each(|reference| reference.is_late = true),
        }
    }
}

fn sets<T: Clone + 'static>(value: T, set: fn(&mut TypeRules, T)) -> TypeWord {
    TypeWord(Box::new(move |rules| set(rules, value.clone())))
}

/// The first `N` words, and the rest of the line.
fn fields<const N: usize>(line: &str) -> Option<([Text; N], Text)> {
    let mut parts: Vec<Text> = line.splitn(N + 1, ' ').map(Text::from).collect();
    let rest = parts.pop()?;
    Some((parts.try_into().ok()?, rest))
}

/// Words of the form `NAME=VALUE`.
fn pairs(line: &str) -> Option<Vec<(Text, Text)>> {
    line.split(' ').map(|pair| pair.split_once('=').map(|(name, value)| (name.into(), value.into()))).collect()
}
