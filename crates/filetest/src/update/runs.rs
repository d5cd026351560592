//! Runs the RUN lines of a file, without the FileCheck that ends them.

use std::collections::HashMap;
use std::path::Path;

use super::output::{Output, defined_symbol};
use crate::script::{RunLine, Script};
use crate::shell::{Shell, with_quotes};

/// A RUN line whose checks are generated.
pub struct Run {
    pub prefixes: Vec<String>,
    pub scopes_variables: bool,
    pub output: Output,
    /// For source: the line, from 0, and the name of each function that the file itself defines, by symbol.
    pub definitions: HashMap<String, (usize, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Maker {
    CompilerToAssembly,
    CompilerToIr,
    IrTool,
}

/// A pipeline that ends in FileCheck.
struct Checked<'a> {
    first: &'a str,
    before_check: &'a str,
    check: Vec<String>,
    /// `None` if no checks can be made from the output.
    maker: Option<Maker>,
}

fn checked(command: &str) -> Option<Checked<'_>> {
    let is_pipe = |at: usize| !command[..at].ends_with('|') && !command[at + 1..].starts_with('|');
    let pipes =
        with_quotes(command).filter(|&(at, character, quote)| character == '|' && quote.is_none() && is_pipe(at));
    let pipes: Vec<_> = pipes.map(|(at, ..)| at).collect();
    let (first, last) = (&command[..*pipes.first()?], *pipes.last()?);
    let check =
        shlex::split(&command[last + 1..]).filter(|words| words.first().is_some_and(|word| word == "FileCheck"))?;
    let words: Vec<_> = first.split_whitespace().collect();
    let maker = match words[..] {
        ["llc" | "opt", ..] | ["rhipcc" | "%rhipcc", "llc" | "opt", ..] => Some(Maker::IrTool),
        ["%clang_cc1" | "%clang" | "%clangxx" | "rhipcc" | "%rhipcc", ..] => {
            let to_assembly = words.contains(&"-S").then_some(Maker::CompilerToAssembly);
            words.contains(&"-emit-llvm").then_some(Maker::CompilerToIr).or(to_assembly)
        }
        _ => None,
    };
    Some(Checked { first, before_check: &command[..last], check, maker })
}

fn prefixes(check: &[String]) -> Vec<String> {
    let line = check.join(" ");
    let lists = regex!(r" --?check-prefix(?:es)?[= ](\S+)").captures_iter(&line);
    let given: Vec<_> = lists.flat_map(|list| list[1].split(',').map(str::to_owned).collect::<Vec<_>>()).collect();
    if given.is_empty() { vec!["CHECK".to_owned()] } else { given }
}

/// An error is in whole lines.
pub fn execute(rhipcc: &Path, path: &Path, script: &Script, is_source: bool) -> Result<Vec<Run>, String> {
    let fault = |why: &dyn std::fmt::Display| format!("{}: error: {why}\n", path.display());
    let lines: Vec<_> = script.runs.iter().map(|run| (run, checked(&run.command))).collect();
    // Beside checks of IR, those of a compiler's assembly are the author's own.
    let best = lines.iter().filter_map(|(_, checked)| checked.as_ref()?.maker).max();
    let least =
        best.ok_or_else(|| fault(&"no RUN line pipes llc, opt, or a compile with -emit-llvm or -S, to FileCheck"))?;
    let least = Some(least.min(Maker::CompilerToIr));

    let (mut commands, mut wanted): (Vec<(&RunLine, String)>, _) = (Vec::new(), Vec::new());
    for (run, checked) in &lines {
        match checked {
            Some(checked) if checked.maker >= least => {
                wanted.push((commands.len(), checked));
                commands.push((run, checked.before_check.to_owned()));
                if is_source && checked.maker != Some(Maker::IrTool) {
                    // Line tables say where each function is defined.
                    commands.push((run, format!("{} -g -disable-llvm-passes -S -emit-llvm -o -", checked.first)));
                }
            }
            // It may make a file that a later line reads.
            None if !run.command.contains("FileCheck") => commands.push((run, run.command.clone())),
            _ => {}
        }
    }
    let texts: Vec<_> = commands.iter().map(|(_, command)| command.as_str()).collect();
    let steps = Shell::new(rhipcc, path).and_then(|shell| shell.run(&texts)).map_err(|error| fault(&error))?;
    if let Some((step, (run, command))) = steps.iter().zip(&commands).find(|(step, _)| step.status != 0) {
        return Err(step.failure(path, run.line, command));
    }

    let printed = |index: usize| steps.get(index).map(|step| String::from_utf8_lossy(&step.output)).unwrap_or_default();
    let read = |&(index, checked): &(usize, &Checked)| {
        let output = Output::parse(&printed(index));
        if output.functions.is_empty() && output.globals.is_empty() {
            let line = commands[index].0.line;
            return Err(format!("{}:{line}: error: this RUN line prints no function to check\n", path.display()));
        }
        let has_tables = is_source && checked.maker != Some(Maker::IrTool);
        Ok(Run {
            prefixes: prefixes(&checked.check),
            scopes_variables: checked.check.iter().any(|word| word.ends_with("-enable-var-scope")),
            output,
            definitions: if has_tables { definitions(&printed(index + 1)) } else { HashMap::new() },
        })
    };
    wanted.iter().map(read).collect()
}

fn definitions(ir: &str) -> HashMap<String, (usize, String)> {
    let nodes: HashMap<_, _> =
        ir.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = ")).collect();
    let field =
        |node: &str, name: &str| Some(node.split_once(&format!(" {name}: "))?.1.split([',', ')']).next()?.to_owned());
    let main_file = nodes.values().find(|node| node.contains("!DICompileUnit(")).and_then(|unit| field(unit, "file"));
    let definition = |line: &str| {
        let symbol = defined_symbol(line)?;
        let node = nodes
            .get(line.rsplit_once("!dbg ")?.1.split(' ').next()?)
            .filter(|node| field(node, "file") == main_file)?;
        let line = field(node, "line")?.parse::<usize>().ok()?.checked_sub(1)?;
        Some((symbol.to_owned(), (line, node.split('"').nth(1)?.to_owned())))
    };
    ir.lines().filter_map(definition).collect()
}
