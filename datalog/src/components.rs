//! Tarjan's strongly connected components, without recursion.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The rank of a node whose component is complete.
const DONE: usize = usize::MAX;

struct Frame<I> {
    rank: usize,
    /// The least rank that it reaches among the open nodes.
    lowest: usize,
    successors: I,
}

/// Gives `found` each component that the roots reach, after all those that it reaches itself.
pub fn strongly_connected<N: Copy + Eq + Hash, I: Iterator<Item = N>>(
    roots: impl IntoIterator<Item = N>,
    successors: impl Fn(N) -> I,
    mut found: impl FnMut(&[N]),
) {
    // A node's rank is its position in `open`.
    let mut ranks = FxHashMap::<N, usize>::default();
    let mut open = Vec::new();
    let mut path = Vec::<Frame<I>>::new();
    let mut roots = roots.into_iter();
    loop {
        let next = match path.last_mut() {
            Some(frame) => frame.successors.next(),
            None => roots.next(),
        };
        let reached = if let Some(node) = next {
            *ranks.entry(node).or_insert_with(|| {
                path.push(Frame { rank: open.len(), lowest: open.len(), successors: successors(node) });
                open.push(node);
                open.len() - 1
            })
        } else {
            let Some(Frame { rank, lowest, .. }) = path.pop() else { return };
            if lowest == rank {
                found(&open[rank..]);
                ranks.extend(open.drain(rank..).map(|member| (member, DONE)));
            }
            lowest
        };
        if let Some(frame) = path.last_mut() {
            frame.lowest = frame.lowest.min(reached);
        }
    }
}
