//! `.terraform.lock.hcl`, in which `init` records the version that it chose for each provider.
//!
//! Planpad installs nothing, so it never writes this file, and checks only the form of the checksums.
//! The errors are those of `init -backend=false`. Other commands put the same ones in one sentence, with no place.
//! OpenTofu: internal/depsfile/locks_file.go

use std::rc::Rc;

use super::decode::Decoder;
use super::version::{self, Requirement};
use super::{Table, files, provider_source};
use crate::address::ProviderSource;
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::dialect::Dialect;
use crate::eval::Context;
use crate::source::{Source, Span};
use crate::syntax::{self, Attribute, Block, Body, Ident, Shape};
use crate::value::{Type, convert};

/// Where it lies in the workspace. Only the root module has one.
pub const LOCK_FILE: &str = ".terraform.lock.hcl";

const FILE: Shape =
    Shape { attributes: &[], required: &[], blocks: &[("provider", &["source_addr"]), ("module", &["path"])] };
const PROVIDER: Shape =
    Shape { attributes: &["version", "constraints", "hashes"], required: &["version"], blocks: &[] };

/// The provider versions that a lock file selects. Empty if there is no such file, or if it has an error.
#[derive(Default)]
pub struct LockFile {
    providers: Table<ProviderSource, LockedVersion>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// The version of one provider that `init` chose.
pub struct LockedVersion {
    /// In normal form, such as `5.31.0`.
    pub version: Rc<str>,
    /// The `version` argument.
    pub span: Span,
    /// The whole `provider` block.
    pub block: Span,
}

impl LockFile {
    /// The version that OpenTofu would install.
    pub fn get(&self, source: &ProviderSource) -> Option<&LockedVersion> {
        self.providers.get(source).or_else(|| {
            // In a file that Terraform wrote, `init` moves HashiCorp's providers to its own registry and keeps
            // their versions.
            let is_moved = &*source.host == ProviderSource::DEFAULT_HOST && &*source.namespace == "hashicorp";
            let original = ProviderSource { host: "registry.terraform.io".into(), ..source.clone() };
            self.providers.get(&original).filter(|_| is_moved)
        })
    }

    /// Every provider that it locks.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&ProviderSource, &LockedVersion)> {
        self.providers.iter()
    }

    /// Reads the file at the run's expense.
    pub(super) fn read(cx: &Context, source: &Source) -> LockFile {
        let mut decoder = Decoder { cx, is_override: false, diagnostics: Vec::new() };
        let body = decoder.lock_body(source);
        let providers = if has_errors(&decoder.diagnostics) { Table::default() } else { decoder.locks(&body) };
        let mut diagnostics = decoder.diagnostics;
        let Some(first_error) = diagnostics.iter_mut().find(|found| found.is_error() && !found.is_echo) else {
            return LockFile { providers, diagnostics };
        };
        first_error.hints.push("Restore this file from version control, or delete it and run `init` again.".into());
        LockFile { providers: Table::default(), diagnostics }
    }
}

