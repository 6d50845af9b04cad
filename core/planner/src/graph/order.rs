//! Orders any directed graph and finds its cycles, without recursion.

/// The strongly connected components of a graph, each after all that it needs.
#[derive(Default)]
pub struct Components {
    /// Every node. The members of one component stand together.
    pub order: Vec<usize>,
    /// Where each component ends in `order`.
    ends: Vec<usize>,
}

impl Components {
    /// The members of each.
    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.order[start..end])
    }

    /// Those of more than one node.
    pub fn cycles(&self) -> impl Iterator<Item = &[usize]> {
        self.iter().filter(|members| members.len() > 1)
    }
}

/// Those of the nodes `0..count`, by Tarjan's algorithm. `need(node, n)` gives the `n`th node that `node` needs.
pub fn components(count: usize, need: impl Fn(usize, usize) -> Option<usize>) -> Components {
    const UNSEEN: usize = usize::MAX;
    const PLACED: usize = usize::MAX - 1;
    // An open node's position in `open`, and the lowest such position that it reaches.
    let mut position = vec![UNSEEN; count];
    let mut lowest = vec![0; count];
    let (mut open, mut path, mut found) = (Vec::new(), Vec::new(), Components::default());
    for root in 0..count {
        if position[root] == UNSEEN {
            path.push((root, 0));
        }
        while let Some((node, next)) = path.pop() {
            if next == 0 {
                (position[node], lowest[node]) = (open.len(), open.len());
                open.push(node);
            }
            if let Some(other) = need(node, next) {
                path.push((node, next + 1));
                match position[other] {
                    UNSEEN => path.push((other, 0)),
                    at => lowest[node] = lowest[node].min(at),
                }
            } else if lowest[node] == position[node] {
                let start = position[node];
                for &member in &open[start..] {
                    position[member] = PLACED;
                    found.order.push(member);
                }
                open.truncate(start);
                found.ends.push(found.order.len());
            } else if let Some(&(parent, _)) = path.last() {
                lowest[parent] = lowest[parent].min(lowest[node]);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::components;

    #[test]
    fn a_cycle_is_one_component_between_what_it_needs_and_what_needs_it() {
        let needs: [&[usize]; 5] = [&[1], &[2], &[3, 4], &[1], &[]];
        let found = components(5, |node, n| needs[node].get(n).copied());
        assert_eq!(found.iter().collect::<Vec<_>>(), [&[4][..], &[1, 2, 3], &[0]]);
    }

    #[test]
    fn a_long_chain_needs_no_stack() {
        let found = components(500_000, |node, n| (n == 0 && node < 499_999).then_some(node + 1));
        assert_eq!((found.iter().count(), found.order[0]), (500_000, 499_999));
    }
}
