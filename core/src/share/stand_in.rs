//! Makes up texts with the shape of a secret.
//!
//! Invariant: a stand-in depends only on its secret's length, on the kind of each character, and on how many secrets
//! of that shape came before. It is no hash, so guessing the secret cannot be checked against it.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxHashMap;

/// These give an address, a connection string or a date its shape.
const SEPARATORS: &str = "-_.:/@=,+ \t\r\n";
/// A short shape has few variants, and they can all be taken.
const TRIES: usize = 200;

/// Counts the stand-ins of each shape, so that different secrets get different ones.
#[derive(Default)]
pub struct StandIns(FxHashMap<String, usize>);

impl StandIns {
    /// A text that is shaped like `secret` and is not `secret`. It avoids those that `is_taken` picks.
    pub fn next(&mut self, secret: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
        let alphabets = alphabets_of(secret);
        let count = self.0.entry(variant(secret, &alphabets, 0)).or_default();
        for tries in 0.. {
            let candidate = variant(secret, &alphabets, *count);
            *count += 1;
            if candidate != secret && (tries > TRIES || !is_taken(&candidate)) {
                return candidate;
            }
        }
        String::new()
    }
}

/// The text that `encoded` holds in Base64, if it plausibly does.
pub fn decoded(encoded: &str) -> Option<String> {
    let text = String::from_utf8(STANDARD.decode(encoded).ok()?).ok()?;
    let is_readable = text.chars().all(|character| !character.is_control() || character.is_whitespace());
    (encoded.len() >= 8 && is_readable).then_some(text)
}

/// What may stand for each character. An empty alphabet keeps it.
fn alphabets_of(secret: &str) -> Vec<&'static [u8]> {
    let is_number = secret.contains(|character: char| character.is_ascii_digit()) && secret.parse::<f64>().is_ok();
    let is_hex = secret.len() >= 8 && secret.chars().all(|character| character.is_ascii_hexdigit() || character == '-');
    let has_only_separators = secret.chars().all(|character| SEPARATORS.contains(character));
    let alphabet = |character: char| -> &'static [u8] {
        match character {
            '0'..='9' => b"123456789",
            _ if is_number || (SEPARATORS.contains(character) && !has_only_separators) => b"",
            'a'..='f' if is_hex => b"abcdef",
            'A'..='F' if is_hex => b"ABCDEF",
            'A'..='Z' => b"XYZABCDEFGHJKLMNPQRSTUVW",
            _ if character.is_ascii_punctuation() => b"!*^",
            _ => b"xyzabcdefghjkmnpqrstuvw",
        }
    };
    secret.chars().map(alphabet).collect()
}

/// Writes `number` in those alphabets, with its lowest digit last.
fn variant(secret: &str, alphabets: &[&[u8]], mut number: usize) -> String {
    let mut backwards = Vec::new();
    for (character, alphabet) in secret.chars().rev().zip(alphabets.iter().rev()) {
        if alphabet.is_empty() {
            backwards.push(character);
        } else {
            backwards.push(char::from(alphabet[number % alphabet.len()]));
            number /= alphabet.len();
        }
    }
    backwards.iter().rev().collect()
}
