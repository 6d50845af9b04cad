//! Values that are not known yet, and what is known about them all the same.

use std::rc::Rc;

use unicode_segmentation::UnicodeSegmentation;

use super::{CauseId, Data, Number, Type, Value, normalize};

/// What stands in for a value until apply: its type and its bounds.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub ty: Type,
    pub refinements: Refinements,
}

/// Bounds on what an unknown can turn out to be. All are inclusive.
#[derive(Clone, Debug, Default)]
pub struct Refinements {
    pub not_null: bool,
    /// A string starts with this.
    pub prefix: Option<Rc<str>>,
    pub minimum: Option<Number>,
    pub maximum: Option<Number>,
    /// Of a list, set or map.
    pub shortest: usize,
    pub longest: Option<usize>,
}

impl Value {
    /// An unknown with no cause yet. Whoever knows the cause calls [`Value::blame`].
    pub fn unknown(ty: Type) -> Value {
        Value::unknown_because(ty, CauseId::NONE)
    }

    /// An unknown of type `ty`, with no refinements and with the cause that explains it.
    pub fn unknown_because(ty: Type, cause: CauseId) -> Value {
        Data::Unknown(Rc::new(Unknown { ty: ty.without_optional(), refinements: Refinements::default() }), cause).into()
    }

    /// An unmarked unknown that has the cause of the first unknown in this value.
    pub fn unknown_as(&self, ty: Type) -> Value {
        Value::unknown_because(ty, self.unknown_cause().unwrap_or(CauseId::NONE))
    }

    /// Why the value is unknown, if it is so as a whole.
    pub fn cause(&self) -> Option<CauseId> {
        if let Data::Unknown(_, cause) = self.data { Some(cause) } else { None }
    }

    /// The cause of the first unknown at any depth.
    pub fn unknown_cause(&self) -> Option<CauseId> {
        let summary = self.summary();
        summary.has_unknown.then_some(summary.cause)
    }

    /// Whether [`Value::blame`] has anything to do.
    pub fn lacks_cause(&self) -> bool {
        match &self.data {
            Data::Unknown(_, cause) => *cause == CauseId::NONE,
            _ => self.stored_summary().is_some_and(|summary| summary.has_uncaused),
        }
    }

    /// Gives `cause` to each unknown, at any depth, that has none.
    pub fn blame(self, cause: CauseId) -> Value {
        if cause == CauseId::NONE { self } else { self.blame_each(&|| cause) }
    }

    /// As [`Value::blame`], and asks for a cause for each of them.
    pub fn blame_each(self, cause: &dyn Fn() -> CauseId) -> Value {
        match self.data {
            Data::Unknown(_, CauseId::NONE) => self.with_cause(cause()),
            _ if !self.lacks_cause() => self,
            _ => self.edited(|_, child| child.lacks_cause().then(|| child.clone().blame_each(cause))),
        }
    }

    /// Replaces the cause of a value that is itself unknown.
    pub fn with_cause(mut self, cause: CauseId) -> Value {
        if let Data::Unknown(_, own) = &mut self.data {
            *own = cause;
        }
        self
    }

    /// Null in place of each unknown, at any depth.
    pub fn unknown_as_null(&self) -> Value {
        match &self.data {
            _ if self.is_wholly_known() => self.clone(),
            Data::Unknown(unknown, _) => Value::null(unknown.ty.clone()).marked(&self.marks),
            _ => self.map_children(Value::unknown_as_null),
        }
    }

    /// Narrows an unknown, which may make it known. Known values and unknowns of no type stay as they are.
    pub fn refine(mut self, change: impl FnOnce(&mut Refinements)) -> Value {
        match &mut self.data {
            Data::Unknown(unknown, cause) if !unknown.ty.is_dynamic() => {
                let unknown = Rc::make_mut(unknown);
                change(&mut unknown.refinements);
                match unknown.settled(*cause) {
                    Some(known) => known.marked(&self.marks),
                    None => self,
                }
            }
            _ => self,
        }
    }

