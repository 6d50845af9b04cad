//! What the uses of one value ask of it.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::source::Span;
use planpad_language::value::{Type, Value};

/// Levels of a want. Anything deeper is left open.
const DEPTH: usize = 8;
/// Entries in each of a want's lists of hints.
pub(super) const HINTS: usize = 12;

/// The kind of value that is wanted. Where uses differ, the later kind wins, as it asks for more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    #[default]
    Any,
    /// Anything that converts to a string.
    Text,
    Bool,
    Number,
    /// A list or a map.
    Collection,
    Object,
    List,
    Map,
}

/// The syntax that a string is decoded from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// YAML too, of which JSON is a part.
    Json,
    Csv,
    Base64,
}

/// The least and the most that something may be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub least: Option<i64>,
    pub most: Option<i64>,
}

/// The shape that a value must have, and hints on what would suit.
#[derive(Clone, Debug, Default)]
pub struct Want {
    pub form: Form,
    /// The attributes or keys that are read by name.
    pub members: BTreeMap<Rc<str>, Want>,
    /// What is asked of every element.
    pub element: Option<Box<Want>>,
    /// What is asked of the value that the string decodes to.
    pub decoded: Option<(Encoding, Box<Want>)>,
    /// A condition that must hold.
    pub must_hold: bool,
    /// For a number.
    pub bounds: Bounds,
    /// For a string or a collection.
    pub length: Bounds,
    /// Values that a condition or a provider accepts.
    pub choices: Vec<Value>,
    /// Strings that a provider accepts, where it wants a certain format.
    pub examples: Vec<Rc<str>>,
    /// Regular expressions that it must match.
    pub patterns: Vec<Rc<str>>,
    /// The addresses of the values that serve as its keys.
    pub keys_from: Vec<Rc<str>>,
    /// The names of the arguments that it is given to.
    pub names: Vec<Rc<str>>,
    /// The local name of a provider that it is given to.
    pub provider: Option<Rc<str>>,
    /// Where an error would be reported if it did not suit.
    pub places: Vec<Span>,
}

impl Bounds {
    /// The nearest number to `wanted` that is within them.
    pub fn nearest(self, wanted: i64) -> i64 {
        wanted.min(self.most.unwrap_or(i64::MAX)).max(self.least.unwrap_or(i64::MIN))
    }

    fn narrow(&mut self, other: Bounds) {
        self.least = self.least.max(other.least);
        self.most = self.most.into_iter().chain(other.most).min();
    }
}

impl Want {
    /// For the expression at `place`.
    pub fn at(place: Span, form: Form) -> Want {
        Want { form, places: vec![place], ..Want::default() }
    }

    /// For another value that goes into this one, and so shares only its places and its provider.
    pub fn other(&self, form: Form) -> Want {
        Want { form, places: self.places.clone(), provider: self.provider.clone(), ..Want::default() }
    }

    /// For a collection whose elements are each wanted as this is.
    pub fn each_in(self, form: Form) -> Want {
        Want { element: Some(Box::new(self.clone())), ..self.other(form) }
    }

    /// For an object or a map whose member `name` is wanted as this is.
    pub fn member_of(self, form: Form, name: &str) -> Want {
        let whole = self.other(form);
        Want { members: [(name.into(), self)].into(), ..whole }
    }

    /// What this asks of each element. The names of a collection describe its elements too.
    pub fn of_element(&self) -> Want {
        self.handed_down(self.element.as_deref().cloned().unwrap_or_default())
    }

    /// What this asks of the member `name`.
    pub fn of_member(&self, name: &str) -> Want {
        let mut member = self.members.get(name).cloned().unwrap_or_default();
        self.element.iter().for_each(|element| member.add(element));
        member.add(&self.other(Form::Any));
        member
    }

    /// With a hint on what it is for.
    pub fn named(mut self, name: &str) -> Want {
        self.names.push(name.into());
        self
    }

