//! What planning costs in fuel, beyond its expressions: calls to providers, and the memory that stays in use.
//!
//! A value in a plan is walked in full several times over, however much of it is shared, and each of its lines is
//! indented by its depth. So keeping it costs its nodes times its depth.

use std::ops::Deref;

use planpad_language::address::InstanceKey;
use planpad_language::cloud::{Handle, Remote};
use planpad_language::diagnostic::Diagnostic;
use planpad_language::limits::{self, cost};
use planpad_language::provider::Reply;
use planpad_language::source::Span;
use planpad_language::value::{Type, Value};

use super::{Each, Frame, Walk};
use crate::graph::{Graph, NodeId};

/// For each node of a value that the configuration puts into a plan.
const KEPT_NODE: usize = 4;
/// For each node that a provider adds to it.
const ADDED_NODE: usize = 2;
/// For each node of either kind, and each level of the value.
const INDENT: usize = 2;
/// A smaller set is paired within what its elements have paid.
const SMALL_SET: usize = 200;
/// Keeping a word of [`Graph::upstream_resources`] costs as much as merging it along this many edges.
const EDGES_PER_KEPT_WORD: usize = 16;
/// How many such merges one unit of fuel pays for.
const MERGES_PER_FUEL: usize = 32;

/// Something that stays in memory until the run ends.
#[derive(Clone, Copy)]
pub enum Kept<'a> {
    /// The instances of the block with this header, in this module instance.
    Instances(&'a Frame, Span, &'a [Each]),
    /// Places for the values of declarations, in new instances of a module.
    Slots(usize),
    /// The arguments of a resource instance, and the type that its schema gives them.
    Arguments(&'a Value, &'a Type),
    /// A value that is written out with its type, as a root module's output is.
    Value(&'a Value),
    /// A copy of a value.
    Copy(&'a Value),
    /// Requests to import an object.
    Imports(usize),
}

impl Walk {
    /// Pays for the memory of `kept`. `None`, with an error at `span`, if the run has no fuel left.
    pub fn keep(&self, kept: Kept, span: Span, diagnostics: &mut Vec<Diagnostic>) -> Option<()> {
        let fuel = match kept {
            Kept::Instances(frame, header, instances) => cost_of_addresses(frame, header, instances),
            Kept::Slots(slots) => slots.saturating_mul(cost::SLOT),
            Kept::Arguments(arguments, ty) => cost_of_arguments(arguments, ty),
            Kept::Value(value) => cost_of_keeping(value),
            Kept::Copy(value) => value.summary().nodes as usize * cost::CONVERTING,
            Kept::Imports(imports) => imports * cost::IMPORT,
        };
        self.program.cx.charge(fuel, span).map_err(|error| diagnostics.push(error)).ok()
    }

    /// Runs `ask`, which has a provider refresh, read or change `object`, and pays for that. `None` if the run has no
    /// fuel left, and the provider is then not asked. `object` is null for a destroy.
    pub fn ask_provider<R: Deref<Target = Remote>>(
        &self,
        (id, handle): (Option<NodeId>, Handle),
        mut remote: R,
        object: &Value,
        diagnostics: &mut Vec<Diagnostic>,
        ask: impl FnOnce(&mut R) -> Reply<Value>,
    ) -> Option<Reply<Value>> {
        let (cx, mode) = (&self.program.cx, handle.address.resource.mode);
        let provider = handle.provider.filter(|_| !object.is_null());
        let of_provider = provider.map_or(0, |provider| provider.fuel(handle.target(), mode, &remote.world, object));
        let of_call = cost::PROVIDER_CALL + cost::ELEMENT * object.children().len();
        let header = id.map(|id| self.program.graph.header(&self.program.config, id));
        cx.charge(of_provider.saturating_add(of_call), header).map_err(|error| diagnostics.push(error)).ok()?;

        let reply = ask(&mut remote);
        // The provider has acted by now, and the state must record that. So it is the next charge that reports an excess.
        let of_growth = reply.value.as_ref().map_or(0, |result| cost_of_growth(object, result));
        cx.spend(of_growth.saturating_add(remote.world.cloud.take_work()));
        Some(reply)
    }
}

/// Keeping what a provider has added to `given`.
fn cost_of_growth(given: &Value, result: &Value) -> usize {
    let added = result.summary().nodes.saturating_sub(given.summary().nodes) as usize;
    added.saturating_mul(ADDED_NODE + INDENT * result.summary().depth as usize)
}

/// [`Graph::upstream_resources`] keeps a bit for each pair of a node and a resource, which is quadratic.
pub(super) fn cost_of_graph(graph: &Graph) -> usize {
    let words_per_node = graph.resources().count() / u64::BITS as usize;
    let merges_per_word: usize = graph.nodes.iter().map(|node| EDGES_PER_KEPT_WORD + node.needs.len()).sum();
    (merges_per_word / MERGES_PER_FUEL).saturating_mul(words_per_node)
}

/// One unit for each byte in the addresses of `instances`. An address is written out several times over, and a key or a
/// name in it can be very long.
fn cost_of_addresses(frame: &Frame, header: Span, instances: &[Each]) -> usize {
    let length = |key: &InstanceKey| if let InstanceKey::Name(name) = key { name.len() } else { 0 };
    let of_module: usize = frame.address.0.iter().map(|(name, key)| name.len() + length(key)).sum();
    let shared = of_module + (header.end - header.start) as usize;
    instances.iter().map(|each| shared + length(&each.key)).fold(0, usize::saturating_add)
}

/// For a value whose type is written out with it, as that of an output is.
fn cost_of_keeping(value: &Value) -> usize {
    // A type that is no bigger than its value is paid for with it.
    let of_type = value.ty().nodes().saturating_sub(value.summary().nodes as usize);
    cost_of_content(value).saturating_add(of_type.saturating_mul(cost::VISITING))
}

fn cost_of_content(value: &Value) -> usize {
    let summary = value.summary();
    let fuel = (summary.nodes as usize).saturating_mul(KEPT_NODE + INDENT * summary.depth as usize);
    // Looking for JSON visits every node, which a value that is already too costly must not get to do.
    if fuel as u64 > limits::WORK { fuel } else { fuel.saturating_add(of_json_strings(value)) }
}

/// `ty` is the schema's type for the object `arguments`.
fn cost_of_arguments(arguments: &Value, ty: &Type) -> usize {
    let of_one = |(value, ty): (&Value, &Type)| match ty.has_dynamic() {
        true => cost_of_keeping(value),
        // One that is left out costs little however big its type is, so long as the schema fixes that type.
        false if value.children().is_empty() && !ty.is_primitive() => 0,
        false => cost_of_content(value).saturating_add(of_pairing(value)),
    };
    let each = arguments.children().iter().zip(ty.members()).map(of_one);
    each.fold(arguments.children().len() * cost::ARGUMENT, usize::saturating_add)
}

/// A plan prints a string that holds JSON with a line for each element.
fn of_json_strings(value: &Value) -> usize {
    let Some(text) = value.as_str() else {
        return value.children().iter().map(of_json_strings).fold(0, usize::saturating_add);
    };
    if !text.starts_with(['{', '[']) || text.len() > limits::JSON_STRING_BYTES {
        return 0;
    }
    let (mut depth, mut fuel) = (0, 0);
    for byte in text.bytes() {
        match byte {
            b'{' | b'[' => depth = limits::VALUE_DEPTH.min(depth + 1),
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => {}
            _ => continue,
        }
        fuel += cost::OPERAND + depth;
    }
    fuel
}

/// At worst, each object of a set is held against each one of the set before it.
fn of_pairing(value: &Value) -> usize {
    let items = value.children();
    let is_set = value.as_sequence().is_some_and(|sequence| sequence.is_set());
    let is_paired = is_set && items.len() > SMALL_SET && items[0].as_mapping().is_some();
    let pairs = if is_paired { items.len().saturating_mul(items.len()) } else { 0 };
    items.iter().map(of_pairing).fold(pairs, usize::saturating_add)
}
