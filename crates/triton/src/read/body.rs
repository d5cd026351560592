//! Resolves the names in a function. An operation with a fault is left out, and so, silently, is whatever uses it.

use base::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::dominance::Dominance;
use super::syntax::{self, Piece, Word, unquoted};
use super::{attributes, signature};
use crate::ir::{Block, Function, Op, Param, Region, Successor, Value, Values};
use crate::ops::{self, Code};
use crate::types::Type;

pub fn resolve(function: &syntax::Function<'_>, errors: &mut Vec<Diagnostic>) -> Function {
    let mut reader = Reader { values: Values::default(), names: FxHashMap::default(), open: Vec::new(), errors };
    let args: Vec<_> = function.params.iter().map(|(name, ty, _)| (*name, reader.ty(ty))).collect();
    let results = function.results.iter().filter_map(|ty| reader.ty(ty)).collect();
    let body = reader.region(&function.body, Some(args));
    let params = function.params.iter().map(|(name, _, dictionary)| Param {
        name: name.text[1..].to_owned(),
        span: name.span,
        attributes: attributes::of_param(dictionary),
    });
    if let Some(word) = function.visibility.filter(|word| !matches!(word.text, "public" | "private")) {
        reader.errors.push(Diagnostic::error(word.span, "expected `public` or `private`"));
    }
    Function {
        name: unquoted(function.name.text),
        span: function.name.span,
        is_public: function.visibility.is_none_or(|word| word.text == "public"),
        params: params.collect(),
        results,
        body,
        values: reader.values,
    }
}

struct Reader<'s, 'e> {
    values: Values,
    names: FxHashMap<&'s str, Definition>,
    open: Vec<OpenRegion<'s>>,
    errors: &'e mut Vec<Diagnostic>,
}

struct Definition {
    /// `None` after a fault.
    values: Option<Vec<Value>>,
    span: Span,
    region: usize,
    block: usize,
}

struct OpenRegion<'s> {
    dominance: Dominance,
    labels: FxHashMap<&'s str, usize>,
    block: usize,
    defined: Vec<&'s str>,
}

/// `None` if the fault has been reported.
type Fault = Option<Diagnostic>;

fn fault(span: Span, message: String) -> Fault {
    Some(Diagnostic::error(span, message))
}

