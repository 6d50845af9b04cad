//! Judges the blocks of a configuration file, a test file or a state.
//!
//! The shapes here list what is harmless, and not what is valid. They are apart from the decoder's on purpose: a block
//! that the language gains must be a reason to ask until someone adds it here.

use planpad_language::config::{ModuleSource, parse_module_source};
use planpad_language::source::clean_path;
use planpad_language::syntax::{Block, Body, Content, Ident, Shape};

use super::{Concern, providers};
use crate::scenario::plain_string;

const NOTHING: Shape = Shape { attributes: &[], required: &[], blocks: &[] };
const FILE: Shape = Shape {
    blocks: &[
        ("terraform", &[]),
        ("provider", &["name"]),
        ("variable", &["name"]),
        ("locals", &[]),
        ("output", &["name"]),
        ("module", &["name"]),
        ("resource", &["type", "name"]),
        ("data", &["type", "name"]),
        ("ephemeral", &["type", "name"]),
        ("check", &["name"]),
        ("moved", &[]),
        ("removed", &[]),
        ("import", &[]),
    ],
    ..NOTHING
};
/// Without `backend`, `cloud` and `encryption`, whose key providers call services and run programs.
const SETTINGS: Shape = Shape { attributes: &["required_version"], blocks: &[("required_providers", &[])], ..NOTHING };
const CHECK: Shape = Shape { blocks: &[("data", &["type", "name"]), ("assert", &[])], ..NOTHING };
/// Without `provisioner`.
const REMOVED: Shape = Shape { attributes: &["from"], blocks: &[("lifecycle", &[])], ..NOTHING };
const IMPORT: Shape = Shape { attributes: &["to", "id", "identity", "for_each", "provider"], ..NOTHING };
const TEST: Shape = Shape {
    blocks: &[
        ("run", &["name"]),
        ("test", &[]),
        ("variable", &["name"]),
        ("variables", &[]),
        ("provider", &["name"]),
        ("mock_provider", &["name"]),
        ("override_resource", &[]),
        ("override_data", &[]),
        ("override_module", &[]),
    ],
    ..NOTHING
};
const RUN: Shape = Shape {
    attributes: &["command", "providers", "expect_failures", "state_key", "parallel"],
    blocks: &[
        ("assert", &[]),
        ("variables", &[]),
        ("plan_options", &[]),
        ("module", &[]),
        ("override_resource", &[]),
        ("override_data", &[]),
        ("override_module", &[]),
    ],
    ..NOTHING
};
/// Version 4, not encrypted. OpenTofu would also read `Resources`, so no unknown property may pass.
const STATE: Shape = Shape {
    attributes: &["version", "terraform_version", "serial", "lineage", "outputs", "check_results"],
    blocks: &[("resources", &[])],
    ..NOTHING
};
const STORED_RESOURCE: Shape = Shape {
    attributes: &["module", "mode", "type", "name", "each", "provider"],
    required: &["type", "provider"],
    blocks: &[("instances", &[])],
};

/// A configuration file in `folder`.
pub fn configuration(body: &Body, folder: &str) -> Result<(), Concern> {
    for block in only(body, FILE)?.blocks {
        match &*block.kind.name {
            "terraform" => settings(&block)?,
            "provider" => providers::local_name(&block.labels[0])?,
            "module" => module_call(&block, folder)?,
            "resource" | "data" | "ephemeral" => resource(&block)?,
            "check" => only(&block.body, CHECK)?.blocks_of("data").try_for_each(resource)?,
            "removed" => drop(only(&block.body, REMOVED)?),
            "import" => import(&block)?,
            _ => {}
        }
    }
    Ok(())
}

