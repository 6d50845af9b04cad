//! Words the mistakes in blocks and arguments. Summaries and places are OpenTofu's.

use super::{INVALID_BLOCK, ITEM_REQUIRED};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::ast::BinaryOperator;
use crate::syntax::characters::{name_end, skip_blanks};
use crate::syntax::parser::Parser;
use crate::syntax::recovery::{self, Line};
use crate::syntax::scanner::{Kind, Token};

impl Parser<'_> {
    /// What comes next can start neither an argument nor a block.
    #[cold]
    pub(super) fn not_an_item(&mut self) -> Diagnostic {
        let token = self.peek();
        let rest = &self.text()[token.start..];
        if token.kind == Kind::OpenQuote {
            return self.quoted_name(token);
        }
        let detail = match token.kind {
            _ if [b"<<<<<<<", b"=======", b">>>>>>>"].iter().any(|marker| rest.starts_with(*marker)) => {
                "This is a marker of a merge conflict. Keep one side and remove the markers."
            }
            _ if rest.starts_with(b"/*") => "This comment has no `*/`.",
            Kind::Ellipsis => "This `...` stands for something that was left out. Fill it in or remove it.",
            Kind::Number => "A name cannot start with a digit. If this is a line number from a listing, remove it.",
            Kind::OpenBrace if self.text()[..token.start].trim_ascii().is_empty() => {
                "This looks like JSON. A file in JSON syntax needs a name that ends in `.json`."
            }
            Kind::OpenBrace => "A `{` needs a block's header or `name =` before it, on the same line.",
            Kind::CloseBracket | Kind::CloseParenthesis => "This bracket has nothing to close.",
            Kind::Operator(BinaryOperator::Add | BinaryOperator::Subtract) => {
                "A line cannot start with this sign. If it comes from a diff or a plan, remove it. If it continues \
                 the line above, put the whole expression in parentheses."
            }
            Kind::Operator(_) | Kind::Question | Kind::Colon | Kind::Dot | Kind::OpenBracket => {
                "An argument ends with its line. To spread an expression over several lines, put it in parentheses."
            }
            _ => "Each line here must start an argument, `name = value`, or a block, `name { … }`.",
        };
        self.unexpected(ITEM_REQUIRED, detail)
    }

    /// A name has neither `=` nor the rest of a block's header after it.
    #[cold]
    pub(super) fn lone_name(&mut self, name: Token) -> Diagnostic {
        let token = self.peek();
        if token.kind == Kind::Invalid {
            return self.describe_invalid(token);
        }
        let written = self.slice(name.start, name.end);
        let diagnostic = Diagnostic::error(self.span_of(name), ITEM_REQUIRED);
        match token.kind {
            Kind::Colon | Kind::Arrow | Kind::Operator(BinaryOperator::Equal) => {
                let end = token.end + usize::from(self.text()[token.start..].starts_with(b":="));
                diagnostic
                    .detail(format!("An argument is set with a single `=`: `{written} = value`."))
                    .fix("Change to `=`", vec![(self.span(name.end, end), " =".into())])
            }
            Kind::Dot => diagnostic.detail("The name of an argument or a block cannot have a dot in it."),
            Kind::OpenParenthesis => {
                diagnostic.detail(format!("A function call needs a name for its result: `name = {written}(…)`."))
            }
            Kind::Number | Kind::OpenBracket | Kind::OpenHeredoc if token.start > name.end => diagnostic
                .detail(format!("An `=` must stand between `{written}` and its value."))
                .fix("Add `=`", self.insertion(name.end, " =")),
            _ => diagnostic.detail(format!(
                "`{written}` needs `=` and a value to be an argument, or a `{{` on the same line to be a block."
            )),
        }
    }

    /// No `{` follows the type `kind` and so many labels.
    #[cold]
    pub(super) fn bad_header(&mut self, kind: Token, labels: usize) -> Diagnostic {
        let token = self.peek();
        let written = self.slice(kind.start, kind.end);
        let line = Line::around(self.text(), kind.start);
        let is_line_end = matches!(token.kind, Kind::Newline | Kind::End);
        let next = recovery::lines(self.text(), line.end).find(|line| !line.is_blank());
        if is_line_end && next.is_some_and(|next| next.indent() > line.indent()) {
            let diagnostic = self.unexpected(INVALID_BLOCK, "A block's header must end in `{`.");
            return diagnostic.fix("Add `{`", self.insertion(self.last_end, " {"));
        }
        if labels == 1 && token.kind != Kind::Equals && self.depth > 0 {
            let detail = format!("With no `=` after it, `{written}` starts a block, but no `{{` follows.");
            return self.unexpected(INVALID_BLOCK, &detail).fix("Add `=`", self.insertion(kind.end, " ="));
        }
        let detail = match token.kind {
            Kind::Equals => "An argument's name is one word, and a block has no `=` in its header.",
            Kind::Number => "A label that starts with a digit needs quotes.",
            _ => "A block's header is its type, its labels with only spaces between them, and then `{`.",
        };
        self.unexpected(INVALID_BLOCK, detail)
    }

    /// Takes the comma.
    #[cold]
    pub(super) fn comma_after_argument(&mut self) -> Diagnostic {
        let comma = self.take();
        let diagnostic = Diagnostic::error(self.span_of(comma), Code::UnexpectedCommaAfterArgument)
            .detail("Arguments are separated by line breaks, with no commas.");
        if matches!(self.peek().kind, Kind::Newline | Kind::End) {
            diagnostic.fix("Remove the comma", vec![(self.span_of(comma), String::new())])
        } else if self.is_at_assignment() {
            let edit = self.break_line(comma.start);
            diagnostic.fix("Start a new line", edit)
        } else {
            diagnostic.hint("Several values make a list, in square brackets: `[1, 2]`.")
        }
    }

    #[cold]
    pub(super) fn text_after_argument(&mut self) -> Diagnostic {
        let token = self.peek();
        let detail = "The value is complete before this point, and an argument must end with its line.";
        let diagnostic = self.unexpected(Code::MissingNewlineAfterArgument, detail);
        let touches = token.start == self.last_end;
        match token.kind {
            Kind::Invalid => diagnostic,
            _ if touches && self.text()[..token.start].ends_with(b"\"") && token.kind != Kind::CloseBrace => {
                diagnostic.hint("A quote inside a string is written `\\\"`. To join strings, write `\"${a}${b}\"`.")
            }
            Kind::Name if !touches && self.is_at_assignment() => {
                let edit = self.break_line(self.last_end);
                diagnostic.fix("Start a new line", edit)
            }
            Kind::Name if ["and", "or"].iter().any(|word| self.is_word(token, word)) => {
                diagnostic.hint("Logical \"and\" and \"or\" are written `&&` and `||`.")
            }
            Kind::Name if self.is_word(token, "if") => diagnostic.hint("A choice is written `condition ? a : b`."),
            Kind::Name | Kind::Colon => diagnostic.hint("If the value is meant as text, put it in quotes."),
            Kind::CloseBrace if self.depth > 0 => diagnostic.hint("Put the block's `}` on a line of its own."),
            Kind::CloseBrace | Kind::CloseBracket | Kind::CloseParenthesis => {
                diagnostic.hint("This bracket has nothing to close.")
            }
            Kind::Equals => diagnostic.hint("To compare two values, write `==`."),
            _ => diagnostic,
        }
    }

    /// The block that `open` began has met `next`, the end of the file or another top-level block.
    #[cold]
    pub(super) fn unclosed_block(&self, open: Token, next: Token) -> Diagnostic {
        let text = self.text();
        let mut diagnostic = Diagnostic::error(self.span_of(open), Code::UnclosedConfigurationBlock)
            .detail("This block has no closing `}`, or a `{` inside it has taken that `}` for its own.");
        let mut end = next.start;
        if next.kind != Kind::End {
            diagnostic = diagnostic.label(self.span_of(next), "it is still open where this block starts");
            end = Line::around(text, next.start).start;
        }
        let Some((line, place)) = recovery::unclosed_brace(text, open.start, end) else { return diagnostic };
        if line.start > open.start {
            let brace = line.start + line.indent() + line.trimmed().len() - 1;
            diagnostic = diagnostic.label(self.span(brace, brace + 1), "by the indentation, this `{` lacks its `}`");
        }
        let newline = line.line_break();
        let before = if text[..place].ends_with(b"\n") { "" } else { newline };
        let indentation = String::from_utf8_lossy(line.indentation());
        diagnostic.fix("Add the closing `}`", self.insertion(place, format!("{before}{indentation}}}{newline}")))
    }

    fn quoted_name(&mut self, quote: Token) -> Diagnostic {
        let diagnostic =
            self.unexpected(Code::InvalidArgumentName, "The name of an argument or a block has no quotes.");
        let text = self.text();
        let end = name_end(text, quote.end);
        if end == quote.end || text.get(end) != Some(&b'"') || text.get(skip_blanks(text, end + 1)) != Some(&b'=') {
            return diagnostic
                .hint("Keys in quotes belong in a map, which needs an `=` before its `{`: `tags = { … }`.");
        }
        diagnostic.fix("Remove the quotes", vec![(self.span(quote.start, end + 1), self.slice(quote.end, end).into())])
    }

    /// An edit that turns all from `start` to the next token into a line break.
    fn break_line(&mut self, start: usize) -> Vec<(crate::source::Span, String)> {
        let line = Line::around(self.text(), start);
        let end = self.peek().start;
        vec![(self.span(start, end), format!("{}{}", line.line_break(), String::from_utf8_lossy(line.indentation())))]
    }
}
