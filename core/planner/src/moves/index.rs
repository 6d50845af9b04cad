//! Finds the statements that bear on an address, without looking at the others.
//!
//! It knows only that an end and an address overlap. [`Statement`] decides what follows from that.

use std::collections::BTreeMap;

use planpad_language::address::{ModuleInstance, Resource, ResourceInstance};

use super::statement::{Name, Part, Statement, path_of};

/// Both ends of each statement, as a tree of their parts.
#[derive(Default)]
pub struct Index<'s> {
    /// The positions of the statements that have an end here.
    here: Vec<usize>,
    below: BTreeMap<Part<'s>, Index<'s>>,
}

impl<'s> Index<'s> {
    /// Indexes both ends of each statement.
    pub fn new(statements: &'s [Statement]) -> Index<'s> {
        let mut index = Index::default();
        for (at, statement) in statements.iter().enumerate() {
            for path in statement.paths() {
                path.into_iter().fold(&mut index, |node, part| node.below.entry(part).or_default()).here.push(at);
            }
        }
        index
    }

    /// The statements with an end that is `path` or holds it, and the fuel that it took to find them.
    /// One can occur twice.
    pub fn around(&self, path: &[Part<'s>]) -> (Vec<usize>, usize) {
        let (mut found, mut fuel) = (Vec::new(), 0);
        self.any_along(path, &mut |node, _| {
            found.extend_from_slice(&node.here);
            fuel += 1 + node.here.len();
            false
        });
        (found, fuel)
    }

    /// As [`Index::around`].
    pub fn around_instance(&self, address: &'s ResourceInstance) -> (Vec<usize>, usize) {
        self.around(&path_of(&address.module, Some((&address.resource, Some(&address.key)))))
    }

    /// Whether an end is in `module` itself and, if one is given, names `resource`.
    pub fn mentions(&self, module: &'s ModuleInstance, resource: Option<&'s Resource>) -> bool {
        self.any_along(&path_of(module, resource.map(|resource| (resource, None))), &mut |node, is_last| {
            let has_resource = matches!(node.below.last_key_value(), Some(((Name::Resource(_), _), _)));
            is_last && (has_resource || !node.here.is_empty())
        })
    }

    /// Asks about each node that matches a start of `path`, and tells `test` whether that start is all of it.
    fn any_along(&self, path: &[Part<'s>], test: &mut dyn FnMut(&Index, bool) -> bool) -> bool {
        if test(self, path.is_empty()) {
            return true;
        }
        let Some((&(name, key), rest)) = path.split_first() else { return false };
        if key.is_some() {
            return [None, key]
                .iter()
                .filter_map(|&key| self.below.get(&(name, key)))
                .any(|node| node.any_along(rest, test));
        }
        let mut namesakes = self.below.range((name, None)..).take_while(|((other, _), _)| *other == name);
        namesakes.any(|(_, node)| node.any_along(rest, test))
    }
}
