//! Paths, files and templates. The workspace is the only folder there is, at [`WORKING_DIRECTORY`].

use std::rc::Rc;

use super::encoding::to_base64;
use super::go::glob::{self, Syntax};
use super::regex::Regex;
use super::support::{bool_type, failure, invalid, needs, shown, string_type, text};
use super::{CallError, HOME, Host, Result, Template, WORKING_DIRECTORY};
use crate::dialect::Switch;
use crate::limits::cost;
use crate::source::{OUTSIDE, RootFolder, Source, clean_path};
use crate::syntax::is_identifier;
use crate::value::{Type, Value, convert};

crate::functions! {
    /// Makes a path absolute, by text alone. In Planpad the working directory is `/workspace`.
    ///
    /// ```tofu
    /// > abspath("/srv/app/../logs/")
    /// "/srv/logs"
    /// ```
    fn abspath(
        /// The path, which need not exist.
        path: &str,
    ) -> String {
        Ok(absolute(path))
    }

    /// Gives the last part of a path.
    ///
    /// ```tofu
    /// > basename("modules/net/main.tf")
    /// "main.tf"
    /// ```
    fn basename(
        /// The path, which need not exist.
        path: &str,
    ) -> String {
        let last = path.rsplit('/').find(|part| !part.is_empty());
        Ok(last.unwrap_or(if path.is_empty() { "." } else { "/" }).to_owned())
    }

    /// Gives a path without its last part.
    ///
    /// ```tofu
    /// > dirname("modules/net/main.tf")
    /// "modules/net"
    /// ```
    fn dirname(
        /// The path, which need not exist.
        path: &str,
    ) -> String {
        Ok(clean_path(&path[..path.rfind('/').map_or(0, |slash| slash + 1)]))
    }

    /// Replaces a leading `~` by the home directory. In Planpad that is `/home/user`, and it is empty.
    ///
    /// ```tofu
    /// > startswith(pathexpand("~/.ssh"), "/")
    /// true
    /// ```
    fn pathexpand(
        /// The path, which need not exist.
        path: &str,
    ) -> String {
        expand_home(path).map_err(failure)
    }

    /// Reads a UTF-8 text file. It must exist before the run: a resource cannot create it in time.
    ///
    /// ```tofu
    /// > chomp(file("hello.txt"))
    /// "Hello"
    /// ```
    fn file[host](
        /// The file's path. A relative one starts at the root module, so use `path.module` in others.
        path: &Value [marked] as Type::String,
    ) -> Value [keeps_marks] as string_type {
        let source = read(text(path), host, blame_path)?;
        Ok(Value::string(utf8(&source)?).marked(path.marks()))
    }

    /// Reads any file, and gives its bytes in Base64.
    ///
    /// ```tofu
    /// > filebase64("hello.txt")
    /// "SGVsbG8K"
    /// ```
    fn filebase64[host](
        /// The file's path.
        path: &Value [marked] as Type::String,
    ) -> Value [keeps_marks] as string_type {
        Ok(Value::string(to_base64(&read(text(path), host, blame_path)?.bytes)).marked(path.marks()))
    }

    /// Says whether a file exists. A folder at that path is an error.
    ///
    /// ```tofu
    /// > fileexists("hello.txt")
    /// true
    /// ```
    fn fileexists[host](
        /// The file's path.
        path: &Value [marked] as Type::String,
    ) -> Value [keeps_marks] as bool_type {
        let found = locate(text(path), host).map_err(failure)?;
        found.iter().for_each(|source| host.sources().usage.note_named(&source.path));
        Ok(Value::bool(found.is_some()).marked(path.marks()))
    }

    /// Lists the files under a folder whose paths match a pattern. The paths are relative to that folder.
    ///
    /// `*` is any text within one name, `**` any number of folders, `?` one character, `[a-z]` one of a range and
    /// `{a,b}` either text.
    ///
    /// ```tofu
    /// > fileset("site", "**/*.{html,css}")
    /// toset([
    ///   "css/main.css",
    ///   "index.html",
    /// ])
    /// ```
    fn fileset[host](
        /// The folder to search.
        folder: &Value [marked] as Type::String,
        /// The pattern.
        pattern: &Value [marked] as Type::String,
    ) -> Value [keeps_marks] as paths_type {
        note_search(text(folder), text(pattern), host);
        let paths = matching_paths(&absolute(text(folder)), text(pattern), host)?;
        Ok(Value::set(Type::String, paths).marked(folder.marks()).marked(pattern.marks()))
    }

    /// Reads a file and fills it in as a string template. It sees only the given variables, and every function.
    ///
    /// Here `greeting.tftpl` holds `Hello, ${name}!`.
    ///
    /// ```tofu
    /// > templatefile("greeting.tftpl", { name = "Ada" })
    /// "Hello, Ada!"
    /// ```
    fn templatefile[host](
        /// The template's path.
        path: &Value [marked] as Type::String,
        /// An object or map with a value for each name that the template uses.
        variables: &Value,
    ) -> Value [nullable, instant, keeps_marks] {
        let source = read(text(path), host, blame_path)?;
        utf8(&source)?;
        Ok(render(Template::File(source), variables, host)?.marked(path.marks()))
    }

    /// Fills in a template that is held in a string. Inside quotes, write `$${` to keep `${` for the template.
    ///
    /// In Terraform the template must be a reference, such as `local.template`. OpenTofu takes any string.
    ///
    /// ```tofu
    /// > one([for template in ["Hello, $${name}!"] : templatestring(template, { name = "Ada" })])
    /// "Hello, Ada!"
    /// ```
    fn templatestring[host](
        /// The template.
        template: &Value [marked] as Type::String,
        /// An object or map with a value for each name that the template uses.
        variables: &Value [marked],
    ) -> Value [nullable, instant]
    where cost = text(template).len() / cost::SOURCE_BYTES_PER_FUEL,
    {
        if variables.as_mapping().is_some() && !variables.marks().is_empty() && !host.meets(Switch::TemplateMustBeNamed) {
            return Err(failure("OpenTofu cannot take variables that are marked as a whole; mark each value instead"));
        }
        let mut result = render(Template::Text(text(template).into()), variables, host)?;
        if result.ty() != Type::String && host.meets(Switch::TemplateResultsChecked) {
            result = convert(&result, &Type::String)
                .map_err(|problem| failure(format!("Terraform needs a string as the template's result: {problem}")))?;
        }
        Ok(result.marked(template.marks()).marked(variables.marks()))
    }
}

