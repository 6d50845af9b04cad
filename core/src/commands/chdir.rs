//! `-chdir`: makes one folder of the workspace the root module of a request.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::source::{Files, RootFolder, clean_path, is_beside};

use super::{Request, roots};

/// The folder that `word` names, if it is a `-chdir` flag.
pub fn folder_in(word: &str) -> Option<&str> {
    let rest = word.strip_prefix("--chdir").or(word.strip_prefix("-chdir"))?;
    rest.strip_prefix('=').or(rest.is_empty().then_some(""))
}

/// `words` with any `-chdir` among them moved to the front, where a command line has it.
pub fn hoisted(words: &[String]) -> Vec<String> {
    let those = |is_flag: bool| words.iter().filter(move |word| folder_in(word).is_some() == is_flag);
    those(true).chain(those(false)).cloned().collect()
}

/// The root that the leading `-chdir` flags of `words` choose, and the words after those.
pub fn split(words: &[String]) -> (Option<&str>, &[String]) {
    let count = words.iter().map_while(|word| folder_in(word)).count();
    (words[..count].last().and_then(|word| folder_in(word)), &words[count..])
}

impl Request {
    /// Takes `-chdir` from the arguments, and renames the files to what they are called in that folder.
    pub(crate) fn enter_root(&mut self) -> Result<(), Diagnostic> {
        let (Some(folder), rest) = split(&self.args) else { return Ok(()) };
        let root = find(&self.files, folder);
        self.args = rest.to_vec();
        let root = root?;
        let usage = self.files.usage.seen_from(&root);
        let outside = std::mem::take(&mut self.files);
        self.files = outside.into_iter().map(|(path, content)| (root.inward(&path), content)).collect();
        (self.files.root, self.files.usage) = (root, usage);
        Ok(())
    }
}

fn find(files: &Files, typed: &str) -> Result<RootFolder, Diagnostic> {
    if typed.is_empty() {
        let error = Diagnostic::error(None, Code::InvalidOption.with(&[&"chdir"]));
        return Err(error.detail("Write it with an equals sign and a folder: `-chdir=FOLDER`."));
    }
    let folder = clean_path(typed);
    let prefix = format!("{folder}/");
    let has_files = files.range(prefix.clone()..).next().is_some_and(|(path, _)| path.starts_with(&prefix));
    if folder == "." || (has_files && !is_beside(&folder) && !folder.starts_with('/')) {
        return Ok(RootFolder::new(&folder));
    }
    let error =
        Diagnostic::error(None, Code::InvalidChdirOption).detail(format!("The workspace has no folder `{typed}`."));
    Err(error.suggest(&folder, None, roots::in_workspace(files).into_iter().map(|root| root.folder)))
}
