//! Holds a provider to its word: a plan must honour the configuration, and a result must honour the plan.
//!
//! Invariant: a finding never quotes a value, and inside a sensitive attribute it does not even name a key.
//! OpenTofu: internal/plans/objchange/plan_valid.go, compatible.go

use super::{Attribute, Block, NestedBlock, Nesting, part};
use crate::value::{Mismatch, Path, PathStep, Type, Value};

impl Block {
    /// Where `planned` is not a plan that a provider may give for `config`.
    pub fn plan_problems(&self, prior: &Value, config: &Value, planned: &Value) -> Vec<Mismatch> {
        let mut findings = Findings::default();
        findings.planned_object(self, Versions { prior, config, planned });
        findings.found
    }

    /// Where `actual` is not `planned` with unknowns filled in.
    pub fn result_problems(&self, planned: &Value, actual: &Value) -> Vec<Mismatch> {
        let mut findings = Findings::default();
        findings.final_object(self, planned, actual);
        findings.found
    }
}

/// One place in the three values.
#[derive(Clone, Copy)]
struct Versions<'a> {
    prior: &'a Value,
    config: &'a Value,
    planned: &'a Value,
}

#[derive(Default)]
struct Findings {
    path: Path,
    found: Vec<Mismatch>,
}

impl Findings {
    fn report(&mut self, problem: impl Into<String>) {
        self.found.push(Mismatch { path: self.path.clone(), problem: problem.into() });
    }

    fn inside(&mut self, step: PathStep, check: impl FnOnce(&mut Findings)) {
        self.path.push(step);
        check(self);
        self.path.pop();
    }

    fn passes(check: impl FnOnce(&mut Findings)) -> bool {
        let mut findings = Findings::default();
        check(&mut findings);
        findings.found.is_empty()
    }

    fn descend(&mut self, at: Versions, step: PathStep, ty: &Type, check: impl FnOnce(&mut Findings, Versions)) {
        let [prior, config, planned] = [at.prior, at.config, at.planned].map(|value| part(value, &step, ty));
        if !planned.same(&config) {
            self.inside(step, |findings| {
                check(findings, Versions { prior: &prior, config: &config, planned: &planned })
            });
        }
    }

    fn planned_object(&mut self, block: &Block, at: Versions) {
        match (at.config.is_null(), at.planned.is_null()) {
            (true, true) => return,
            (true, false) => return self.report("the plan has an object that the configuration lacks"),
            (false, true) => return self.report("the plan lacks an object that the configuration has"),
            (false, false) => {}
        }
        for attribute in block.attributes.iter().filter(|attribute| attribute.optional || !attribute.computed) {
            let step = PathStep::Attribute(attribute.name.clone());
            self.descend(at, step, &attribute.ty, |findings, at| findings.planned_attribute(attribute, at));
        }
        for nested in &block.blocks {
            let step = PathStep::Attribute(nested.name.clone());
            self.descend(at, step, &nested.ty(), |findings, at| findings.planned_blocks(nested, at));
        }
    }

    fn planned_attribute(&mut self, attribute: &Attribute, at: Versions) {
        if at.config.is_null() {
            if !attribute.computed && !at.planned.is_null() {
                self.report("the plan has a value, but the attribute is neither set nor computed");
            }
            return;
        }
        // Keeping the prior value is how a provider says that the two mean the same.
        let is_kept = !at.prior.is_null() && at.planned.same(at.prior);
        if is_kept || attribute.write_only && at.planned.is_null() {
            return;
        }
        match &attribute.nested {
            None => self.report("the planned value is neither the configured one nor the prior one"),
            Some(_) if at.planned.is_null() => self.report("the plan lacks a value that the configuration has"),
            Some(_) if !at.planned.is_known() => self.report("the plan has an unknown in place of a configured value"),
            Some((Nesting::Set, _)) => {
                if at.planned.length().is_equal(&at.config.length()) == Some(false) {
                    self.report("the plan and the configuration have different numbers of elements");
                }
            }
            Some((nesting, block)) => self.planned_objects(*nesting, block, at),
        }
    }

    fn planned_blocks(&mut self, nested: &NestedBlock, at: Versions) {
        let is_single = nested.nesting.is_single();
        if !at.config.is_known() {
            self.report("the plan has blocks where the configuration's are not known yet");
        } else if !nested.nesting.objects(at.planned).iter().chain([at.planned]).all(Value::is_known) {
            self.report("a planned block is unknown as a whole, where only its attributes may be");
        } else if at.planned.is_null() && !is_single {
            self.report("the plan has null where it should have an empty collection of blocks");
        } else if nested.nesting != Nesting::Set {
            // A set's elements cannot be traced back to the configuration, so they are taken on trust.
            self.planned_objects(nested.nesting, &nested.block, at);
        }
    }

