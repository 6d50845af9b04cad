//! Reads HIL, the language inside the strings of Terraform 0.11.
//!
//! Invariant: a tree is no deeper than [`limits::SYNTAX_DEPTH`], so walking it may recurse.

use planpad_language::limits;

use super::hcl1::decimal;

pub enum Expr {
    Text(String),
    /// In decimal, and whether it was written with a point, which made arithmetic keep fractions.
    Number(String, bool),
    Bool(bool),
    /// A whole dotted name, such as `aws_instance.web.*.id`.
    Name(String),
    Index(String, Box<Expr>),
    Call(String, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(&'static str, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    /// Two or more parts.
    Template(Vec<Expr>),
}

/// From the loosest to the tightest, as today.
pub const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

/// A string that is one interpolation gives that expression. An `Err` says what is wrong.
pub fn parse(text: &str) -> Result<Expr, &'static str> {
    Parser { rest: text, depth: 0 }.template(false)
}

struct Parser<'t> {
    rest: &'t str,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn template(&mut self, is_quoted: bool) -> Result<Expr, &'static str> {
        let mut parts = Vec::new();
        loop {
            let (part, length) = match self.rest.as_bytes() {
                [] if is_quoted => return Err("A string is not closed."),
                [] => break,
                [b'"', ..] if is_quoted => {
                    self.rest = &self.rest[1..];
                    break;
                }
                [b'$', b'$', ..] => ('$', 2),
                [b'$', b'{', ..] => {
                    self.rest = &self.rest[2..];
                    let inner = self.expression()?;
                    self.expect("}", "An interpolation holds one expression, and ends with `}`.")?;
                    match (inner, parts.last_mut()) {
                        (Expr::Text(more), Some(Expr::Text(text))) => *text += &more,
                        (inner, _) => parts.push(inner),
                    }
                    continue;
                }
                [b'\\', b'n', ..] if is_quoted => ('\n', 2),
                [b'\\', c @ (b'\\' | b'"'), ..] if is_quoted => (*c as char, 2),
                [b'\\', ..] if is_quoted => {
                    return Err("Inside an interpolation, the escapes are `\\n`, `\\\"` and `\\\\`.");
                }
                _ => self.rest.chars().next().map(|c| (c, c.len_utf8())).unwrap_or_default(),
            };
            self.rest = &self.rest[length..];
            match parts.last_mut() {
                Some(Expr::Text(text)) => text.push(part),
                _ => parts.push(Expr::Text(part.into())),
            }
        }
        Ok(if parts.len() > 1 { Expr::Template(parts) } else { parts.pop().unwrap_or(Expr::Text(String::new())) })
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str, problem: &'static str) -> Result<(), &'static str> {
        self.eat(token).then_some(()).ok_or(problem)
    }

    fn deepen(&mut self) -> Result<(), &'static str> {
        self.depth += 1;
        (self.depth <= limits::SYNTAX_DEPTH).then_some(()).ok_or("It is nested more deeply than Planpad can follow.")
    }

    fn expression(&mut self) -> Result<Expr, &'static str> {
        let depth = self.depth;
        self.deepen()?;
        let mut expr = self.binary(0)?;
        if self.eat("?") {
            let if_true = self.expression()?;
            self.expect(":", "A `?` needs its `:`.")?;
            expr = Expr::Conditional(Box::new([expr, if_true, self.expression()?]));
        }
        self.depth = depth;
        Ok(expr)
    }

    /// An operand, with the operators from `lowest` on.
    fn binary(&mut self, lowest: usize) -> Result<Expr, &'static str> {
        let mut left = self.term()?;
        loop {
            let mut levels = OPERATORS.iter().enumerate().skip(lowest);
            let next =
                levels.find_map(|(level, operators)| Some((level, *operators.iter().find(|sign| self.eat(sign))?)));
            let Some((level, operator)) = next else { return Ok(left) };
            self.deepen()?;
            left = Expr::Binary(operator, Box::new([left, self.binary(level + 1)?]));
        }
    }

    fn term(&mut self) -> Result<Expr, &'static str> {
        if self.eat("(") {
            let inner = self.expression()?;
            return self.expect(")", "A `)` is missing.").map(|()| inner);
        }
        if self.eat("\"") {
            return self.template(true);
        }
        for (sign, make) in [("-", Expr::Negate as fn(_) -> _), ("!", Expr::Not)] {
            if self.eat(sign) {
                self.deepen()?;
                return Ok(make(Box::new(self.term()?)));
            }
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            let digits = self.take(|c, _| c.is_ascii_digit() || c == '.');
            return Ok(Expr::Number(decimal(digits).ok_or("This is no number.")?, digits.contains('.')));
        }
        if !self.rest.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return Err("An expression is missing.");
        }
        let name = self.take(|c, before| c.is_alphanumeric() || "_-.".contains(c) || c == '*' && before.ends_with('.'));
        if name.split('.').count() > limits::SYNTAX_DEPTH {
            return Err("A name has more dots than Planpad can follow.");
        }
        if self.eat("(") {
            let mut arguments = Vec::new();
            while !self.eat(")") {
                arguments.push(self.expression()?);
                if !self.eat(",") && !self.rest.starts_with(')') {
                    return Err("A `,` or a `)` must follow each argument.");
                }
            }
            return Ok(Expr::Call(name.to_owned(), arguments));
        }
        if self.eat("[") {
            let key = Box::new(self.expression()?);
            return self.expect("]", "A `]` is missing.").map(|()| Expr::Index(name.to_owned(), key));
        }
        Ok(if matches!(name, "true" | "false") { Expr::Bool(name == "true") } else { Expr::Name(name.to_owned()) })
    }

    fn take(&mut self, keeps: fn(char, &str) -> bool) -> &'t str {
        let end = self.rest.char_indices().find(|&(at, c)| !keeps(c, &self.rest[..at]));
        let taken;
        (taken, self.rest) = self.rest.split_at(end.map_or(self.rest.len(), |(at, _)| at));
        taken
    }
}