impl<'s> Reader<'s, '_> {
    fn ty(&mut self, ty: &syntax::Type<'_>) -> Option<Type> {
        signature::resolve(ty).map_err(|error| self.errors.push(error)).ok()
    }

    fn innermost(&mut self) -> &mut OpenRegion<'s> {
        self.open.last_mut().expect("operations are inside a region")
    }

    fn define(&mut self, name: Word<'s>, values: Option<Vec<Value>>) {
        if let Some(earlier) = self.names.get(name.text) {
            let error = Diagnostic::error(name.span, format!("`{}` is defined twice", name.text));
            return self.errors.push(error.note(earlier.span, "it is first defined here"));
        }
        let (region, block) = (self.open.len() - 1, self.innermost().block);
        self.names.insert(name.text, Definition { values, span: name.span, region, block });
        self.innermost().defined.push(name.text);
    }

    fn value(&self, word: Word<'_>) -> Result<Value, Fault> {
        let (name, index) = word.text.split_once('#').unwrap_or((word.text, "0"));
        let definition =
            self.names.get(name).ok_or_else(|| fault(word.span, format!("`{name}` is not defined here")))?;
        let region = &self.open[definition.region];
        if !region.dominance.dominates(definition.block, region.block) {
            return Err(fault(word.span, format!("`{name}` is not defined on every path to this use")));
        }
        let values = definition.values.as_ref().ok_or(None)?;
        let value = index.parse().ok().and_then(|index: usize| values.get(index));
        value.copied().ok_or_else(|| fault(word.span, format!("`{name}` has no result number {index}")))
    }

    fn check_written(&self, word: Word<'_>, value: Value, written: &Type) -> Result<(), Fault> {
        match &self.values[value] {
            ty if ty == written => Ok(()),
            ty => Err(fault(word.span, format!("`{}` has type `{ty}`, not `{written}`", word.text))),
        }
    }

    /// `entry` holds the first block's arguments, where they are written outside the region.
    fn region(&mut self, blocks: &[syntax::Block<'s>], mut entry: Option<Vec<(Word<'s>, Option<Type>)>>) -> Region {
        let mut labels = FxHashMap::default();
        for (index, label) in blocks.iter().enumerate().filter_map(|(index, block)| Some((index, block.label?))) {
            if labels.insert(label.text, index).is_some() {
                self.errors.push(Diagnostic::error(label.span, format!("`{}` is defined twice", label.text)));
            }
        }
        let successors = |block: &syntax::Block<'_>| {
            let successors = block.ops.iter().flat_map(|op| &op.successors);
            successors.filter_map(|successor| labels.get(successor.label.text).copied()).collect()
        };
        let dominance = Dominance::new(&blocks.iter().map(successors).collect::<Vec<_>>());
        let order = dominance.order.clone();
        self.open.push(OpenRegion { dominance, labels, block: 0, defined: Vec::new() });
        let mut region = Region::new();
        for block in order.into_iter().map(|index| &blocks[index]) {
            self.innermost().block = region.len();
            let mut declared = entry.take().unwrap_or_default();
            declared.extend(block.args.iter().map(|(name, ty)| (*name, self.ty(ty))));
            let mut args = Vec::new();
            for (name, ty) in declared {
                let value = ty.map(|ty| self.values.add(ty));
                self.define(name, value.map(|value| vec![value]));
                args.extend(value);
            }
            region.push(Block { args, ops: block.ops.iter().filter_map(|op| self.statement(op)).collect() });
        }
        for name in self.open.pop().into_iter().flat_map(|region| region.defined) {
            self.names.remove(name);
        }
        region
    }

    fn statement(&mut self, written: &syntax::Op<'s>) -> Option<Op> {
        let op = self.op(written).map_err(|fault| self.errors.extend(fault)).ok();
        let mut results = op.iter().flat_map(|op| &op.results).copied();
        for &(name, count) in &written.results {
            self.define(name, op.as_ref().map(|_| results.by_ref().take(group_size(count)).collect()));
        }
        op
    }

    fn op(&mut self, written: &syntax::Op<'s>) -> Result<Op, Fault> {
        let (name, span) = (unquoted(written.name.text), written.name.span);
        let mut row = ops::find(&name).ok_or_else(|| super::unsupported(&name, span))?;
        let words =
            written.pieces.iter().filter_map(|piece| if let Piece::Operand(word) = piece { Some(*word) } else { None });
        let words: Vec<_> = words.collect();
        let operands = words.iter().map(|&word| self.value(word)).collect::<Result<Vec<_>, _>>()?;
        let inputs = signature::resolve_all(&written.signature.inputs)?;
        let outputs = written.signature.outputs.as_deref().map(signature::resolve_all).transpose()?;
        let (results, typed) = signature::interpret(row, &self.values.types(&operands), &inputs, outputs)
            .map_err(|wanted| fault(span, format!("`{name}` needs {wanted} after a colon")))?;
        for (&index, ty) in typed.iter().zip(&inputs) {
            let value =
                operands.get(index).ok_or_else(|| fault(span, format!("`{name}` has more types than operands")))?;
            self.check_written(words[index], *value, ty)?;
        }
        let named = written.results.iter().fold(0usize, |sum, &(_, count)| sum.saturating_add(group_size(count)));
        if named != 0 && named != results.len() {
            return Err(fault(span, format!("`{name}` has {} results, but {named} are named", results.len())));
        }
        if row.code == Code::Broadcast && operands.iter().all(|&operand| self.values[operand].is_scalar()) {
            row = ops::named("tt.splat");
        }
        let attributes = attributes::of_op(row, written, results.first())?;
        if row.code == Code::DescriptorStore {
            check_signless(row.name, attributes.text("kind"), written)?;
        }
        let successors = written.successors.iter().map(|next| self.successor(next)).collect::<Result<_, _>>()?;

        // A counter has the type of its bounds, and a carried value that of its first value.
        let sources = operands.iter().skip(if row.code == Code::For { 2 } else { 0 });
        let types = sources.map(|&source| Some(self.values[source].clone()));
        let mut entry = written.entry.as_ref().map(|names| names.iter().copied().zip(types).collect());
        let mut regions: Vec<_> = written.regions.iter().map(|region| self.region(region, entry.take())).collect();
        if matches!(row.code, Code::For | Code::If) && results.is_empty() {
            for block in regions.iter_mut().flatten() {
                if !block.ops.last().is_some_and(|last| last.code().is_terminator()) {
                    block.ops.push(Op::new(ops::named("scf.yield"), vec![], vec![], span));
                }
            }
        }
        let results = results.into_iter().map(|ty| self.values.add(ty)).collect();
        Ok(Op { row, operands, results, attributes, regions, successors, span })
    }

    fn successor(&self, syntax::Successor { label, args, types }: &syntax::Successor<'_>) -> Result<Successor, Fault> {
        let region = self.open.last().expect("operations are inside a region");
        let block = match region.labels.get(label.text) {
            None => return Err(fault(label.span, format!("this region has no block `{}`", label.text))),
            Some(0) => return Err(fault(label.span, "nothing may branch to a region's first block".into())),
            Some(&block) => region.dominance.place[block],
        };
        if args.len() != types.len() {
            return Err(fault(label.span, "each argument of a branch needs one type".into()));
        }
        let arg = |(&word, ty)| {
            let value = self.value(word)?;
            self.check_written(word, value, &signature::resolve(ty)?).map(|()| value)
        };
        Ok(Successor { block, args: args.iter().zip(types).map(arg).collect::<Result<_, _>>()? })
    }
}

fn group_size(count: Option<Word<'_>>) -> usize {
    count.map_or(1, |count| count.text.parse().unwrap_or(usize::MAX))
}

/// Types forget the sign that a descriptor spells, and only its minimum and maximum depend on it.
fn check_signless(name: &str, kind: &str, written: &syntax::Op<'_>) -> Result<(), Fault> {
    fn is_unsigned(ty: &syntax::Type<'_>) -> bool {
        match &ty.kind {
            syntax::TypeKind::Named(word) => word.text.starts_with('u'),
            syntax::TypeKind::Applied { inner, .. } => is_unsigned(inner),
        }
    }
    if matches!(kind, "min" | "max") && written.signature.inputs.iter().any(is_unsigned) {
        return Err(fault(written.name.span, format!("`{name} {kind}` is not supported for unsigned integers")));
    }
    Ok(())
}
