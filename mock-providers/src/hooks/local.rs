//! hashicorp/local, on the workspace's files. Permissions are checked and stored, but files here have none.

use planpad_language::diagnostic::Code;
use planpad_language::functions::CallError;
use planpad_language::provider::{Problem, World};
use planpad_language::value::Value;

use super::no_result;
use crate::disk;
use crate::encoding::{BASE64, checksums, hex, sha1};
use crate::hooks::{LocalHooks, Outcome};
use crate::object::Object;

planpad_language::functions! {
    /// Tells whether a folder exists. In Planpad a folder exists only while it holds a file.
    ///
    /// ```tofu
    /// > provider::local::direxists("nowhere")
    /// false
    /// ```
    fn direxists[host](
        /// The path, which must not be that of a file.
        path: &str,
    ) -> bool [nullable] {
        let key = disk::locate(path);
        if host.sources().peek(&key).is_some() {
            return Err(CallError::Argument(0, "this is a file and not a folder".into()));
        }
        // A folder exists only through its files, and one of them is enough.
        let inside = host.sources().under(&key);
        inside.first().into_iter().for_each(|path| host.sources().usage.note_named(path));
        Ok(key == "." || !inside.is_empty())
    }
}

/// The hook `local.NAME`.
#[inline(never)]
pub fn hooks(name: &str) -> Option<LocalHooks> {
    let file = LocalHooks {
        remarks: |given| disk::note_on_writing(given.text("filename"), "filename").into_iter().collect(),
        delete: |world, prior| drop(world.files.remove(&disk::locate(prior.text("filename")))),
        read: refresh,
        create_fuel: fuel,
        read_fuel: fuel,
        ..LocalHooks::PLAIN
    };
    Some(match name {
        "command" => LocalHooks {
            remarks: |_| vec![no_result("runs no commands", "this one succeeds and prints nothing", "`stdout`")],
            amend: Some(|_, edited| edited),
            ..LocalHooks::creating(|_, config| {
                Ok(config.with_texts([("stdout", ""), ("stderr", "")]).with([("exit_code", Value::number(0_i64))]))
            })
        },
        "action" => LocalHooks {
            remarks: |config| {
                Vec::from_iter(
                    (config.get("command").and_then(Value::as_str) != Some("true"))
                        .then(|| super::not_run("local_command")),
                )
            },
            ..LocalHooks::creating(|_, config| match config.get("command").and_then(Value::as_str) {
                // Of all commands, only these two end the same way on every machine.
                Some("false") => {
                    Err(Problem::error(Code::ErrorWhenInvokingAction, "The command `false` always fails."))
                }
                _ => Ok(config.clone()),
            })
        },
        "file" => LocalHooks { create: |world, planned| write(world, planned, Code::CreateLocalFileError), ..file },
        "sensitive_file" => {
            LocalHooks { create: |world, planned| write(world, planned, Code::CreateLocalSensitiveFileError), ..file }
        }
        "read" => LocalHooks { create_fuel: fuel, ..LocalHooks::creating(read) },
        _ => return None,
    })
}

/// Every byte goes through four digests, and a copy of it is kept.
fn fuel(world: &World, object: &Value) -> usize {
    let given = ["content", "content_base64", "sensitive_content"].map(|name| object.text(name).len());
    let stored = ["source", "filename"].map(|name| disk::size(&world.files, object.text(name)));
    given.into_iter().chain(stored).max().unwrap_or(0) / 3
}

fn write(world: &mut World, planned: &Value, code: Code) -> Outcome {
    let failed = |detail: String| Problem::error(code, detail);
    let content = match (planned.optional_text("content_base64"), planned.optional_text("source")) {
        (Some(encoded), _) => BASE64.decode(encoded).ok_or_else(|| failed("`content_base64` is not Base64.".into()))?,
        (_, Some(source)) => disk::read_input(&world.files, source, failed)?.to_vec(),
        _ => planned.optional_text("sensitive_content").unwrap_or(planned.text("content")).into(),
    };
    let path = planned.text("filename");
    disk::write(&mut world.files, path, &content).map_err(|obstacle| failed(obstacle.explain(path)))?;
    Ok(with_checksums(planned, &content))
}

/// A file with other content counts as gone, so the plan is to create it and not to update it.
fn refresh(world: &World, prior: &Value) -> Outcome<Option<Value>> {
    let path = prior.text("filename");
    match disk::read(&world.files, path) {
        Ok(content) => Ok((hex(&sha1(content)) == prior.text("id")).then(|| prior.clone())),
        Err(detail) if disk::is_folder(&world.files, &disk::locate(path)) => {
            Err(Problem::error(Code::ReadLocalFileError, detail))
        }
        Err(_) => Ok(None),
    }
}

fn read(world: &mut World, config: &Value) -> Outcome {
    let failed = |detail| Problem::error(Code::ReadLocalFileDataSourceError, detail);
    let content = disk::read_input(&world.files, config.text("filename"), failed)?;
    let texts = [("content", String::from_utf8_lossy(content)), ("content_base64", BASE64.encode(content).into())];
    Ok(with_checksums(config, content).with_texts(texts))
}

fn with_checksums(object: &Value, content: &[u8]) -> Value {
    let [md5, sha1, sha256, sha512, base64sha256, base64sha512] = checksums(content);
    object.with_texts([
        ("id", sha1.clone()),
        ("content_md5", md5),
        ("content_sha1", sha1),
        ("content_sha256", sha256),
        ("content_sha512", sha512),
        ("content_base64sha256", base64sha256),
        ("content_base64sha512", base64sha512),
    ])
}
