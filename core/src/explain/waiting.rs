//! What follows from the graph's edges: a read that is put off, and an inherited `create_before_destroy`.

use std::collections::VecDeque;

use planpad_language::address::Mode;
use planpad_planner::graph::{Edge, Kind, Link, NodeId};
use planpad_planner::plan::{Action, Change, Reason};
use planpad_planner::walk::Status;

use super::trace::{Chain, End, Quality, Step, Tracer};
use super::words;

/// Each edge with the node that it leaves.
pub(super) type Route<'p> = Vec<(NodeId, &'p Edge)>;

impl<'p> Tracer<'p> {
    /// Says why a data source or an ephemeral resource waits until apply.
    pub(super) fn deferral(&self, chain: &mut Chain, change: &'p Change) -> Step<'p> {
        let address = &change.address;
        let Some(mut spot) = self.spot_of(address, Vec::new()) else { return Step::End(End::Lost) };
        let (id, block) = (spot.id, self.graph.block(self.config, spot.id));
        let verb = if address.resource.mode == Mode::Data { "read" } else { "opened" };
        let start = format!("`{address}` is not {verb} until apply because");
        if let Some(check) = block.check.filter(|_| change.reason == Some(Reason::ReadBecauseCheckNested)) {
            let (name, header) =
                self.graph.describe(self.config, self.graph.node(self.graph.nodes[id].module, Kind::Check, check));
            chain.say(Some(header), format!("`{address}` is read again during apply because it is inside `{name}`"));
            return Step::End(End::Written);
        }
        let unknown = self.written_value(&spot).and_then(|config| Quality::Unknown.parts(&config, &[], 1).pop());
        if let Some((path, cause)) = unknown.filter(|_| change.reason != Some(Reason::ReadBecauseDependencyPending)) {
            let subject = format!("{start} {}", words::argument(&path));
            chain.say_change(self.place_of(address, &path), subject, words::Difference::BecomesUnknown);
            spot.path = path;
            return Step::Has(spot, Quality::Unknown, cause);
        }
        let mut awaited = self.graph.deferring_resources(self.config, id);
        awaited.retain(|&other| self.planner.puts_off(other, id, address));
        let is_awaited = |other| awaited.contains(&other);
        // Without a condition, a reference counts only if it names the resource itself or follows a `depends_on`.
        let counts = |route: &Route| {
            matches!(route[..], [(_, edge)] if is_awaited(edge.to))
                || route.iter().any(|(_, edge)| edge.link == Link::DependsOn)
        };
        let starts =
            std::iter::successors(Some(id), |&node| self.graph.call_of(self.config, self.graph.nodes[node].module));
        let firsts = starts.flat_map(|node| self.graph.nodes[node].needs.iter().map(move |edge| (node, edge)));
        let direct = firsts.filter(|&(node, edge)| edge.link == Link::DependsOn || node == id && is_awaited(edge.to));
        let routes =
            direct.filter_map(|first| Some([vec![first], self.route(first.1.to, &is_awaited, true)?].concat()));
        let Some(route) = routes.min_by_key(Vec::len).or_else(|| self.route(id, &is_awaited, false)) else {
            chain.say(Some(block.header), format!("`{address}` is {verb} during the plan, and again during apply"));
            return Step::End(End::Written);
        };
        let other = self.graph.config_resource(self.config, route[route.len() - 1].1.to);
        let pending = self
            .planner
            .plan
            .changes
            .iter()
            .filter(|change| change.action != Action::NoOp && change.address.config_resource() == other);
        let pending = pending.min_by_key(|change| change.address.module != address.module);
        let condition = block.preconditions.iter().chain(&block.postconditions).next().filter(|_| !counts(&route));
        let name = self.graph.name(self.config, route[0].1.to);
        match (condition, &route[..]) {
            (Some(condition), _) => chain.say(
                Some(condition.header),
                format!("{start} it has a condition, which makes it wait for changes to all that it depends on"),
            ),
            (_, [(from, edge)]) if *from == id => {
                let how = if edge.link == Link::DependsOn { "its `depends_on` names" } else { "it refers to" };
                chain.say(edge.span, format!("{start} {how} `{name}`, which has changes pending"));
            }
            _ => chain.say(Some(block.header), format!("{start} it waits for `{other}`, which has changes pending")),
        }
        if chain.links.last().is_some_and(|last| last.span != route[0].1.span) {
            self.tell_route(chain, &route);
        }
        pending.map_or(Step::End(End::Written), Step::Action)
    }

    /// For a resource that creates first, whether its own block says so or not.
    pub(super) fn creates_first(&self, chain: &mut Chain, name: &str, id: NodeId) -> Step<'p> {
        let is_set = |other: &NodeId| {
            self.graph.block(self.config, *other).create_before_destroy == Some(true)
                && self.walk.status[*other] != Status::Skipped
        };
        let routes = self
            .graph
            .resources()
            .filter(is_set)
            .filter_map(|other| Some((other, self.route(other, &|node| node == id, true)?)));
        let Some((other, mut route)) = routes.min_by_key(|(_, route)| route.len()) else { return Step::End(End::Lost) };
        let (header, source) = (self.graph.block(self.config, id).header, self.graph.name(self.config, other));
        if other != id {
            chain.say(Some(header), format!("{name} inherits `create_before_destroy` from `{source}`, because it must outlive what depends on it"));
            route.reverse();
            self.tell_route(chain, &route);
        }
        let span = self.argument_in(self.graph.block(self.config, other).header, "create_before_destroy");
        chain.say(Some(span), format!("`{source}` sets `create_before_destroy = true`"));
        Step::End(End::Written)
    }

    /// The fewest edges from `start` to a node that `is_goal`. With `may_stay`, that can be `start` itself.
    pub(super) fn route(&self, start: NodeId, is_goal: &dyn Fn(NodeId) -> bool, may_stay: bool) -> Option<Route<'p>> {
        if may_stay && is_goal(start) {
            return Some(Route::new());
        }
        let mut reached_by = self.graph.nodes.same_ids(None);
        let mut queue = VecDeque::from([start]);
        while let Some(node) = queue.pop_front() {
            for edge in &self.graph.nodes[node].needs {
                if is_goal(edge.to) {
                    let back = |(from, _): &(NodeId, &Edge)| reached_by[*from].filter(|_| *from != start);
                    let mut route: Route = std::iter::successors(Some((node, edge)), back).collect();
                    route.reverse();
                    return Some(route);
                }
                if reached_by[edge.to].is_none() {
                    reached_by[edge.to] = Some((node, edge));
                    queue.push_back(edge.to);
                }
            }
        }
        None
    }

    /// Adds a link for each edge of `route`, except between two nodes that have the same name.
    pub(super) fn tell_route(&self, chain: &mut Chain, route: &Route) {
        for (from, edge) in route {
            let [name, other] = [*from, edge.to].map(|id| self.graph.name(self.config, id));
            let verb = match edge.link {
                _ if name == other => continue,
                Link::Reference => format!("refers to `{other}`"),
                Link::DependsOn => format!("names `{other}` in `depends_on`"),
                Link::Provider => format!("uses `{other}`"),
                Link::Containment if self.graph.nodes[*from].kind == Kind::CallEnd => format!("holds `{other}`"),
                Link::Containment => format!("is inside `{other}`"),
            };
            let span = edge.span.unwrap_or(self.graph.header(self.config, edge.to));
            chain.tell(Some(span), &format!("`{name}`"), &verb);
        }
    }
}
