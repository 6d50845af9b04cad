//! The engine as a native program, for a quick loop without the wasm build.
//!
//! `planpad-native FOLDER [-dialect=NAME] COMMAND...` runs a command on a folder's files and writes nothing.
//! `planpad-native FOLDER ask TOPIC.NAME JSON` answers one of the page's queries about them.
//! With no arguments it answers one JSON request a line, which is how `conform check --native` drives it.
//! There, `{"ask": {"TOPIC.NAME": JSON}}` is a query that needs no analysis.
//! `{"probe": JSON}` asks for one plan of one provider.

use std::io::BufRead;
use std::path::Path;
use std::process::ExitCode;

use planpad_core::dialect::Dialect;
use planpad_core::source::Files;
use planpad_core::workspace::{Request, Response};
use planpad_native::{Engine, Outcome};
use serde_json::{Value, json};

fn main() -> Outcome<ExitCode> {
    let mut engine = Engine::default();
    let mut arguments = std::env::args().skip(1);
    let Some(folder) = arguments.next() else { return serve(&mut engine).map(|()| ExitCode::SUCCESS) };
    let mut files = Files::new();
    read_folder(Path::new(&folder), "", &mut files)?;
    let mut args: Vec<String> = arguments.collect();
    let mut dialect = Dialect::default();
    if let Some(name) = args.first().and_then(|flag| flag.strip_prefix("-dialect=")) {
        dialect = serde_json::from_value(json!(name))?;
        args.remove(0);
    }
    if let [ask, name, argument] = &args[..]
        && ask == "ask"
    {
        let request = Request { files, args: vec!["plan".to_owned()], dialect, ..Request::default() };
        let reply = engine.with_tables(|workspace| {
            workspace.analyze(request.clone());
            workspace.ask(serde_json::from_str(&format!("{{{name:?}: {argument}}}"))?)
        })?;
        println!("{}", reply?);
        return Ok(ExitCode::SUCCESS);
    }
    let response =
        engine.run(Request { files, args, dialect, env: std::env::vars().collect(), ..Request::default() })?;
    print!("{}", response.text);
    for diagnostic in response.diagnostics.iter().chain(&response.advice) {
        let place = diagnostic
            .range
            .as_ref()
            .map(|range| format!("{}:{}: ", range.filename, range.start.line))
            .unwrap_or_default();
        eprintln!("{place}{}: {}\n  {}", diagnostic.severity, diagnostic.summary, diagnostic.detail);
        diagnostic
            .labels
            .iter()
            .for_each(|label| eprintln!("  {}:{}: {}", label.range.filename, label.range.start.line, label.message));
        diagnostic.hints.iter().for_each(|hint| eprintln!("  {hint}"));
    }
    Ok(if response.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn serve(engine: &mut Engine) -> Outcome<()> {
    for line in std::io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        if let Some(query) = request.get("ask") {
            println!("{}", engine.with_tables(|workspace| workspace.ask(serde_json::from_value(query.clone())?))??);
            continue;
        }
        if let Some(probe) = request.get("probe") {
            println!("{}", engine.probe(probe).unwrap_or_else(|fault| json!({ "fault": fault.to_string() })));
            continue;
        }
        let files = request["files"].as_object().into_iter().flatten();
        let files =
            files.map(|(path, text)| (path.clone(), text.as_str().unwrap_or_default().as_bytes().into())).collect();
        let response = engine.run(Request {
            files,
            args: serde_json::from_value(request["args"].clone())?,
            dialect: serde_json::from_value::<Option<Dialect>>(request["dialect"].clone())?.unwrap_or_default(),
            ..Request::default()
        })?;
        println!("{}", to_json(&response)?);
    }
    Ok(())
}

fn to_json(response: &Response) -> Outcome<Value> {
    let mut result = serde_json::to_value(response)?;
    result["wrote"] = response
        .wrote
        .iter()
        .map(|(path, bytes)| (path.clone(), json!(bytes.as_deref().map(String::from_utf8_lossy))))
        .collect();
    // As text, for JavaScript to parse: a plan can nest deeper than this parser goes.
    result["plan"] = json!(response.plan.as_ref().map(|plan| plan.json()));
    Ok(result)
}

fn read_folder(folder: &Path, prefix: &str, files: &mut Files) -> Outcome<()> {
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
        if !path.is_dir() {
            files.insert(name, std::fs::read(&path)?.into());
        } else if name != ".git" && name != ".terraform/providers" {
            read_folder(&path, &format!("{name}/"), files)?;
        }
    }
    Ok(())
}
