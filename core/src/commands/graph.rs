//! `graph`: the graph that a plan walks, in Graphviz's DOT language, with the names that OpenTofu gives its nodes.

use std::collections::{BTreeMap, BTreeSet};

use planpad_language::address::{InstanceKey, ProviderInstance};
use planpad_language::config::ModuleId;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::order::Order;
use planpad_language::value::quote;
use planpad_planner::graph::{Kind, Link, NodeId};
use planpad_planner::walk::Program;

use super::Run;
use super::flags::Flags;

/// Leaving out implied edges takes a bit of memory for each pair of nodes.
const NODES: usize = 20_000;

/// Draws from the configuration alone, without reading the state or planning.
pub fn graph(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    let code = match flags.last("type") {
        None | Some("" | "plan" | "plan-refresh-only") => None,
        Some("eval" | "validate") => Some(Code::GraphTypeNoLongerAvailable),
        Some(_) => Some(Code::UnsupportedGraphType),
    };
    if let Some(code) = code {
        return Err(Diagnostic::error(None, code).detail("Planpad draws the types `plan` and `plan-refresh-only`."));
    }
    let program = run.load(flags).program;
    if !run.has_errors() {
        run.text = Drawing::of(&program).to_dot()?;
    }
    Ok(())
}

#[derive(Default)]
struct Drawing {
    /// What each node waits for, by name.
    needs: BTreeMap<String, BTreeSet<String>>,
    /// The label and the shape of the nodes that have them.
    shapes: BTreeMap<String, (String, &'static str)>,
}

impl Drawing {
    fn of(program: &Program) -> Drawing {
        let Program { graph, config, .. } = program;
        let mut drawing = Drawing::default();
        let edges = graph.nodes.iter().flat_map(|node| &node.needs);
        let used: BTreeSet<_> = edges.filter(|edge| edge.link == Link::Provider).map(|edge| edge.to).collect();
        let is_drawn = |id: NodeId| graph.nodes[id].kind != Kind::Provider || used.contains(&id);
        for (id, node) in graph.nodes.entries().filter(|(id, _)| is_drawn(*id)) {
            let (name, address) = (name_of(program, id), graph.name(config, id));
            drawing.needs.entry(name.clone()).or_default();
            // A variable is two nodes: one takes its value, and one validates it.
            let mut input = name.clone();
            match node.kind {
                Kind::Variable if node.module == ModuleId::ROOT => {
                    drawing.shapes.insert(address.clone(), (address.clone(), "note"));
                    drawing.link(&name, &address);
                }
                Kind::Variable => {
                    input = format!("{address} (expand, input)");
                    drawing.link(&name, &input);
                }
                Kind::Check => drawing.link(&name, &format!("{address} (report)")),
                Kind::Provider => drawing.uses_provider(&name, &name),
                Kind::Resource => {
                    drawing.shapes.insert(name.clone(), (address, "box"));
                    if let Some(provider) = &graph.binding(id).config {
                        drawing.link(&name, &provider.address.to_string());
                        drawing.uses_provider(&name, &provider.address.to_string());
                    }
                }
                _ => {}
            }
            for edge in node.needs.iter().filter(|edge| is_drawn(edge.to)) {
                let (from, to) = (
                    if graph.nodes[edge.to].module == node.module { &name } else { &input },
                    name_of(program, edge.to),
                );
                drawing.link(from, &to);
                if edge.link == Link::Provider {
                    drawing.uses_provider(from, &to);
                }
            }
        }
        let needed: BTreeSet<_> = drawing.needs.values().flatten().collect();
        let tops = drawing.needs.keys().filter(|name| !needed.contains(name)).cloned().collect();
        drawing.needs.insert("root".to_owned(), tops);
        drawing
    }

    fn link(&mut self, from: &str, to: &str) {
        self.needs.entry(to.to_owned()).or_default();
        self.needs.entry(from.to_owned()).or_default().insert(to.to_owned());
    }

    fn uses_provider(&mut self, user: &str, provider: &str) {
        self.shapes.insert(provider.to_owned(), (provider.to_owned(), "diamond"));
        self.link(&format!("{provider} (close)"), user);
    }

    fn to_dot(&self) -> Result<String, Diagnostic> {
        if self.needs.len() > NODES {
            return Err(Diagnostic::limit(None, &format!("drawing {NODES} nodes")));
        }
        let names: Vec<_> = self.needs.keys().collect();
        let positions =
            |needs: &BTreeSet<String>| needs.iter().filter_map(|name| names.binary_search(&name).ok()).collect();
        let needs = reduced(self.needs.values().map(positions).collect());
        let id = |name: &str| quote(&format!("[root] {name}"));
        let shape = |(name, (label, shape)): (&String, &(String, &str))| {
            format!("\t\t{} [label = {}, shape = \"{shape}\"]\n", id(name), quote(label))
        };
        let mut shapes: Vec<_> = self.shapes.iter().map(shape).collect();
        let pairs = needs.iter().enumerate().flat_map(|(from, needed)| needed.iter().map(move |&to| (from, to)));
        let mut edges: Vec<_> =
            pairs.map(|(from, to)| format!("\t\t{} -> {}\n", id(names[from]), id(names[to]))).collect();
        shapes.order();
        edges.order();
        let (shapes, edges) = (shapes.concat(), edges.concat());
        Ok(format!(
            "digraph {{\n\tcompound = \"true\"\n\tnewrank = \"true\"\n\tsubgraph \"root\" {{\n{shapes}{edges}\t}}\n}}\n\n"
        ))
    }
}

/// Of the node that others refer to.
fn name_of(Program { graph, config, .. }: &Program, id: NodeId) -> String {
    let (node, address) = (&graph.nodes[id], graph.name(config, id));
    let module_node = &config.modules[node.module];
    match (node.kind, module_node.module.providers.get_index(node.index)) {
        (Kind::Provider, Some((name, _))) => {
            let source = module_node.module.provider_source(&name.local_name);
            ProviderInstance {
                module: module_node.path.clone(),
                source,
                alias: name.alias.clone(),
                key: InstanceKey::None,
            }
            .spelled_in(config.dialect)
            .to_string()
        }
        (Kind::Variable, _) => format!("{address} (expand, reference)"),
        (Kind::CallEnd, _) => format!("{address} (close)"),
        _ => format!("{address} (expand)"),
    }
}

/// Without the edges that a longer path implies. There are no cycles.
fn reduced(mut needs: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    // Each node is handled after all that it needs. `reach` has a bit for each node that a node leads to, and an edge
    // is dropped if another edge already leads to its end.
    let mut users = vec![Vec::new(); needs.len()];
    needs.iter().enumerate().for_each(|(from, needed)| needed.iter().for_each(|&to| users[to].push(from)));
    let mut waiting: Vec<_> = needs.iter().map(Vec::len).collect();
    let mut ready: Vec<_> = (0..needs.len()).filter(|&at| waiting[at] == 0).collect();
    let mut reach: Vec<Vec<u64>> = vec![Vec::new(); needs.len()];
    while let Some(at) = ready.pop() {
        let mut beyond = vec![0u64; needs.len().div_ceil(64)];
        for &to in &needs[at] {
            beyond.iter_mut().zip(&reach[to]).for_each(|(bits, reached)| *bits |= reached);
        }
        needs[at].retain(|&to| beyond[to / 64] >> (to % 64) & 1 == 0);
        needs[at].iter().for_each(|&to| beyond[to / 64] |= 1 << (to % 64));
        reach[at] = beyond;
        for &user in &users[at] {
            waiting[user] -= 1;
            ready.extend((waiting[user] == 0).then_some(user));
        }
    }
    needs
}
