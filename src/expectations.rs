//! `-verify`.

use analysis::options::{Expectations, Options};
use analysis::{Origin, source};
use driver::Loaded;
use filetest::verify::{self, Source};

use crate::disk::Disk;

/// Says how `log` differs from what the comments in the source expect; empty if it does not.
pub fn compare(expectations: &Expectations, options: &Options, inputs: &[Loaded], log: &str) -> String {
    // The comments are read in a pass of their own, so that other compiles need not keep them.
    let (Origin { names, sources }, files) = (Origin::default(), Disk::default());
    let target = &options.targets[0];
    let preprocess = |Loaded { input, bytes }: &Loaded| {
        let settings =
            options.source_options(target, analysis::language::choose(&input.path, bytes, options, target, &files));
        source::preprocess(&input.path, bytes.clone(), &settings, &files, &names, &sources).skipped
    };
    let skipped: Vec<_> = inputs.iter().flat_map(preprocess).collect();
    let read = sources.files().filter(|file| !file.built_in).map(|file| {
        let offset = |position: u32| {
            position.checked_sub(file.start).map(|offset| offset as usize).filter(|&offset| offset <= file.text.len())
        };
        let skipped = skipped.iter().filter_map(|range| Some(offset(range.start)?..offset(range.end)?)).collect();
        Source { name: &file.name, text: &file.text, skipped }
    });
    verify::compare(&read.collect::<Vec<_>>(), log, &expectations.prefixes, &expectations.ignored)
}
