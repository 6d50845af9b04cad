//! A place in YAML text, and the pieces that can be read there without knowing the structure around them.
//!
//! The rules are those of YAML 1.1 as Go's port of libyaml has them. Rust's parsers follow 1.2, and so
//! accept and refuse other texts. Invariant: the text has no carriage returns.

/// Why the text is not YAML.
pub type Problem = &'static str;

/// The text that is still to be read, and where in the document it starts.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a str,
    pub line: usize,
    /// In bytes, which is exact wherever a block can start.
    pub column: usize,
    /// Only indentation, `-` or `?` comes before this on its line, so a block may start here.
    pub fresh: bool,
    pub in_flow: bool,
}

impl<'a> Cursor<'a> {
    /// A cursor at the start of `text`.
    pub fn new(text: &'a str) -> Cursor<'a> {
        Cursor { rest: text, line: 1, column: 0, fresh: true, in_flow: false }
    }

    /// Passes over white space and comments. A tab is not indentation, so it stops this.
    pub fn skip(&mut self) {
        loop {
            let tabs = self.in_flow || !self.fresh;
            self.take_while(|character| character == ' ' || (tabs && character == '\t'));
            if self.rest.starts_with('#') {
                self.take_line();
            }
            if self.take_break().is_none() {
                return;
            }
            self.fresh = true;
        }
    }

    /// Moves past `text` if it comes next, and says whether it did.
    pub fn eat(&mut self, text: &str) -> bool {
        self.rest.starts_with(text) && !self.take(text.len()).is_empty()
    }

    /// Whether `text` comes next, and then white space or the end.
    pub fn at_word(&self, text: &str) -> bool {
        self.rest.strip_prefix(text).is_some_and(starts_blank)
    }

    /// As `eat`, but only if a blank or the end follows `text`.
    pub fn eat_word(&mut self, text: &str) -> bool {
        self.at_word(text) && self.eat(text)
    }

    /// Whether the text ends here, or a `---` or `...` marker starts this line.
    pub fn at_document_edge(&self) -> bool {
        self.rest.is_empty() || (self.column == 0 && (self.at_word("---") || self.at_word("...")))
    }

    /// Reads the rest of the line, without its line break.
    pub fn take_line(&mut self) -> &'a str {
        self.take_while(|character| !is_break(character))
    }

