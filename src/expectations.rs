//! `-verify`.

use analysis::options::{Expectations, Format, Options};
use analysis::source;
use driver::Loaded;
use filetest::verify::{self, Source};

use crate::disk::Disk;

/// Says how `log` differs from what the comments in the source expect; empty if it does not.
pub fn compare(expectations: &Expectations, options: &Options, inputs: &[Loaded], log: &str) -> String {
    // The comments are read in a pass of their own, so that other compiles need not keep them.
    let preprocess = |Loaded { input, bytes }: &Loaded| {
        let (target, files) = (&options.targets[0], Disk::default());
        source::preprocess(&input.path, bytes.clone(), options, target, &files, None, |tokens, _| tokens.skipped)
    };
    let (triton, others): (Vec<_>, Vec<_>) = inputs.iter().partition(|loaded| loaded.input.format == Format::TritonIr);
    let names: Vec<_> = triton.iter().map(|loaded| loaded.input.path.display().to_string()).collect();
    let whole =
        names.iter().zip(triton).map(|(name, loaded)| Source { name, text: &loaded.bytes, skipped: Vec::new() });
    let units: Vec<_> = others.into_iter().map(preprocess).collect();
    let read = units.iter().flat_map(|(skipped, origin)| {
        origin.sources.files().filter(|file| !file.built_in).map(|file| {
            let offset = |position: u32| {
                position
                    .checked_sub(file.start)
                    .map(|offset| offset as usize)
                    .filter(|&offset| offset <= file.text.len())
            };
            let skipped = skipped.iter().filter_map(|range| Some(offset(range.start)?..offset(range.end)?)).collect();
            Source { name: &file.name, text: &file.text, skipped }
        })
    });
    let Expectations { prefixes, ignored, may_be_empty } = expectations;
    verify::compare(&read.chain(whole).collect::<Vec<_>>(), log, prefixes, ignored, *may_be_empty)
}
