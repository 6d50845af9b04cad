//! The secrets of a scenario, what stands for each, and the search for their copies.
//!
//! Invariant: a secret is known by its text, so equal secrets get equal stand-ins and are put back together.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use indexmap::IndexMap;
use md5::Md5;
use planpad_language::functions::hex;
use planpad_language::value::json::Json;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::stand_in::{StandIns, decoded};
use super::{Item, Reason};

/// A shorter text turns up by chance, so it is replaced only where it is marked.
pub const DISTINCTIVE: usize = 6;
/// A text this long is a copy even in the middle of a word.
const UNMISTAKABLE: usize = 12;
/// Of JSON or Base64 inside a secret.
const LAYERS: usize = 3;

/// What the user can put back: a variable, an attribute, an output or a file.
#[derive(Clone, PartialEq)]
pub struct Owner {
    pub id: Rc<str>,
    pub reason: Reason,
}

/// Where copies of a secret are looked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Nothing marks it, so an equal text elsewhere is no secret.
    Nowhere,
    /// In states and the cloud.
    Stored,
    Everywhere,
}

/// All secrets of a scenario, by their text, with an index for finding copies.
#[derive(Default)]
pub struct Secrets {
    known: IndexMap<Rc<str>, Secret, FxBuildHasher>,
    /// The ids that the user has put back.
    keep: BTreeSet<String>,
    stand_ins: StandIns,
    /// Each text to look for, with its secret's position and its replacement.
    copies: FxHashMap<Vec<u8>, (usize, String)>,
    /// The lengths of those texts, by their first bytes.
    lengths: FxHashMap<[u8; DISTINCTIVE], BTreeSet<usize>>,
    /// What is being rewritten, as [`Item::places`] names it.
    pub place: Rc<str>,
}

struct Secret {
    owners: Vec<Owner>,
    reach: Reach,
    stand_in: Option<String>,
    /// The configuration works it out from other things, so its stand-in follows theirs.
    is_derived: bool,
    is_kept: bool,
    places: BTreeSet<Rc<str>>,
}

