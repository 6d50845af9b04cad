//! The workspace as one query sees it: files as sketches, and folders as modules.
//!
//! Invariant: every folder has a module, whether or not anything calls it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use planpad_language::config::{self, Cache, Child, Inputs, Module, ModuleId, files};
use planpad_language::eval::Context;
use planpad_language::limits::FILE_BYTES;
use planpad_language::provider::{Provider, Registry};
use planpad_language::source::{FileKind, Source, Span, clean_path};
use planpad_language::syntax::ExprKind;
use planpad_language::syntax::sketch::Sketch;
use planpad_language::value::Value;
use planpad_planner::graph;
use rustc_hash::FxHashMap;

use super::things::Thing;
use crate::analysis::Latest;

/// The latest analysis, with caches that last for one query.
pub struct Project<'q> {
    pub cx: &'q Context,
    pub registry: &'q dyn Registry,
    pub latest: &'q Latest,
    /// What is known of local values, by where each is declared.
    pub locals: RefCell<FxHashMap<Span, Thing>>,
    /// How many expressions are being followed, one through the other.
    pub depth: Cell<usize>,
    files: RefCell<FxHashMap<Rc<str>, Rc<File>>>,
    modules: RefCell<FxHashMap<Rc<str>, Rc<Module>>>,
}

/// A file in the native syntax, read as a sketch.
pub struct File {
    pub source: Rc<Source>,
    pub sketch: Sketch,
    pub kind: FileKind,
    /// Of the module that it belongs to, gives values to or tests.
    pub folder: Rc<str>,
}

impl<'q> Project<'q> {
    /// Starts a query, with fresh fuel and the modules that the analysis has loaded.
    pub fn new(latest: &'q Latest) -> Project<'q> {
        let program = &latest.planned.program;
        program.cx.renew_work();
        let modules = program.config.modules.iter().map(|node| (node.module.folder.clone(), node.module.clone()));
        Project {
            cx: &program.cx,
            registry: &*program.registry,
            latest,
            locals: RefCell::default(),
            depth: Cell::new(0),
            files: RefCell::default(),
            modules: RefCell::new(modules.collect()),
        }
    }

    /// `None` unless the source is text in the native syntax.
    pub fn file(&self, source: &Rc<Source>) -> Option<Rc<File>> {
        if let Some(known) = self.files.borrow().get(&source.path).filter(|known| known.source.id == source.id) {
            return Some(known.clone());
        }
        let kind = FileKind::of_native(&source.path).filter(|_| source.bytes.len() <= FILE_BYTES)?;
        let sketch = Sketch::new(str::from_utf8(&source.bytes).ok()?.into());
        let file = Rc::new(File { source: source.clone(), sketch, kind, folder: self.folder_of(&source.path, kind) });
        self.files.borrow_mut().insert(source.path.clone(), file.clone());
        Some(file)
    }

    /// The module that a file of this kind is about.
    pub fn folder_of(&self, path: &str, kind: FileKind) -> Rc<str> {
        let mut folder = parent(path);
        if kind == FileKind::Test && folder.rsplit('/').next() == Some("tests") {
            folder = parent(folder);
        }
        while kind != FileKind::Configuration
            && folder != "."
            && !folder.ends_with("..")
            && !self.has_configuration(folder)
        {
            folder = parent(folder);
        }
        folder.into()
    }

    /// The module in `folder`. One that the analysis did not load is loaded now, and its errors are dropped.
    pub fn module(&self, folder: &str) -> Rc<Module> {
        if let Some(known) = self.modules.borrow().get(folder) {
            return known.clone();
        }
        let (cache, inputs) = (&mut Cache::default(), &Inputs::default());
        let loaded = config::load_folder(self.cx, cache, self.registry, folder, inputs, &mut Vec::new());
        let module = loaded.config.modules[ModuleId::ROOT].module.clone();
        self.modules.borrow_mut().insert(folder.into(), module.clone());
        module
    }

    /// The module that a `source` leads to, if that is a folder of the workspace.
    pub fn module_at(&self, from: &str, source: &str) -> Option<Rc<Module>> {
        let folder = clean_path(&format!("{from}/{source}"));
        let is_known = self.modules.borrow().contains_key(&*folder);
        let is_local = source.starts_with("./") || source.starts_with("../");
        (is_local && (is_known || self.has_configuration(&folder))).then(|| self.module(&folder))
    }

    /// The module that the call `name` leads to: the one that was loaded, or else the folder that its `source` names.
    pub fn callee(&self, caller: &Module, name: &str) -> Option<Rc<Module>> {
        let (index, _, call) = caller.calls.get_full(name)?;
        let nodes = &self.latest.planned.program.config.modules;
        let child =
            nodes.iter().find(|node| node.module.folder == caller.folder).and_then(|node| node.children.get(index));
        match (child, call.source_argument.as_ref().map(|argument| &argument.value.kind)) {
            (Some(Child::Loaded(id)), _) => Some(nodes[*id].module.clone()),
            (_, Some(ExprKind::Literal(source))) => self.module_at(&caller.folder, source.as_str()?),
            _ => self.module_at(&caller.folder, &call.source),
        }
    }

    /// The mock of the provider that has this local name in `module`, if Planpad has one.
    pub fn provider(&self, module: &Module, local_name: &str) -> Option<Rc<dyn Provider>> {
        self.registry.find(&module.provider_source(local_name))
    }

    /// What the plan gave a declaration, in the first instance of its module that has a value for it.
    pub fn planned(&self, module: &Module, kind: graph::Kind, index: usize) -> Option<Value> {
        let walk = self.latest.planned.walk();
        let mut nodes = walk.program.config.modules.entries();
        nodes.find_map(|(id, node)| {
            let id = std::ptr::eq(&*node.module, module).then(|| walk.program.graph.node(id, kind, index))?;
            walk.frames_for(id).into_iter().find_map(|frame| walk.get(frame, id).cloned())
        })
    }

    /// The configuration files directly in a folder.
    pub fn configuration(&self, folder: &str) -> Vec<Rc<str>> {
        let paths = files::directly_in(&self.cx.sources, folder).into_iter().map(|source| source.path.clone());
        paths.filter(|path| is_configuration(path)).collect()
    }

    fn has_configuration(&self, folder: &str) -> bool {
        !self.configuration(folder).is_empty()
    }
}

impl File {
    /// The bytes from `start` to `end` of this file.
    pub fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.source.id, start, end)
    }
}

/// Whether `path` is a `.tf` or `.tofu` file, in either syntax.
pub fn is_configuration(path: &str) -> bool {
    FileKind::Configuration.matches(path)
}

/// It holds a copy of a module from elsewhere.
pub fn is_downloaded(folder: &str) -> bool {
    folder.split('/').any(|name| name == ".terraform")
}

/// The folder that holds `path`, which is `.` at the top.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| folder)
}
