//! Functions of strings. A "character" is what a reader sees as one: a grapheme cluster.

use super::Result;
use super::go::unicode;
use super::regex::{cost_of_references, replace_matches};
use super::support::{check_bytes, check_nodes, failure, invalid, string_list};
use crate::order::Order;
use crate::value::{Type, Value};

crate::functions! {
    /// Drops every line break from the end of `text`.
    ///
    /// ```tofu
    /// > chomp("v1.4\r\n\n")
    /// "v1.4"
    /// ```
    fn chomp(
        /// The string to shorten.
        text: &str,
    ) -> String {
        Ok(text.trim_end_matches(['\r', '\n']).to_owned())
    }

    /// Says whether `text` begins with `prefix`. The answer can be known while the rest of `text` is not.
    ///
    /// ```tofu
    /// > startswith("eu-north-1", "eu-")
    /// true
    /// ```
    fn startswith(
        /// The string to look at.
        text: &Value [unknown] as Type::String,
        /// The beginning to look for.
        prefix: &str,
    ) -> Option<bool> {
        let known = text.bounds().prefix.unwrap_or_default();
        Ok((text.is_known() || known.len() >= prefix.len()).then(|| known.starts_with(prefix)))
    }

    /// Says whether `text` ends with `suffix`.
    ///
    /// ```tofu
    /// > endswith("main.tf", ".tf")
    /// true
    /// ```
    fn endswith(
        /// The string to look at.
        text: &str,
        /// The ending to look for.
        suffix: &str,
    ) -> bool {
        Ok(text.ends_with(suffix))
    }

    /// Says whether `part` occurs anywhere in `text`. To search a list, use `contains`.
    ///
    /// ```tofu
    /// > strcontains("db-prod-2", "prod")
    /// true
    /// ```
    fn strcontains(
        /// The string to search.
        text: &str,
        /// The text to look for.
        part: &str,
    ) -> bool [nullable] {
        Ok(text.contains(part))
    }

    /// Puts spaces before every line but the first, so that `text` can be placed in an indented template.
    ///
    /// ```tofu
    /// > "- ${indent(2, "name: web\nport: 80")}"
    /// <<EOT
    /// - name: web
    ///   port: 80
    /// EOT
    /// ```
    fn indent(
        /// How many spaces to add.
        spaces: i64,
        /// The lines to indent.
        text: &str,
    ) -> String {
        if spaces < 0 {
            return Err(failure("the number of spaces must not be negative"));
        }
        let spaces = usize::try_from(spaces).unwrap_or(usize::MAX);
        check_bytes(spaces)?;
        if !text.contains('\n') {
            return Ok(text.to_owned());
        }
        replace_text(text, "\n", &format!("\n{}", " ".repeat(spaces)))
    }

    /// Joins the strings of a list into one, with `separator` between them.
    ///
    /// ```tofu
    /// > join("-", ["shop", "prod", 1])
    /// "shop-prod-1"
    /// ```
    fn join(
        /// What goes between two elements.
        separator: &str,
        /// One or more lists, with no null in them.
        lists: &[Value] as string_list(),
    ) -> Option<String> {
        if lists.is_empty() {
            return Err(failure("a list must follow the separator"));
        }
        if !lists.iter().all(Value::is_wholly_known) {
            return Ok(None);
        }
        let (mut joined, mut before) = (String::new(), "");
        for (position, list) in lists.iter().enumerate() {
            for (index, item) in list.children().iter().enumerate() {
                let null = || invalid(position + 1, format!("element {index} is null; `compact` drops nulls"));
                joined.extend([std::mem::replace(&mut before, separator), item.as_str().ok_or_else(null)?]);
                check_bytes(joined.len())?;
            }
        }
        Ok(Some(joined))
    }

    /// Cuts `text` at each `separator`. An empty `text` gives a list of one empty string.
    ///
    /// ```tofu
    /// > split("/", "10.0.0.0/16")
    /// tolist([
    ///   "10.0.0.0",
    ///   "16",
    /// ])
    /// ```
    fn split(
        /// Where to cut. If it is empty, each code point becomes an element.
        separator: &str,
        /// The string to cut.
        text: &str,
    ) -> Vec<String> [builds] {
        let parts = || text.split(separator).filter(|part| !(separator.is_empty() && part.is_empty()));
        check_nodes(parts().count())?;
        Ok(parts().map(str::to_owned).collect())
    }

    /// Converts a string to lowercase.
    ///
    /// ```tofu
    /// > lower("Åre-DB")
    /// "åre-db"
    /// ```
    fn lower(
        /// The string to change.
        text: &str,
    ) -> String {
        Ok(if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().map(unicode::lower).collect() })
    }

    /// Converts a string to uppercase. A letter whose capital is several letters stays as it is.
    ///
    /// ```tofu
    /// > upper("größe")
    /// "GRÖßE"
    /// ```
    fn upper(
        /// The string to change.
        text: &str,
    ) -> String {
        Ok(if text.is_ascii() { text.to_ascii_uppercase() } else { text.chars().map(unicode::upper).collect() })
    }

    /// Gives each word a capital first letter, and leaves the other letters as they are.
    ///
    /// ```tofu
    /// > title("read-only API_user")
    /// "Read-Only API_user"
    /// ```
    fn title(
        /// The string to change.
        text: &str,
    ) -> String {
        let separates = |character: char| character.is_whitespace() || (character.is_ascii() && !character.is_ascii_alphanumeric() && character != '_');
        let pairs = std::iter::once(' ').chain(text.chars()).zip(text.chars());
        Ok(pairs.map(|(before, letter)| if separates(before) { unicode::title(letter) } else { letter }).collect())
    }

    /// Replaces every occurrence of `search`.
    ///
    /// Between slashes, `search` is a pattern as for `regex`, and `$1` or `$name` in the replacement stands for
    /// what a group matched.
    ///
    /// ```tofu
    /// > replace("my_app_db", "_", "-")
    /// "my-app-db"
    /// > replace("ada@example.org", "/(.+)@(.+)/", "$2/$1")
    /// "example.org/ada"
    /// ```
    fn replace[host](
        /// The string to search.
        text: &str,
        /// Plain text, or a pattern between slashes.
        search: &str,
        /// What to put in place of each match.
        replacement: &str,
    ) -> String
    where cost = if search.starts_with('/') { cost_of_references(search, replacement) } else { 0 },
    {
        match search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
            Some(pattern) => replace_matches(text, pattern, replacement, host),
            None => replace_text(text, search, replacement),
        }
    }

    /// Gives the characters of `text` in reverse order.
    ///
    /// ```tofu
    /// > strrev("drawer")
    /// "reward"
    /// ```
    fn strrev(
        /// The string to reverse.
        text: &str,
    ) -> String {
        Ok(unicode::clusters(text).collect::<Vec<_>>().into_iter().rev().collect())
    }

    /// Takes up to `length` characters from `text`, starting at `offset`.
    ///
    /// ```tofu
    /// > substr("9f86d081884c", 0, 7)
    /// "9f86d08"
    /// > substr("eu-north-1a", -2, -1)
    /// "1a"
    /// ```
    fn substr(
        /// The string to take from.
        text: &str,
        /// Where to start, from 0. A negative offset counts from the end.
        offset: i64,
        /// How many characters to take, or -1 for all the rest.
        length: i64,
    ) -> String {
        let start = if offset < 0 { offset + count_characters(text) as i64 } else { offset };
        let rest = &text[first_characters(text, start).len()..];
        // After a negative offset OpenTofu takes a length of zero to mean all the rest.
        let to_end = length < 0 || (length == 0 && offset < 0);
        Ok(if to_end { rest } else { first_characters(rest, length) }.to_owned())
    }

    /// Drops any of the given characters from both ends of `text`.
    ///
    /// ```tofu
    /// > trim("/-logs/app-/", "/-")
    /// "logs/app"
    /// ```
    fn trim(
        /// The string to shorten.
        text: &str,
        /// The characters to drop, in any order.
        characters: &str,
    ) -> String {
        let mut dropped: Vec<char> = characters.chars().collect();
        dropped.order();
        Ok(text.trim_matches(|character| dropped.binary_search(&character).is_ok()).to_owned())
    }

    /// Drops `prefix` from the start of `text`, at most once.
    ///
    /// ```tofu
    /// > trimprefix("https://example.org", "https://")
    /// "example.org"
    /// ```
    fn trimprefix(
        /// The string to shorten.
        text: &str,
        /// The beginning to look for.
        prefix: &str,
    ) -> String {
        Ok(text.strip_prefix(prefix).unwrap_or(text).to_owned())
    }

    /// Drops `suffix` from the end of `text`, at most once.
    ///
    /// ```tofu
    /// > trimsuffix("main.tf.tf", ".tf")
    /// "main.tf"
    /// ```
    fn trimsuffix(
        /// The string to shorten.
        text: &str,
        /// The ending to look for.
        suffix: &str,
    ) -> String {
        Ok(text.strip_suffix(suffix).unwrap_or(text).to_owned())
    }

    /// Drops spaces, tabs, line breaks and other white space from both ends of `text`.
    ///
    /// ```tofu
    /// > trimspace("\t two words \n")
    /// "two words"
    /// ```
    fn trimspace(
        /// The string to shorten.
        text: &str,
    ) -> String {
        Ok(text.trim().to_owned())
    }
}

/// The number of grapheme clusters, which is what `length` gives for a string.
pub fn count_characters(text: &str) -> usize {
    if is_one_byte_each(text) { text.len() } else { unicode::clusters(text).count() }
}

/// Empty if `count` is negative.
pub fn first_characters(text: &str, count: i64) -> &str {
    let count = count.clamp(0, text.len() as i64) as usize;
    &text[..if is_one_byte_each(text) { count } else { unicode::clusters(text).take(count).map(str::len).sum() }]
}

/// CR and LF together are one character.
fn is_one_byte_each(text: &str) -> bool {
    text.is_ascii() && !text.contains('\r')
}

fn replace_text(text: &str, search: &str, replacement: &str) -> Result<String> {
    if replacement.len() > search.len() {
        let growth = text.matches(search).count().saturating_mul(replacement.len() - search.len());
        check_bytes(growth.saturating_add(text.len()))?;
    }
    Ok(text.replace(search, replacement))
}
