//! The order in which a wave gets to a function's blocks.
//!
//! Every block comes after those that lead to it, and a loop's blocks come together, before any that it exits to
//! (Bourdoncle's weak topological order). If the lanes that are furthest behind in this order always go first, the
//! others wait for them exactly where a GPU reconverges.

use llvm::ir::{Block, Value};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;

pub enum Step<'c> {
    Block(Block<'c>),
    /// The next block is a loop's header.
    LoopStart,
    /// Holds the header.
    LoopEnd(Block<'c>),
}

pub fn successors(block: Block<'_>) -> impl Iterator<Item = Block<'_>> {
    block.last().into_iter().flat_map(Value::successors)
}

pub fn steps(function: Value<'_>) -> Vec<Step<'_>> {
    let blocks = function.blocks();
    let index: FxHashMap<_, _> = blocks.iter().copied().zip(0usize..).collect();
    let edges: Vec<Vec<_>> = blocks.iter().map(|&block| successors(block).map(|to| index[&to]).collect()).collect();
    // A loop's header is its block that is nearest to the entry.
    let (mut distance, mut queue, mut next) = (vec![usize::MAX; blocks.len()], vec![0], 0);
    distance[0] = 0;
    while let Some(&from) = queue.get(next) {
        next += 1;
        for &to in &edges[from] {
            if distance[to] == usize::MAX {
                distance[to] = next;
                queue.push(to);
            }
        }
    }
    let mut steps = Vec::new();
    Sorter { blocks: &blocks, edges, distance }.sort((0..blocks.len()).collect(), &mut steps);
    steps
}

struct Sorter<'a, 'c> {
    blocks: &'a [Block<'c>],
    edges: Vec<Vec<usize>>,
    distance: Vec<usize>,
}

impl<'c> Sorter<'_, 'c> {
    fn sort(&self, members: Vec<usize>, steps: &mut Vec<Step<'c>>) {
        let mut graph = DiGraphMap::<usize, ()>::new();
        for &member in &members {
            graph.add_node(member);
        }
        for &from in &members {
            for &to in &self.edges[from] {
                if graph.contains_node(to) {
                    graph.add_edge(from, to, ());
                }
            }
        }
        for mut component in kosaraju_scc(&graph).into_iter().rev() {
            component.sort_unstable_by_key(|&member| (self.distance[member], member));
            let header = component.remove(0);
            if component.is_empty() && !graph.contains_edge(header, header) {
                steps.push(Step::Block(self.blocks[header]));
            } else {
                steps.extend([Step::LoopStart, Step::Block(self.blocks[header])]);
                self.sort(component, steps);
                steps.push(Step::LoopEnd(self.blocks[header]));
            }
        }
    }
}