    /// Refines an unknown to say that it will not be null.
    pub fn not_null(self) -> Value {
        if self.could_be_null() { self.refine(|refinements| refinements.not_null = true) } else { self }
    }

    /// Records how an unknown string starts. The end of `prefix` is left out if what follows could combine with it.
    pub fn with_prefix(self, prefix: &str) -> Value {
        let prefix = normalize(prefix);
        let last = prefix.graphemes(true).next_back().unwrap_or_default();
        // cty: cty/ctystrings/prefix.go
        let is_delimiter = last.len() == 1 && "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'".contains(last);
        let safe = if is_delimiter { &prefix } else { &prefix[..prefix.len() - last.len()] };
        self.refine(|refinements| refinements.prefix = (!safe.is_empty()).then(|| safe.into()))
    }

    /// Whether it is null, or an unknown that may turn out null.
    pub fn could_be_null(&self) -> bool {
        self.as_unknown().map_or(self.is_null(), |unknown| !unknown.refinements.not_null)
    }

    /// The bounds of any value: an unknown's refinements, or the tightest ones that a known value meets.
    pub fn bounds(&self) -> Refinements {
        let known = Refinements { not_null: true, ..Refinements::default() };
        match &self.data {
            Data::Null(_) => Refinements::default(),
            Data::Unknown(unknown, _) => unknown.refinements.clone(),
            Data::String(text) => Refinements { prefix: Some(text.clone()), ..known },
            Data::Number(number) => {
                Refinements { minimum: Some(number.clone()), maximum: Some(number.clone()), ..known }
            }
            Data::Sequence(_) | Data::Mapping(_) if self.has_known_length() => {
                Refinements { shortest: self.children().len(), longest: Some(self.children().len()), ..known }
            }
            _ => known,
        }
    }

    /// False for an unknown, and for a set with unknown members that could turn out equal.
    pub fn has_known_length(&self) -> bool {
        match &self.data {
            Data::Sequence(set) if set.is_set() => set.items().len() == 1 || self.is_wholly_known(),
            _ => self.is_known(),
        }
    }

    /// The number of elements of a collection, tuple or object, with its marks. If unknown, it has bounds.
    pub fn length(&self) -> Value {
        let (shortest, longest) = match &self.data {
            _ if self.has_known_length() => return Value::number(self.children().len()).marked(&self.marks),
            Data::Unknown(unknown, _) => match &unknown.ty {
                Type::Tuple(_) | Type::Object(_) => (unknown.ty.members().len(), Some(unknown.ty.members().len())),
                _ => (unknown.refinements.shortest, unknown.refinements.longest),
            },
            _ => (1, Some(self.children().len())),
        };
        self.unknown_as(Type::Number).marked(&self.marks).refine(|refinements| {
            refinements.not_null = true;
            refinements.minimum = Some(shortest.into());
            refinements.maximum = Some(longest.map_or(i64::MAX.into(), Number::from));
        })
    }
}

impl Unknown {
    /// The one value, or the one shape, that the refinements leave.
    fn settled(&self, cause: CauseId) -> Option<Value> {
        let Refinements { not_null: true, minimum, maximum, shortest, longest, .. } = &self.refinements else {
            return None;
        };
        if let (Some(minimum), Some(maximum)) = (minimum, maximum) {
            return minimum.equals(maximum).then(|| Value::number(minimum.clone()));
        }
        let length = longest.filter(|longest| longest == shortest)?;
        let element = self.ty.element()?.clone();
        let items = || vec![Value::unknown_because(element.clone(), cause); length];
        match self.ty {
            Type::List(_) => Some(Value::list(element.clone(), items())),
            Type::Set(_) if length <= 1 => Some(Value::set(element.clone(), items())),
            Type::Map(_) if length == 0 => Some(Value::map_of(element, Rc::default(), Vec::new())),
            _ => None,
        }
    }
}
