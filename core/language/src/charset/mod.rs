//! The character encodings that Go knows by their IANA names.
//!
//! The tables of Chinese, Japanese and Korean encodings would outweigh the rest of the engine's
//! text handling, so only their ASCII part is here, and anything else is refused.

/// One line for each encoding: its names, a tab, and its kind or what its bytes stand for.
const TABLE: &str = include_str!("charsets.txt");

#[derive(Clone, Copy)]
pub enum Charset {
    Utf8,
    /// With `marked`, a byte order mark is written, and one that is read decides the order.
    Utf16 {
        big_endian: bool,
        marked: bool,
    },
    /// The characters of the last bytes up to 255, with U+FFFD for a gap. Earlier bytes are as in Latin-1.
    SingleByte(&'static str),
    MultiByte,
}

pub enum CharsetError {
    Unfit,
    NoTable,
}

impl Charset {
    pub fn find(name: &str) -> Option<Charset> {
        let mut rows = TABLE.lines().filter_map(|line| line.split_once('\t'));
        let (_, kind) = rows.find(|(names, _)| names.split(' ').any(|it| it.eq_ignore_ascii_case(name.trim())))?;
        Some(match kind {
            "utf-8" => Charset::Utf8,
            "utf-16" | "utf-16be" | "utf-16le" => {
                Charset::Utf16 { big_endian: kind != "utf-16le", marked: kind == "utf-16" }
            }
            "multi-byte" => Charset::MultiByte,
            characters => Charset::SingleByte(characters),
        })
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>, CharsetError> {
        match self {
            Charset::MultiByte if !is_plain_ascii(text.as_bytes()) => Err(CharsetError::NoTable),
            Charset::Utf8 | Charset::MultiByte => Ok(text.into()),
            Charset::Utf16 { big_endian, marked } => {
                let units = marked.then_some(0xfeff).into_iter().chain(text.encode_utf16());
                Ok(units.flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes }).collect())
            }
            Charset::SingleByte(row) => {
                let characters = expand(row);
                let byte = |wanted| characters.iter().position(|&it| it == wanted && it != GAP).map(|at| at as u8);
                text.chars().map(byte).collect::<Option<_>>().ok_or(CharsetError::Unfit)
            }
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Result<String, CharsetError> {
        let text = match self {
            Charset::MultiByte if !is_plain_ascii(bytes) => return Err(CharsetError::NoTable),
            Charset::Utf8 | Charset::MultiByte => String::from_utf8_lossy(bytes).into_owned(),
            Charset::Utf16 { big_endian, marked } => {
                let (big_endian, bytes) = match bytes {
                    [0xfe, 0xff, rest @ ..] if marked => (true, rest),
                    [0xff, 0xfe, rest @ ..] if marked => (false, rest),
                    _ => (big_endian, bytes),
                };
                let (pairs, []) = bytes.as_chunks() else { return Err(CharsetError::Unfit) };
                let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                String::from_utf16_lossy(&pairs.iter().copied().map(unit).collect::<Vec<_>>())
            }
            Charset::SingleByte(row) => {
                let characters = expand(row);
                bytes.iter().map(|&byte| characters[usize::from(byte)]).collect()
            }
        };
        if text.contains(GAP) { Err(CharsetError::Unfit) } else { Ok(text) }
    }
}

const GAP: char = char::REPLACEMENT_CHARACTER;

/// Escape and tilde switch modes in some of the multi-byte encodings.
fn is_plain_ascii(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii() && !b"\x1b~".contains(byte))
}

/// All 256 characters. The table writes a control character as the code point 0xE000 above it.
fn expand(row: &str) -> Vec<char> {
    let listed = row.chars().map(|it| if ('\u{e000}'..='\u{e0ff}').contains(&it) { char::from(it as u8) } else { it });
    ('\0'..='ÿ').take(256 - row.chars().count()).chain(listed).collect()
}
