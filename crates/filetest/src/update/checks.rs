//! Decides under which prefixes each function and global is checked, and writes those checks.
//!
//! A prefix can hold a function only if every RUN line that uses the prefix prints it alike. Each RUN line takes the
//! first of its prefixes that can, so what several lines share is checked once.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexSet;

use super::ir::{self, FileNames, Writer};
use super::machine;
use super::output::{Format, Output};
use super::runs::Run;
use super::settings::{Globals, Settings, selects};

pub struct Checks<'a> {
    runs: &'a [Run],
    /// `//` or `;`.
    comment: &'static str,
    names: HashMap<&'a str, FileNames>,
    used: HashSet<&'a str>,
    pub warnings: Vec<String>,
}

/// The checks of one function or global under one prefix.
pub struct Block<'a> {
    prefix: &'a str,
    pub lines: Vec<String>,
}

impl<'a> Checks<'a> {
    pub fn new(runs: &'a [Run], comment: &'static str) -> Self {
        Checks { runs, comment, names: HashMap::new(), used: HashSet::new(), warnings: Vec::new() }
    }

    fn users(&self, prefix: &'a str) -> impl Iterator<Item = &'a Run> + use<'a> {
        self.runs.iter().filter(move |run| run.prefixes.iter().any(|own| own == prefix))
    }

    /// The prefixes to check something under, each with a run that prints it, and whether every run has one. `view`
    /// gives the thing's text in an output.
    fn choose<T: PartialEq>(
        &self,
        view: impl Fn(&'a Output) -> Option<T>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> (Vec<(&'a str, &'a Run)>, bool) {
        let (mut chosen, mut is_whole) = (Vec::<(&str, &Run)>::new(), true);
        for run in self.runs {
            if chosen.iter().any(|(prefix, _)| run.prefixes.iter().any(|own| own == prefix)) {
                continue;
            }
            let Some(text) = view(&run.output) else { continue };
            let agrees = |other: &'a Run| std::ptr::eq(run, other) || view(&other.output).as_ref() == Some(&text);
            match run.prefixes.iter().find(|prefix| is_wanted(prefix) && self.users(prefix).all(agrees)) {
                Some(prefix) => chosen.push((prefix, run)),
                None => is_whole = false,
            }
        }
        (chosen, is_whole)
    }

    fn block(&mut self, prefix: &'a str, checks: Vec<String>) -> Block<'a> {
        self.used.insert(prefix);
        Block { prefix, lines: checks.iter().map(|check| format!("{} {prefix}{check}", self.comment)).collect() }
    }

    pub fn function(&mut self, symbol: &str, settings: &Settings) -> Vec<Block<'a>> {
        let view = |output: &'a Output| {
            let function = output.functions.get(symbol)?;
            let text = match output.format {
                Format::Ir => ir::shape(function),
                Format::Assembly => machine::assembly(symbol, function, settings),
                Format::MachineIr => machine::machine_ir(symbol, function, settings),
            };
            Some((text, function.attributes.as_ref().filter(|_| settings.check_attributes)))
        };
        let (chosen, is_whole) = self.choose(view, |_| true);
        if !is_whole {
            self.warnings.push(format!(
                "RUN lines that share all their prefixes differ on '{symbol}', so they do not check it; \
                 give each a prefix of its own"
            ));
        }
        let write = |(prefix, Run { output, .. }): (&'a str, &'a Run)| {
            let function = &output.functions[symbol];
            let checks = match output.format {
                Format::Assembly => machine::assembly(symbol, function, settings),
                Format::MachineIr => machine::machine_ir(symbol, function, settings),
                Format::Ir => {
                    let is_scoped = self.users(prefix).any(|run| run.scopes_variables);
                    let names = self.names.entry(prefix).or_default();
                    if is_scoped {
                        names.forget_captures();
                    }
                    Writer { output, settings, names }.function(symbol, function)
                }
            };
            self.block(prefix, checks)
        };
        chosen.into_iter().map(write).collect()
    }

    /// The checks for the globals whose names start with one of `sigils`, with a rule around each group.
    pub fn globals(&mut self, sigils: &str, settings: &Settings) -> Vec<String> {
        let rule = format!("{}.", self.comment);
        let reached: HashMap<_, _> = self.names.keys().map(|&prefix| (prefix, self.reached(prefix))).collect();
        let mut lines = Vec::new();
        for sigil in sigils.chars() {
            let all = self.runs.iter().flat_map(|run| run.output.globals.keys()).filter(|name| name.starts_with(sigil));
            let mut blocks = Vec::new();
            for name in all.collect::<IndexSet<_>>() {
                let is_wanted = |prefix: &str| match settings.globals() {
                    Globals::None => false,
                    Globals::Smart => {
                        sigil == '!' && reached.get(prefix).is_some_and(|set| set.contains(name.as_str()))
                    }
                    Globals::All => sigil != '@' || selects(&settings.global_value_regex, &name[1..]),
                };
                for (prefix, Run { output, .. }) in self.choose(|output| output.globals.get(name), is_wanted).0 {
                    let names = self.names.entry(prefix).or_default();
                    let check = Writer { output, settings, names }.global(&output.globals[name]);
                    blocks.push(self.block(prefix, vec![check]));
                }
            }
            for group in self.by_prefix(blocks) {
                lines.push(rule.clone());
                lines.extend(group.into_iter().flat_map(|block| block.lines));
            }
        }
        lines.extend((!lines.is_empty()).then_some(rule));
        lines
    }

    /// The numbered globals that the checks of `prefix` mention, and all that those refer to.
    fn reached(&self, prefix: &'a str) -> HashSet<&'a str> {
        let globals = &self.users(prefix).next().expect("a prefix comes from a run").output.globals;
        let known = |name: &str| globals.get_key_value(name);
        let mut pending: Vec<_> = self.names[prefix].mentioned().filter_map(known).collect();
        let mut reached = HashSet::new();
        while let Some((name, definition)) = pending.pop() {
            if reached.insert(name.as_str()) {
                pending.extend(ir::numbered_globals(definition).filter_map(known));
            }
        }
        reached
    }

    /// Groups `blocks` by prefix, unless one RUN line would then meet them out of order.
    pub fn by_prefix(&self, mut blocks: Vec<Block<'a>>) -> Vec<Vec<Block<'a>>> {
        let present: HashSet<_> = blocks.iter().map(|block| block.prefix).collect();
        let own = |run: &'a Run| run.prefixes.iter().map(String::as_str).filter(|prefix| present.contains(prefix));
        if self.runs.iter().any(|run| own(run).count() > 1) {
            return vec![blocks];
        }
        let order: IndexSet<_> = self.runs.iter().flat_map(own).collect();
        order.into_iter().map(|prefix| blocks.extract_if(.., |block| block.prefix == prefix).collect()).collect()
    }

    /// Notes that the file keeps a check of its own under `prefix`.
    pub fn keep(&mut self, prefix: Option<&'a str>) {
        self.used.extend(prefix);
    }

    /// FileCheck refuses a prefix that has no checks.
    pub fn unused_prefixes(&self) -> BTreeSet<&'a str> {
        let all = self.runs.iter().flat_map(|run| &run.prefixes).map(String::as_str);
        all.filter(|prefix| !self.used.contains(prefix)).collect()
    }
}
