//! hashicorp/archive, on the workspace's files, which all count as having the mode `0644`.

mod formats;

use planpad_language::diagnostic::Code;
use planpad_language::functions::go::deflate::gzip;
use planpad_language::functions::go::glob;
use planpad_language::order::Order;
use planpad_language::provider::{Problem, World};
use planpad_language::source::{Files, clean_path};
use planpad_language::value::Value;

use self::formats::Member;
use crate::disk::{self, Obstacle};
use crate::encoding::checksums;
use crate::hooks::{LocalHooks, Outcome};
use crate::object::Object;

/// The hook `archive`.
#[inline(never)]
pub fn hooks() -> LocalHooks {
    LocalHooks {
        remarks: |given| disk::note_on_writing(given.text("output_path"), "output_path").into_iter().collect(),
        read: |world, prior| Ok(Some(described(prior, &build(&world.files, prior)?))),
        create_fuel: fuel,
        read_fuel: fuel,
        ..LocalHooks::creating(create).without_update()
    }
}

fn create(world: &mut World, object: &Value) -> Outcome {
    let (archive, path) = (build(&world.files, object)?, object.text("output_path"));
    disk::write(&mut world.files, path, &archive).map_err(|obstacle| match obstacle {
        Obstacle::BelowFile(_) => Problem::error(Code::OutputPathError, obstacle.explain(path)),
        Obstacle::IsFolder => failed(obstacle.explain(path)),
    })?;
    Ok(described(object, &archive))
}

/// Each member is compressed by itself, and each file of a folder is held against each pattern.
fn fuel(world: &World, object: &Value) -> usize {
    let patterns = object.items("excludes").len();
    let of_file = |content: &[u8]| 500 + 20 * patterns + 2 * content.len();
    match object.optional_text("source_dir") {
        Some(folder) => disk::under(&world.files, &disk::find(&world.files, folder))
            .map(|(_, content)| of_file(content))
            .fold(500 * patterns, usize::saturating_add),
        None => members(&world.files, object)
            .iter()
            .flatten()
            .map(|member| of_file(member.content))
            .fold(0, usize::saturating_add),
    }
}

fn build(files: &Files, object: &Value) -> Outcome<Vec<u8>> {
    let mode = match object.text("output_file_mode") {
        "" => None,
        text => Some(read_mode(text).ok_or_else(|| failed("`output_file_mode` must be a number such as `0644`."))),
    };
    match object.text("type") {
        // In a zip, only what comes from a file has a mode.
        "zip" if ["source_dir", "source_file"].iter().all(|name| object.optional_text(name).is_none()) => {
            Ok(formats::zip(&members(files, object)?, None))
        }
        "zip" => Ok(formats::zip(&members(files, object)?, mode.transpose()?)),
        "tar.gz" => Ok(gzip(&formats::tar(&members(files, object)?, mode.transpose()?), false)),
        _ => Err(failed("`type` must be `zip` or `tar.gz`.")),
    }
}

fn members<'a>(files: &'a Files, object: &'a Value) -> Outcome<Vec<Member<'a>>> {
    let written = |name, content: &'a str| Member { name, content: content.as_bytes(), mode: None };
    if let Some(folder) = object.optional_text("source_dir") {
        return in_folder(files, folder, object.items("excludes"));
    }
    if let Some(path) = object.optional_text("source_file") {
        let content = disk::read_input(files, path, failed)?;
        return Ok(vec![Member { name: path.rsplit('/').next().unwrap_or(path), content, mode: Some(0o644) }]);
    }
    if let Some(name) = object.optional_text("source_content_filename") {
        return Ok(vec![written(name, object.text("source_content"))]);
    }
    // Of two blocks with one name, the later counts.
    let blocks = object.items("source").iter().rev();
    let mut members: Vec<_> = blocks.map(|block| written(block.text("filename"), block.text("content"))).collect();
    members.order_by_key(|member| member.name);
    members.dedup_by_key(|member| member.name);
    Ok(members)
}

fn in_folder<'a>(files: &'a Files, folder: &str, excludes: &[Value]) -> Outcome<Vec<Member<'a>>> {
    let key = disk::find(files, folder);
    if !disk::is_folder(files, &key) {
        let error = format!("There is no folder `{folder}`.");
        // A folder exists only through its files.
        let stand_in = format!("{}/stand-in.txt", folder.trim_end_matches('/'));
        return Err(Problem { missing_file: Some(stand_in.into()), ..failed(error) });
    }
    let patterns = excludes.iter().filter_map(Value::as_str).filter(|pattern| !pattern.is_empty());
    let matchers: Option<Vec<_>> = patterns.map(glob::matcher).collect();
    let mut matchers = matchers.ok_or_else(|| failed("A pattern in `excludes` is malformed."))?;
    // A pattern that matches a folder leaves out all of it, and the top folder is called `.`.
    let mut is_excluded = |path: &str| {
        let mut places = path.match_indices('/').map(|(at, _)| &path[..at]).chain([".", path]);
        places.any(|place| matchers.iter_mut().any(|matches| matches(place)))
    };
    // `node_modules/**` leaves out whatever is in that folder, so there is no need to know what that is.
    files.gaps.note_listing(&key, |below| !is_excluded(&format!("{below}/\0/\0")));
    let kept = disk::under(files, &key).filter(|(name, _)| !is_excluded(name));
    let mut members: Vec<_> = kept.map(|(name, content)| Member { name, content, mode: Some(0o644) }).collect();
    for member in &members {
        files.read(&clean_path(&format!("{key}/{}", member.name)));
    }
    members.order_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    if members.is_empty() { Err(failed(format!("`excludes` leaves nothing of `{folder}`."))) } else { Ok(members) }
}

/// As a Go literal, so without a leading zero it is decimal.
fn read_mode(text: &str) -> Option<u32> {
    let bases = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8)].into_iter();
    let mut prefixed = bases.filter_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.find(|(digits, _)| !digits.is_empty()).unwrap_or((text, 10));
    u32::from_str_radix(digits, radix).ok()
}

fn described(object: &Value, archive: &[u8]) -> Value {
    let [md5, sha1, sha256, sha512, base64sha256, base64sha512] = checksums(archive);
    object.with([("output_size", Value::number(archive.len()))]).with_texts([
        ("id", sha1.clone()),
        ("output_md5", md5),
        ("output_sha", sha1),
        ("output_sha256", sha256),
        ("output_sha512", sha512),
        ("output_base64sha256", base64sha256),
        ("output_base64sha512", base64sha512),
    ])
}

fn failed(detail: impl Into<String>) -> Problem {
    Problem::error(Code::ArchiveCreationError, detail)
}
