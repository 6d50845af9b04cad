//! The distinguished names of a certificate's subject and issuer.

use planpad_language::order::Order;
use planpad_language::value::Value;

use super::der::{OID, Reader, SEQUENCE, SET, item, sequence};
use crate::encoding::hex;
use crate::object::Object;

/// The items of a name, from a `subject` block.
pub fn encode(subject: &Value) -> Vec<u8> {
    let mut out = Vec::new();
    for (arc, argument, label) in FIELDS {
        let is_single = matches!(label, "CN" | "SERIALNUMBER");
        let given = subject.optional_text(argument).filter(|text| !(is_single && text.is_empty()));
        let texts = given.into_iter().chain(subject.items(argument).iter().filter_map(Value::as_str));
        let mut members: Vec<_> = texts.map(|text| sequence(&[&item(OID, &[0x55, 4, arc]), &string(text)])).collect();
        members.order();
        if !members.is_empty() {
            out.extend(item(SET, &members.concat()));
        }
    }
    if let Some(address) = subject.optional_text("email_address") {
        out.extend(item(SET, &sequence(&[&item(OID, EMAIL), &item(IA5_STRING, address.as_bytes())])));
    }
    out
}

/// As Go prints a name: the usual fields in a fixed order, and then the others by number, in hexadecimal.
pub fn describe(mut name: Reader) -> Option<String> {
    let (mut usual, mut parts) = (FIELDS.map(|_| Vec::new()), Vec::new());
    while let Some(mut members) = name.open(SET) {
        while let Some(mut member) = members.open(SEQUENCE) {
            let (oid, text) = (member.take(OID)?, read_string(member.any()?));
            let Some(at) = FIELDS.iter().position(|(arc, ..)| oid == [0x55, 4, *arc]) else {
                parts.push(format!("{}=#{}", dotted(oid), hex(&string(&text))));
                continue;
            };
            let label = FIELDS[at].2;
            if matches!(label, "CN" | "SERIALNUMBER") {
                usual[at].clear();
            }
            usual[at].push(format!("{label}={}", escaped(&text)));
        }
    }
    parts.extend(usual.iter().filter(|values| !values.is_empty()).map(|values| values.join("+")));
    parts.reverse();
    Some(parts.join(","))
}

/// The last number of the object identifier, the argument and the label.
const FIELDS: [(u8, &str, &str); 9] = [
    (6, "country", "C"),
    (8, "province", "ST"),
    (7, "locality", "L"),
    (9, "street_address", "STREET"),
    (17, "postal_code", "POSTALCODE"),
    (10, "organization", "O"),
    (11, "organizational_unit", "OU"),
    (3, "common_name", "CN"),
    (5, "serial_number", "SERIALNUMBER"),
];
const EMAIL: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x01";
const UTF8_STRING: u8 = 12;
const PRINTABLE_STRING: u8 = 19;
const LATIN_STRING: u8 = 20;
const IA5_STRING: u8 = 22;
const UTF16_STRING: u8 = 30;

fn string(text: &str) -> Vec<u8> {
    let is_printable =
        text.chars().all(|character| character.is_ascii_alphanumeric() || " '()+,-./:=?".contains(character));
    item(if is_printable { PRINTABLE_STRING } else { UTF8_STRING }, text.as_bytes())
}

fn read_string((tag, bytes): (u8, &[u8])) -> String {
    match tag {
        LATIN_STRING => bytes.iter().map(|&byte| char::from(byte)).collect(),
        UTF16_STRING => {
            let units: Vec<u16> = bytes.chunks(2).map(|pair| super::der::number(pair) as u16).collect();
            String::from_utf16_lossy(&units)
        }
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}

fn escaped(text: &str) -> String {
    let escape = |(at, c): (usize, char)| {
        let at_edge = at == 0 && matches!(c, ' ' | '#') || at + 1 == text.len() && c == ' ';
        (at_edge || ",+\"\\<>;".contains(c)).then_some('\\').into_iter().chain([c])
    };
    text.char_indices().flat_map(escape).collect()
}

fn dotted(oid: &[u8]) -> String {
    let arcs = oid.split_inclusive(|byte| *byte < 0x80);
    let arcs = arcs.map(|bytes| bytes.iter().fold(0u64, |arc, byte| arc << 7 | u64::from(byte & 0x7f)));
    let show = |(at, arc): (usize, u64)| match (at, (arc / 40).min(2)) {
        (0, first) => format!("{first}.{}", arc - 40 * first),
        _ => format!(".{arc}"),
    };
    arcs.enumerate().map(show).collect()
}
