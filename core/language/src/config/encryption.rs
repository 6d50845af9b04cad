//! The `encryption` block. Its outline and its references are checked, and nothing is ever encrypted.

use std::rc::Rc;

use super::decode::{Decoder, references};
use super::early::Early;
use super::merge::Folder;
use super::{ModuleId, Table};
use crate::diagnostic::{Code, Diagnostic, Headline};
use crate::source::Span;
use crate::syntax::{Block, Body, Content, Expr, Shape, StepKind, Traversal};

#[derive(Clone)]
pub struct Encryption {
    pub header: Span,
    /// By type and name.
    key_providers: Table<(Rc<str>, Rc<str>), Block>,
    methods: Table<(Rc<str>, Rc<str>), Block>,
    /// `state`, `plan` and each remote state.
    targets: Table<String, Target>,
}

#[derive(Clone, Default)]
struct Target {
    /// Its own `method` and then each fallback's, or the place where one is missing.
    methods: Vec<Result<Rc<Expr>, Span>>,
    enforced: bool,
}

const ENCRYPTION: Shape = Shape {
    attributes: &[],
    required: &[],
    blocks: &[
        ("key_provider", &["type", "name"]),
        ("method", &["type", "name"]),
        ("state", &[]),
        ("plan", &[]),
        ("remote_state_data_sources", &[]),
    ],
};

const REMOTE: Shape =
    Shape { attributes: &[], required: &[], blocks: &[("default", &[]), ("remote_state_data_source", &["name"])] };

const TARGET: Shape = Shape { attributes: &["method"], required: &[], blocks: &[("fallback", &[])] };

const KEY_PROVIDERS: [&str; 6] = ["aws_kms", "azure_vault", "external", "gcp_kms", "openbao", "pbkdf2"];
const METHODS: [&str; 3] = ["aes_gcm", "external", "unencrypted"];

impl Encryption {
    /// Reads an `encryption` block. `None` if it has an error.
    pub fn decode(decoder: &mut Decoder, block: &Block) -> Option<Encryption> {
        let start = decoder.mark();
        let content = decoder.content("encryption", &block.body, ENCRYPTION);
        let mut targets = Table::default();
        for kind in ["state", "plan"] {
            let shape = Shape { attributes: &["method", "enforced"], ..TARGET };
            if let Some(target) = decoder.single(&content, kind) {
                targets.insert(kind.to_owned(), read_target(decoder, target, shape));
            }
        }
        if let Some(remote) = decoder.single(&content, "remote_state_data_sources") {
            let remote = decoder.content("encryption", &remote.body, REMOTE);
            if let Some(target) = decoder.single(&remote, "default") {
                targets.insert("default".to_owned(), read_target(decoder, target, TARGET));
            }
            for target in remote.blocks_of("remote_state_data_source") {
                let name = format!("source.{}", target.labels[0].name);
                let earlier = targets.insert(name, read_target(decoder, target, TARGET));
                if earlier.is_some() {
                    decoder.report(duplicate(block, "remote_data_source", target));
                }
            }
        }
        let key_providers = named(decoder, block, &content, "key_provider", "key provider");
        let methods = named(decoder, block, &content, "method", "encryption method");
        (!decoder.is_broken(block, start)).then_some(Encryption {
            header: block.header,
            key_providers,
            methods,
            targets,
        })
    }

    /// This block as `other`, from an override file, changes it. An override cannot turn `enforced` off.
    pub fn overridden_by(mut self, other: &Encryption) -> Encryption {
        for (merged, others) in [(&mut self.key_providers, &other.key_providers), (&mut self.methods, &other.methods)] {
            for (name, block) in others {
                merged
                    .entry(name.clone())
                    .and_modify(|base| base.body = base.body.overridden_by(&block.body))
                    .or_insert_with(|| block.clone());
            }
        }
        for (name, target) in &other.targets {
            let merged = self.targets.entry(name.clone()).or_insert_with(|| target.clone());
            merged.enforced |= target.enforced;
            if target.methods.iter().all(Result::is_ok) {
                merged.methods.clone_from(&target.methods);
            }
        }
        self
    }

    /// Checks `method` and the key providers that it leads to. OpenTofu looks at no others.
    fn check_method(&self, method: &Expr, enforced: bool, early: &mut Early, diagnostics: &mut Vec<Diagnostic>) {
        let Some(traversal) = method.as_traversal() else { return diagnostics.push(not_a_method(method.span)) };
        let Some(name) =
            name_of(&traversal).filter(|_| &*traversal.root.name == "method" && traversal.steps.len() == 2)
        else {
            return diagnostics.push(
                Diagnostic::error(method.span, Code::InvalidEncryptionMethodIdentifier)
                    .detail("A method is named as `method.TYPE.NAME`."),
            );
        };
        let Some(block) = self.methods.get(&name) else {
            return diagnostics.push(undeclared("encryption method", "method", &name, method.span));
        };
        if !METHODS.contains(&&*name.0) {
            let headline = Code::ErrorFetchingEncryptionMethod.with(&[&name.0]);
            return diagnostics.push(unknown_type(block, headline, &METHODS));
        }
        if enforced && &*name.0 == "unencrypted" {
            diagnostics.push(
                Diagnostic::error(self.header, Code::UnencryptedMethodIsForbidden)
                    .detail("`enforced = true` rules out a method that writes plain text.")
                    .label(method.span, "used here"),
            );
        }
        let mut needed = Table::default();
        self.check_body(&block.body, block.header, &mut needed, early, diagnostics);
        let mut at = 0;
        while let Some((_, &block)) = needed.get_index(at) {
            match KEY_PROVIDERS.contains(&&*block.labels[0].name) {
                true => self.check_body(&block.body, block.header, &mut needed, early, diagnostics),
                false => diagnostics.push(unknown_type(
                    block,
                    Code::ErrorFetchingKeyProvider.with(&[&block.labels[0].name]),
                    &KEY_PROVIDERS,
                )),
            }
            at += 1;
        }
    }