    fn planned_objects(&mut self, nesting: Nesting, block: &Block, at: Versions) {
        if nesting.is_single() {
            return self.planned_object(block, at);
        }
        let (planned, written) = (at.planned.children().len(), at.config.children().len());
        if !at.config.is_known() {
            return self.report("the plan has elements where the configuration's are not known yet");
        }
        if planned != written {
            return self.report(format!("the plan has {planned} of these, but the configuration has {written}"));
        }
        for step in (0..planned).map(|position| at.planned.step_to(position)) {
            self.descend(at, step, block.ty(), |findings, at| findings.planned_object(block, at));
        }
    }

    fn final_object(&mut self, block: &Block, planned: &Value, actual: &Value) {
        match (planned.is_null(), actual.is_null()) {
            (true, true) => return,
            (true, false) => return self.report("an object has appeared that was not planned"),
            (false, true) => return self.report("the planned object is missing"),
            (false, false) if planned.same(actual) => return,
            (false, false) => {}
        }
        let is_kept =
            |name: &str| planned.get(name).zip(actual.get(name)).is_some_and(|(planned, actual)| planned.same(actual));
        for attribute in block.attributes.iter().filter(|attribute| !is_kept(&attribute.name)) {
            let step = PathStep::Attribute(attribute.name.clone());
            let [planned, actual] = [planned, actual].map(|value| part(value, &step, &attribute.ty));
            let is_secret =
                attribute.sensitive || [&planned, &actual].iter().any(|value| value.deep_marks().is_sensitive());
            self.inside(step, |findings| {
                if !is_secret {
                    findings.final_value(&planned, &actual);
                } else if !Findings::passes(|quiet| quiet.final_value(&planned, &actual)) {
                    findings.report("the sensitive value is not the planned one");
                }
            });
        }
        for nested in block.blocks.iter().filter(|nested| !is_kept(&nested.name)) {
            let step = PathStep::Attribute(nested.name.clone());
            let [planned, actual] = [planned, actual].map(|value| part(value, &step, &nested.ty()));
            self.inside(step, |findings| findings.final_blocks(nested, &planned, &actual));
        }
    }

    fn final_blocks(&mut self, nested: &NestedBlock, planned: &Value, actual: &Value) {
        let check = |findings: &mut Findings, a: &Value, b: &Value| findings.final_object(&nested.block, a, b);
        let (before, after) = (planned.children().len(), actual.children().len());
        match nested.nesting {
            _ if !planned.is_known() => {}
            Nesting::Single | Nesting::Group => check(self, planned, actual),
            _ if !actual.is_known() || planned.is_null() || actual.is_null() => {}
            Nesting::Set => self.final_set(planned, actual, &check),
            _ if before != after => self.report(format!("the number of blocks went from {before} to {after}")),
            _ => self.final_elements(planned, actual, &check),
        }
    }

    fn final_value(&mut self, planned: &Value, actual: &Value) {
        if planned.is_dynamic() || planned.same(actual) {
            return;
        }
        let (wanted, got) = (planned.ty(), actual.ty());
        if !got.conforms_to(&wanted) {
            self.report(format!("the plan had {}, but the result is {}", wanted.describe(), got.describe()));
        } else if !planned.is_known() {
            if planned.is_equal(actual) == Some(false) {
                self.report("the result is outside the bounds that the plan gave for it");
            }
        } else if planned.is_null() != actual.is_null() {
            self.report(format!("the plan had {}, but the result is {}", planned.describe(), actual.describe()));
        } else if !actual.is_known() {
            self.report("the value was known in the plan, but is unknown now");
        } else if wanted.is_primitive() {
            self.report("the value is not the planned one");
        } else if let Type::Set(_) = wanted {
            self.final_set(planned, actual, &Findings::final_value);
        } else {
            self.final_elements(planned, actual, &Findings::final_value);
        }
    }

    fn final_elements(&mut self, planned: &Value, actual: &Value, check: &dyn Fn(&mut Findings, &Value, &Value)) {
        for (at, element) in planned.children().iter().enumerate() {
            let step = planned.step_to(at);
            let partner = actual.position_of(&step);
            self.inside(step, |findings| match partner {
                Some(at) => check(findings, element, &actual.children()[at]),
                None => findings.report("this planned element is missing"),
            });
        }
        for step in (0..actual.children().len()).map(|at| actual.step_to(at)) {
            if planned.position_of(&step).is_none() {
                self.inside(step, |findings| findings.report("this element was not planned"));
            }
        }
    }

    /// Elements that turn out equal merge, so a set may shrink, and several planned elements may share a partner.
    fn final_set(&mut self, planned: &Value, actual: &Value, check: &dyn Fn(&mut Findings, &Value, &Value)) {
        if planned.same(actual) {
            return;
        }
        let (planned, actual) = (planned.children(), actual.children());
        let fits = |before: &Value, after: &Value| Findings::passes(|quiet| check(quiet, before, after));
        if !planned.iter().all(|before| actual.iter().any(|after| fits(before, after))) {
            self.report("a planned element of the set is missing");
        } else if !actual.iter().all(|after| planned.iter().any(|before| fits(before, after))) {
            self.report("the set has an element that was not planned");
        }
        if actual.len() > planned.len() {
            self.report(format!("the set grew from {} elements to {}", planned.len(), actual.len()));
        }
    }
}
