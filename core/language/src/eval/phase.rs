//! When an expression is evaluated, which decides what the functions of time and chance return.

/// Every [`Scope`](super::Scope) states one, so a result never depends on what was evaluated before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Outside any plan, as for a module's `source` or a test's variables. Nothing has to be repeated later, so
    /// `timestamp` and `uuid` have values.
    Static,
    /// Before the plan. `timestamp`, `uuid` and `plantimestamp` are all unknown.
    Validate,
    /// `timestamp` and `uuid` are unknown, because apply evaluates them again and must agree with the plan.
    Plan,
    /// Every function has a value.
    Apply,
    /// A line of the `console` command. It is like [`Phase::Static`], but `plantimestamp` does not exist at all.
    Console,
}

impl Phase {
    /// Whether `timestamp`, `uuid` and `bcrypt` are unknown.
    pub fn is_pure(self) -> bool {
        matches!(self, Phase::Validate | Phase::Plan)
    }

    /// Whether there is a plan, and so a value for `plantimestamp`.
    pub fn has_plan(self) -> bool {
        matches!(self, Phase::Plan | Phase::Apply)
    }
}