impl Secrets {
    /// `keep` holds the ids of what the user has put back.
    pub fn new(keep: BTreeSet<String>) -> Secrets {
        Secrets { keep, ..Secrets::default() }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// Whether `text` is a secret that the scenario itself holds, and not one that only its commands make.
    pub fn is_given_or_stored(&self, text: &str) -> bool {
        self.known.get(text).is_some_and(|secret| !secret.owners.is_empty())
    }

    /// Whether `text` was added for the owner with this id.
    pub fn belongs_to(&self, text: &str, id: &str) -> bool {
        self.known.get(text).is_some_and(|secret| secret.owners.iter().any(|owner| *owner.id == *id))
    }

    /// Adds a secret, and the values inside it if it is JSON or Base64.
    pub fn add(&mut self, text: &str, owner: &Owner, reach: Reach) {
        self.add_layer(text, owner, reach, LAYERS);
    }

    /// Gives each secret its stand-in. Call it once they are all known, so that none stands for another.
    pub fn choose_stand_ins(&mut self) {
        for at in 0..self.known.len() {
            self.choose(at);
        }
    }

    /// Says what the configuration makes of `text` once other secrets are replaced. `None` if there is no telling.
    pub fn derive(&mut self, text: &str, stand_in: Option<&str>) {
        if is_blank(text) {
            return;
        }
        let secret = self.known.entry(text.into()).or_insert_with(|| Secret::new(Reach::Stored));
        secret.is_derived = true;
        secret.stand_in = stand_in.map(str::to_owned);
        if let Some(at) = self.known.get_index_of(text) {
            self.choose(at);
            self.index(at);
        }
    }

    /// The stand-in of a secret that is only stored. One that the user gave is the source of others, and has none here.
    pub fn stand_in_of_stored(&self, text: &str) -> Option<&str> {
        let secret = self.known.get(text)?;
        secret.stand_in.as_deref().filter(|_| !secret.is_given() && !secret.is_kept)
    }

    /// What to write for a text at a place that is marked. `None` if it is no secret.
    pub fn replace(&mut self, text: &str) -> Option<String> {
        let secret = self.known.get_mut(text)?;
        secret.places.insert(self.place.clone());
        secret.stand_in.clone()
    }

    /// As [`Secrets::replace_copies`], for one value. It also looks inside Base64.
    pub fn replace_in_value(&mut self, text: &str, reach: Reach, finds_words: bool) -> Option<String> {
        let in_text = |secrets: &mut Secrets, text: &str| {
            String::from_utf8(secrets.replace_copies(text.as_bytes(), reach, &|_, is_word| finds_words || !is_word)?)
                .ok()
        };
        in_text(self, text).or_else(|| Some(STANDARD.encode(in_text(self, &decoded(text)?)?)))
    }

    /// `text` with the copies of secrets that reach so far replaced. `None` if it has none.
    ///
    /// `counts` is asked about each, with its offset and whether it is a plain word that could as well be a name.
    pub fn replace_copies(
        &mut self,
        text: &[u8],
        reach: Reach,
        counts: &dyn Fn(usize, bool) -> bool,
    ) -> Option<Vec<u8>> {
        let (mut replaced, mut done, mut at) = (Vec::new(), 0, 0);
        while let Some(start) = text[at..].first_chunk::<DISTINCTIVE>() {
            // Longest first, so that a secret that starts with another is replaced whole.
            let lengths = self.lengths.get(start).into_iter().flatten().rev();
            let mut found = lengths.filter_map(|length| self.copies.get_key_value(text.get(at..at + length)?));
            let longest = found.find(|(copy, (secret, _))| {
                self.known[*secret].reach >= reach && stands_apart(text, at, copy.len()) && counts(at, is_word(copy))
            });
            let Some((copy, (secret, replacement))) = longest else {
                at += 1;
                continue;
            };
            self.known[*secret].places.insert(self.place.clone());
            replaced.extend_from_slice(&text[done..at]);
            replaced.extend_from_slice(replacement.as_bytes());
            at += copy.len();
            done = at;
        }
        (done > 0).then(|| [&replaced, &text[done..]].concat())
    }

    /// Whether any copies are looked for this far out.
    pub fn reaches(&self, reach: Reach) -> bool {
        self.known.values().any(|secret| secret.reach >= reach)
    }

    /// The owners whose secrets were met while rewriting, in the order in which they were found.
    pub fn items(&self) -> Vec<Item> {
        let mut items: IndexMap<Rc<str>, Item, FxBuildHasher> = IndexMap::default();
        for secret in self.known.values().filter(|secret| !secret.is_derived && !secret.places.is_empty()) {
            // The state's copy of a variable's value is no second thing to decide.
            let is_given = secret.is_given();
            for Owner { id, reason } in secret.owners.iter().filter(|owner| !is_given || owner.reason != Reason::Stored)
            {
                let new = || Item { id: id.clone(), reason: *reason, places: BTreeSet::new(), kept: false };
                let item = items.entry(id.clone()).or_insert_with(new);
                item.places.extend(secret.places.iter().cloned());
                item.kept |= secret.is_kept;
            }
        }
        items.into_values().collect()
    }

    /// The stand-ins that differ from their secrets.
    pub fn stand_ins(&self) -> Vec<String> {
        let changed = |(text, secret): (&Rc<str>, &Secret)| secret.stand_in.clone().filter(|new| **new != **text);
        self.known.iter().filter_map(changed).collect()
    }

    fn add_layer(&mut self, text: &str, owner: &Owner, reach: Reach, layers: usize) {
        if is_blank(text) {
            return;
        }
        if layers > 0 {
            let mut inner = Vec::from_iter(decoded(text));
            if let Some(mut json) = as_json(text) {
                edit_leaves(&mut json, &mut |leaf| {
                    inner.push(leaf.to_owned());
                    None
                });
            }
            // Much of a document is ordinary, such as a region or a host, and the configuration may say it too.
            inner.iter().for_each(|text| self.add_layer(text, owner, reach.min(Reach::Stored), layers - 1));
        }
        let secret = self.known.entry(text.into()).or_insert_with(|| Secret::new(reach));
        secret.reach = secret.reach.max(reach);
        // Putting back an output must not bring a variable's value with it, which is listed and decided apart.
        let is_copy = owner.reason == Reason::Stored && secret.is_given();
        secret.is_kept |= !is_copy && self.keep.contains(&*owner.id);
        if secret.owners.last() != Some(owner) {
            secret.owners.push(owner.clone());
        }
    }

    fn choose(&mut self, at: usize) {
        let Some((text, secret)) = self.known.get_index(at).filter(|(_, secret)| secret.stand_in.is_none()) else {
            return;
        };
        let (text, is_kept) = (text.clone(), secret.is_kept);
        let stand_in = if is_kept { text.to_string() } else { self.made_up(&text) };
        self.known[at].stand_in = Some(stand_in);
        self.index(at);
    }

    /// JSON and Base64 stay so, since a configuration may decode them.
    fn made_up(&mut self, text: &str) -> String {
        let mut inner_stand_in = |inner: &str| {
            let at = self.known.get_index_of(inner);
            at.into_iter().for_each(|at| self.choose(at));
            let chosen = at.and_then(|at| self.known[at].stand_in.clone());
            chosen.or_else(|| (!is_blank(inner)).then(|| self.stand_ins.next(inner, &|_| false)))
        };
        if let Some(mut json) = as_json(text) {
            edit_leaves(&mut json, &mut inner_stand_in);
            return json.to_string();
        }
        match decoded(text).and_then(|inner| inner_stand_in(&inner)) {
            Some(inner) => STANDARD.encode(inner),
            None => self.stand_ins.next(text, &|candidate| self.known.contains_key(candidate)),
        }
    }

    fn index(&mut self, at: usize) {
        let Some((text, secret)) = self.known.get_index(at) else { return };
        let Some(stand_in) = secret.stand_in.as_ref().filter(|_| secret.reach != Reach::Nowhere) else { return };
        // The first spelling is the secret itself, which must win over an equal spelling of another.
        let spelled: BTreeMap<_, _> = spellings(text).into_iter().zip(spellings(stand_in)).rev().collect();
        for (copy, replacement) in spelled {
            let Some(start) = copy.as_bytes().first_chunk() else { continue };
            self.lengths.entry(*start).or_default().insert(copy.len());
            if *copy == **text || self.copies.get(copy.as_bytes()).is_none_or(|(other, _)| *other == at) {
                self.copies.insert(copy.into_bytes(), (at, replacement));
            }
        }
    }
}

impl Secret {
    /// Whether the user wrote it somewhere, as opposed to its only being stored. Those owners are added first.
    fn is_given(&self) -> bool {
        self.owners.first().is_some_and(|owner| owner.reason != Reason::Stored)
    }

