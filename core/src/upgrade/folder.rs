//! Reads a folder's files as Terraform 0.11, with what the modules that it calls and its callers tell of it.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::config::files;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::limits;
use planpad_language::source::{FileKind, Source, Span, clean_path};
use planpad_language::syntax::{self, ExprKind};

use super::facts::{Facts, shape};
use super::hcl1::{self, File, Item, Node};
use super::{Failure, Upgrader};

/// Levels of called modules whose outputs' types are worked out.
const DEPTH: usize = 3;

pub struct OldFile {
    pub source: Rc<Source>,
    /// Without a BOM, and with LF line ends, as Terraform 0.11 read it.
    pub text: String,
    pub parsed: Result<File, Failure>,
    /// Where today's parser finds errors.
    pub errors: Vec<usize>,
}

impl OldFile {
    /// Its top-level items. Empty if it did not parse.
    pub fn items(&self) -> &[Item] {
        self.parsed.as_ref().map_or(&[], |file| &file.items)
    }

    /// `failure`, placed in the file as it is saved.
    pub fn diagnostic(&self, failure: &Failure) -> Diagnostic {
        Diagnostic::error(self.line_from(failure.at), failure.headline.clone()).detail(failure.detail.clone())
    }

    /// From a place in [`OldFile::text`] to the end of its line, in the file as it is saved.
    pub fn line_from(&self, at: usize) -> Span {
        let (before, after) = self.text.split_at(at);
        let lines = before.matches('\n').count();
        let line_start: usize =
            self.source.bytes.split_inclusive(|byte| *byte == b'\n').take(lines).map(<[u8]>::len).sum();
        let mark = if lines == 0 && self.source.bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let start = line_start + mark + before.rsplit('\n').next().map_or(0, str::len);
        Span::new(self.source.id, start, start + after.lines().next().map_or(0, str::len))
    }
}

impl Upgrader<'_> {
    /// The `.tf` files directly in `folder`.
    pub fn native_files(&self, folder: &str) -> Vec<Rc<Source>> {
        self.listing(folder, |path| FileKind::of_native(path) == Some(FileKind::Configuration))
    }

    /// The `.tf.json` files directly in `folder`.
    pub fn json_files(&self, folder: &str) -> Vec<Rc<Source>> {
        self.listing(folder, |path| FileKind::of_json(path) == Some(FileKind::Configuration))
    }

    /// Leaves out what Terraform 0.11 never read: hidden files, and those that are for OpenTofu alone.
    fn listing(&self, folder: &str, is_wanted: fn(&str) -> bool) -> Vec<Rc<Source>> {
        let mut listed = files::directly_in(self.sources, folder);
        listed.retain(|source| {
            is_wanted(&source.path) && !FileKind::is_for_opentofu(&source.path) && !files::name(source).starts_with('.')
        });
        listed
    }

    pub(super) fn read(&self, source: Rc<Source>) -> OldFile {
        let refusal = match std::str::from_utf8(&source.bytes) {
            _ if source.bytes.len() > limits::FILE_BYTES => {
                Failure::limit(0, format!("files of {} MB", limits::FILE_BYTES >> 20))
            }
            Err(_) => Failure::new(0, Code::InvalidCharacterEncoding, "This file is not UTF-8.".to_owned()),
            Ok(text) => {
                let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
                let (body, problems) = syntax::parse_file(&self.sources.add(&source.path, text.as_bytes().into()));
                let errors = problems.iter().filter(|problem| problem.is_error() && !problem.is_echo);
                let errors: Vec<_> = errors.filter_map(|error| Some(error.span?.start as usize)).collect();
                let mut modern = BTreeMap::new();
                body.each_expression(&mut |attribute, _| {
                    let (start, end) = (attribute.span.start as usize, attribute.span.end as usize);
                    let is_sound = !matches!(attribute.value.kind, ExprKind::Broken)
                        && !errors.iter().any(|at| (start..end).contains(at));
                    modern.extend((is_sound && self.is_lenient).then_some((start, end)));
                });
                return OldFile { parsed: hcl1::parse(&text, &modern), source, text, errors };
            }
        };
        OldFile { source, text: String::new(), parsed: Err(refusal), errors: Vec::new() }
    }

    pub(super) fn files(&self, folder: &str) -> Vec<OldFile> {
        let is_native = |source: &Rc<Source>| !super::is_json(source);
        self.native_files(folder).into_iter().filter(is_native).map(|source| self.read(source)).collect()
    }

    /// With the values that variables files and the root module give its variables.
    pub(super) fn facts(&self, folder: &str, files: &[OldFile]) -> Facts {
        let mut called = BTreeMap::new();
        let facts = self.declared(folder, files, 0, &mut called);
        let variables_files = self.listing(folder, |path| FileKind::of_native(path) == Some(FileKind::Variables));
        for file in variables_files.into_iter().map(|source| self.read(source)) {
            facts
                .given
                .borrow_mut()
                .extend(file.items().iter().map(|item| (item.name().to_owned(), shape(&item.value))));
        }
        if folder != "." {
            let root = self.files(".");
            let caller = self.declared(".", &root, 0, &mut called);
            for (_, _, body) in calls(".", &root).filter(|(_, target, _)| target == folder) {
                let given = body.items().iter().map(|item| (item.name().to_owned(), caller.node_type(&item.value)));
                facts.given.borrow_mut().extend(given);
            }
        }
        facts
    }

    fn declared(
        &self,
        folder: &str,
        files: &[OldFile],
        depth: usize,
        called: &mut BTreeMap<String, Rc<Facts>>,
    ) -> Facts {
        let mut facts = Facts::new(files.iter().flat_map(OldFile::items), self.registry);
        for (name, target, body) in calls(folder, files).filter(|(_, target, _)| !self.sources.under(target).is_empty())
        {
            let source = body.get("source").and_then(Node::as_str).unwrap_or_default();
            // Three names are the address of a registry's module, whatever folders there are.
            if !source.starts_with("./") && !source.starts_with("../") && source.split('/').count() != 3 {
                facts.bare_sources.insert(source.to_owned());
            }
            if depth < DEPTH && !called.contains_key(&target) {
                let child = self.declared(&target, &self.files(&target), depth + 1, called);
                called.insert(target.clone(), Rc::new(child));
            }
            facts.modules.extend(called.get(&target).map(|child| (name.to_owned(), child.clone())));
        }
        facts
    }
}

/// The name of each module call, the folder that its source would be as a path, and its body.
fn calls<'f>(folder: &'f str, files: &'f [OldFile]) -> impl Iterator<Item = (&'f str, String, &'f Node)> {
    files.iter().flat_map(OldFile::items).filter(|item| item.name() == "module").filter_map(move |item| {
        let source = item.value.get("source")?.as_str()?;
        Some((item.keys.get(1)?.text.as_str(), clean_path(&format!("{folder}/{source}")), &item.value))
    })
}
