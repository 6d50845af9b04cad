//! Finds the parts of an object that its provider has deprecated.

use planpad_language::value::{Path, Value};

use super::{Kind, Member};

impl Kind {
    /// The paths of the deprecated members that `object` has. That of a deprecated type is empty.
    pub fn deprecated_parts(&self, object: &Value) -> Vec<Path> {
        let mut found = Vec::from_iter(self.deprecated.then(Path::new));
        collect(&self.members, object, &mut Path::new(), &mut found);
        found
    }
}

fn collect(members: &[Member], object: &Value, path: &mut Path, found: &mut Vec<Path>) {
    for (at, (member, value)) in members.iter().zip(object.children()).enumerate() {
        if !member.facts.deprecated && member.nesting.is_none() {
            continue;
        }
        path.push(object.step_to(at));
        if member.facts.deprecated {
            found.push(path.clone());
        } else if member.nesting.is_some_and(|nesting| nesting.is_single()) {
            collect(&member.inner, value, path, found);
        } else {
            for (at, element) in value.children().iter().enumerate() {
                path.push(value.step_to(at));
                collect(&member.inner, element, path, found);
                path.pop();
            }
        }
        path.pop();
    }
}