    /// Adds the key providers that `body` refers to to `needed`, and evaluates the arguments that refer to none.
    fn check_body<'e>(
        &'e self,
        body: &Body,
        header: Span,
        needed: &mut Table<Span, &'e Block>,
        early: &mut Early,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        body.each_expression(&mut |argument, _| {
            let mut keys = references(&argument.value);
            keys.retain(|traversal| &*traversal.root.name == "key_provider");
            if keys.is_empty() {
                early.evaluate(ModuleId::ROOT, &argument.value, header, "State encryption", diagnostics);
            }
            for (name, span) in keys.into_iter().filter_map(|key| Some((name_of(key)?, key.span()))) {
                match self.key_providers.get(&name) {
                    Some(block) => drop(needed.insert(block.labels[1].span, block)),
                    None => diagnostics.push(undeclared("key provider", "key_provider", &name, span)),
                }
            }
        });
    }
}

/// `validate` does not follow the references, so errors go to `on_init`.
pub fn check(root: &Folder, early: &mut Early, advice: &mut Vec<Diagnostic>, on_init: &mut Vec<Diagnostic>) {
    let Some(encryption) = &root.encryption else { return };
    advice.push(Diagnostic::advice(encryption.header, Code::StateIsNotEncrypted).detail(
        "Planpad checks this block's outline and references, but derives no key. It writes the state as plain text.",
    ));
    if let Some(block) = encryption.methods.values().find(|block| &*block.labels[0].name == "unencrypted") {
        on_init.push(
            Diagnostic::warning(encryption.header, Code::UnencryptedMethodConfigured)
                .detail("This method reads and writes plain text. It is meant only for moving to or from encryption.")
                .label(block.header, "declared here"),
        );
    }
    for target in ["state", "plan"].iter().filter_map(|name| encryption.targets.get(*name)) {
        for method in &target.methods {
            match method {
                Ok(method) => encryption.check_method(method, target.enforced, early, on_init),
                Err(span) => on_init.push(not_a_method(*span)),
            }
        }
    }
}

fn read_target(decoder: &mut Decoder, block: &Block, mut shape: Shape) -> Target {
    let mut target = Target::default();
    let mut next = Some(block.body.clone());
    while let Some(body) = next {
        let content = decoder.content("encryption", &body, shape);
        target.enforced |= decoder.flag(&content, "enforced").unwrap_or(false);
        target
            .methods
            .push(content.attribute("method").map(|method| method.value.clone()).ok_or(body.missing_item_span()));
        next = decoder.single(&content, "fallback").map(|fallback| fallback.body.clone());
        shape = TARGET;
    }
    target
}

fn named(
    decoder: &mut Decoder,
    outer: &Block,
    content: &Content,
    kind: &str,
    noun: &str,
) -> Table<(Rc<str>, Rc<str>), Block> {
    let mut blocks = Table::default();
    for block in content.blocks_of(kind) {
        for (label, part) in block.labels.iter().zip(["type", "name"]) {
            if label.name.is_empty() || !label.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-') {
                let error = Diagnostic::error(label.span, Code::InvalidEncryptionLabel.with(&[&noun, &part]));
                decoder.report(error.detail("This label can hold only ASCII letters, digits, `_` and `-`."));
            }
        }
        if blocks.insert((block.labels[0].name.clone(), block.labels[1].name.clone()), block.clone()).is_some() {
            decoder.report(duplicate(outer, kind, block));
        }
    }
    blocks
}

fn name_of(traversal: &Traversal) -> Option<(Rc<str>, Rc<str>)> {
    let word = |at: usize| match &traversal.steps.get(at)?.kind {
        StepKind::Attribute(name) => Some(name.clone()),
        StepKind::Index(key) => key.as_shared_str().cloned(),
    };
    word(0).zip(word(1))
}

fn duplicate(outer: &Block, kind: &str, second: &Block) -> Diagnostic {
    let labels: Vec<&str> = second.labels.iter().map(|label| &*label.name).collect();
    Diagnostic::error(outer.header, Code::DuplicateEncryptionBlock.with(&[&kind]))
        .detail(format!("This block declares `{}.{}` twice.", second.kind.name, labels.join(".")))
        .label(second.header, "the second one")
}

fn not_a_method(span: Span) -> Diagnostic {
    Diagnostic::error(span, Code::InvalidExpression).detail("`method` must be set here, to a bare `method.TYPE.NAME`.")
}

fn undeclared(noun: &str, kind: &str, (ty, name): &(Rc<str>, Rc<str>), span: Span) -> Diagnostic {
    Diagnostic::error(span, Code::UndeclaredEncryptionBlock.with(&[&noun]))
        .detail(format!("The `encryption` block has no `{kind} \"{ty}\" \"{name}\"` block."))
}

fn unknown_type(block: &Block, headline: Headline, known: &[&str]) -> Diagnostic {
    Diagnostic::error(block.header, headline).detail(format!(
        "The types of `{}` are `{}`.",
        block.kind.name,
        known.join("`, `")
    ))
}