/// Working out the path of one file that `fileset` looks at.
const CANDIDATE_FUEL: usize = 40;
/// Up to the first of these, a pattern is a plain path.
const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

/// The file at `path`. `blame` makes the error if there is none.
pub fn read(path: &str, host: &mut dyn Host, blame: fn(String) -> CallError) -> Result<Rc<Source>> {
    let Some(source) = locate(path, host).map_err(blame)? else {
        let missing = format!("there is no file {}; only files of the workspace can be read", shown(path));
        host.note_missing_file(path);
        return Err(blame(missing));
    };
    host.sources().note_reading(&source);
    host.charge(source.bytes.len() / cost::BYTES_PER_FUEL)?;
    Ok(source)
}

fn blame_path(message: String) -> CallError {
    invalid(0, message)
}

fn paths_type(_: &[Value]) -> Result<Type> {
    Ok(Type::set(Type::String))
}

fn utf8(source: &Source) -> Result<&str> {
    str::from_utf8(&source.bytes)
        .map_err(|_| failure(format!("{} is not UTF-8 text; `filebase64` reads any file", shown(&source.path))))
}

/// Clean, and under [`WORKING_DIRECTORY`] if it was relative.
pub fn absolute(path: &str) -> String {
    if path.starts_with('/') { clean_path(path) } else { clean_path(&format!("{WORKING_DIRECTORY}/{path}")) }
}

/// The path under which a workspace would hold the file that a configuration calls `path`.
pub fn file_key(root: &RootFolder, path: &str) -> String {
    let path = expand_home(path).unwrap_or_else(|_| path.to_owned());
    if !path.starts_with('/') {
        return root.shortest(&path);
    }
    let full = clean_path(&path);
    in_workspace(&full).map_or_else(|| format!("{OUTSIDE}{full}"), str::to_owned)
}

fn expand_home(path: &str) -> Result<String, String> {
    match path.strip_prefix('~') {
        None => Ok(path.to_owned()),
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => Ok(clean_path(&format!("{HOME}/{rest}"))),
        Some(_) => Err("only `~` alone can be expanded, not `~name`".to_owned()),
    }
}

/// The workspace's name for an absolute path.
fn in_workspace(absolute: &str) -> Option<&str> {
    absolute.strip_prefix(WORKING_DIRECTORY)?.strip_prefix('/')
}

