//! Ranges that the loaded configuration does not keep, looked up in the text when a link needs one.

use std::collections::BTreeMap;

use planpad_language::address::ResourceInstance;
use planpad_language::source::Span;
use planpad_language::syntax;
use planpad_language::value::PathStep;
use serde_json::value::RawValue;

use super::trace::Tracer;

impl Tracer<'_> {
    /// The argument `name` of the block at `header`, or of its `lifecycle`. Where that is not found, the header.
    pub(super) fn argument_in(&self, header: Span, name: &str) -> Span {
        let source = self.cx.sources.get(header.file);
        let mut found = header;
        if !source.is_json() {
            syntax::parse_file(&source).0.each_expression(&mut |attribute, blocks| match blocks {
                [block, inner @ ..]
                    if block.header == header
                        && &*attribute.name.name == name
                        && inner.iter().all(|nested| &*nested.kind.name == "lifecycle") =>
                {
                    found = attribute.span;
                }
                _ => {}
            });
        }
        found
    }

    /// The whole line of a variables file that has `value`.
    pub(super) fn assignment_of(&self, value: Span) -> Span {
        let source = self.cx.sources.get(value.file);
        if source.is_json() { value } else { with_name(&syntax::parse_file(&source).0, value) }
    }

    /// What is written for `path`, or else the instance's block, or else its entry in the state.
    pub(super) fn place_of(&self, address: &ResourceInstance, path: &[PathStep]) -> Option<Span> {
        let Some(id) = self.node_of(address) else { return self.in_state(address) };
        let block = self.graph.block(self.config, id);
        let site = self.spot_of(address, path.to_vec()).filter(|_| !path.is_empty()).map(|spot| self.site(&spot));
        let written = site.as_ref().and_then(|site| match &site.written[..] {
            [] => None,
            [(expr, rest)] => Some(site.narrow(self.walk, expr, rest, false).0.span),
            [(first, _), .., (last, _)] => Some(if first.span.file == last.span.file {
                with_name(&block.body, first.span).to(last.span)
            } else {
                last.span
            }),
        });
        Some(written.map_or(block.header, |value| with_name(&block.body, value)))
    }

    /// The name of its resource in the state file.
    pub(super) fn in_state(&self, address: &ResourceInstance) -> Option<Span> {
        let stored = self.planner.moves.origins.get(address).unwrap_or(address);
        let wanted = [
            ("module", stored.module.to_string()),
            ("mode", stored.resource.mode.name().to_owned()),
            ("type", stored.resource.type_name.to_string()),
            ("name", stored.resource.name.to_string()),
        ];
        let found = self.find_in_state(&|file| {
            let resources: Vec<&RawValue> = serde_json::from_str(file.get("resources")?.get()).ok()?;
            resources.into_iter().filter_map(|raw_resource| fields(raw_resource.get())).find_map(|resource| {
                let text =
                    |name: &str| resource.get(name).and_then(|raw| serde_json::from_str::<String>(raw.get()).ok());
                wanted
                    .iter()
                    .all(|(name, value)| text(name).unwrap_or_default() == *value)
                    .then(|| resource.get("name").copied())?
            })
        });
        found.or_else(|| self.node_of(address).map(|id| self.graph.block(self.config, id).header))
    }

    /// Where the state file records the root output `name`.
    pub(super) fn output_in_state(&self, name: &str) -> Option<Span> {
        self.find_in_state(&|file| fields(file.get("outputs")?.get())?.get(name).copied())
    }

    /// Of an object only the opening brace, since it may hold a secret.
    fn find_in_state(&self, find: &dyn for<'t> Fn(&Fields<'t>) -> Option<&'t RawValue>) -> Option<Span> {
        let source = self.cx.sources.get(self.cx.causes.state_file.get()?);
        let file = std::str::from_utf8(&source.bytes).ok()?;
        let text = find(&fields(file)?)?.get();
        // A raw value is a slice of the file's own text, so the distance between the pointers is its offset.
        let start = text.as_ptr().addr() - file.as_ptr().addr();
        Some(Span::new(source.id, start, start + if text.starts_with('{') { 1 } else { text.len() }))
    }
}

/// If `value` is the whole value of an argument, that argument.
fn with_name(body: &syntax::Body, value: Span) -> Span {
    let mut found = value;
    body.each_expression(&mut |attribute, _| {
        if attribute.value.span == value {
            found = attribute.span;
        }
    });
    found
}

type Fields<'t> = BTreeMap<String, &'t RawValue>;

fn fields(text: &str) -> Option<Fields<'_>> {
    serde_json::from_str(text).ok()
}
