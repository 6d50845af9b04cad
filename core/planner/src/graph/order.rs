//! Orders any directed graph and finds its cycles, without recursion.

/// The strongly connected components of nodes `0..count`, each after all that it needs (Tarjan's algorithm).
/// `need(node, n)` gives the `n`th node that `node` needs. A component of more than one node is a cycle.
pub fn components(count: usize, need: impl Fn(usize, usize) -> Option<usize>) -> Vec<Vec<usize>> {
    const UNSEEN: usize = usize::MAX;
    const PLACED: usize = usize::MAX - 1;
    // An open node's position in `open`, and the lowest such position that it reaches.
    let mut position = vec![UNSEEN; count];
    let mut lowest = vec![0; count];
    let (mut open, mut path, mut found) = (Vec::new(), Vec::new(), Vec::new());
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
                let component = open.split_off(position[node]);
                component.iter().for_each(|&member| position[member] = PLACED);
                found.push(component);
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
        assert_eq!(components(5, |node, n| needs[node].get(n).copied()), [vec![4], vec![1, 2, 3], vec![0]]);
    }

    #[test]
    fn a_long_chain_needs_no_stack() {
        let order = components(500_000, |node, n| (n == 0 && node < 499_999).then_some(node + 1));
        assert_eq!((order.len(), order[0][0]), (500_000, 499_999));
    }
}
