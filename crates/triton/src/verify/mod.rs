//! Checks the structure of functions: regions, terminators, branches and calls.

mod operands;

use base::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::ir::{Function, Module, Op, Region, Value};
use crate::ops::Code;
use crate::types::{Element, Type};

/// `known` are the faults of reading. Operations are missing from a function that has one, so its structure is let be.
pub fn verify(module: &Module, known: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut faulty = vec![false; module.functions.len()];
    for error in known {
        let after = module.functions.partition_point(|function| function.span.start <= error.span.start);
        faulty[after.saturating_sub(1)] = true;
    }
    let (mut functions, mut errors) = (FxHashMap::default(), Vec::new());
    for (function, &is_faulty) in module.functions.iter().zip(&faulty) {
        if let Some((earlier, _)) = functions.insert(function.name.as_str(), (function, is_faulty)) {
            let error = Diagnostic::error(function.span, format!("`@{}` is defined twice", function.name));
            errors.push(error.note(earlier.span, "it is first defined here"));
        }
    }
    for (function, is_faulty) in module.functions.iter().zip(faulty) {
        let mut verifier = Verifier { function, functions: &functions, is_faulty, errors: &mut errors };
        let exit = Exit { name: "tt.return", types: function.results.clone() };
        if !is_faulty && function.body[0].args.len() != function.params.len() {
            verifier
                .errors
                .push(Diagnostic::error(function.span, "a function's first block takes only its parameters"));
        }
        verifier.region(&function.body, &exit, function.span);
    }
    errors
}

struct Verifier<'a> {
    function: &'a Function,
    /// Each with whether it is faulty.
    functions: &'a FxHashMap<&'a str, (&'a Function, bool)>,
    is_faulty: bool,
    errors: &'a mut Vec<Diagnostic>,
}

/// How a region ends.
struct Exit {
    name: &'static str,
    types: Vec<Type>,
}

fn list<'a>(types: impl IntoIterator<Item = &'a Type>) -> String {
    format!("({})", types.into_iter().map(Type::to_string).collect::<Vec<_>>().join(", "))
}

impl Verifier<'_> {
    fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.function.values[value].clone()).collect()
    }

    fn report(&mut self, op: &Op, fault: &str) {
        self.errors.push(Diagnostic::error(op.span, format!("`{}` {fault}", op.row.name)));
    }

    fn expect(&mut self, op: &Op, what: &str, found: &[Value], wanted: &[Type]) {
        let found = self.types(found);
        if found != wanted && !self.is_faulty {
            self.report(op, &format!("{what} {}, where {} is needed", list(&found), list(wanted)));
        }
    }

    fn region(&mut self, region: &Region, exit: &Exit, owner: Span) {
        for block in region {
            for (index, op) in block.ops.iter().enumerate() {
                if op.code().is_terminator() && index + 1 < block.ops.len() {
                    self.report(op, "must be the last operation of its block");
                }
                let values = &self.function.values;
                match operands::check(op, &values.types(&op.operands), &values.types(&op.results)) {
                    Ok(()) => self.structure(op, region, exit),
                    Err(fault) => self.report(op, &fault),
                }
            }
            let last = block.ops.last();
            if !self.is_faulty && !last.is_some_and(|last| last.code().is_terminator()) {
                let message = format!("a block must end in `{}` or a branch", exit.name);
                self.errors.push(Diagnostic::error(last.map_or(owner, |last| last.span), message));
            }
        }
    }

    fn structure(&mut self, op: &Op, around: &Region, exit: &Exit) {
        match op.code() {
            Code::Yield | Code::Condition | Code::Return if op.row.name != exit.name => {
                self.report(op, &format!("cannot end this region, which needs `{}`", exit.name));
            }
            Code::Yield | Code::Condition | Code::Return => self.expect(op, "gives", &op.operands, &exit.types),
            Code::Call => match self.functions.get(op.attributes.text("callee")) {
                None => self.report(op, &format!("calls `@{}`, which is not defined", op.attributes.text("callee"))),
                Some((_, true)) => {}
                Some((callee, false)) => {
                    let params: Vec<_> = callee.values.types(&callee.body[0].args).into_iter().cloned().collect();
                    self.expect(op, "passes", &op.operands, &params);
                    self.expect(op, "gives", &op.results, &callee.results);
                }
            },
            _ => {}
        }
        for successor in &op.successors {
            self.expect(op, "passes", &successor.args, &self.types(&around[successor.block].args));
        }
        let expected = self.regions_of(op);
        if expected.len() != op.regions.len() {
            return self.report(op, &format!("takes {} regions, not {}", expected.len(), op.regions.len()));
        }
        for (region, (args, exit)) in op.regions.iter().zip(expected) {
            if region.len() > 1 && matches!(op.code(), Code::For | Code::If | Code::While) {
                self.report(op, "takes regions of one block");
            }
            self.expect(op, "has a region that takes", &region[0].args, &args);
            self.region(region, &exit, op.span);
        }
    }

    /// What each region must take, and how it must end.
    fn regions_of(&self, op: &Op) -> Vec<(Vec<Type>, Exit)> {
        if op.regions.is_empty()
            && !op.code().is_control()
            && !matches!(op.code(), Code::Reduce | Code::Scan | Code::Map)
        {
            return Vec::new();
        }
        let (operands, results) = (self.types(&op.operands), self.types(&op.results));
        let scalars = |types: &[Type]| types.iter().map(|ty| Type::scalar(ty.element)).collect::<Vec<_>>();
        let exit = |name, types: &[Type]| Exit { name, types: types.to_vec() };
        let pairs = || [scalars(&operands), scalars(&operands)].concat();
        match op.code() {
            Code::For => vec![(operands[2..].to_vec(), exit("scf.yield", &results))],
            Code::If => vec![(vec![], exit("scf.yield", &results)), (vec![], exit("scf.yield", &results))],
            Code::Execute => vec![(vec![], exit("scf.yield", &results))],
            Code::While => {
                let passed = [&[Type::scalar(Element::BOOL)], &results[..]].concat();
                vec![(operands.clone(), exit("scf.condition", &passed)), (results, exit("scf.yield", &operands))]
            }
            Code::Reduce => vec![(pairs(), exit("tt.reduce.return", &scalars(&results)))],
            Code::Scan => vec![(pairs(), exit("tt.scan.return", &scalars(&results)))],
            Code::Map => vec![(scalars(&operands), exit("tt.map_elementwise.return", &scalars(&results)))],
            _ => Vec::new(),
        }
    }
}
