//! Builds a value that has a type and suits a [`Want`].
//!
//! Invariant: the same wants and settings give the same value. Each open choice is a [`Knob`], which a caller can turn
//! if the value is refused.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::functions::go::example;
use planpad_language::functions::{public_key_example, to_base64};
use planpad_language::provider::{ApplyRequest, Provider, Target, World};
use planpad_language::schema::Attribute;
use planpad_language::source::{Files, Span};
use planpad_language::value::{Type, Value, convert, json};

use super::names::{self, FORMATS};
use super::want::{Encoding, Form, Want};
use crate::program::Program;

/// Values in one sample. A type can describe far more.
const ROOM: usize = 2_000;
/// Elements of a list, and characters that a string is padded to.
const LONGEST: i64 = 200;

/// The candidate that each knob is set to, by its name. One that is not listed is set to its first.
pub type Settings = BTreeMap<String, usize>;

/// One choice that went into a sample.
#[derive(Clone)]
pub struct Knob {
    /// The address of the part that it decides.
    pub name: String,
    pub candidates: usize,
    /// It decides how many elements there are.
    pub is_length: bool,
    /// Where an error would be reported if the choice did not suit.
    pub places: Vec<Span>,
    /// The names of the arguments that its value goes to.
    pub arguments: Vec<Rc<str>>,
}

/// Makes the samples of one run.
pub struct Sampler<'s> {
    program: &'s Program,
    settings: &'s Settings,
    /// Those of all samples so far.
    pub knobs: Vec<Knob>,
    /// The strings that whole samples have been, by address. Another sample may need one as a key.
    pub texts: BTreeMap<String, Rc<str>>,
    /// Objects get only the attributes that are read.
    is_sparse: bool,
    /// How many texts have been made for each name, so that the next can differ.
    serials: BTreeMap<String, usize>,
    room: usize,
}

/// Where a part stands: its address, and the nearest name on the way to it.
#[derive(Clone, Copy)]
struct Spot<'a> {
    address: &'a str,
    name: &'a str,
    position: usize,
}

