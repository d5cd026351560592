//! Properties of random programs. `TRITON_SEEDS=FIRST..END` runs others than the usual few.

use std::ops::Range;

use analysis::options::Action;

use super::generator::{ALIGNED, Generator, ODD};
use super::{Compiled, printed};
use crate::support;

fn seeds(usual: Range<u64>) -> Range<u64> {
    let given = std::env::var("TRITON_SEEDS").ok();
    let range = |text: &str| text.split_once("..").map(|(first, end)| first.parse().unwrap()..end.parse().unwrap());
    given.as_deref().and_then(range).unwrap_or(usual)
}

#[test]
fn programs_give_their_values_on_any_gpu_block_and_pipeline() {
    for seed in seeds(0..8) {
        let mut generator = Generator::new(seed);
        let source = generator.program(3);
        let gpu = ["gfx942", "sm_90", "gfx1100", "gfx1201"][seed as usize % 4];
        let (warps, stages) = ([4, 2, 8, 16, 4][seed as usize % 5], 1 + seed % 3);
        // A pipelined program goes through its printed form.
        let source = if stages > 1 { printed(&source, &format!("--num-stages {stages}")) } else { source };
        let mut kernel = Compiled::new(&source, &format!("--offload-arch={gpu} --num-warps {warps}"));
        let args = [kernel.input(&generator.input), ALIGNED.into(), ODD.into()];
        let output = kernel.try_run::<i32>([1, 1], generator.output.len(), &args);
        let output = output.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{source}"));
        let wrong = std::iter::zip(&output, &generator.output).position(|(found, wanted)| found != wanted);
        assert_eq!(wrong, None, "seed {seed}, {gpu}, {warps} warps:\n{source}");
    }
}

#[test]
fn what_is_printed_compiles_to_the_same_code() {
    let options = support::options("--offload-arch=gfx942 -O0 test.ttir");
    for seed in seeds(100..120) {
        let source = Generator::new(seed).program(3);
        let [first, second] = [printed(&source, ""), source].map(|text| support::compile(&options, text.as_bytes()));
        assert!(first == second, "seed {seed}");
    }
}

#[test]
fn a_damaged_program_compiles_or_gets_a_located_error() {
    let mut options = support::options("--offload-arch=gfx942 -O0 -nogpulib --num-stages 2 test.ttir");
    options.action = Action::Bitcode;
    let written =
        [include_str!("../../golden/triton/every-operation.mlir"), include_str!("../../../examples/matmul.ttir")];
    for seed in seeds(0..300) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut words: Vec<_> = written[seed as usize % 2].split_inclusive([' ', '\n', '<', ',', '(']).collect();
        // A word of the same kind is the likeliest to get past the parser.
        let at = rng.choice((0..words.len()).filter(|&at| !words[at].trim().is_empty()).collect::<Vec<_>>()).unwrap();
        let is_alike = |word: &&str| {
            word.bytes().next() == words[at].bytes().next() && word.bytes().last() == words[at].bytes().last()
        };
        let alike = rng.choice(words.iter().copied().filter(is_alike).collect::<Vec<_>>()).unwrap();
        words[at] = [alike, alike, alike, "", words[rng.usize(..words.len())]][rng.usize(..5)];
        let outcome = support::try_compile(&options, words.concat().as_bytes());
        assert!(outcome.output.is_some() || outcome.log.starts_with("test.ttir:"), "seed {seed}: {}", outcome.log);
    }
}
