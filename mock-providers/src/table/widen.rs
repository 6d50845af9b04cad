//! Adds to a table the types and members that a configuration uses and its release lacks.
//!
//! Invariant: a type with no misfit keeps its line, so it plans exactly as the release does.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::provider::{Misfit, Usage};
use serde_json::{Value as Json, json};

use super::{Table, key_of};

impl Table {
    /// The table of a later release of the same major version, which allows the values that the next one does.
    pub fn later(&self) -> Table {
        Table { allows_later: true, ..self.clone() }
    }

    /// Whether the table of `next_major` would fix this misfit.
    pub fn could_borrow(&self, misfit: &Misfit, next_major: &str) -> bool {
        let path = misfit.path.join(".");
        let form = match misfit.usage {
            Usage::Argument => "argument",
            Usage::Block => "block",
            Usage::Omitted => "absent",
            Usage::Read | Usage::Value(_) => "",
        };
        let has_it = |feature: &str| {
            let majors = self.majors_with(misfit.owner.as_ref(), feature);
            majors.is_some_and(|majors| majors.iter().any(|major| major == next_major))
        };
        misfit.usage != Usage::Omitted && has_it(&path) || has_it(&format!("{path} {form}"))
    }

    /// With each of `misfits` as `next` has it. [`Table::could_borrow`] must hold for them.
    pub fn borrowing(&self, misfits: &[&Misfit], next: &Table) -> Table {
        let mut table = Table { next: Some(Rc::new(next.clone())), ..self.clone() };
        let mut changed = BTreeMap::new();
        for misfit in misfits {
            let key = key_of(misfit.owner.as_ref());
            let Some(mut theirs) = next.line(&key).ok().flatten() else { continue };
            let ours =
                changed.entry(key).or_insert_with_key(|key| self.line(key).ok().flatten().unwrap_or(theirs.clone()));
            ours["inherited"] = true.into();
            // The borrowed member may be one more way to meet a rule, so only the rules that both have still hold.
            for kind in ["exactlyOne", "atLeastOne", "requires"] {
                if let Some(groups) = ours.get_mut(kind).and_then(Json::as_array_mut) {
                    groups.retain(|group| theirs[kind].as_array().is_some_and(|all| all.contains(group)));
                }
            }
            let Some((name, outer)) = misfit.path.split_last() else { continue };
            let member = next.members_at(&mut theirs["of"], outer, false).and_then(|members| members.get(&**name));
            if let Some((members, member)) = table.members_at(&mut ours["of"], outer, false).zip(member) {
                members[&**name] = member.clone();
            }
        }
        table.changed = Rc::new(changed);
        table
    }

    /// With a member of any type, and with no facts, for each of `misfits`. They must be sorted.
    ///
    /// A whole type gets its `twin` line, if it has one.
    pub fn taking_as_written(&self, misfits: &[Misfit]) -> Table {
        let mut changed = (*self.changed).clone();
        for misfit in misfits {
            let key = key_of(misfit.owner.as_ref());
            let Some((name, outer)) = misfit.path.split_last() else {
                // Without one, the engine guesses the type's schema.
                changed.extend(self.line(&format!("twin {key}")).ok().flatten().map(|line| (key, line)));
                continue;
            };
            let Some(mut line) = changed.remove(&key).or_else(|| self.line(&key).ok().flatten()) else { continue };
            if let Some(members) = self.members_at(&mut line["of"], outer, misfit.usage != Usage::Omitted) {
                let is_taken = members[&**name][2]["written"] == true;
                let flags = members[&**name][1].as_str().unwrap_or_default().to_owned();
                match misfit.usage {
                    Usage::Omitted if flags.contains('b') => members[&**name][2]["min"] = 0.into(),
                    Usage::Omitted if flags.contains('r') => members[&**name][1] = flags.replace('r', "o?").into(),
                    _ if is_taken => {}
                    Usage::Block => members[&**name] = json!(["list", "b?!", { "of": {}, "written": true }]),
                    Usage::Argument => members[&**name] = json!(["dynamic", "o?!", { "written": true }]),
                    Usage::Read => members[&**name] = json!(["dynamic", "c?!", { "written": true }]),
                    Usage::Omitted | Usage::Value(_) => {}
                }
            }
            // A release that has other arguments need not ask for one of these.
            if let Some(fields) = line.as_object_mut().filter(|_| misfit.usage != Usage::Read) {
                fields.remove("atLeastOne");
                fields.remove("exactlyOne");
            }
            changed.insert(key, line);
        }
        Table { changed: Rc::new(changed), ..self.clone() }
    }

    /// The members of the block at `path`. Each pooled block on the way is written out, so that it can be changed.
    ///
    /// With `as_lists`, each set on the way becomes a list, since a set cannot hold a member of any type.
    fn members_at<'j>(&self, mut members: &'j mut Json, path: &[Rc<str>], as_lists: bool) -> Option<&'j mut Json> {
        let mut names = path.iter();
        loop {
            if let Some(hash) = members.as_str() {
                *members = self.line(&format!("pooled {hash}")).ok()??;
            }
            let Some(name) = names.next() else { return members.is_object().then_some(members) };
            let member = members.get_mut(&**name)?;
            if as_lists && member[0] == "set" {
                member[0] = "list".into();
            }
            members = member.get_mut(2)?.get_mut("of")?;
        }
    }
}
