//! The words of a template that makes up a value.

use planpad_language::functions::go::deflate::crc32;
use planpad_language::functions::go::net::{Address, Network, ones};
use planpad_language::order::Order;
use planpad_language::provider::{World, texts};
use planpad_language::source::clean_path;
use planpad_language::value::{Value, json};

use super::{Inventor, steady_world};
use crate::cloud::{following, template};
use crate::encoding::{BASE64, hex, md5, random_uuid, sha256};
use crate::model::Member;
use crate::provider::Context;

pub const HEX: &[u8] = b"0123456789abcdef";

/// Clouds keep the first few addresses of a subnet for themselves.
const RESERVED_ADDRESSES: u128 = 4;

/// A word of the provider's hook, or else one of its settings.
pub fn outside(cx: Context, object: &Value, name: &str) -> Option<String> {
    (cx.kind.cloud.word)(cx, object, name).or_else(|| Some(cx.setting(name)?.as_str()?.to_owned()))
}

/// Hexadecimal digits that depend on `salt` alone.
pub fn steady_hex(salt: &str, count: usize) -> String {
    drawn(&mut steady_world(salt), HEX, count)
}

/// A random word that ends in `@A+B`, such as `hex:16@region+vpc`, and depends on the words `A` and `B` alone.
pub fn steady_word(name: &str, word: &mut dyn FnMut(&str) -> Option<String>) -> Option<String> {
    let (random, sources) = name.split_once('@')?;
    let salt: String = sources.split('+').map(|source| word(source).unwrap_or_else(|| source.to_owned())).collect();
    random_word(&mut steady_world(&salt), random)
}

fn random_word(world: &mut World, name: &str) -> Option<String> {
    let (kind, count) = name.split_once(':').unwrap_or((name, ""));
    let alphabet: &[u8] = match kind {
        "uuid" => return Some(random_uuid(world)),
        "octet" => return Some((world.random() % 250 + 4).to_string()),
        "hex" => HEX,
        "digits" => b"123456789",
        "upper" => b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
        "lower" => b"abcdefghijklmnopqrstuvwxyz234567",
        _ => return None,
    };
    Some(drawn(world, alphabet, count.parse().ok()?))
}

fn drawn(world: &mut World, alphabet: &[u8], count: usize) -> String {
    (0..count).map(|_| char::from(alphabet[(world.random() % alphabet.len() as u64) as usize])).collect()
}

impl Inventor<'_> {
    pub(super) fn expand(&mut self, member: &Member, template: &str, is_json: bool) -> String {
        let (text, is_whole) = template::expand(template, is_json, &mut |name| self.word(member, name));
        self.is_sure &= is_whole;
        text
    }

    pub(super) fn characters(&mut self, alphabet: &[u8], count: usize) -> String {
        drawn(self.world, alphabet, count)
    }

    fn word(&mut self, member: &Member, word: &str) -> Option<String> {
        if let Some(text) = template::reshaped(word, &mut |inner| self.word(member, inner)) {
            return Some(text);
        }
        if word.contains('@') {
            return steady_word(word, &mut |inner| self.word(member, inner));
        }
        if let Some(text) = random_word(self.world, word) {
            self.is_sure = false;
            return Some(text);
        }
        let kind = self.cx.kind;
        let type_words = || kind.name.split('_').skip(1);
        Some(match word.split_once(':').unwrap_or((word, "")) {
            ("base64", text) => BASE64.encode(text.as_bytes()),
            ("written", name) => texts(self.draft, name).pop()?.into_owned(),
            ("json", name) => json::to_text(&self.top(name).filter(|value| !value.is_null())?),
            ("md5", name) => hex(&md5(&self.bytes(member, name)?)),
            ("sha256", name) => BASE64.encode(&sha256(&self.bytes(member, name)?)),
            ("size", name) => self.bytes(member, name)?.len().to_string(),
            ("crc", name) => crc32(self.word(member, name)?.as_bytes()).to_string(),
            ("hosts", name) => ones(Network::parse(&self.word(member, name)?)?.host_bits())
                .checked_sub(RESERVED_ADDRESSES)?
                .to_string(),
            ("host", name) => {
                let network = Network::parse(&self.word(member, name)?)?;
                let room = ones(network.host_bits()).checked_sub(RESERVED_ADDRESSES).filter(|room| *room > 0)?;
                let bits = network.first.bits + RESERVED_ADDRESSES + u128::from(self.world.random()) % room;
                Address { bits, ..network.first }.to_string()
            }
            ("list", path) => {
                let mut all = self.attributes(path);
                all.order();
                all.dedup();
                serde_json::to_string(&all).ok()?
            }
            ("following", series) => {
                let series = self.word(member, series)?;
                following(self.account.filter(|_| self.prior.is_some())?, &series)?.to_string()
            }
            ("changed", name) => {
                let prior = self.prior.filter(|prior| !prior.is_null())?;
                (texts(prior, name) != texts(self.draft, name)).to_string()
            }
            ("invented", "") => self.prior.is_none().to_string(),
            ("now", _) => self.now.to_owned(),
            ("stamp", _) => self.now.chars().filter(char::is_ascii_digit).take(14).collect(),
            ("next", _) => {
                let before = self.prior.and_then(|prior| texts(prior, &member.name).pop()).unwrap_or_default();
                before.parse::<u32>().map_or(1, |count| u64::from(count) + 1).to_string()
            }
            ("service", _) => self.attribute(word).or_else(|| Some(type_words().next()?.to_owned()))?,
            ("noun", _) => type_words().last()?.to_owned(),
            ("nouns", _) => plural(type_words().skip(usize::from(type_words().count() > 1))),
            (_, "") => return self.attribute(word).or_else(|| outside(self.cx, self.draft, word)),
            _ => return None,
        })
    }

    /// The text of a word, or with `file:` before it the content of the file that it names.
    fn bytes(&mut self, member: &Member, name: &str) -> Option<Vec<u8>> {
        let Some(name) = name.strip_prefix("file:") else { return self.word(member, name).map(String::into_bytes) };
        let path = clean_path(&self.word(member, name)?);
        self.world.files.read(&path).map(|bytes| bytes.to_vec())
    }

    fn attribute(&mut self, path: &str) -> Option<String> {
        self.attributes(path).into_iter().next()
    }

    /// `path` goes through any blocks, and on into the objects that a member names.
    fn attributes(&mut self, path: &str) -> Vec<String> {
        let (top, rest) = path.split_once('.').unwrap_or((path, ""));
        // A member can name its own siblings, as long as those were written.
        let start = self.top(top).filter(|value| !value.is_null()).or_else(|| self.draft.get(top).cloned());
        let Some(start) = start else { return Vec::new() };
        let own: Vec<String> = texts(&start, rest).into_iter().map(|text| text.into_owned()).collect();
        match self.account.filter(|_| own.is_empty() && path != top) {
            Some(account) => {
                let followed = account.follow(self.cx.kind, &Value::object([(top, start)]), path);
                followed.into_iter().map(|(text, _)| text).collect()
            }
            None => own,
        }
    }
}

/// `["url", "map"]` gives `urlMaps`.
fn plural<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for word in words {
        let (first, rest) = word.split_at(word.len().min(1));
        text += &if text.is_empty() { first.to_owned() } else { first.to_uppercase() };
        text += rest;
    }
    match text.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e'])) {
        Some(stem) => format!("{stem}ies"),
        None if text.ends_with('s') => text + "es",
        None => text + "s",
    }
}
