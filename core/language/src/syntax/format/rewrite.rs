//! The spellings that `tofu fmt` changes: labels get quotes, `"${x}"` loses them, and old type constraints are renewed.

use super::Word;
use crate::source::Span;
use crate::syntax::body::Body;
use crate::syntax::native_body::Item;
use crate::syntax::scanner::{Kind, Token};
use crate::syntax::source_string;
use crate::value::normalize;

/// The file's tokens, rewritten. A `"${ }"` of several lines is unwrapped only if `unwraps_lines`.
pub fn rewrite<'a>(text: &'a [u8], tokens: &[Token], body: &Body, unwraps_lines: bool) -> Vec<Word<'a>> {
    let mut rewriter = Rewriter { text, tokens, unwraps_lines, words: Vec::with_capacity(tokens.len()) };
    rewriter.body(body, Level::File);
    let rest = rewriter.take_until(text.len());
    rewriter.words.extend(rest);
    rewriter.words
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    File,
    Variable,
    Other,
}

struct Rewriter<'a, 't> {
    text: &'a [u8],
    /// Those not yet taken.
    tokens: &'t [Token],
    unwraps_lines: bool,
    words: Vec<Word<'a>>,
}

impl<'a> Rewriter<'a, '_> {
    fn body(&mut self, body: &Body, level: Level) {
        for item in body.native_items() {
            match item {
                Item::Attribute(attribute) => {
                    let value = self.advance_to(attribute.value.span);
                    match level == Level::Variable && &*attribute.name.name == "type" {
                        true => self.words.extend(renew_type(value)),
                        false => self.words.extend(unwrap(value, self.unwraps_lines)),
                    }
                }
                Item::Block { block, .. } => {
                    let kind = self.advance_to(block.kind.span);
                    self.words.extend(kind);
                    for label in &block.labels {
                        // Comments before a label are dropped, as by `tofu fmt`.
                        self.take_until(label.span.end as usize);
                        let quote = |kind| Word::new(kind, b"\"");
                        let text = Word { kind: Kind::Text, text: escape(&label.name).into_bytes().into() };
                        self.words.extend([quote(Kind::OpenQuote), text, quote(Kind::CloseQuote)]);
                    }
                    let is_variable = level == Level::File && &*block.kind.name == "variable";
                    self.body(&block.body, if is_variable { Level::Variable } else { Level::Other });
                }
            }
        }
    }

    /// Keeps all before `span` as it is, and takes the words in it.
    fn advance_to(&mut self, span: Span) -> Vec<Word<'a>> {
        let before = self.take_until(span.start as usize);
        self.words.extend(before);
        self.take_until(span.end as usize)
    }

    fn take_until(&mut self, end: usize) -> Vec<Word<'a>> {
        let (taken, rest) = self.tokens.split_at(self.tokens.partition_point(|token| token.start < end));
        self.tokens = rest;
        taken.iter().map(|token| Word::new(token.kind, &self.text[token.start..token.end])).collect()
    }
}

/// Before version 0.12, types were quoted and their collections held strings.
fn renew_type(words: Vec<Word>) -> Vec<Word> {
    let name = |text| Word::new(Kind::Name, text);
    let call = |collection: &Word, element| {
        let collection = Word { kind: Kind::Name, text: collection.text.to_vec().into() };
        vec![collection, Word::new(Kind::OpenParenthesis, b"("), name(element), Word::new(Kind::CloseParenthesis, b")")]
    };
    match &words[..] {
        [word] if matches!(&*word.text, b"list" | b"map" | b"set") => call(word, b"any"),
        [Word { kind: Kind::OpenQuote, .. }, word, _] => match &*word.text {
            b"string" => vec![name(b"string")],
            b"list" | b"map" => call(word, b"string"),
            _ => words,
        },
        _ => words,
    }
}

/// Turns `"${x}"` into `x`, in parentheses if it has line breaks.
fn unwrap(words: Vec<Word>, unwraps_lines: bool) -> Vec<Word> {
    let [Word { kind: Kind::OpenQuote, .. }, Word { kind: Kind::OpenInterpolation, .. }, inside @ .., last, _] =
        &words[..]
    else {
        return words;
    };
    let mut quotes = 0;
    let is_one_sequence = inside.iter().all(|word| {
        quotes += i32::from(word.kind == Kind::OpenQuote) - i32::from(word.kind == Kind::CloseQuote);
        quotes > 0 || word.kind != Kind::CloseSequence
    });
    let has_lines = || inside.iter().any(|word| word.text.ends_with(b"\n"));
    if last.kind != Kind::CloseSequence || !is_one_sequence || (!unwraps_lines && has_lines()) {
        return words;
    }
    let is_newline = |word: &&Word| word.kind == Kind::Newline;
    let inside = &inside[inside.iter().take_while(is_newline).count()..];
    let inside = &inside[..inside.len() - inside.iter().rev().take_while(is_newline).count()];
    let mut unwrapped = inside.to_vec();
    let is_enclosed =
        matches!(inside, [Word { kind: Kind::OpenParenthesis, .. }, .., Word { kind: Kind::CloseParenthesis, .. }]);
    if !is_enclosed && inside.iter().any(|word| is_newline(&word)) {
        unwrapped.insert(0, Word::new(Kind::OpenParenthesis, b"("));
        unwrapped.push(Word::new(Kind::CloseParenthesis, b")"));
    }
    unwrapped
}

/// A label as it is written between quotes.
fn escape(label: &str) -> String {
    let quoted = source_string(&normalize(label));
    quoted[1..quoted.len() - 1].to_owned()
}
