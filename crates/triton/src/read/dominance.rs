//! The order of a region's blocks, and which of them every path to another goes through.

pub struct Dominance {
    /// The blocks that can be reached, in reverse postorder, and then the others.
    pub order: Vec<usize>,
    /// Each block's place in `order`.
    pub place: Vec<usize>,
    /// By place, for the blocks that can be reached: the first and last number of its subtree of the dominator tree.
    subtrees: Vec<(usize, usize)>,
}

impl Dominance {
    /// By Cooper, Harvey and Kennedy's iteration. Block zero is the entry.
    pub fn new(successors: &[Vec<usize>]) -> Self {
        let (mut order, mut seen, mut path) = (Vec::new(), vec![false; successors.len()], vec![(0, 0)]);
        seen[0] = true;
        while let Some((block, visited)) = path.pop() {
            let Some(&next) = successors[block].iter().rev().nth(visited) else {
                order.push(block);
                continue;
            };
            path.push((block, visited + 1));
            if !std::mem::replace(&mut seen[next], true) {
                path.push((next, 0));
            }
        }
        order.reverse();
        let reached = order.len();
        order.extend((0..successors.len()).filter(|&block| !seen[block]));
        let mut place = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &block)| place[block] = at);

        let (mut parents, mut changed) = (vec![None; reached], true);
        while std::mem::take(&mut changed) {
            for from in 0..reached {
                for to in successors[order[from]].iter().map(|&block| place[block]).filter(|&to| to != 0) {
                    let (mut left, mut right) = (from, parents[to].unwrap_or(from));
                    while left != right {
                        let later = if left > right { &mut left } else { &mut right };
                        *later = parents[*later].unwrap_or(0);
                    }
                    changed |= parents[to].replace(left) != Some(left);
                }
            }
        }

        let mut sizes = vec![1; reached];
        (1..reached).rev().for_each(|at| sizes[parents[at].unwrap_or(0)] += sizes[at]);
        let mut subtrees = vec![(0, 0); reached];
        for at in 1..reached {
            let parent = &mut subtrees[parents[at].unwrap_or(0)];
            let first = parent.1 + 1;
            parent.1 += sizes[at];
            subtrees[at] = (first, first);
        }
        Dominance { order, place, subtrees }
    }

    /// Both are places in `order`. No path leads to a block that cannot be reached, so any block dominates it.
    pub fn dominates(&self, first: usize, second: usize) -> bool {
        self.subtrees.get(second).is_none_or(|(number, _)| {
            self.subtrees.get(first).is_some_and(|(start, end)| (start..=end).contains(&number))
        })
    }
}