/// A test file. A mock is no excuse for a real provider, since other commands and other runs use the real one.
pub fn test(body: &Body) -> Result<(), Concern> {
    for block in only(body, TEST)?.blocks {
        match &*block.kind.name {
            "provider" | "mock_provider" => providers::local_name(&block.labels[0])?,
            "run" => {
                let run = only(&block.body, RUN)?;
                passed_providers(&run)?;
                // Its source is a path from the root module, wherever the test file is.
                run.blocks_of("module").try_for_each(|call| module_call(call, "."))?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// A state. OpenTofu installs its providers, and destroys its objects that the configuration lacks.
pub fn state(body: &Body) -> Result<(), Concern> {
    for stored in only(body, STATE)?.blocks {
        let content = only(&stored.body, STORED_RESOURCE)?;
        if let Some(provider) = content.attribute("provider") {
            providers::stored(&provider.value)?;
        }
        if let Some(type_name) = content.attribute("type") {
            let name = plain_string(&type_name.value).unwrap_or_default().into();
            providers::resource_type(&Ident { name, span: type_name.span })?;
        }
        let mut fields = content.blocks.iter().flat_map(|instance| instance.body.attribute_names());
        if let Some(field) = fields.find(|field| field.name.eq_ignore_ascii_case("provider")) {
            return Err(Concern::new(field.span, "gives an instance a provider of its own"));
        }
    }
    Ok(())
}

/// Whether a configuration file has a `backend` or `cloud` block, or settings that cannot be read.
pub fn may_have_backend(body: &Body) -> bool {
    let Ok(content) = among(body, Shape { blocks: &[("terraform", &[])], ..NOTHING }) else { return true };
    content.blocks.iter().any(|settings| mentions(&settings.body, "backend") || mentions(&settings.body, "cloud"))
}

fn settings(block: &Block) -> Result<(), Concern> {
    for requirements in only(&block.body, SETTINGS)?.blocks {
        let mut mistakes = Vec::new();
        requirements.body.just_attributes(&mut mistakes).iter().try_for_each(providers::requirement)?;
        if !mistakes.is_empty() {
            return Err(Concern::new(requirements.header, "has requirements that Planpad cannot check"));
        }
    }
    Ok(())
}

fn resource(block: &Block) -> Result<(), Concern> {
    providers::resource_type(&block.labels[0])?;
    if mentions(&block.body, "provisioner") {
        return Err(Concern::new(block.header, "has a provisioner"));
    }
    let chosen = among(&block.body, Shape { attributes: &["provider"], ..NOTHING })?.attributes;
    chosen.iter().try_for_each(|provider| providers::reference(&provider.value))
}

fn import(block: &Block) -> Result<(), Concern> {
    only(&block.body, IMPORT)?.attributes.iter().try_for_each(|argument| match &*argument.name.name {
        "to" => providers::import_target(&argument.value),
        "provider" => providers::reference(&argument.value),
        _ => Ok(()),
    })
}

/// A module inside the script's folder needs no following, since all files there are judged anyway.
fn module_call(block: &Block, folder: &str) -> Result<(), Concern> {
    let content = among(&block.body, Shape { attributes: &["source", "providers"], ..NOTHING })?;
    passed_providers(&content)?;
    // A block in an override file may leave the source as it is.
    let Some(source) = content.attribute("source") else { return Ok(()) };
    let is_inside = match plain_string(&source.value).map(|text| parse_module_source(text, false, source.span)) {
        Some(Ok(ModuleSource::Local(path))) => !clean_path(&format!("{folder}/{path}")).starts_with(".."),
        _ => false,
    };
    if is_inside { Ok(()) } else { Err(Concern::new(source.span, "calls a module that may be outside the scenario")) }
}

fn passed_providers(content: &Content) -> Result<(), Concern> {
    let Some(passed) = content.attribute("providers") else { return Ok(()) };
    let items = passed.value.as_map().ok_or_else(|| Concern::new(passed.span, "passes unknown providers"))?;
    items.iter().try_for_each(|item| providers::reference(&item.value))
}

/// Whether the body has a block or an argument of this name. JSON cannot tell the two apart.
fn mentions(body: &Body, name: &str) -> bool {
    body.has_block(name) || body.attribute_names().iter().any(|argument| &*argument.name == name)
}

/// The content of a body that may hold nothing but what `shape` lists.
fn only(body: &Body, shape: Shape) -> Result<Content, Concern> {
    let (content, rest) = split(body, shape)?;
    let blocks = rest.block_kinds().into_iter().map(|(kind, _)| kind);
    if let Some(other) = rest.attribute_names().into_iter().chain(blocks).next() {
        return Err(Concern::new(other.span, format!("has `{}`", other.name)));
    }
    Ok(content)
}

/// What `shape` lists, in a body that may hold more.
fn among(body: &Body, shape: Shape) -> Result<Content, Concern> {
    Ok(split(body, shape)?.0)
}

fn split(body: &Body, shape: Shape) -> Result<(Content, Body), Concern> {
    let mut mistakes = Vec::new();
    let parts = body.partial_content(shape, &mut mistakes);
    match mistakes.first() {
        Some(mistake) => Err(Concern::new(mistake.span.unwrap_or(body.missing_item_span()), "is not well formed")),
        None => Ok(parts),
    }
}
