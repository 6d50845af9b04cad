//! Words the mistakes in expressions. Summaries and places are OpenTofu's.

use super::STAR;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::ast::BinaryOperator;
use crate::syntax::characters::{line_start, name_end, skip_blanks};
use crate::syntax::parser::Parser;
use crate::syntax::recovery::{self, Line};
use crate::syntax::scanner::{Kind, Token};

const WRAP: &str = "To spread an expression over several lines, put it in parentheses.";

impl Parser<'_> {
    #[cold]
    pub(super) fn missing_operand(&mut self) -> Diagnostic {
        let token = self.peek();
        if token.kind == Kind::End {
            return self.unexpected(Code::MissingExpression, "The text ends where a value should come.");
        }
        let before = &self.text()[..self.last_end];
        let rest = &self.text()[token.start..];
        let written = self.slice(token.start, token.end);
        let detail = match token.kind {
            Kind::Newline if before.ends_with(b"=") && !before.ends_with(b"==") => {
                "A value must follow the `=`, starting on the same line.".into()
            }
            Kind::Newline => format!("The line ends where a value should come. {WRAP}"),
            Kind::Operator(BinaryOperator::Less) if rest.starts_with(b"<<") => return self.bad_heredoc(token),
            Kind::Operator(BinaryOperator::Less) if name_end(rest, 1) > 1 => {
                "This looks like a placeholder in `< >`. Put a real value in its place.".into()
            }
            Kind::Operator(BinaryOperator::Divide) if rest.starts_with(b"/*") => "This comment has no `*/`.".into(),
            Kind::Operator(BinaryOperator::Divide) => "A value should come here. A path needs quotes around it.".into(),
            STAR if before.ends_with(b"*") => "There is no `**` operator. For a power, use `pow(2, 8)`.".into(),
            Kind::Equals if before.ends_with(b"=") => "Values are compared with `==` and `!=`.".into(),
            Kind::Ellipsis => "This `...` stands for something that was left out. Fill it in or remove it.".into(),
            Kind::Dot if rest.get(1).is_some_and(u8::is_ascii_digit) => {
                let diagnostic = self.unexpected(Code::InvalidExpression, "A number needs a digit before its point.");
                return diagnostic.fix("Add `0`", self.insertion(token.start, "0"));
            }
            Kind::Dot => "A value should come before this dot. A path needs quotes around it.".into(),
            Kind::Comma if before.ends_with(b",") => {
                let diagnostic = self.unexpected(Code::InvalidExpression, "There are two commas in a row.");
                return diagnostic.fix("Remove the comma", vec![(self.span_of(token), String::new())]);
            }
            Kind::CloseBrace if before.ends_with(b"${") => {
                "`${ }` needs an expression inside. For a literal `${`, write `$${`.".into()
            }
            _ => format!("A value should come before this `{written}`, such as a string, a number or a reference."),
        };
        self.unexpected(Code::InvalidExpression, &detail)
    }

    #[cold]
    pub(super) fn missing_arm(&mut self, question: Token) -> Diagnostic {
        let detail = "A conditional needs both results: `condition ? if_true : if_false`.";
        let mut diagnostic = self.unexpected(Code::MissingFalseExpressionInConditional, detail);
        if self.peek().kind == Kind::Newline {
            diagnostic = diagnostic.hint(WRAP);
        }
        diagnostic.label(self.span_of(question), "this `?` has no `:`")
    }

    #[cold]
    pub(super) fn missing_attribute(&mut self, dot: Token) -> Diagnostic {
        match self.peek().kind {
            STAR => self
                .unexpected(Code::NestedSplatExpressionNotAllowed, "One `.*` cannot stand inside another.")
                .hint("Write both as `[*]`."),
            Kind::OpenBracket => self
                .unexpected(Code::InvalidAttributeName, "An index in `[ ]` has no dot before it.")
                .fix("Remove the dot", vec![(self.span_of(dot), String::new())]),
            Kind::OpenQuote => self
                .unexpected(Code::InvalidAttributeName, "A name after a dot has no quotes.")
                .hint("For a key that needs quotes, use brackets: `map[\"my key\"]`."),
            _ => self.unexpected(Code::InvalidAttributeName, "A name must follow the dot, as in `var.region`."),
        }
    }

    #[cold]
    pub(super) fn bad_number(&self, token: Token) -> Diagnostic {
        let diagnostic = Diagnostic::error(self.span_of(token), Code::InvalidNumberLiteral);
        let written = self.slice(token.start, token.end);
        match written.matches('.').count() {
            0 | 1 => diagnostic.detail("This number is malformed, or its exponent is too large."),
            _ => diagnostic.detail("A number has at most one point. A version or an IP address needs quotes."),
        }
    }

    #[cold]
    pub(super) fn chained_index(&self, dot: Token, number: Token) -> Diagnostic {
        let written = self.slice(number.start, number.end);
        let diagnostic = Diagnostic::error(self.span_of(number), Code::InvalidLegacyIndexSyntax)
            .detail("Two indexes in a row cannot be written with dots, because they read as one decimal number.");
        if !written.split('.').all(|index| index.parse::<u64>().is_ok()) {
            return diagnostic;
        }
        let fixed = format!("[{}]", written.replace('.', "]["));
        diagnostic.fix(format!("Change to `{fixed}`"), vec![(self.span(dot.start, number.end), fixed)])
    }

    #[cold]
    pub(super) fn unclosed_index(&mut self, open: Token) -> Diagnostic {
        let is_slice = self.peek().kind == Kind::Colon;
        let diagnostic =
            self.missing_bracket(open, Code::MissingCloseBracketOnIndex, "An index is one value and then `]`.");
        if is_slice { diagnostic.hint("For a part of a list, use `slice(list, from, to)`.") } else { diagnostic }
    }

    #[cold]
    pub(super) fn missing_bracket(&mut self, open: Token, code: Code, detail: &str) -> Diagnostic {
        let token = self.peek();
        // OpenTofu blames the next `]` that has no `[`, or the end of the file.
        let far = recovery::unopened_bracket(self.text(), token.start);
        if let Some(far) = far.filter(|&far| line_start(self.text(), far) > token.start) {
            self.diagnostics.push(Diagnostic::echo(self.span(far, far), code));
        }
        self.still_open(open, code, detail)
    }

    #[cold]
    pub(super) fn unclosed_parenthesis(&mut self, open: Token) -> Diagnostic {
        let is_list = self.peek().kind == Kind::Comma;
        let diagnostic = self.still_open(open, Code::UnbalancedParentheses, "An operator or a `)` should come here.");
        if is_list { diagnostic.hint("A list is written in square brackets: `[1, 2]`.") } else { diagnostic }
    }

    #[cold]
    pub(super) fn missing_argument_separator(&mut self, name: Token, open: Token) -> Diagnostic {
        if self.peek().kind == Kind::End {
            return Diagnostic::error(self.span(name.start, open.end), Code::UnterminatedFunctionCall)
                .detail("The text ends before the `)` of this call.");
        }
        let is_named = self.peek().kind == Kind::Equals;
        let diagnostic = self.still_open(open, Code::MissingArgumentSeparator, "A `,` or a `)` should come here.");
        if is_named {
            return diagnostic.hint("Arguments have no names: they are given in order. To compare, write `==`.");
        }
        self.offer_comma(diagnostic)
    }

    #[cold]
    pub(super) fn missing_item_separator(&mut self, open: Token) -> Diagnostic {
        let token = self.peek();
        if token.kind == Kind::End {
            return Diagnostic::error(self.span_of(open), Code::UnterminatedTupleConstructorExpression)
                .detail("The text ends before the `]` of this list.");
        }
        let detail = "A `,` or a `]` should come here. The items of a list need commas, even on separate lines.";
        let diagnostic = self.still_open(open, Code::MissingItemSeparator, detail);
        if matches!(token.kind, Kind::Equals | Kind::Colon) {
            return diagnostic.hint("Keys and values go in braces: `{ key = value }`.");
        }
        let line = Line::around(self.text(), token.start);
        let is_left_open = line.start > self.last_end
            && (line.starts_item() || token.kind == Kind::CloseBrace)
            && line.indent() <= Line::around(self.text(), open.start).indent();
        if is_left_open {
            return diagnostic.fix("Add `]`", self.insertion(self.last_end, "]"));
        }
        self.offer_comma(diagnostic)
    }

    /// An object's key, which began with `key`, has no `=` after it.
    #[cold]
    pub(super) fn missing_value(&mut self, open: Token, key: Token) -> Diagnostic {
        let code = Code::MissingKeyValueSeparator;
        let token = self.peek();
        match token.kind {
            Kind::End => self.unclosed_object(open),
            Kind::Newline | Kind::Comma => self
                .unexpected(Code::MissingAttributeValue, "Each item in `{ }` is written `key = value`.")
                .hint("A list of plain values goes in square brackets: `[1, 2]`."),
            _ if Line::around(self.text(), key.start).starts_declaration() => {
                self.still_open(open, code, "A new block starts here, but an object above has not been closed.")
            }
            Kind::OpenBrace => self
                .unexpected(code, "This is inside an object, which holds no blocks: every key needs an `=`.")
                .fix("Add `=`", self.insertion(self.last_end, " =")),
            Kind::Arrow => self
                .unexpected(code, "`=>` belongs to `for` expressions. In an object, write `key = value`.")
                .fix("Change to `=`", vec![(self.span_of(token), "=".into())]),
            _ => self
                .unexpected(code, "An `=` must follow the key.")
                .hint("A key with spaces or punctuation needs quotes around it."),
        }
    }

    #[cold]
    pub(super) fn missing_attribute_separator(&mut self, open: Token) -> Diagnostic {
        if self.peek().kind == Kind::End {
            return self.unclosed_object(open);
        }
        let detail = "The value is complete before this point, so a new line, a `,` or a `}` should come here.";
        let diagnostic = self.still_open(open, Code::MissingAttributeSeparator, detail);
        if self.is_at_assignment() { diagnostic.fix("Add `,`", self.insertion(self.last_end, ",")) } else { diagnostic }
    }

    /// An error at the next token, which also points at a bracket that was opened on an earlier line.
    #[cold]
    pub(super) fn still_open(&mut self, open: Token, code: Code, detail: &str) -> Diagnostic {
        let token = self.peek();
        let mut diagnostic = self.unexpected(code, detail);
        if self.is_word(token, "and") || self.is_word(token, "or") {
            diagnostic = diagnostic.hint("Logical \"and\" and \"or\" are written `&&` and `||`.");
        }
        if line_start(self.text(), token.start) <= open.start {
            return diagnostic;
        }
        diagnostic.label(self.span_of(open), format!("this `{}` is still open", self.slice(open.start, open.end)))
    }

    /// Whether `name =` comes next.
    pub(in crate::syntax) fn is_at_assignment(&mut self) -> bool {
        let token = self.peek();
        let after = &self.text()[skip_blanks(self.text(), token.end)..];
        token.kind == Kind::Name && after.starts_with(b"=") && !after.starts_with(b"==")
    }

    fn unclosed_object(&self, open: Token) -> Diagnostic {
        Diagnostic::error(self.span_of(open), Code::UnterminatedObjectConstructorExpression)
            .detail("The text ends before the `}` of this object.")
    }

    fn bad_heredoc(&mut self, token: Token) -> Diagnostic {
        let detail = "A heredoc starts with `<<` or `<<-` and a word, with no quotes or spaces, and then a new line.";
        let diagnostic = self.unexpected(Code::InvalidExpression, detail);
        let line = Line::around(self.text(), token.start);
        let written = self.slice(token.start, line.end);
        let written = written.trim_end_matches(['\r', '\n']);
        let opening = if written.starts_with("<<-") { "<<-" } else { "<<" };
        let marker = written[opening.len()..].trim_matches([' ', '\t', '"', '\'']);
        if !crate::syntax::is_identifier(marker) || written.len() == opening.len() + marker.len() {
            return diagnostic;
        }
        let fixed = format!("{opening}{marker}");
        let span = self.span(token.start, token.start + written.len());
        diagnostic.fix(format!("Change to `{fixed}`"), vec![(span, fixed)])
    }

    /// Adds the fix for a forgotten comma, if what comes next can be the next item.
    fn offer_comma(&mut self, diagnostic: Diagnostic) -> Diagnostic {
        let token = self.peek();
        let line = Line::around(self.text(), token.start);
        let is_item = match token.kind {
            Kind::Name => !line.starts_item() && line.start > self.last_end,
            Kind::Number | Kind::OpenQuote | Kind::OpenBrace => token.start > self.last_end,
            _ => false,
        };
        if is_item { diagnostic.fix("Add `,`", self.insertion(self.last_end, ",")) } else { diagnostic }
    }
}
