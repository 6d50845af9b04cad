//! What is known of a value at any depth, without walking it.

use std::rc::Rc;

use super::{CauseId, Data, Type, Value};
use crate::limits;

/// Facts about a value at any depth, cached so that asking costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub has_unknown: bool,
    /// Of the first unknown, if there is one.
    pub(super) cause: CauseId,
    pub has_marks: bool,
    /// Some unknown in it has no cause yet.
    pub(super) has_uncaused: bool,
    /// Some number in it has more precision than a plan keeps.
    pub has_wide_number: bool,
    /// JSON has no infinity, so a state cannot hold such a value.
    pub has_infinity: bool,
    pub depth: u32,
    /// A shared part counts each time it occurs, and a string once for every 32 bytes.
    pub nodes: u32,
    /// The nodes of shared types that `nodes` leaves out. Only a conversion goes through them.
    pub(super) type_nodes: u32,
}

impl Value {
    /// Facts about the whole value. A collection stores its summary, so this never walks the children.
    pub fn summary(&self) -> Summary {
        let mut summary = match &self.data {
            Data::Sequence(sequence) => sequence.summary,
            Data::Mapping(mapping) => mapping.summary,
            Data::Null(ty) => Summary::of_type(ty),
            Data::Unknown(unknown, cause) => Summary {
                has_unknown: true,
                has_uncaused: *cause == CauseId::NONE,
                cause: *cause,
                ..Summary::of_type(&unknown.ty)
            },
            Data::String(text) => Summary { nodes: 1 + (text.len() / 32) as u32, ..Summary::default() },
            Data::Bool(_) => Summary { nodes: 1, ..Summary::default() },
            Data::Number(number) => Summary {
                nodes: 1 + (number.rough_length() / 32) as u32,
                has_wide_number: !number.is_narrow(),
                has_infinity: number.is_infinite(),
                ..Summary::default()
            },
        };
        summary.has_marks |= !self.marks.is_empty();
        summary
    }

    /// The bound in [`crate::limits`] that this value is past, worded for [`crate::diagnostic::Diagnostic::limit`].
    pub fn exceeded_limit(&self) -> Option<String> {
        // The value of every expression comes here, and nearly all are plainly small.
        let is_small = match &self.data {
            Data::Bool(_) | Data::Null(Type::Dynamic | Type::String) => true,
            Data::String(text) => text.len() <= limits::STRING_BYTES.min(limits::VALUE_NODES),
            Data::Unknown(unknown, _) => unknown.ty.members().is_empty(),
            _ => self.stored_summary().is_some_and(|summary| {
                summary.depth as usize <= limits::VALUE_DEPTH && summary.nodes as usize <= limits::VALUE_NODES
            }),
        };
        if is_small {
            return None;
        }
        let summary = self.summary();
        if summary.depth as usize > limits::VALUE_DEPTH {
            Some(format!("values nested {} levels deep", limits::VALUE_DEPTH))
        } else if summary.nodes as usize > limits::VALUE_NODES {
            Some(format!("values of {} elements", limits::VALUE_NODES))
        } else if self.as_str().is_some_and(|text| text.len() > limits::STRING_BYTES) {
            Some(format!("strings of {} MB", limits::STRING_BYTES >> 20))
        } else if self.as_number().is_some_and(|number| !number.is_printable()) {
            Some(format!("numbers of {} digits", limits::NUMBER_DIGITS))
        } else {
            None
        }
    }

    /// That of a collection, which leaves out the collection's own marks.
    #[inline(always)]
    pub(super) fn stored_summary(&self) -> Option<&Summary> {
        match &self.data {
            Data::Sequence(sequence) => Some(&sequence.summary),
            Data::Mapping(mapping) => Some(&mapping.summary),
            _ => None,
        }
    }
}

impl Summary {
    fn of_type(ty: &Type) -> Summary {
        let measure = ty.measure();
        Summary {
            depth: measure.depth,
            nodes: measure.weight,
            type_nodes: measure.nodes.saturating_sub(measure.weight),
            ..Summary::default()
        }
    }

    /// An empty collection is as big as its type, which is all there is to walk.
    pub(super) fn around(children: &[Value], ty: Option<&Type>) -> Summary {
        if let Some(ty) = ty.filter(|_| children.is_empty()) {
            return Summary::of_type(ty);
        }
        let mut whole = Summary { depth: 1, nodes: 1, ..Summary::default() };
        for child in children {
            whole.has_marks |= !child.marks.is_empty();
            // Most attributes are such leaves, which add nothing but their size.
            let leaf_nodes = match &child.data {
                Data::Bool(_) | Data::Null(Type::Bool | Type::Number | Type::String) => 1,
                Data::String(text) => 1 + (text.len() / 32) as u32,
                _ => {
                    match child.stored_summary() {
                        Some(summary) => whole.add(summary),
                        None => whole.add(&child.summary()),
                    }
                    continue;
                }
            };
            whole.nodes = whole.nodes.saturating_add(leaf_nodes);
        }
        whole
    }

    /// As [`Summary::around`], where long keys count too.
    pub(super) fn of_entries(keys: &[Rc<str>], values: &[Value], ty: Option<&Type>) -> Summary {
        let summary = Summary::around(values, ty);
        let of_keys: usize = keys.iter().map(|key| key.len() / 32).sum();
        Summary { nodes: summary.nodes.saturating_add(of_keys as u32), ..summary }
    }

    #[inline(always)]
    fn add(&mut self, child: &Summary) {
        if !self.has_unknown {
            self.cause = child.cause;
        }
        self.has_unknown |= child.has_unknown;
        self.has_marks |= child.has_marks;
        self.has_uncaused |= child.has_uncaused;
        self.has_wide_number |= child.has_wide_number;
        self.has_infinity |= child.has_infinity;
        self.depth = self.depth.max(child.depth + 1);
        self.nodes = self.nodes.saturating_add(child.nodes);
        self.type_nodes = self.type_nodes.saturating_add(child.type_nodes);
    }
}
