//! Base64, hexadecimal, gzip, character sets and URL escapes.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

use super::go::deflate::{crc32, gzip};
use super::support::{check_bytes, failure, invalid, shown, string_type, text};
use super::{CallError, Host, Result};
use crate::charset::{Charset, CharsetError};
use crate::limits::cost;
use crate::value::{Type, Value};

/// The fuel to set up a compressor. Each byte then takes one unit.
const STARTING_GZIP: usize = 500;

crate::functions! {
    /// Writes the UTF-8 bytes of a string in Base64.
    ///
    /// ```tofu
    /// > base64encode("tofu?")
    /// "dG9mdT8="
    /// ```
    fn base64encode(
        /// The string to encode.
        text: &str,
    ) -> String {
        Ok(to_base64(text.as_bytes()))
    }

    /// Reads Base64 that holds UTF-8 text. Other bytes are an error, since a string cannot hold them.
    ///
    /// ```tofu
    /// > base64decode("dG9mdT8=")
    /// "tofu?"
    /// ```
    fn base64decode(
        /// Standard Base64, with its `=` padding.
        encoded: &Value [marked] as Type::String,
    ) -> Value [keeps_marks] as string_type {
        let bytes = from_base64(text(encoded)).map_err(failure)?;
        let decoded = str::from_utf8(&bytes).map_err(|_| failure("the bytes are not UTF-8 text"))?;
        Ok(Value::string(decoded).marked(encoded.marks()))
    }

    /// Compresses a string with gzip and writes the result in Base64, as cloud-init data often is.
    ///
    /// ```tofu
    /// > length(base64gzip(format("%1000s", "")))
    /// 52
    /// ```
    fn base64gzip(
        /// The string to compress.
        text: &str,
    ) -> String
    where cost = STARTING_GZIP + text.len(),
    {
        Ok(to_base64(&gzip(text.as_bytes(), true)))
    }

    /// Undoes `base64gzip`.
    ///
    /// ```tofu
    /// > base64gunzip(base64gzip("there and back"))
    /// "there and back"
    /// ```
    fn base64gunzip[host](
        /// Gzip data in Base64.
        encoded: &Value [marked] as Type::String,
    ) -> Value as string_type {
        let bytes = from_base64(text(encoded)).map_err(failure)?;
        let (mut rest, mut out) = (bytes.as_slice(), Vec::new());
        loop {
            rest = gunzip(rest, &mut out, host)?.ok_or_else(|| failure("the bytes are not complete gzip data"))?;
            if rest.is_empty() {
                return Ok(Value::string(into_text(out)?).marked(encoded.marks()));
            }
        }
    }

    /// Converts a string to another character encoding, and writes those bytes in Base64.
    ///
    /// ```tofu
    /// > textencodebase64("dir", "UTF-16LE")
    /// "ZABpAHIA"
    /// ```
    fn textencodebase64(
        /// The string to encode.
        text: &str,
        /// An IANA name, such as `UTF-16LE` or `ISO-8859-1`.
        encoding: &str,
    ) -> String {
        let bytes = charset(encoding)?.encode(text);
        Ok(to_base64(&bytes.map_err(|error| charset_error(error, "it has a character that the encoding lacks"))?))
    }

    /// Reads Base64 that holds text in some character encoding.
    ///
    /// ```tofu
    /// > textdecodebase64("ZABpAHIA", "UTF-16LE")
    /// "dir"
    /// ```
    fn textdecodebase64(
        /// Standard Base64, with its `=` padding.
        encoded: &str,
        /// An IANA name, such as `UTF-16LE` or `ISO-8859-1`.
        encoding: &str,
    ) -> String {
        let text = charset(encoding)?.decode(&from_base64(encoded).map_err(|why| invalid(0, why))?);
        text.map_err(|error| charset_error(error, "its bytes are not text in that encoding"))
    }

    /// Escapes a string for the query part of a URL. A space becomes `+`.
    ///
    /// ```tofu
    /// > urlencode("a b&c=é")
    /// "a+b%26c%3D%C3%A9"
    /// ```
    fn urlencode(
        /// The string to escape.
        text: &str,
    ) -> String {
        let mut out = String::new();
        for byte in text.bytes() {
            match byte {
                b' ' => out.push('+'),
                _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => out.push(byte.into()),
                _ => {
                    let digit = |half: u8| char::from(b"0123456789ABCDEF"[usize::from(half)]);
                    out.extend(['%', digit(byte >> 4), digit(byte & 15)]);
                }
            }
        }
        Ok(out)
    }

    /// Undoes the escapes in the query part of a URL. A `+` becomes a space.
    ///
    /// ```tofu
    /// > urldecode("a+b%26c%3D%C3%A9")
    /// "a b&c=é"
    /// ```
    fn urldecode(
        /// The escaped string.
        encoded: &str,
    ) -> String {
        let spaced = encoded.replace('+', " ");
        let mut parts = spaced.split('%');
        let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
        for part in parts {
            let byte = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
            bytes.push(byte.ok_or_else(|| failure("two hexadecimal digits must follow each `%`"))?);
            bytes.extend_from_slice(&part.as_bytes()[2..]);
        }
        into_text(bytes)
    }
}