    fn new(reach: Reach) -> Secret {
        Secret { owners: Vec::new(), reach, stand_in: None, is_derived: false, is_kept: false, places: BTreeSet::new() }
    }
}

/// Writes `text` over a JSON string or number, keeping its type.
pub fn overwrite(leaf: &mut Json, text: String) {
    *leaf = if leaf.is_number() { text.parse().map_or(Json::from(1), Json::Number) } else { Json::String(text) };
}

/// The ways in which a file may hold a text. Providers store these hashes, against which a guess could be checked.
fn spellings(text: &str) -> Vec<String> {
    let quoted = Json::from(text).to_string();
    let escaped = &quoted[1..quoted.len() - 1];
    let go_escaped = escaped.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
    let mut in_url = String::new();
    for byte in text.bytes() {
        match byte {
            _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => in_url.push(char::from(byte)),
            b' ' => in_url.push('+'),
            _ => in_url += &format!("%{byte:02X}"),
        }
    }
    let (sha256, sha512) = (Sha256::digest(text), Sha512::digest(text));
    let hashes = [hex(&Md5::digest(text)), hex(&Sha1::digest(text)), hex(&sha256), hex(&sha512)];
    let encoded = [STANDARD.encode(text), STANDARD.encode(sha256), STANDARD.encode(sha512)];
    let plain = [text.to_owned(), text.trim().to_owned(), escaped.to_owned(), go_escaped, in_url];
    [&plain[..], &hashes, &encoded].concat()
}

fn stands_apart(text: &[u8], start: usize, length: usize) -> bool {
    let is_in_word = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    // The `n` of `\n` is a letter, but it is no part of the word that follows it.
    let follows_escape = start >= 2 && text[start - 2] == b'\\';
    let starts_word = start == 0 || follows_escape || !is_in_word(start - 1);
    length >= UNMISTAKABLE || (starts_word && !is_in_word(start + length))
}

/// The only stand-in for one of these is another of them, which would make a different plan.
fn is_blank(text: &str) -> bool {
    matches!(text.trim(), "" | "true" | "false" | "null" | "{}" | "[]")
}

fn is_word(text: &[u8]) -> bool {
    text.len() < 16 && text.iter().all(|byte| byte.is_ascii_lowercase() || b"_-".contains(byte))
}

fn as_json(text: &str) -> Option<Json> {
    text.trim_start().starts_with(['{', '[']).then(|| serde_json::from_str(text).ok())?
}

fn edit_leaves(json: &mut Json, edit: &mut dyn FnMut(&str) -> Option<String>) {
    let edited = match json {
        Json::Array(items) => return items.iter_mut().for_each(|item| edit_leaves(item, edit)),
        Json::Object(entries) => return entries.values_mut().for_each(|item| edit_leaves(item, edit)),
        Json::String(text) => edit(text),
        Json::Number(number) => edit(number.as_str()),
        Json::Null | Json::Bool(_) => None,
    };
    if let Some(text) = edited {
        overwrite(json, text);
    }
}
