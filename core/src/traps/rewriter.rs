//! Edits a module's expressions for blocks that go from `count` to `for_each`.
//!
//! Invariant: every reference keeps its value, order included. An address range keeps the one that it had before the shift.

use planpad_language::address::{Reference, Subject};
use planpad_language::source::{Sources, Span};
use planpad_language::syntax::{Access, Attribute, Block, Expr, ExprKind, StepKind};

use super::draft::{self, Edit, as_reference, end_of, start_of};
use super::keyed::{Keying, List};
use super::shift::Counted;

/// Collects the edits for one module, an argument at a time.
pub struct Rewriter<'a> {
    sources: &'a Sources,
    family: &'a [Counted<'a>],
    /// The items in order, fit to be indexed.
    items: String,
    /// The same, but empty where there are no instances.
    present: String,
    /// What follows an item to give its key.
    to_key: String,
    for_each: String,
    /// Collections, and what stands for their item at `count.index`. The first is `items`.
    picks: Vec<(String, &'static str)>,
    /// The expression at hand is inside a block that changes.
    is_inside: bool,
    /// A map from each key to the number that its address range was computed from, if that is to stay.
    pub numbers: Option<String>,
    /// The expression at hand is an argument of a function that computes an address range.
    is_in_range: bool,
    pub edits: Vec<Edit>,
}