/// Two small letters or digits for each byte.
pub fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|nibble| char::from_digit(nibble.into(), 16))
        .collect()
}

/// Hexadecimal digits in groups of 8, 4, 4, 4 and 12.
pub fn uuid_text(bits: u128) -> String {
    let digits = hex(&bits.to_be_bytes());
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|range| &digits[range]).join("-")
}

/// OpenTofu keeps other bytes in a string, which Planpad cannot. That is a limit, so that `try` does not hide it.
pub fn into_text(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|_| CallError::Limit("a string of bytes that are not UTF-8 text".to_owned()))
}

/// Encodes as `base64encode` does.
pub fn to_base64(bytes: &[u8]) -> String {
    BASE64.encode(bytes)
}

/// As in Go, line breaks are skipped and the unused bits of the last symbol may be anything.
pub fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    BASE64
        .decode(text.replace(['\r', '\n'], ""))
        .map_err(|_| format!("{} is not standard Base64 with its `=` padding", shown(text)))
}

static BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

fn charset(name: &str) -> Result<Charset> {
    Charset::find(name)
        .ok_or_else(|| invalid(1, format!("{} is not the IANA name of a supported encoding", shown(name))))
}

fn charset_error(error: CharsetError, unfit: &str) -> CallError {
    match error {
        CharsetError::Unfit => invalid(0, unfit),
        CharsetError::NoTable => CallError::Limit("ASCII text in Chinese, Japanese and Korean encodings".to_owned()),
    }
}

/// Adds one gzip member to `out` and gives the bytes after it, unless it is damaged.
fn gunzip<'a>(bytes: &'a [u8], out: &mut Vec<u8>, host: &mut dyn Host) -> Result<Option<&'a [u8]>> {
    let Some(mut rest) = after_gzip_header(bytes) else { return Ok(None) };
    let (mut state, mut member, mut filled) = (Box::<DecompressorOxide>::default(), vec![0; 256], 0);
    loop {
        let (status, read, written) =
            decompress(&mut state, rest, &mut member, filled, TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF);
        (rest, filled) = (&rest[read..], filled + written);
        check_bytes(out.len() + filled)?;
        host.charge(written / cost::BYTES_PER_FUEL)?;
        match status {
            TINFLStatus::HasMoreOutput => member.resize(member.len() * 2, 0),
            TINFLStatus::Done => break,
            _ => return Ok(None),
        }
    }
    out.extend_from_slice(&member[..filled]);
    Ok(rest.strip_prefix(&[crc32(&member[..filled]).to_le_bytes(), (filled as u32).to_le_bytes()].concat()[..]))
}

/// RFC 1952, section 2.3.
fn after_gzip_header(bytes: &[u8]) -> Option<&[u8]> {
    let (&[0x1f, 0x8b, 8, flags, ..], mut rest) = bytes.split_first_chunk::<10>()? else { return None };
    let [has_checksum, has_extra, has_name, has_comment] = [2, 4, 8, 16].map(|flag| flags & flag != 0);
    if has_extra {
        rest = rest.get(2 + usize::from(u16::from_le_bytes(*rest.first_chunk()?))..)?;
    }
    for _ in [has_name, has_comment].into_iter().filter(|&present| present) {
        rest = &rest[rest.iter().position(|&byte| byte == 0)? + 1..];
    }
    let checksum = crc32(&bytes[..bytes.len() - rest.len()]).to_le_bytes();
    rest.strip_prefix(if has_checksum { &checksum[..2] } else { &[] })
}
