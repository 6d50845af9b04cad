//! The syntax of templates. What a word means is up to the caller.

use super::conditions::is_like;

const ELSE: &str = "<else>";

/// `<a|b>` is the first of the words `a` and `b` that is not empty. Where `<if:a>` or `<unless:a>` fails, the text
/// starts again after the next `<else>`, or else ends there. With `is_json`, words are escaped for a JSON string.
///
/// The second result says whether every place had a word.
pub fn expand(mut template: &str, is_json: bool, word: &mut dyn FnMut(&str) -> Option<String>) -> (String, bool) {
    let (mut text, mut is_whole) = (String::new(), true);
    while let Some((before, (words, rest))) =
        template.split_once('<').and_then(|(before, rest)| Some((before, rest.split_once('>')?)))
    {
        text += before;
        template = rest;
        match words.split_once(':').unwrap_or((words, "")) {
            ("else", "") => return (text, is_whole),
            (test @ ("if" | "unless"), condition) if holds(condition, word) != (test == "if") => {
                let Some((_, otherwise)) = rest.split_once(ELSE) else { return (text, is_whole) };
                (text, template, is_whole) = (String::new(), otherwise, true);
            }
            ("if" | "unless", _) => {}
            (kind, _) => {
                let found = words.split('|').find_map(|name| match name.strip_prefix(':') {
                    Some(literal) => Some(literal.to_owned()),
                    None => word(name).filter(|found| !found.is_empty()),
                });
                is_whole &= found.is_some();
                let found = found.unwrap_or_default();
                let quoted = (is_json && kind != "json" && kind != "list")
                    .then(|| serde_json::to_string(&found).unwrap_or_default());
                text += quoted.as_ref().map_or(&found, |quoted| &quoted[1..quoted.len() - 1]);
            }
        }
    }
    (text + template, is_whole)
}

/// A word that only reshapes another, such as `last:arn`. `None` if it is no such word, or the other has no text.
pub fn reshaped(name: &str, word: &mut dyn FnMut(&str) -> Option<String>) -> Option<String> {
    let (shape, inner) = name.split_once(':')?;
    Some(match shape {
        "last" => word(inner)?.rsplit(['/', ':']).next()?.to_owned(),
        "dashed" => word(inner)?.replace('.', "-"),
        "trimmed" => word(inner)?.trim_start_matches('/').to_owned(),
        "length" => word(inner)?.len().to_string(),
        "lowercase" => word(inner)?.to_lowercase(),
        "under" => {
            let (name, domain) = inner.split_once(':')?;
            let (name, domain) = (word(name).unwrap_or_default(), word(domain).unwrap_or_default());
            let full = if name.ends_with(&domain) { name } else { format!("{name}.{domain}") };
            full.trim_matches('.').to_owned()
        }
        "after" | "before" | "part" => {
            let (mark, inner) = inner.split_once(':')?;
            let text = word(inner)?;
            match shape {
                "after" => text.split_once(mark).map_or(&*text, |(_, end)| end).to_owned(),
                "before" => text.rsplit_once(mark).map_or(&*text, |(start, _)| start).to_owned(),
                _ => part(&text, mark.parse().ok()?)?.to_owned(),
            }
        }
        _ => return None,
    })
}

/// A part of an ARN between its colons, or of a path between its slashes, counted from 0.
pub fn part(text: &str, position: usize) -> Option<&str> {
    text.split(if text.starts_with("arn:") { ':' } else { '/' }).nth(position).filter(|part| !part.is_empty())
}

/// `WORD` holds if it has a text other than `false`, and `WORD=PATTERN` if its text matches.
fn holds(condition: &str, word: &mut dyn FnMut(&str) -> Option<String>) -> bool {
    match condition.split_once('=') {
        Some((name, pattern)) => word(name).is_some_and(|text| is_like(pattern, &text)),
        None => word(condition).is_some_and(|text| !text.is_empty() && text != "false"),
    }
}