impl Decoder<'_> {
    fn lock_body(&mut self, source: &Source) -> Body {
        if let Some(body) = syntax::parse_plain_data(source) {
            return body;
        }
        // It is damaged, or someone has put expressions in it, which OpenTofu allows.
        let tree = files::parse(self.cx, source, false);
        self.diagnostics.extend(tree.diagnostics);
        tree.body
    }

    /// `module` blocks are kept for a later version of OpenTofu. Only its `init` mentions them.
    fn locks(&mut self, body: &Body) -> Table<ProviderSource, LockedVersion> {
        let mut locks: Table<ProviderSource, LockedVersion> = Table::default();
        for block in body.content(FILE, &mut self.diagnostics).blocks_of("provider") {
            let Some(source) = self.take(locked_source(&block.labels[0], self.cx.dialect)) else { continue };
            let Some(locked) = self.provider_lock(block) else { continue };
            match locks.get(&source) {
                Some(first) => self.report(
                    Diagnostic::error(block.kind.span, Code::DuplicateProviderLock)
                        .detail(format!("`{source}` has two blocks here, and only one version can be locked."))
                        .label(first.span, "first locked here"),
                ),
                None => drop(locks.insert(source, locked)),
            }
        }
        locks
    }

    fn provider_lock(&mut self, block: &Block) -> Option<LockedVersion> {
        let content = block.body.content(PROVIDER, &mut self.diagnostics);
        let locked = content.attribute("version").and_then(|argument| self.locked_version(argument, block.span));
        if let (Some(argument), Some(text)) = (content.attribute("constraints"), self.text(&content, "constraints")) {
            self.take(check_constraints(&text, argument.value.span));
        }
        if let Some(argument) = content.attribute("hashes") {
            self.check_hashes(argument);
        }
        locked
    }

    fn locked_version(&mut self, argument: &Attribute, block: Span) -> Option<LockedVersion> {
        let span = argument.value.span;
        let value = self.constant(&argument.value)?;
        if value.is_null() {
            let error = Diagnostic::error(span, Code::MissingRequiredArgument).detail("`version` must be set here.");
            return self.refuse(&argument.value, error);
        }
        let text = self.take(super::decode::suitable(argument, &value, &Type::String))?.as_shared_str()?.clone();
        let detail = match version::normal_form(&text) {
            Some(normal) if normal == *text => {
                return Some(LockedVersion { version: text, span: argument.span, block });
            }
            Some(normal) => format!("In a lock file, this version must be written `{normal}`."),
            None => "A locked version is one exact version, such as `5.31.0`.".to_owned(),
        };
        self.refuse(&argument.value, Diagnostic::error(span, Code::InvalidProviderVersionNumber).detail(detail))
    }

    fn check_hashes(&mut self, argument: &Attribute) {
        if argument.value.as_list().is_some_and(<[_]>::is_empty) {
            self.report(
                Diagnostic::error(argument.value.span, Code::InvalidProviderHashSet)
                    .detail("`hashes` must have at least one item, or be left out."),
            );
        }
        for item in self.list(&argument.value) {
            let Some(value) = self.constant(item) else { continue };
            let text = convert(&value, &Type::String).ok();
            let code = match text.as_ref().and_then(|text| text.as_str()) {
                Some(hash) if hash.find(':').is_some_and(|colon| colon > 0) => continue,
                Some(_) => Code::InvalidProviderHashString,
                None => Code::UnsuitableValueType,
            };
            let detail = "A hash is a string that starts with its scheme, such as `h1:` or `zh:`.";
            self.report(Diagnostic::error(item.span, code).detail(detail));
        }
    }
}

fn locked_source(label: &Ident, dialect: Dialect) -> Result<ProviderSource, Diagnostic> {
    let invalid = |detail: &str| Diagnostic::error(label.span, Code::InvalidProviderSourceAddress).detail(detail);
    let source = provider_source::parse(&label.name, label.span, dialect)
        .map_err(|_| invalid("A lock file names a provider as `HOSTNAME/NAMESPACE/TYPE`."))?;
    if (&*source.host, &*source.namespace) == ("terraform.io", "builtin") {
        return Err(invalid("A built-in provider comes with the tool itself, and has no version to lock."));
    }
    if &*source.namespace == "-" {
        return Err(invalid("A provider whose namespace is not known cannot be locked."));
    }
    let normal = source.spelled_in(dialect).to_string();
    if normal != *label.name {
        return Err(Diagnostic::error(label.span, Code::NonNormalizedProviderSourceAddress)
            .detail(format!("In a lock file, this provider must be written `{normal}`.")));
    }
    Ok(source)
}

fn check_constraints(text: &Rc<str>, span: Span) -> Result<(), Diagnostic> {
    if text.is_empty() {
        return Ok(());
    }
    let detail = match Requirement::parse(text, span, span).map(|requirement| requirement.normal_form()) {
        Ok(normal) if normal == **text => return Ok(()),
        Ok(normal) => format!("In a lock file, these constraints must be written `{normal}`."),
        Err(malformed) => malformed.detail.clone(),
    };
    Err(Diagnostic::error(span, Code::InvalidProviderVersionConstraints).detail(detail))
}
