//! Reads the PEM and DER of the keys and certificates that users paste, for `rsadecrypt` and the `tls` provider.
//!
//! Invariant: bytes that are cut short or of another form give `None`, and nothing is read past an item's end.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, PAD};

/// As Go's decoder does, this accepts unused bits that are not zero.
const BASE64: GeneralPurpose = GeneralPurpose::new(&STANDARD, PAD.with_decode_allow_trailing_bits(true));

pub const BOOLEAN: u8 = 1;
pub const INTEGER: u8 = 2;
pub const BITS: u8 = 3;
pub const OCTETS: u8 = 4;
pub const NULL: u8 = 5;
pub const OID: u8 = 6;
pub const SEQUENCE: u8 = 0x30;
pub const SET: u8 = 0x31;
/// Plus a field's number.
pub const TAGGED: u8 = 0xa0;

/// The items that are still to be read.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// The tag and content of the next item.
    pub fn any(&mut self) -> Option<(u8, &'a [u8])> {
        let [tag, first, rest @ ..] = self.0 else { return None };
        let (length, rest) = match first {
            ..=0x7f => (std::slice::from_ref(first), rest),
            0x81..=0x83 => rest.split_at_checked(usize::from(first - 0x80))?,
            _ => return None,
        };
        let (content, rest) = rest.split_at_checked(number(length))?;
        self.0 = rest;
        Some((*tag, content))
    }

    /// The content of the next item if it has this tag. Otherwise nothing is read.
    pub fn take(&mut self, tag: u8) -> Option<&'a [u8]> {
        if self.0.first() == Some(&tag) { self.any().map(|(_, content)| content) } else { None }
    }

    /// Like [`Reader::take`], for an item that holds others.
    pub fn open(&mut self, tag: u8) -> Option<Reader<'a>> {
        self.take(tag).map(Reader)
    }

    /// The next item, if it is a bit string of whole bytes.
    pub fn bits(&mut self) -> Option<&'a [u8]> {
        self.take(BITS)?.strip_prefix(&[0])
    }
}

/// The value of a few big-endian bytes.
pub fn number(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// The next field of a key in SSH's format, where each comes after its length.
pub fn take_counted<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = number(bytes.split_off(..4)?);
    bytes.split_off(..length)
}

/// The label and bytes of the first block. Its markers must start their lines.
pub fn from_pem(text: &str) -> Option<(&str, Vec<u8>)> {
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let start = lines.iter().position(|line| line.starts_with("-----BEGIN "))?;
    let label = lines[start].strip_prefix("-----BEGIN ")?.strip_suffix("-----")?;
    let last = format!("-----END {label}-----");
    let body = &lines[start + 1..start + lines[start..].iter().position(|line| *line == last)?];
    // Lines with a colon are headers, such as `Proc-Type: 4,ENCRYPTED`.
    let data = body.iter().filter(|line| !line.contains(':'));
    let encoded: String = data.flat_map(|line| line.split([' ', '\t', '\r'])).collect();
    Some((label, BASE64.decode(encoded).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_that_is_cut_short_is_refused() {
        let whole = [&[OCTETS, 0x81, 0x80][..], &[7; 0x80]].concat();
        assert_eq!(Reader(&whole).take(OCTETS), Some(&[7; 0x80][..]));
        assert_eq!(Reader(&whole).take(INTEGER), None);
        for length in 0..whole.len() {
            assert_eq!(Reader(&whole[..length]).any(), None, "{length} bytes");
        }
    }

    #[test]
    fn a_block_may_have_text_around_it_headers_and_blanks() {
        let text = "note\r\n-----BEGIN A B-----\r\nKind: x\r\n\r\n AQ\tID\r\n-----END A B-----\r\nmore";
        assert_eq!(from_pem(text), Some(("A B", vec![1, 2, 3])));
        assert_eq!(from_pem("-----BEGIN A-----\nAQID\n-----END B-----\n"), None);
    }
}