/// `None` if nothing is at `path`, and an error if something other than a file is. The content may be unread.
fn locate(path: &str, host: &dyn Host) -> Result<Option<Rc<Source>>, String> {
    let (sources, full) = (host.sources(), absolute(&expand_home(path)?));
    let is_folder = match in_workspace(&full) {
        Some(name) => {
            if let Some(source) = sources.peek(name) {
                return Ok(Some(source));
            }
            if name.match_indices('/').any(|(slash, _)| sources.peek(&name[..slash]).is_some()) {
                return Err(format!("{} treats a file as a folder", shown(path)));
            }
            !sources.under(name).is_empty()
        }
        // The command line also gives files beside its folder, under names such as `../modules/net/main.tf`.
        None => {
            let beside = sources.under("..");
            let named = beside.iter().find(|name| absolute(name) == full);
            if let Some(source) = sources.peek(&file_key(&sources.root, path)).or_else(|| sources.peek(named?)) {
                return Ok(Some(source));
            }
            [WORKING_DIRECTORY, HOME, "/"].contains(&full.as_str())
                || beside.iter().any(|name| absolute(name).starts_with(&format!("{full}/")))
        }
    };
    if is_folder { Err(format!("{} is a folder, not a file", shown(path))) } else { Ok(None) }
}

/// Tells the workspace which folders a `fileset` can find files in, in case it has not listed them all.
fn note_search(folder: &str, pattern: &str, host: &dyn Host) {
    let whole = clean_path(&format!("{}/{pattern}", if folder.is_empty() { "." } else { folder }));
    let whole = in_workspace(&whole).unwrap_or(&whole);
    let (start, rest) = match whole[..whole.find(WILDCARDS).unwrap_or(whole.len())].rfind('/') {
        Some(slash) => (&whole[..slash], &whole[slash + 1..]),
        None => (".", whole),
    };
    let depth = |path: &str| path.matches('/').count();
    host.sources().gaps.note_listing(start, |below| rest.contains("**") || depth(below) < depth(rest));
}

fn matching_paths(folder: &str, pattern: &str, host: &mut dyn Host) -> Result<Vec<Value>> {
    let whole = clean_path(&format!("{folder}/{pattern}"));
    let malformed = || failure(format!("the pattern {} has a stray bracket, brace or backslash", shown(pattern)));
    let plain = &whole[..whole.find(WILDCARDS).unwrap_or(whole.len())];
    let searched = in_workspace(&plain[..plain.rfind('/').unwrap_or(0)]);
    let candidates = host.sources().under(searched.unwrap_or("."));
    host.charge(candidates.len() * CANDIDATE_FUEL)?;
    let (extended, basic) = (glob::to_pattern(&whole, Syntax::Extended), glob::to_pattern(&whole, Syntax::Basic));
    let pattern = if extended == basic || host.meets(Switch::ExtendedGlobs) { extended } else { basic };
    // The basic syntax looks at a pattern only when it has a name to match.
    if pattern.is_none() && candidates.is_empty() && !host.meets(Switch::ExtendedGlobs) {
        return Ok(Vec::new());
    }
    let regex = Regex::get(&pattern.ok_or_else(malformed)?, host)?.map_err(|_| malformed())?;
    let mut paths = Vec::new();
    for name in candidates {
        let path = absolute(&name);
        if regex.is_match(&path, host)? {
            host.sources().usage.note_named(&name);
            paths.push(Value::string(relative(folder, &path)));
        }
    }
    Ok(paths)
}

/// The way from one clean absolute path to another.
fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| path.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    clean_path(&("../".repeat(from.len() - shared) + &to[shared..].join("/")))
}

fn render(template: Template, variables: &Value, host: &mut dyn Host) -> Result<Value> {
    let problem = match variables.as_mapping().map(|mapping| mapping.keys().iter().find(|name| !is_identifier(name))) {
        Some(None) => {
            let result = host.render_template(template, variables)?;
            if result.is_null() && host.meets(Switch::TemplateResultsChecked) {
                return Err(failure("the template's result is null, which Terraform does not allow"));
            }
            return Ok(result);
        }
        Some(Some(name)) => format!("a template could not refer to {}, which is not a valid name", shown(name)),
        None => needs("an object or map", variables),
    };
    // OpenTofu reads the template before it looks at the variables.
    host.check_template(template)?;
    Err(invalid(1, problem))
}
