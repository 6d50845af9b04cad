//! The files of a test, and the commands and queries on them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use planpad_core::dialect::Dialect;
use planpad_core::workspace::{Request, Workspace};
use planpad_native::Engine;
use serde_json::{Value, json};

use super::{errors, items, number, parse, text, utf16_length};

const CURSOR: char = '‸';
const MARKS: [char; 3] = [CURSOR, '«', '»'];

thread_local! {
    /// One for all steps of a test, as in the page, so that what the engine caches is tested too.
    static ENGINE: RefCell<Engine> = RefCell::default();
}

/// Files by path. In their text, `‸` marks the cursor and `«»` a name. The engine sees no marks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folder {
    pub files: BTreeMap<String, String>,
    pub dialect: Dialect,
}

impl Folder {
    /// A folder with only `main.tf`.
    pub fn main(content: &str) -> Folder {
        Folder::default().with("main.tf", content)
    }

    /// A copy with one file added or replaced.
    pub fn with(&self, path: &str, content: &str) -> Folder {
        let mut copy = self.clone();
        copy.files.insert(path.to_owned(), content.to_owned());
        copy
    }

    /// A file's text without marks. A file that is missing is empty.
    pub fn read(&self, path: &str) -> String {
        let content = self.files.get(path).cloned().unwrap_or_default();
        // Looking is far quicker than replacing in an unoptimised build, and the large files have no marks.
        if MARKS.iter().any(|&mark| content.contains(mark)) { content.replace(MARKS, "") } else { content }
    }

    /// The file that has the cursor, and its offset in UTF-16 units.
    pub fn cursor(&self) -> (&str, usize) {
        let mut marked = self.files.iter().filter_map(|(path, content)| Some((path, content.split_once(CURSOR)?.0)));
        let (path, before) = marked.next().expect("a file has the cursor");
        assert!(marked.next().is_none(), "several files have a cursor");
        (path, utf16_length(&before.replace(MARKS, "")))
    }

    /// The text that a range of an answer covers.
    pub fn source(&self, range: &Value) -> String {
        self.between(text(&range["filename"]), number(&range["start"]["utf16"]), number(&range["end"]["utf16"]))
    }

    /// A file's text between two offsets in UTF-16 units.
    pub fn between(&self, path: &str, start: usize, end: usize) -> String {
        let content = self.read(path);
        if content.is_ascii() {
            return content[start..end].to_owned();
        }
        let units: Vec<u16> = content.encode_utf16().collect();
        String::from_utf16(&units[start..end]).expect("an offset splits no character")
    }

    /// A command's result, as the package gives it.
    pub fn run(&self, args: &[&str]) -> Value {
        let request = self.request(args);
        let response = call(|workspace| workspace.run(request.clone()));
        let mut result = json!(response);
        let wrote = response.wrote.iter();
        result["wrote"] = wrote.map(|(path, bytes)| (path, bytes.as_deref().map(String::from_utf8_lossy))).collect();
        if let Some(plan) = &response.plan {
            result["plan"] = parse(&plan.json());
        }
        result
    }

    /// The files after a command that must succeed.
    #[track_caller]
    pub fn after(&self, args: &[&str]) -> Folder {
        let result = self.run(args);
        assert!(errors(&result).is_empty(), "{args:?} failed: {:#}", result["diagnostics"]);
        self.with_written(&result)
    }

    /// The files with what a command wrote and removed.
    pub fn with_written(&self, result: &Value) -> Folder {
        let mut copy = self.clone();
        for (path, content) in result["wrote"].as_object().into_iter().flatten() {
            match content.as_str() {
                Some(content) => copy.files.insert(path.clone(), content.to_owned()),
                None => copy.files.remove(path),
            };
        }
        copy
    }

    /// The files after the edits of a fix or a rename, without marks.
    pub fn with_edits(&self, edits: &Value) -> Folder {
        let files = self.files.keys().map(|path| (path.clone(), self.read(path))).collect();
        let mut edited = Folder { files, dialect: self.dialect };
        let mut edits: Vec<&Value> = items(edits).iter().collect();
        edits.sort_by_key(|edit| number(&edit["range"]["start"]["utf16"]));
        // From the end, so that the offsets of the remaining edits stay true.
        for edit in edits.into_iter().rev() {
            let range = &edit["range"];
            let content = edited.files.entry(text(&range["filename"]).to_owned()).or_default();
            let mut units: Vec<u16> = content.encode_utf16().collect();
            let replaced = number(&range["start"]["utf16"])..number(&range["end"]["utf16"]);
            units.splice(replaced, text(&edit["text"]).encode_utf16());
            *content = String::from_utf16(&units).expect("an edit splits no character");
        }
        edited
    }

    /// Plans as the page does. Later calls of [`ask`] are about this analysis.
    pub fn analyze(&self, flags: &[&str]) -> Value {
        let request = self.request(&[&["plan"], flags].concat());
        json!(call(|workspace| workspace.analyze(request.clone())))
    }

    fn request(&self, args: &[&str]) -> Request {
        let files = self.files.keys().map(|path| (path.clone(), self.read(path).into_bytes().into())).collect();
        let args = args.iter().map(|&word| word.to_owned()).collect();
        Request { files, args, dialect: self.dialect, ..Request::default() }
    }
}

/// Answers one of the page's queries about the latest analysis.
pub fn ask(query: &str, argument: Value) -> Value {
    let tagged = json!({ query: argument }).to_string();
    let reply = call(|workspace| workspace.ask(serde_json::from_str(&tagged)?));
    let answer = reply.unwrap_or_else(|problem| panic!("{query} refused {argument}: {problem}"));
    parse(&answer)
}

/// Calls the workspace, with the tables that it needs.
pub fn call<T>(action: impl Fn(&mut Workspace) -> T) -> T {
    ENGINE.with_borrow_mut(|engine| engine.with_tables(action)).expect("the cloud tables can be read")
}
