//! Just enough of DER and PEM to write keys and certificates. The reader is the one that `rsadecrypt` uses.

pub use planpad_language::functions::go::der::*;

use crate::encoding::BASE64;

/// One DER item: its tag, its length in the shortest form, and its content.
pub fn item(tag: u8, content: &[u8]) -> Vec<u8> {
    let length = content.len().to_be_bytes();
    let length = trimmed(&length);
    match content.len() {
        short @ ..0x80 => [&[tag, short as u8], content].concat(),
        _ => [&[tag, 0x80 + length.len() as u8], length, content].concat(),
    }
}

/// A SEQUENCE of items that are already encoded.
pub fn sequence(items: &[&[u8]]) -> Vec<u8> {
    item(SEQUENCE, &items.concat())
}

/// An INTEGER from a big-endian number that is not negative.
pub fn integer(bytes: &[u8]) -> Vec<u8> {
    let bytes = trimmed(bytes);
    let sign: &[u8] = if bytes.first().is_none_or(|first| *first >= 0x80) { &[0] } else { &[] };
    item(INTEGER, &[sign, bytes].concat())
}

/// A BIT STRING of whole bytes.
pub fn bits(bytes: &[u8]) -> Vec<u8> {
    item(BITS, &[&[0], bytes].concat())
}

/// A PEM block, in lines of 64 characters.
pub fn to_pem(label: &str, bytes: &[u8]) -> String {
    let lines: String = bytes.chunks(48).map(|line| BASE64.encode(line) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

fn trimmed(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..]
}
