//! Zip and tar with the very bytes that Go writes, since their digests show in plans.

use planpad_language::functions::go::deflate::{crc32, deflate_for_zip};

/// One file to put in an archive.
pub struct Member<'a> {
    pub name: &'a str,
    pub content: &'a [u8],
    /// `None` for text that comes from the configuration.
    pub mode: Option<u32>,
}

/// `mode` overrides that of each member.
pub fn zip(members: &[Member], mode: Option<u32>) -> Vec<u8> {
    let shorts = |values: &[u16]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let longs = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let (mut out, mut directory) = (Vec::new(), Vec::new());
    for member in members {
        let (name, packed) = (member.name.as_bytes(), deflate_for_zip(member.content));
        let is_unicode = name.iter().any(|&byte| !(b' '..=b'}').contains(&byte) || byte == b'\\');
        let mode = mode.or(member.mode);
        // A file gets Go's zero time, whose year 1 wraps round to 2049, and says that it was made on Unix.
        let (date, system) = if mode.is_some() { (0x8a21, 3) } else { (0, 0) };
        let attributes = mode.map_or(0, |mode| (0o100_000 | mode & 0o777) << 16 | u32::from(mode & 0o200 == 0));
        let method = shorts(&[20, 8 | u16::from(is_unicode) << 11, 8, 0, date]);
        let sizes = longs(&[crc32(member.content), packed.len() as u32, member.content.len() as u32]);
        let (lengths, place) = (shorts(&[name.len() as u16, 0]), longs(&[attributes, out.len() as u32]));
        directory
            .extend([&b"PK\x01\x02"[..], &[20, system], &method, &sizes, &lengths, &[0; 6], &place, name].concat());
        out.extend([&b"PK\x03\x04"[..], &method, &[0; 12], &lengths, name, &packed, b"PK\x07\x08", &sizes].concat());
    }
    let (counts, place) = (shorts(&[members.len() as u16; 2]), longs(&[directory.len() as u32, out.len() as u32]));
    [&out[..], &directory, b"PK\x05\x06\0\0\0\0", &counts, &place, &[0; 2]].concat()
}

/// `mode` overrides that of each member.
pub fn tar(members: &[Member], mode: Option<u32>) -> Vec<u8> {
    let mut out = Vec::new();
    for member in members {
        let ascii = member.name.replace(|character: char| !character.is_ascii(), "");
        let (prefix, name) = ustar_name(member.name).unwrap_or_else(|| {
            let (folder, file) = ascii.split_at(ascii.rfind('/').map_or(0, |slash| slash + 1));
            let header_name = format!("{folder}PaxHeaders.0/{file}");
            let header_name = header_name[..header_name.len().min(100)].trim_end_matches('/');
            tar_entry(&mut out, b'x', ["", header_name], 0, pax_path(member.name).as_bytes());
            ("", &ascii[..ascii.len().min(100)])
        });
        tar_entry(&mut out, b'0', [prefix, name], mode.or(member.mode).unwrap_or(0), member.content);
    }
    out.extend([0; 1024]);
    out
}

/// The name as a prefix and the rest, if a plain header can hold it.
fn ustar_name(name: &str) -> Option<(&str, &str)> {
    match name.len() {
        _ if !name.is_ascii() => None,
        ..=100 => Some(("", name)),
        length => {
            let slash = name[..length.min(156)].rfind('/')?;
            Some((&name[..slash], &name[slash + 1..])).filter(|(prefix, rest)| !prefix.is_empty() && rest.len() <= 100)
        }
    }
}

/// A record starts with its own length, those digits included.
fn pax_path(name: &str) -> String {
    let rest = format!(" path={name}\n");
    let guess = rest.len() + rest.len().to_string().len();
    format!("{}{rest}", rest.len() + guess.to_string().len())
}

fn tar_entry(out: &mut Vec<u8>, kind: u8, [prefix, name]: [&str; 2], mode: u32, content: &[u8]) {
    let (mode, size, kind_name) = (mode & 0o7_777_777, content.len(), char::from(kind));
    let numbers = format!("{mode:07o}\0{0:07}\0{0:07}\0{size:011o}\0{0:011}\0        {kind_name}", 0);
    let devices = if kind == b'x' { "" } else { "0000000\x000000000" };
    let mut header = [0; 512];
    for (at, field) in [(0, name), (100, &numbers), (257, "ustar\x0000"), (329, devices), (345, prefix)] {
        header[at..at + field.len()].copy_from_slice(field.as_bytes());
    }
    let checksum: u32 = header.iter().map(|&byte| u32::from(byte)).sum();
    header[148..155].copy_from_slice(format!("{checksum:06o}\0").as_bytes());
    out.extend(header.iter().chain(content));
    out.resize(out.len().next_multiple_of(512), 0);
}
