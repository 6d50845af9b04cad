//! Chooses the spaces between tokens: indentation, single spaces, and columns of `=` and of comments.
//!
//! Line breaks are never added or removed. A heredoc counts as part of the line that opens it.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::Word;
use crate::limits::TEXT_BYTES;
use crate::syntax::ast::BinaryOperator;
use crate::syntax::scanner::Kind;

/// `None` if lining up to one very long name would make it too big.
pub fn print(words: &[Word]) -> Option<Vec<u8>> {
    let mut page = Page { words, spaces: vec![0; words.len()], lines: lines(words) };
    page.space();
    page.indent();
    page.align(|line| line.equals);
    page.align(|line| line.comment);
    if page.spaces.iter().copied().fold(0, usize::saturating_add) > TEXT_BYTES {
        return None;
    }
    let mut text = Vec::new();
    for (word, &spaces) in words.iter().zip(&page.spaces) {
        text.resize(text.len() + spaces, b' ');
        text.extend_from_slice(&word.text);
    }
    Some(text)
}

struct Page<'a> {
    words: &'a [Word<'a>],
    /// Before each word.
    spaces: Vec<usize>,
    lines: Vec<Line>,
}

struct Line {
    words: Range<usize>,
    /// The first `=`, if its value ends on this line.
    equals: Option<usize>,
    /// A comment after something else.
    comment: Option<usize>,
}

impl Page<'_> {
    fn space(&mut self) {
        for line in &self.lines {
            for index in line.words.start + 1..line.words.end {
                let before = index.checked_sub(2).filter(|&before| before >= line.words.start);
                let before = before.map(|before| self.words[before].kind);
                self.spaces[index] = usize::from(is_spaced(before, &self.words[index - 1], self.words[index].kind));
            }
        }
    }

    /// A line that opens brackets indents what follows by one step, however many it opens.
    fn indent(&mut self) {
        // For each step, the brackets that still hold it open.
        let mut steps: Vec<isize> = Vec::new();
        for line in &self.lines {
            let words = &self.words[line.words.clone()];
            // What follows the opening of a heredoc is not counted, unless it is the value of an aligned `=`.
            let key = line.equals.map_or(words.len(), |equals| equals - line.words.start);
            let mut change: isize =
                words[..key].iter().take_while(|word| word.kind != Kind::OpenHeredoc).map(bracket).sum();
            while change < 0
                && let Some(open) = steps.pop()
            {
                change += open;
                if change > 0 {
                    steps.push(std::mem::take(&mut change));
                }
            }
            if words[0].kind != Kind::Newline {
                self.spaces[line.words.start] = 2 * steps.len();
            }
            if change > 0 {
                steps.push(change);
            }
        }
    }

    /// Lines up one word of each line, in every run of lines that have it.
    fn align(&mut self, word_of: fn(&Line) -> Option<usize>) {
        for run in self.lines.chunk_by(|a, b| word_of(a).is_some() == word_of(b).is_some()) {
            let column = |line: &Line| {
                let index = word_of(line)?;
                Some((index, (line.words.start..index).map(|at| self.spaces[at] + width(&self.words[at])).sum()))
            };
            let columns: Vec<(usize, usize)> = run.iter().filter_map(column).collect();
            let widest = columns.iter().map(|&(_, column)| column).max().unwrap_or(0);
            for (index, column) in columns {
                self.spaces[index] = widest - column + 1;
            }
        }
    }
}

fn lines(words: &[Word]) -> Vec<Line> {
    let mut start = 0;
    let line = |words: &[Word]| {
        let range = start..start + words.len();
        start = range.end;
        let equals = (1..words.len()).find(|&index| words[index].kind == Kind::Equals);
        let equals = equals.filter(|&index| words[index..].iter().map(bracket).sum::<isize>() == 0);
        let has_comment = matches!(words, [_, .., Word { kind: Kind::LineComment | Kind::Comment, .. }]);
        Line {
            equals: equals.map(|index| range.start + index),
            comment: has_comment.then(|| range.end - 1),
            words: range,
        }
    };
    words.split_inclusive(|word| matches!(word.kind, Kind::Newline | Kind::LineComment)).map(line).collect()
}

/// Whether a space goes between `left` and the word after it. `before` comes before `left` on the line.
fn is_spaced(before: Option<Kind>, left: &Word, right: Kind) -> bool {
    use Kind::*;
    match (left.kind, right) {
        (_, Newline | Dot | Comma | Ellipsis) | (Dot, _) => false,
        (Name, OpenParenthesis | DoubleColon) | (DoubleColon, Name) => false,
        (Comma, _) => true,
        (Text | OpenQuote | OpenHeredoc, _) | (_, Text | CloseQuote | CloseHeredoc) => false,
        (Name, _) if *left.text == *b"in" && before == Some(Name) => true,
        (Name | Number | CloseBrace | CloseBracket | CloseParenthesis | CloseSequence, OpenBracket) => false,
        (Bang, _) => false,
        // A minus is taken for a negation only after these, and so not after `=>`, `if` or `${`.
        (Operator(BinaryOperator::Subtract), _) => !matches!(
            before,
            None | Some(
                OpenParenthesis | OpenBrace | OpenBracket | Equals | Colon | Comma | Question | Operator(_) | Bang
            )
        ),
        (OpenBrace, CloseBrace) => false,
        (OpenBrace, _) | (_, CloseBrace) => true,
        (OpenInterpolation | OpenDirective, OpenBrace) | (CloseBrace, CloseSequence) => true,
        (CloseSequence, OpenInterpolation | OpenDirective) => false,
        (OpenBracket | OpenParenthesis | OpenInterpolation | OpenDirective, _) => false,
        (_, CloseBracket | CloseParenthesis | CloseSequence) => false,
        _ => true,
    }
}

/// One for a word that opens a bracket, and minus one for a word that closes it.
fn bracket(word: &Word) -> isize {
    use Kind::*;
    match word.kind {
        OpenBrace | OpenBracket | OpenParenthesis | OpenInterpolation | OpenDirective => 1,
        CloseBrace | CloseBracket | CloseParenthesis | CloseSequence => -1,
        _ => 0,
    }
}

fn width(word: &Word) -> usize {
    if word.text.is_ascii() && !word.text.contains(&b'\r') {
        return word.text.len();
    }
    word.text.utf8_chunks().map(|chunk| chunk.valid().graphemes(true).count() + chunk.invalid().len()).sum()
}