    /// Adds what a type constraint asks for.
    pub fn typed(self, ty: &Type) -> Want {
        let mut want = self;
        want.add(&Want::of_type(ty, DEPTH / 2));
        want
    }

    /// Adds another use of the same value.
    pub fn add(&mut self, other: &Want) {
        self.add_within(other, DEPTH);
    }

    /// Replaces each place, at any depth, or drops it.
    pub fn move_places(&mut self, moved: &dyn Fn(Span) -> Option<Span>) {
        self.places = self.places.iter().filter_map(|place| moved(*place)).collect();
        let decoded = self.decoded.iter_mut().map(|(_, want)| &mut **want);
        let parts = self.members.values_mut().chain(self.element.as_deref_mut()).chain(decoded);
        parts.for_each(|part| part.move_places(moved));
    }

    /// The number of wants in it, itself included.
    pub fn size(&self) -> usize {
        let decoded = self.decoded.iter().map(|(_, want)| &**want);
        1 + self.members.values().chain(self.element.as_deref()).chain(decoded).map(Want::size).sum::<usize>()
    }

    fn handed_down(&self, mut part: Want) -> Want {
        let (names, choices, examples) = (self.names.clone(), self.choices.clone(), self.examples.clone());
        part.add(&Want { names, choices, examples, ..self.other(Form::Any) });
        part
    }

    fn of_type(ty: &Type, depth: usize) -> Want {
        let form = match ty {
            Type::Dynamic => Form::Any,
            Type::Bool => Form::Bool,
            Type::Number => Form::Number,
            Type::String => Form::Text,
            Type::List(_) | Type::Set(_) | Type::Tuple(_) => Form::List,
            Type::Map(_) => Form::Map,
            Type::Object(_) => Form::Object,
        };
        let mut want = Want { form, ..Want::default() };
        let Some(depth) = depth.checked_sub(1) else { return want };
        want.element = ty.element().map(|element| Box::new(Want::of_type(element, depth)));
        if let Type::Object(object) = ty {
            let required = object.iter().enumerate().filter(|(at, _)| !object.is_optional(*at));
            want.members = required.map(|(_, (name, ty))| (name.clone(), Want::of_type(ty, depth))).collect();
        }
        want
    }

    fn add_within(&mut self, other: &Want, depth: usize) {
        self.form = self.form.max(other.form);
        self.must_hold |= other.must_hold;
        self.bounds.narrow(other.bounds);
        self.length.narrow(other.length);
        self.provider = self.provider.take().or(other.provider.clone());
        extend(&mut self.choices, &other.choices, |a, b| a.same(b));
        extend(&mut self.examples, &other.examples, PartialEq::eq);
        extend(&mut self.patterns, &other.patterns, PartialEq::eq);
        extend(&mut self.keys_from, &other.keys_from, PartialEq::eq);
        extend(&mut self.names, &other.names, PartialEq::eq);
        // A value that many blocks use, such as a name, may be refused by any one of them.
        let room = 16 * HINTS - self.places.len().min(16 * HINTS);
        let fresh: Vec<_> = other.places.iter().filter(|place| !self.places.contains(place)).take(room).collect();
        self.places.extend(fresh);
        let Some(depth) = depth.checked_sub(1) else { return };
        for (name, member) in &other.members {
            self.members.entry(name.clone()).or_default().add_within(member, depth);
        }
        if let Some(element) = &other.element {
            self.element.get_or_insert_default().add_within(element, depth);
        }
        if let Some((encoding, decoded)) = &other.decoded {
            self.decoded.get_or_insert((*encoding, Box::default())).1.add_within(decoded, depth);
        }
    }
}

fn extend<T: Clone>(list: &mut Vec<T>, more: &[T], is_same: fn(&T, &T) -> bool) {
    for item in more.iter().take(HINTS) {
        if list.len() < HINTS && !list.iter().any(|listed| is_same(listed, item)) {
            list.push(item.clone());
        }
    }
}