impl<'s> Sampler<'s> {
    /// Starts with no samples made.
    pub fn new(program: &'s Program, settings: &'s Settings) -> Sampler<'s> {
        let (knobs, texts, serials) = Default::default();
        Sampler { program, settings, knobs, texts, is_sparse: false, serials, room: 0 }
    }

    /// A value for the name at `address`. Where `ty` leaves it open, `want` decides.
    pub fn value(&mut self, address: &str, ty: &Type, want: &Want) -> Value {
        self.room = ROOM;
        let name = address.rsplit('.').next().unwrap_or(address);
        let value = self.part(Spot { address, name, position: 0 }, ty, want);
        self.texts.extend(value.as_shared_str().map(|text| (address.to_owned(), text.clone())));
        value
    }

    /// The instances of a resource that is not declared, each with the attributes that are read of it.
    pub fn resource(
        &mut self,
        address: &str,
        provider: Option<&dyn Provider>,
        kind: (Mode, &str),
        want: &Want,
    ) -> Value {
        let mut want = want.clone();
        let is_repeated = matches!(want.form, Form::Collection | Form::List | Form::Map);
        let instance = if is_repeated { &mut **want.element.get_or_insert_default() } else { &mut want };
        instance.add(&Want::default().named(&format!("{}_id", kind.1)).member_of(Form::Object, "id"));
        let schema = provider.and_then(|provider| provider.schema(kind.0, kind.1));
        let object = schema.as_ref().map_or(Type::Dynamic, |schema| schema.block.ty().clone());
        let ty = match want.form {
            Form::Map => Type::map(object),
            _ if is_repeated => Type::list(object),
            _ => object,
        };
        self.is_sparse = true;
        let value = self.value(address, &ty, &want);
        self.is_sparse = false;
        // What the provider would make up has the right format, and its parts agree with each other.
        let mut serial = 0;
        let mut improved = |instance: &Value| {
            serial += 1;
            let invented = provider.and_then(|provider| self.invent(provider, kind, &format!("{address} {serial}")));
            let members = instance.as_mapping().into_iter().flat_map(|members| members.iter()).map(|(name, sample)| {
                let own = invented.as_ref().and_then(|object| object.get(name));
                (
                    name.clone(),
                    own.filter(|given| given.as_str().is_some_and(|text| !text.is_empty())).unwrap_or(sample).clone(),
                )
            });
            Value::object(members.collect::<Vec<_>>())
        };
        match (is_repeated, value.as_mapping()) {
            (false, _) => improved(&value),
            (true, Some(map)) => {
                Value::object(map.iter().map(|(key, each)| (key.clone(), improved(each))).collect::<Vec<_>>())
            }
            (true, None) => Value::tuple(value.children().iter().map(improved).collect()),
        }
    }

    fn part(&mut self, spot: Spot, ty: &Type, want: &Want) -> Value {
        let Some(room) = self.room.checked_sub(1) else { return Value::null(Type::Dynamic) };
        self.room = room;
        match (ty, want.form) {
            (Type::Bool, _) | (Type::Dynamic, Form::Bool) => {
                self.choose(spot, want, ty, vec![Value::bool(true), Value::bool(false)])
            }
            (Type::Number, _) | (Type::Dynamic, Form::Number) => self.choose(spot, want, ty, numbers(spot, want)),
            (Type::Tuple(tuple), _) => {
                let items = tuple.elements.iter().enumerate();
                Value::tuple(items.map(|(at, ty)| self.element(spot, at, ty, &want.of_element())).collect())
            }
            (Type::Object(object), _) => {
                let is_sparse = self.is_sparse;
                let is_needed =
                    |at, name| if is_sparse { want.members.contains_key(name) } else { !object.is_optional(at) };
                let members = object.iter().enumerate().filter(|(at, (name, _))| is_needed(*at, *name));
                Value::object(members.map(|(_, (name, ty))| self.member(spot, name, ty, want)).collect::<Vec<_>>())
            }
            (Type::Map(element), _) => self.map(spot, element, want),
            (Type::List(element) | Type::Set(element), _) => self.list(spot, element, want),
            (Type::Dynamic, Form::Object | Form::Map) => self.map(spot, ty, want),
            (Type::Dynamic, Form::List) => self.list(spot, ty, want),
            // `length` takes a string too.
            (Type::Dynamic, Form::Collection) if want.element.is_some() || want.names.is_empty() => {
                self.list(spot, ty, want)
            }
            _ => {
                let candidates = self.strings(spot, want);
                self.choose(spot, want, ty, candidates.into_iter().map(Value::string).collect())
            }
        }
    }

    fn member(&mut self, spot: Spot, name: &Rc<str>, ty: &Type, whole: &Want) -> (Rc<str>, Value) {
        let address = &format!("{}.{name}", spot.address);
        // A key such as `us-east-1` says less about its value than the name of the map does.
        let own = if whole.form == Form::Map && !whole.members.contains_key(name) { spot.name } else { name };
        (name.clone(), self.part(Spot { address, name: own, ..spot }, ty, &whole.of_member(name)))
    }

    fn element(&mut self, spot: Spot, position: usize, ty: &Type, want: &Want) -> Value {
        self.part(Spot { address: &format!("{}[{position}]", spot.address), position, ..spot }, ty, want)
    }

    fn list(&mut self, spot: Spot, element: &Type, want: &Want) -> Value {
        let each = want.of_element();
        // Many things want two subnets or two zones. One object is enough to show what it does.
        let is_plain = element.is_primitive() || (element.is_dynamic() && each.members.is_empty()) || self.is_sparse;
        let usual = if is_plain && each.choices.len() != 1 { [2, 3, 1, 6] } else { [1, 2, 3, 6] };
        let mut lengths = usual.map(|length| want.length.nearest(length).clamp(0, LONGEST) as usize).to_vec();
        lengths.dedup();
        let length = lengths[self.turn(format!("length({})", spot.address), lengths.len(), true, want)];
        Value::tuple((0..length).map(|at| self.element(spot, at, element, &each)).collect())
    }

    fn map(&mut self, spot: Spot, element: &Type, want: &Want) -> Value {
        let mut keys: Vec<Rc<str>> = want.members.keys().cloned().collect();
        keys.extend(want.keys_from.iter().filter_map(|address| self.texts.get(&**address).cloned()));
        let is_open = want.form != Form::Object || !element.is_dynamic();
        let least = want.length.nearest(i64::from(is_open)).clamp(0, LONGEST) as usize;
        let extra =
            (keys.len()..least).map(|at| if at == 0 { "example".into() } else { format!("example{at}").into() });
        keys.extend(extra.collect::<Vec<Rc<str>>>());
        let want = &Want { form: if is_open { Form::Map } else { Form::Object }, ..want.clone() };
        let members = keys.iter().enumerate().map(|(position, key)| {
            let position = if is_open { position } else { spot.position };
            self.member(Spot { position, ..spot }, key, element, want)
        });
        Value::object(members.collect::<Vec<_>>())
    }

    /// Sets the accepted values before `usual`, and takes the one that the knob is at.
    fn choose(&mut self, spot: Spot, want: &Want, ty: &Type, usual: Vec<Value>) -> Value {
        let accepted = want.choices.iter().filter(|choice| choice.ty().is_primitive());
        let mut candidates: Vec<Value> = accepted.filter_map(|choice| convert(choice, ty).ok()).collect();
        let shift = spot.position.checked_rem(candidates.len()).unwrap_or(0);
        candidates.rotate_left(shift);
        for value in usual {
            if !candidates.iter().any(|other| other.same(&value)) {
                candidates.push(value);
            }
        }
        candidates.swap_remove(self.turn(spot.address.to_owned(), candidates.len(), false, want))
    }

    fn turn(&mut self, name: String, candidates: usize, is_length: bool, want: &Want) -> usize {
        let setting = self.settings.get(&name).map_or(0, |setting| setting % candidates);
        self.knobs.push(Knob {
            name,
            candidates,
            is_length,
            places: want.places.clone(),
            arguments: want.names.clone(),
        });
        setting
    }

    /// The likeliest first.
    fn strings(&mut self, spot: Spot, want: &Want) -> Vec<String> {
        if let Some((encoding, inner)) = &want.decoded {
            return vec![self.encoded(spot, *encoding, inner)];
        }
        if want.form == Form::Number || want.form == Form::Bool {
            let value = self.part(Spot { address: &format!("{}()", spot.address), ..spot }, &Type::Dynamic, want);
            return vec![json::to_text(&value)];
        }
        let own = names::normal(spot.name);
        let provider = want.provider.clone().unwrap_or_else(|| self.main_provider());
        // Where it goes says most if that is a function, and else its own name does.
        let given_to = want.names.iter().map(|name| names::normal(name));
        let (functions, arguments): (Vec<_>, Vec<_>) =
            given_to.partition(|name| names::ends_in(name, "network_cidr public_key_file file"));
        let mut texts = Vec::new();
        for name in functions.into_iter().chain([own.clone()]).chain(arguments).take(5) {
            let serial = self.serials.entry(name.rsplit('_').next().unwrap_or_default().to_owned()).or_default();
            let serial = if texts.is_empty() { std::mem::replace(serial, *serial + 1) } else { *serial };
            texts.extend(names::text_for(&name, &provider, serial));
            texts.extend(names::ends_in(&name, "public_key ssh_key pub_key key_data").then(public_key_example));
            texts.extend(self.id_for(&name, &provider, spot.address));
            texts.extend(
                names::ends_in(&name, "arn").then(|| format!("arn:aws:iam::123456789012:role/example-{serial}")),
            );
        }
        // Two DNS records of one name would be refused, so each later domain lies under the first.
        if let Some(domain) = texts.first_mut().filter(|text| *text == names::DOMAIN) {
            let count = self.serials.entry(domain.clone()).or_default();
            *count += 1;
            if *count > 1 {
                *domain = format!("site{count}.{domain}");
            }
        }
        texts.extend(want.examples.iter().map(ToString::to_string));
        let suffix = if spot.position == 0 { String::new() } else { (spot.position + 1).to_string() };
        let words: String = own.trim_matches('_').replace('_', "-").chars().take(16).collect();
        let letters: String = words.chars().filter(char::is_ascii_alphanumeric).take(8).collect();
        texts.extend([format!("example-{}{suffix}", words.trim_end_matches('-')), format!("ex{letters}{suffix}")]);
        for pattern in &want.patterns {
            texts.extend([3, 1, 8].into_iter().filter_map(|stretch| example::matching(pattern, stretch)));
        }
        // One condition may fix how it starts, and another how it ends.
        if let [first, .., last] = &want.patterns[..] {
            let [first, last] = [first, last].map(|pattern| example::matching(pattern, 1).unwrap_or_default());
            texts.extend([format!("{first}{last}"), format!("{last}{first}")]);
        }
        texts.push(format!("ex{suffix}"));
        texts.extend(FORMATS.map(str::to_owned));
        let fitted = |text: String| {
            let length = want.length.nearest(text.chars().count() as i64);
            text.chars().chain(std::iter::repeat_n('a', LONGEST as usize)).take(length.max(0) as usize).collect()
        };
        texts.into_iter().map(fitted).collect()
    }

    fn encoded(&mut self, spot: Spot, encoding: Encoding, inner: &Want) -> String {
        let mut inner = inner.clone();
        if encoding != Encoding::Base64 && inner.form == Form::Any {
            inner.form = Form::Object;
        }
        let value = self.part(Spot { address: &format!("{}()", spot.address), ..spot }, &Type::Dynamic, &inner);
        let plain = |value: &Value| value.as_str().map_or_else(|| json::to_text(value), str::to_owned);
        match (encoding, value.children().first().and_then(Value::as_mapping)) {
            (Encoding::Json, _) => json::to_text(&value),
            (Encoding::Base64, _) => to_base64(plain(&value).as_bytes()),
            (Encoding::Csv, None) => "name\nexample\n".to_owned(),
            (Encoding::Csv, Some(row)) => {
                let cells = row.values().iter().map(|cell| format!("\"{}\"", plain(cell).replace('"', "\"\"")));
                format!("{}\n{}\n", row.keys().join(","), cells.collect::<Vec<_>>().join(","))
            }
        }
    }

    /// For a name such as `kms_key_arn`, what the provider would give an object of the type that the name ends in.
    fn id_for(&self, name: &str, local_name: &str, salt: &str) -> Option<String> {
        let (thing, attribute) = name.rsplit_once('_').filter(|(_, last)| matches!(*last, "id" | "arn"))?;
        let provider = self.program.registry.find(&self.source_in_use(local_name)?)?;
        let types = provider.type_names(Mode::Managed);
        let starts = std::iter::once(0).chain(thing.match_indices('_').map(|(at, _)| at + 1));
        let type_name = starts.map(|at| &thing[at..]).find_map(|words| {
            types.iter().filter(|type_name| names::ends_in(type_name, words)).min_by_key(|type_name| type_name.len())
        })?;
        Some(self.invent(&*provider, (Mode::Managed, type_name), salt)?.get(attribute)?.as_str()?.to_owned())
    }

    /// An object that is given nothing but names, as the pretend cloud would have it.
    fn invent(&self, provider: &dyn Provider, (mode, type_name): (Mode, &str), salt: &str) -> Option<Value> {
        let (cx, schema) = (&self.program.cx, provider.schema(mode, type_name).filter(|_| provider.is_remote())?);
        let mut world = World::new(Files::new(), cx.seed, cx.now.clone());
        world.reseed(cx.seed, salt);
        let at = Target { type_name, provider_config: &provider.config_schema().block.empty_value() };
        if mode != Mode::Managed {
            return provider.query(at, mode, &mut world, &schema.block.empty_value()).value;
        }
        // Many ids are made of the object's name and its parents' names.
        let name = Value::string(format!("example{:x}", world.random() % 0x1000));
        let is_name = |attribute: &&Attribute| {
            attribute.required && attribute.ty == Type::String && names::ends_in(&attribute.name, "name")
        };
        let named = schema.block.attributes.iter().filter(is_name);
        let config = &named
            .fold(schema.block.empty_value(), |config, attribute| config.with_attribute(&attribute.name, name.clone()));
        let (prior, planned) = (&Value::null(config.ty()), &schema.block.deferred_read(config));
        provider.apply(at, &mut world, ApplyRequest { prior, config, planned }).value
    }

    fn source_in_use(&self, local_name: &str) -> Option<ProviderSource> {
        let blocks = self.program.config.modules.iter().flat_map(|node| node.module.resources.values());
        blocks
            .into_iter()
            .find(|block| &*block.provider.name.local_name == local_name)
            .map(|block| block.source.clone())
    }

    /// The local name of the first cloud's provider that the configuration uses.
    fn main_provider(&self) -> Rc<str> {
        let modules = self.program.config.modules.iter().map(|node| &node.module);
        let mut names =
            modules.flat_map(|module| module.resources.values()).map(|block| &block.provider.name.local_name);
        let is_cloud = |name: &&Rc<str>| ["aws", "azure", "google"].iter().any(|cloud| name.starts_with(cloud));
        names.find(is_cloud).cloned().unwrap_or_else(|| "aws".into())
    }
}

fn numbers(spot: Spot, want: &Want) -> Vec<Value> {
    let mut hints = [spot.name].into_iter().chain(want.names.iter().map(|name| &**name));
    let usual = hints.find_map(|name| names::number_for(&names::normal(name)));
    let first = usual.unwrap_or(1).saturating_add(spot.position as i64);
    let candidates = [first, 2, 10, 30, 100, 128, 512, 1024, 0].into_iter().map(|number| want.bounds.nearest(number));
    let next = (1..5).map(|step| want.bounds.nearest(want.bounds.nearest(first).saturating_add(step)));
    candidates.chain(next).chain(want.bounds.least).chain(want.bounds.most).map(Value::number).collect()
}
