//! hashicorp/template, which `templatefile` has replaced: it renders a string, or every file of a folder.

use planpad_language::diagnostic::Code;
use planpad_language::provider::{Problem, World};
use planpad_language::source::Bytes;
use planpad_language::value::{Type, Value};

use super::evaluate::Evaluator;
use super::{LocalHooks, Outcome, cloudinit};
use crate::disk;
use crate::encoding::{hex, sha1, sha256};
use crate::object::Object;

/// The hook `template.NAME`.
#[inline(never)]
pub fn hooks(name: &str) -> Option<LocalHooks> {
    Some(match name {
        "file" => LocalHooks {
            create_fuel: |world, config| fuel(world, |evaluator| rendered(evaluator, config).is_ok()),
            ..LocalHooks::creating(render_file).without_update()
        },
        "dir" => LocalHooks {
            create_fuel: |world, config| fuel(world, |evaluator| rendered_folder(evaluator, world, config).is_ok()),
            read: |world, prior| Ok(disk::is_folder(&world.files, &destination(prior)).then(|| prior.clone())),
            delete: delete_folder,
            ..LocalHooks::creating(render_folder).without_update()
        },
        "cloudinit" => LocalHooks { create: render_cloudinit, ..cloudinit::hooks() },
        _ => return None,
    })
}

/// A template can do any amount of work, which only rendering it shows.
fn fuel(world: &World, render: impl FnOnce(&Evaluator) -> bool) -> usize {
    let evaluator = Evaluator::new(world);
    render(&evaluator);
    evaluator.spent()
}

fn variables(config: &Value) -> Value {
    config.get("vars").cloned().unwrap_or_else(|| Value::null(Type::Dynamic))
}

fn rendered(evaluator: &Evaluator, config: &Value) -> Outcome<String> {
    evaluator.text(config.text("template").as_bytes(), &variables(config))
}

fn render_file(world: &mut World, config: &Value) -> Outcome {
    let text = rendered(&Evaluator::new(world), config)?;
    Ok(config.with_texts([("id", hex(&sha256(text.as_bytes()))), ("rendered", text)]))
}

/// Each file's path from the folder, and its text.
fn rendered_folder(evaluator: &Evaluator, world: &World, config: &Value) -> Outcome<Vec<(String, String)>> {
    let source = disk::find(&world.files, config.text("source_dir"));
    if !disk::is_folder(&world.files, &source) {
        let summary = format!("could not read {}", config.text("source_dir"));
        return Err(Problem::error(Code::ProviderMessage.with(&[&summary]), "The workspace has no such folder."));
    }
    let render = |(path, content): (&str, &Bytes)| {
        let key = if source == "." { path.to_owned() } else { format!("{source}/{path}") };
        let content: &[u8] = world.files.read(&key).unwrap_or(content);
        Ok((path.to_owned(), evaluator.text(content, &variables(config))?))
    };
    disk::under(&world.files, &source).map(render).collect()
}

fn render_folder(world: &mut World, config: &Value) -> Outcome {
    let mut all = String::new();
    for (path, text) in rendered_folder(&Evaluator::new(world), world, config)? {
        let path = format!("{}/{path}", config.text("destination_dir"));
        disk::write(&mut world.files, &path, text.as_bytes()).map_err(|obstacle| {
            Problem::error(Code::ProviderMessage.with(&[&"cannot write"]), obstacle.explain(&path))
        })?;
        all += &text;
    }
    Ok(config.with_texts([("id", hex(&sha1(all.as_bytes())))]))
}

fn destination(object: &Value) -> String {
    disk::locate(object.text("destination_dir"))
}

/// Only the files that a template was rendered to. The real provider removes the whole folder, whatever else it holds.
fn delete_folder(world: &mut World, prior: &Value) {
    let (source, destination) = (disk::find(&world.files, prior.text("source_dir")), destination(prior));
    let written: Vec<_> = disk::under(&world.files, &source).map(|(path, _)| format!("{destination}/{path}")).collect();
    for path in written.iter().filter(|_| source != destination) {
        world.files.remove(path);
    }
}

/// The document is that of the provider `cloudinit`, which has more arguments and stores their defaults.
fn render_cloudinit(world: &mut World, config: &Value) -> Outcome {
    let parts = config.get("part").cloned().unwrap_or_else(|| Value::tuple(Vec::new()));
    let or = |part: &Value, name, default: &str| {
        Value::string(part.optional_text(name).filter(|text| !text.is_empty()).unwrap_or(default))
    };
    let typed = parts.map_children(|part| part.with([("content_type", or(part, "content_type", "text/plain"))]));
    let flag = |name| (name, Value::bool(config.flag(name)));
    let (unset, boundary) = (Value::string(""), Value::string("MIMEBOUNDARY"));
    let full = [
        flag("gzip"),
        flag("base64_encode"),
        ("part", typed),
        ("boundary", boundary),
        ("id", unset.clone()),
        ("rendered", unset),
    ];
    let made = (cloudinit::hooks().create)(world, &Value::object(full))?;
    let stored =
        |part: &Value| part.with(["content_type", "filename", "merge_type"].map(|name| (name, or(part, name, ""))));
    let config = config.with([("part", parts.map_children(stored))]);
    Ok(config.with_texts([("id", made.text("id")), ("rendered", made.text("rendered"))]))
}