impl<'a> Rewriter<'a> {
    /// `family` holds the blocks that change, which all count `list`.
    pub fn new(sources: &'a Sources, family: &'a [Counted<'a>], list: &List, keying: &Keying) -> Rewriter<'a> {
        let written = sources.text(list.items.span);
        let (items, picks) = match (keying, &list.items.kind) {
            (Keying::Map, _) => {
                let keys = format!("keys({written})");
                (keys.clone(), vec![(keys, "each.key"), (format!("values({written})"), "each.value")])
            }
            (_, ExprKind::Reference(_) | ExprKind::Call(_) | ExprKind::Tuple(_) | ExprKind::For(_)) => {
                (written.clone(), vec![(written.clone(), "each.value"), (format!("tolist({written})"), "each.value")])
            }
            _ => (format!("({written})"), vec![(written.clone(), "each.value")]),
        };
        let present = list.guard(sources, &items, "[]");
        let to_key = if let Keying::Attribute(name) = keying { format!(".{name}") } else { String::new() };
        let for_each = match keying {
            Keying::Map => list.guarded(sources, "{}"),
            Keying::Strings => format!("toset({present})"),
            _ => list.guard(sources, &format!("{{ for item in {items} : item{to_key} => item }}"), "{}"),
        };
        let present = if list.condition.is_some() { format!("({present})") } else { present };
        Rewriter {
            sources,
            family,
            items,
            present,
            to_key,
            for_each,
            picks,
            is_inside: false,
            numbers: None,
            is_in_range: false,
            edits: Vec::new(),
        }
    }

    /// Adds the edits for one argument. `blocks` are those around it, outermost first.
    pub fn attribute(&mut self, attribute: &Attribute, blocks: &[&Block]) {
        let Some(outer) = blocks.first() else { return self.expression(&attribute.value) };
        self.is_inside = self.family.iter().any(|block| block.header == outer.header);
        match (&*outer.kind.name, &*attribute.name.name) {
            ("moved" | "removed", _) => {}
            (_, "count") if self.is_inside && blocks.len() == 1 => {
                // The longer name takes its room from the padding, where there is enough.
                let padded = Span { end: attribute.name.span.end + 3, ..attribute.name.span };
                let has_room = self.sources.text(attribute.span).starts_with("count    ");
                let name = if has_room { padded } else { attribute.name.span };
                self.edits.extend([(name, "for_each".to_owned()), (attribute.value.span, self.for_each.clone())]);
            }
            // These take no expressions. To wait for all instances is to wait for the one.
            (_, name @ ("depends_on" | "replace_triggered_by")) => {
                for item in attribute.value.as_list().unwrap_or_default() {
                    match self.member(item).map(|reference| reference.rest) {
                        Some([key, ..]) if name == "depends_on" => self.edits.push((key.span, String::new())),
                        Some([]) => {}
                        _ => self.expression(item),
                    }
                }
            }
            _ => self.expression(&attribute.value),
        }
    }

    fn expression(&mut self, expr: &Expr) {
        if self.whole(expr).is_none() {
            expr.parts().into_iter().for_each(|part| self.expression(part));
        }
    }

    /// `Some` if `expr` is dealt with, parts and all.
    fn whole(&mut self, expr: &Expr) -> Option<()> {
        match &expr.kind {
            ExprKind::Reference(_) if self.is_index(expr) => {
                let text = match self.numbers.as_ref().filter(|_| self.is_in_range) {
                    Some(numbers) => format!("{numbers}[each.key]"),
                    None => format!("index({}, {})", self.items, self.picks[0].1),
                };
                self.edits.push((expr.span, text));
            }
            ExprKind::Reference(_) => {
                let reference = self.member(expr)?;
                match reference.rest.first() {
                    Some(step) => {
                        let StepKind::Index(index) = &step.kind else { return None };
                        self.edits
                            .push((step.span, format!("[{}[{}]{}]", self.items, index.as_number()?, self.to_key)));
                    }
                    None => self.in_order(expr.span, expr.span, expr.span, &[]),
                }
            }
            ExprKind::Access(source, steps) => {
                self.access(expr, source, steps)?;
            }
            ExprKind::Call(call) => match (&*call.name.name, &call.arguments[..]) {
                ("length", [whole]) => _ = self.member(whole).filter(|reference| reference.rest.is_empty())?,
                ("cidrsubnet" | "cidrhost", arguments) => {
                    let outer = std::mem::replace(&mut self.is_in_range, true);
                    arguments.iter().for_each(|argument| self.expression(argument));
                    self.is_in_range = outer;
                }
                ("element", [list, index]) if self.is_index(index) => {
                    let text = self.picked(list).or_else(|| self.own_instance(list))?;
                    self.edits.push((expr.span, text));
                }
                _ => return None,
            },
            _ => return None,
        }
        Some(())
    }

    fn access(&mut self, expr: &Expr, source: &Expr, steps: &[Access]) -> Option<()> {
        let is_member = self.member(source).is_some_and(|reference| reference.rest.is_empty());
        let rest = match steps {
            [Access::Index(key, brackets), rest @ ..] if self.is_index(key) => {
                let text = self.picked(source).or_else(|| self.own_instance(source))?;
                self.edits.push((source.span.to(*brackets), text));
                rest
            }
            [Access::Index(key, _), rest @ ..] if is_member => {
                self.edits.push((start_of(key.span), format!("{}[", self.items)));
                self.expression(key);
                self.edits.push((end_of(key.span), format!("]{}", self.to_key)));
                rest
            }
            [Access::Splat(each, star), Access::Index(key, brackets), rest @ ..]
                if is_member && self.is_index(key) && Access::keys(each).is_empty() =>
            {
                self.edits.extend([(*star, "[each.key]".to_owned()), (*brackets, String::new())]);
                rest
            }
            [Access::Splat(each, star), rest @ ..] if is_member => {
                let end = rest.first().map_or(expr.span.end, |next| next.span().start);
                self.in_order(source.span, source.span.to(*star), Span { end, ..expr.span }, each);
                rest
            }
            _ => return None,
        };
        Access::keys(rest).into_iter().for_each(|key| self.expression(key));
        Some(())
    }

    /// Makes a `for` over the instances at `name` out of `whole`, of which `head` is replaced and `steps` stay.
    fn in_order(&mut self, name: Span, head: Span, whole: Span, steps: &[Access]) {
        let wanted = if self.to_key.is_empty() { "key" } else { "item" };
        let (item, name) = (draft::fresh_name(wanted, &self.sources.text(whole)), self.sources.text(name));
        self.edits.push((head, format!("[for {item} in {} : {name}[{item}{}]", self.present, self.to_key)));
        Access::keys(steps).into_iter().for_each(|key| self.expression(key));
        self.edits.push((end_of(whole), "]".to_owned()));
    }

    /// What stands for the item of `collection` at `count.index`, if it is the list.
    fn picked(&self, collection: &Expr) -> Option<String> {
        let text = self.sources.text(collection.span);
        self.picks.iter().find(|(written, _)| *written == text).map(|(_, item)| (*item).to_owned())
    }

    /// The same for a block that changes, or for a splat over one.
    fn own_instance(&self, collection: &Expr) -> Option<String> {
        let (source, after) = match &collection.kind {
            ExprKind::Access(source, steps) => match &steps[..] {
                [Access::Splat(each, star)] if Access::keys(each).is_empty() => (&**source, star.end),
                _ => return None,
            },
            _ => (collection, collection.span.end),
        };
        self.member(source).filter(|reference| reference.rest.is_empty())?;
        let steps = self.sources.text(Span { start: after, ..collection.span });
        Some(format!("{}[each.key]{steps}", self.sources.text(source.span)))
    }

    fn is_index(&self, expr: &Expr) -> bool {
        self.is_inside && draft::is_name(expr, "count", "index")
    }

    /// `expr` as a reference to a block that changes.
    fn member<'e>(&self, expr: &'e Expr) -> Option<Reference<'e>> {
        as_reference(expr).filter(|reference| {
            self.family.iter().any(|block| match (&reference.subject, &block.address.resource) {
                (Subject::Resource(referenced), Some((resource, _))) => referenced == resource,
                (Subject::Module(name), None) => block.address.module.0[0].0 == **name,
                _ => false,
            })
        })
    }
}