    /// Reads the blanks that come next, if any.
    pub fn take_blanks(&mut self) -> &'a str {
        self.take_while(is_blank)
    }

    /// What follows `&` or `*`.
    pub fn anchor(&mut self) -> Result<&'a str, Problem> {
        let name =
            self.take_while(|character| character.is_ascii_alphanumeric() || character == '_' || character == '-');
        let ends = starts_blank(self.rest) || self.rest.starts_with(['?', ':', ',', ']', '}', '%', '@', '`']);
        self.fresh = false;
        if ends && !name.is_empty() { Ok(name) } else { Err("an anchor's name is letters, digits, `-` and `_`") }
    }

    /// A tag as it is written, from its `!`.
    pub fn tag(&mut self) -> &'a str {
        self.fresh = false;
        self.take_while(|character| !is_blank(character) && !is_break(character))
    }

    /// A scalar without quotes, if one starts here. It runs on over lines that are indented past `parent`.
    pub fn plain(&mut self, parent: isize) -> Result<Option<String>, Problem> {
        let starts = match self.rest.chars().next() {
            Some('?' | ':') if self.in_flow => false,
            Some('-' | '?' | ':') => !starts_blank(&self.rest[1..]),
            first => first.is_some_and(|first| !",[]{}#&*!|>'\"%@`\t".contains(first)),
        };
        if !starts || self.at_document_edge() {
            return Ok(None);
        }
        let (mut text, mut gap) = (String::new(), String::new());
        while !self.at_document_edge() && !self.rest.starts_with('#') {
            let ends_word = |&(at, it): &(usize, char)| match it {
                ':' => starts_blank(&self.rest[at + 1..]),
                ',' | '?' | '[' | ']' | '{' | '}' => self.in_flow,
                _ => is_blank(it) || is_break(it),
            };
            let word = self.take(self.rest.char_indices().find(ends_word).map_or(self.rest.len(), |(at, _)| at));
            if word.is_empty() {
                break;
            }
            text.extend([&gap, word]);
            let line = self.line;
            gap = self.gap(parent)?;
            self.fresh = self.line > line;
            if !self.in_flow && self.column as isize <= parent {
                break;
            }
        }
        Ok(Some(text))
    }

    /// A scalar in single or double quotes, if one starts here.
    pub fn quoted(&mut self) -> Result<Option<String>, Problem> {
        let Some(quote) = ["'", "\""].into_iter().find(|quote| self.eat(quote)) else { return Ok(None) };
        let (mut text, has_escapes) = (String::new(), quote == "\"");
        self.fresh = false;
        while !self.at_document_edge() {
            text += self.take_while(|character| {
                !(is_blank(character) || is_break(character) || quote.contains(character) || character == '\\')
            });
            if !has_escapes && self.eat("''") {
                text.push('\'');
            } else if self.eat(quote) {
                return Ok(Some(text));
            } else if !self.eat("\\") {
                text += &self.gap(-1)?;
            } else if !has_escapes {
                text.push('\\');
            } else if self.take_break().is_some() {
                text += &self.breaks(-1)?;
            } else {
                text.push(self.escape().ok_or("a backslash starts no valid escape")?);
            }
        }
        Err("a quote is never closed")
    }

    /// A scalar that starts with `|` or `>`, in a block that is indented by `parent`.
    pub fn block_scalar(&mut self, parent: isize) -> Result<String, Problem> {
        let folds = self.take(1) == ">";
        let header = self.take_while(|character| matches!(character, '+' | '-' | '1'..='9'));
        let digits = header.trim_matches(['+', '-']);
        self.take_blanks();
        let after = self.take_line();
        if digits.len() > 1 || header.len() - digits.len() > 1 || !(after.is_empty() || after.starts_with('#')) {
            return Err("the text of a `|` or `>` block starts on the next line");
        }
        self.take_break();
        let given = digits.parse::<usize>().ok().map(|extra| parent.max(0) as usize + extra);
        let (mut empty_lines, deepest) = self.indentation(given.unwrap_or(usize::MAX))?;
        let indent = given.unwrap_or(deepest.max(parent.max(0) as usize + 1));
        let (mut text, mut line_end, mut was_indented) = (String::new(), None, false);
        while self.column == indent && !self.rest.is_empty() {
            let is_indented = self.rest.starts_with(is_blank);
            if folds && line_end == Some('\n') && !is_indented && !was_indented {
                line_end = empty_lines.is_empty().then_some(' ');
            }
            text.extend(line_end);
            text.extend([&empty_lines, self.take_line()]);
            (line_end, was_indented) = (self.take_break(), is_indented);
            empty_lines = self.indentation(indent)?.0;
        }
        text.extend(line_end.filter(|_| !header.contains('-')));
        self.fresh = true;
        Ok(if header.contains('+') { text + &empty_lines } else { text })
    }

    /// Passes over empty lines and up to `indent` spaces. Gives the line breaks and the deepest column met.
    fn indentation(&mut self, indent: usize) -> Result<(String, usize), Problem> {
        let (mut breaks, mut deepest) = (String::new(), 0);
        loop {
            while self.column < indent && self.eat(" ") {}
            deepest = deepest.max(self.column);
            if self.column < indent && self.rest.starts_with('\t') {
                return Err(TAB);
            }
            let Some(end) = self.take_break() else { return Ok((breaks, deepest)) };
            breaks.push(end);
        }
    }

    /// What the white space here stands for inside a scalar: a single line break is a space.
    fn gap(&mut self, parent: isize) -> Result<String, Problem> {
        let blanks = self.take_blanks();
        let Some(first) = self.take_break() else { return Ok(blanks.to_owned()) };
        Ok(match (first, self.breaks(parent)?) {
            ('\n', more) if more.is_empty() => " ".to_owned(),
            ('\n', more) => more,
            (_, more) => format!("{first}{more}"),
        })
    }

    /// From the start of a line to the next text. Gives the line breaks on the way.
    fn breaks(&mut self, parent: isize) -> Result<String, Problem> {
        let mut breaks = String::new();
        loop {
            if self.take_blanks().find('\t').is_some_and(|column| column as isize <= parent) {
                return Err(TAB);
            }
            let Some(end) = self.take_break() else { return Ok(breaks) };
            breaks.push(end);
        }
    }

    fn escape(&mut self) -> Option<char> {
        const MEANINGS: &str = "\0\x07\x08\t\t\n\x0b\x0c\r\x1b \"'\\\u{85}\u{a0}\u{2028}\u{2029}";
        let letter = self.take(self.rest.get(..1)?.len());
        let Some(kind) = "xuU".find(letter) else { return MEANINGS.chars().nth("0abt\tnvfre \"'\\N_LP".find(letter)?) };
        let digits = self.rest.get(..2 << kind).filter(|digits| !digits.starts_with('+'))?;
        char::from_u32(u32::from_str_radix(self.take(digits.len()), 16).ok()?)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        (self.rest, self.column) = (rest, self.column + length);
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|character| !wanted(character)).unwrap_or(self.rest.len()))
    }

    fn take_break(&mut self) -> Option<char> {
        let end = self.rest.chars().next().filter(|&character| is_break(character))?;
        (self.rest, self.line, self.column) = (&self.rest[end.len_utf8()..], self.line + 1, 0);
        Some(end)
    }
}

pub const TAB: Problem = "a tab is used to indent, where YAML needs spaces";

/// Whether YAML 1.1 counts it as a line break.
pub fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(character: char) -> bool {
    character == ' ' || character == '\t'
}

fn starts_blank(text: &str) -> bool {
    text.chars().next().is_none_or(|first| is_blank(first) || is_break(first))
}
