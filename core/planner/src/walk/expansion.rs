//! The instances of a block, from its `count`, `for_each` or `enabled`.

use planpad_language::address::InstanceKey;
use planpad_language::cause::Origin;
use planpad_language::config::Repetition;
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::{count_of, for_each_entries, is_enabled};
use planpad_language::limits::{self, cost};
use planpad_language::source::Span;
use planpad_language::syntax::Expr;
use planpad_language::value::{Type, Value};

use super::fuel::Kept;
use super::{FrameId, Stage, Walk};

/// One instance of a block: its key, and what `count.index`, `each.key` and `each.value` are in it.
#[derive(Clone, Default)]
pub struct Each {
    pub key: InstanceKey,
    pub index: Option<Value>,
    pub name: Option<Value>,
    pub value: Option<Value>,
}

impl Each {
    /// For an instance of which only the key is known, so it has no `each.value`.
    pub fn of_key(key: InstanceKey) -> Each {
        let (index, name) =
            if let InstanceKey::Index(_) = key { (key.to_value(), None) } else { (None, key.to_value()) };
        Each { key, index, name, value: None }
    }

    /// For an element of `for_each`, which an `import` block may number.
    pub fn of_entry((key, value): (InstanceKey, Value)) -> Each {
        Each { name: key.to_value(), key, index: None, value: Some(value) }
    }
}

/// The value of a resource or module as a whole, from its instances in order of key. `absent` fills a gap.
pub fn gather(repetition: &Repetition, instances: Vec<(InstanceKey, Value)>, absent: impl Fn() -> Value) -> Value {
    match repetition {
        Repetition::Count(_) => {
            let mut items = Vec::with_capacity(instances.len());
            for (key, value) in instances {
                // A state can name any index, and filling the gap before a huge one would use up the memory.
                if let InstanceKey::Index(index @ ..limits::INSTANCES) = key {
                    items.resize_with(index, &absent);
                    items.push(value);
                }
            }
            // A tuple and not a list, since the instances can differ in type.
            Value::tuple(items)
        }
        Repetition::ForEach(_) => Value::object(instances.into_iter().filter_map(|(key, value)| match key {
            InstanceKey::Name(name) => Some((name, value)),
            _ => None,
        })),
        _ => match instances.into_iter().find(|(key, _)| *key == InstanceKey::None) {
            Some((_, value)) => value,
            // A disabled block is null, so that `a.b != null` can test for it.
            None if matches!(repetition, Repetition::Enabled(_)) => Value::null(absent().ty()),
            None => absent(),
        },
    }
}

impl Walk {
    /// `None` beside an error. Validation always gives one stand-in, so that the body is checked all the same.
    pub fn expand(
        &mut self,
        frame: FrameId,
        repetition: &Repetition,
        header: Span,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Vec<Each>> {
        if self.stage == Stage::Validate {
            self.validate_repetition(frame, repetition, diagnostics);
            return Some(vec![self.stand_in(repetition)]);
        }
        let instances = match repetition.expression() {
            None => vec![Each::default()],
            Some(expr) => self.repeat(frame, repetition, expr, diagnostics)?,
        };
        let span = repetition.expression().map_or(header, |expr| expr.span);
        self.has_room(instances.len(), span).map_err(|error| diagnostics.push(error)).ok()?;
        self.keep(Kept::Instances(&self.frames[frame], header, &instances), header, diagnostics)?;
        self.instance_count += instances.len();
        Some(instances)
    }

    /// The one instance that stands for all of them, with unknowns for `count.index`, `each.key` and `each.value`.
    pub(super) fn stand_in(&self, repetition: &Repetition) -> Each {
        let unknown = |ty| Some(self.no_value.unknown_as(ty));
        match repetition {
            Repetition::Count(_) => Each { index: unknown(Type::Number), ..Each::default() },
            Repetition::ForEach(_) => {
                Each { name: unknown(Type::String), value: unknown(Type::Dynamic), ..Each::default() }
            }
            _ => Each::default(),
        }
    }

    /// Refuses what is wrong whatever the unknowns turn out to be. OpenTofu leaves `enabled` to the plan.
    fn validate_repetition(&self, frame: FrameId, repetition: &Repetition, diagnostics: &mut Vec<Diagnostic>) {
        let (Repetition::Count(expr) | Repetition::ForEach(expr)) = repetition else { return };
        let start = diagnostics.len();
        let value = self.repetition_value(frame, expr, diagnostics);
        let verdict = match repetition {
            Repetition::Count(_) => count_of(&self.program.cx, &value, expr.span).err(),
            _ => for_each_entries(&self.program.cx, &value, expr.span, false).err(),
        };
        if !has_errors(&diagnostics[start..]) {
            diagnostics.extend(verdict.filter(|error| !error.from_unknown));
        }
    }

    fn repeat(
        &self,
        frame: FrameId,
        repetition: &Repetition,
        expr: &Expr,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Vec<Each>> {
        let (cx, start) = (&self.program.cx, diagnostics.len());
        let value = self.repetition_value(frame, expr, diagnostics);
        if has_errors(&diagnostics[start..]) {
            return None;
        }
        let instances = match repetition {
            Repetition::Count(_) => count_of(cx, &value, expr.span).and_then(|count| {
                // Before the instances are made, since the count can be any number.
                self.has_room(count, expr.span)?;
                Ok((0..count).map(|index| Each::of_key(InstanceKey::Index(index))).collect())
            }),
            Repetition::ForEach(_) => for_each_entries(cx, &value, expr.span, false)
                .map(|entries| entries.into_iter().map(Each::of_entry).collect()),
            _ => is_enabled(cx, &value, expr.span).map(|enabled| enabled.then(Each::default).into_iter().collect()),
        };
        instances.map_err(|error| diagnostics.push(self.admit_if_unknowable(error, &value))).ok()
    }

    /// The value of a `count`, `for_each` or `enabled`. Each of its elements is about to be checked.
    fn repetition_value(&self, frame: FrameId, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Value {
        let value = self.at(frame).unchecked().value(expr, diagnostics);
        self.program.cx.spend(cost::ELEMENT * value.children().len());
        value
    }

    fn has_room(&self, more: usize, span: Span) -> Result<(), Diagnostic> {
        match self.instance_count.saturating_add(more) <= limits::INSTANCES {
            true => Ok(()),
            false => Err(Diagnostic::limit(span, &format!("{} resource and module instances", limits::INSTANCES))),
        }
    }

    /// Where a value is unknown only to us, OpenTofu may have no objection, so its words must not be used.
    fn admit_if_unknowable(&self, mut error: Diagnostic, value: &Value) -> Diagnostic {
        let origin = value.unknown_cause().and_then(|cause| self.program.cx.causes.root(cause));
        if error.from_unknown && matches!(origin, Some((Origin::NoSchema(_) | Origin::RemoteModule(_), _))) {
            error.retitle(Code::InstancesNotKnowable);
            error.detail =
                "They depend on a value that Planpad has no way to know. The real tool may well know it.".to_owned();
            error.hints = vec!["Write the value into the configuration to see the rest of the plan.".to_owned()];
        }
        error
    }
}
