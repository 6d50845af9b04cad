//! Just enough of DER and PEM to write keys and certificates, and to find the fields of those that users paste.

use crate::encoding::BASE64;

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

pub fn item(tag: u8, content: &[u8]) -> Vec<u8> {
    let length = content.len().to_be_bytes();
    let length = trimmed(&length);
    match content.len() {
        short @ ..0x80 => [&[tag, short as u8], content].concat(),
        _ => [&[tag, 0x80 + length.len() as u8], length, content].concat(),
    }
}

pub fn sequence(items: &[&[u8]]) -> Vec<u8> {
    item(SEQUENCE, &items.concat())
}

/// Of a big-endian number that is not negative.
pub fn integer(bytes: &[u8]) -> Vec<u8> {
    let bytes = trimmed(bytes);
    let sign: &[u8] = if bytes.first().is_none_or(|first| *first >= 0x80) { &[0] } else { &[] };
    item(INTEGER, &[sign, bytes].concat())
}

pub fn bits(bytes: &[u8]) -> Vec<u8> {
    item(BITS, &[&[0], bytes].concat())
}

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

    pub fn open(&mut self, tag: u8) -> Option<Reader<'a>> {
        self.take(tag).map(Reader)
    }

    pub fn bits(&mut self) -> Option<&'a [u8]> {
        self.take(BITS)?.strip_prefix(&[0])
    }
}

/// Of a few big-endian bytes.
pub fn number(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

pub fn to_pem(label: &str, bytes: &[u8]) -> String {
    let lines: String = bytes.chunks(48).map(|line| BASE64.encode(line) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// The label and bytes of the first block. Its markers must start their lines.
pub fn from_pem(text: &str) -> Option<(&str, Vec<u8>)> {
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let start = lines.iter().position(|line| line.starts_with("-----BEGIN "))?;
    let label = lines[start].strip_prefix("-----BEGIN ")?.strip_suffix("-----")?;
    let last = format!("-----END {label}-----");
    let body = &lines[start + 1..start + lines[start..].iter().position(|line| *line == last)?];
    let encoded: String = body.iter().filter(|line| !line.contains(':')).flat_map(|it| it.split_whitespace()).collect();
    Some((label, BASE64.decode(&encoded)?))
}

fn trimmed(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..]
}
