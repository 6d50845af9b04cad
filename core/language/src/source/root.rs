//! The folder of a workspace that a command works in, as `-chdir` names it.
//!
//! Invariant: inside a run, paths start from the root module, as they do in the real tools. Paths that leave the
//! engine start from the top of the workspace.

use std::rc::Rc;

use super::clean_path;

/// Where a workspace keeps the files of the pretend disk that lie outside it, such as those in the home folder.
pub const OUTSIDE: &str = ".planpad/outside";

/// What all root modules of a workspace share. These keep their paths in every root. A folder ends in `/`.
const SHARED: [&str; 3] = [".planpad/cloud.json", ".planpad/left-out.json", ".planpad/outside/"];

/// Translates between the paths of a workspace and those of one root module in it. The default is the top.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RootFolder(Option<Rc<str>>);

impl RootFolder {
    /// `folder` is a path from the top of the workspace, and does not lead out of it.
    pub fn new(folder: &str) -> RootFolder {
        let folder = clean_path(folder);
        RootFolder((folder != ".").then(|| folder.into()))
    }

    /// Its path in the workspace, which is `.` for the top.
    pub fn path(&self) -> &str {
        self.0.as_deref().unwrap_or(".")
    }

    /// Whether the root module is the top of the workspace.
    pub fn is_top(&self) -> bool {
        self.0.is_none()
    }

    /// What the root module calls the clean workspace path `path`.
    pub fn inward(&self, path: &str) -> String {
        let Some(folder) = self.0.as_deref().filter(|_| !is_shared(path)) else { return path.to_owned() };
        let from: Vec<&str> = folder.split('/').collect();
        let to: Vec<&str> = path.split('/').collect();
        let mut common = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        // The root's own copy of a shared file must not take its place, so it is named from the folder above.
        if common == from.len() && is_shared(&to[common..].join("/")) {
            common -= 1;
        }
        clean_path(&("../".repeat(from.len() - common) + &to[common..].join("/")))
    }

    /// The workspace path of what the root module calls `path`. A name such as `<console-input>` stays as it is.
    pub fn outward(&self, path: &str) -> String {
        match &self.0 {
            Some(folder) if !is_shared(path) && !path.starts_with(['<', '/']) => {
                clean_path(&format!("{folder}/{path}"))
            }
            _ => path.to_owned(),
        }
    }

    /// The shortest form of a path from the root module, which may climb further than it needs to.
    pub fn shortest(&self, path: &str) -> String {
        let path = clean_path(path);
        if self.is_top() || !path.starts_with("..") { path } else { self.inward(&self.outward(&path)) }
    }
}

fn is_shared(path: &str) -> bool {
    SHARED.iter().any(|shared| path == *shared || shared.ends_with('/') && path.starts_with(shared))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_has_one_name_in_a_root_and_leads_back() {
        let root = RootFolder::new("./envs/dev/");
        for (outside, inside) in [
            ("envs/dev/main.tf", "main.tf"),
            ("envs/dev", "."),
            ("envs/development/main.tf", "../development/main.tf"),
            ("modules/net/main.tf", "../../modules/net/main.tf"),
            (".planpad/cloud.json", ".planpad/cloud.json"),
            (".planpad/stand-ins.hcl", "../../.planpad/stand-ins.hcl"),
            ("envs/dev/.planpad/cloud.json", "../dev/.planpad/cloud.json"),
        ] {
            assert_eq!((root.inward(outside), root.outward(inside)), (inside.to_owned(), outside.to_owned()));
        }
        assert_eq!(root.shortest("../../envs/shared/x"), "../shared/x");
        assert_eq!(root.shortest("../../../x"), "../../../x");
    }
}
