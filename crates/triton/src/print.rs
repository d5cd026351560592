//! A module as text, in Triton 3.9's spelling.

use rustc_hash::FxHashMap;

use crate::ir::{Attribute, Attributes, Function, Module, Op, Region, Successor, Value};
use crate::ops::{Code, Form, Key, Place};
use crate::types::{Element, Type};

pub fn print(module: &Module) -> String {
    let mut text = "module {\n".to_owned();
    for function in &module.functions {
        Printer { function, names: FxHashMap::default(), count: 0, text: &mut text }.function();
    }
    text + "}\n"
}

struct Printer<'a> {
    function: &'a Function,
    names: FxHashMap<Value, String>,
    count: usize,
    text: &'a mut String,
}

fn commas(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Nothing if `text` is empty.
fn around(before: &str, text: &str, after: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{before}{text}{after}") }
}

fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

fn identifier(name: &str) -> String {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte));
    if is_plain { name.to_owned() } else { quoted(name) }
}

fn attribute(attribute: &Attribute) -> String {
    match attribute {
        Attribute::Unit | Attribute::Elements(_) => String::new(),
        Attribute::Bool(truth) => truth.to_string(),
        Attribute::Int(value) => format!("{value} : i{}", if i32::try_from(*value).is_ok() { 32 } else { 64 }),
        Attribute::Word(text) | Attribute::Other(text) => text.clone(),
        Attribute::Text(text) => quoted(text),
        Attribute::Array(values) => format!("array<i32{}>", around(": ", &commas(values), "")),
        Attribute::Dense(values) => format!("dense<[{}]> : tensor<{}xi32>", commas(values), values.len()),
    }
}

fn dictionary(attributes: &Attributes, keys: &[Key]) -> String {
    let is_elsewhere = |name: &str| keys.iter().any(|key| key.name == name && key.place != Place::Dictionary);
    let entries =
        attributes.0.iter().filter(|(name, value)| !is_elsewhere(name) && !matches!(value, Attribute::Elements(_)));
    around(" {", &commas(entries.map(|(name, value)| identifier(name) + &around(" = ", &attribute(value), ""))), "}")
}

fn number(bits: u64, element: Element) -> String {
    match element.as_float().map(|float| float.decode(bits)) {
        None if element == Element::BOOL => (bits != 0).to_string(),
        None => element.signed(bits).to_string(),
        Some(None) => format!("{bits:#X}"),
        Some(Some(value)) => format!("{value:.*e}", if element.bits() == 64 { 16 } else { 8 }),
    }
}

fn nested(elements: &[u64], shape: &[u32], element: Element) -> String {
    let Some((&size, rest)) = shape.split_first() else { return number(elements[0], element) };
    format!("[{}]", commas(elements.chunks(elements.len() / size as usize).map(|part| nested(part, rest, element))))
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, text: &str) {
        self.text.extend(std::iter::repeat_n("  ", depth).chain([text, "\n"]));
    }

    fn define(&mut self, values: &[Value]) {
        for &value in values {
            self.names.insert(value, format!("%{}", self.count));
            self.count += 1;
        }
    }

    fn uses(&self, values: &[Value]) -> String {
        commas(values.iter().map(|value| &self.names[value]))
    }

    fn types(&self, values: &[Value]) -> String {
        commas(self.function.values.types(values))
    }

    fn typed_uses(&self, values: &[Value]) -> String {
        self.uses(values) + &around(" : ", &self.types(values), "")
    }

    fn declaration(&self, value: Value) -> String {
        format!("{}: {}", self.names[&value], self.function.values[value])
    }

    fn carried(&self, args: &[Value], initial: &[Value]) -> String {
        commas(args.iter().zip(initial).map(|(arg, initial)| format!("{} = {}", self.names[arg], self.names[initial])))
    }

    fn function(&mut self) {
        let Function { name, params, results, body, is_public, .. } = self.function;
        let mut declarations = Vec::new();
        for (param, &arg) in params.iter().zip(&body[0].args) {
            // Numbers are kept for the other values.
            if param.name.starts_with(|first: char| first.is_ascii_digit()) {
                self.define(&[arg]);
            } else {
                self.names.insert(arg, format!("%{}", param.name));
            }
            declarations.push(self.declaration(arg) + &dictionary(&param.attributes, &[]));
        }
        let (visibility, results) =
            (if *is_public { "public" } else { "private" }, around(" -> (", &commas(results), ")"));
        self.line(1, &format!("tt.func {visibility} @{}({}){results} {{", identifier(name), commas(declarations)));
        self.region(body, 1, false);
        self.line(1, "}");
    }

    /// Without `declares_entry`, the arguments of the first block have been declared.
    fn region(&mut self, region: &Region, depth: usize, declares_entry: bool) {
        for (index, block) in region.iter().enumerate() {
            if index > 0 || declares_entry && !block.args.is_empty() {
                self.define(&block.args);
                let args = commas(block.args.iter().map(|&arg| self.declaration(arg)));
                self.line(depth, &format!("^bb{index}{}:", around("(", &args, ")")));
            }
            block.ops.iter().for_each(|op| self.op(op, depth + 1));
        }
    }

    fn op(&mut self, op: &Op, depth: usize) {
        self.define(&op.results);
        let (results, name) = (around("", &self.uses(&op.results), " = "), op.row.name);
        if op.regions.is_empty() {
            return self.line(
                depth,
                &format!("{results}{name}{}{}", self.operands(op), around(" : ", &self.signature(op), "")),
            );
        }
        let (args, is_structured) = (&op.regions[0][0].args, op.code().is_control());
        if is_structured {
            self.define(args);
        }
        let (outputs, attributes) = (around(" -> (", &self.types(&op.results), ")"), dictionary(&op.attributes, &[]));
        let (head, between, tail) = match (op.code(), &op.operands[..]) {
            (Code::For, [low, high, step, initial @ ..]) => {
                let [counter, low, high, step] = [&args[0], low, high, step].map(|value| &self.names[value]);
                let (carried, ty) =
                    (around(" iter_args(", &self.carried(&args[1..], initial), ")"), self.types(&args[..1]));
                (format!("{name} {counter} = {low} to {high} step {step}{carried}{outputs} : {ty} "), "", attributes)
            }
            (Code::While, initial) => {
                let carried = around(" (", &self.carried(args, initial), ")");
                (format!("{name}{carried} : {} ", self.signature(op)), "} do {", around(" attributes", &attributes, ""))
            }
            (Code::If | Code::Execute, test) => {
                (format!("{name}{}{outputs} ", around(" ", &self.uses(test), "")), "} else {", attributes)
            }
            (_, operands) => (
                format!("\"{name}\"({}) (", self.uses(operands)),
                "",
                format!("){attributes} : {}", self.signature(op)),
            ),
        };
        self.line(depth, &format!("{results}{head}{{"));
        for (index, region) in op.regions.iter().enumerate() {
            if index > 0 {
                self.line(depth, between);
            }
            self.region(region, depth, index > 0 || !is_structured);
        }
        self.line(depth, &format!("}}{tail}"));
    }

    fn operands(&self, op: &Op) -> String {
        let placed = |place| op.row.keys.iter().filter(move |key| key.place == place);
        let given = |key: &Key| op.attributes.get(key.name).map(attribute);
        let (bare, operands) = (commas(placed(Place::Bare).filter_map(given)), &op.operands[..]);
        let indexed = |end: usize| {
            let rest = around(", ", &self.uses(&operands[end..]), "");
            format!("{}[{}]{rest}", self.uses(&operands[..1]), self.uses(&operands[1..end]))
        };
        let main = match op.code() {
            Code::Constant => match (op.attributes.elements(), &self.function.values[op.results[0]]) {
                (&[one], ty) if ty.is_scalar() => number(one, ty.element),
                (&[all], ty) => format!("dense<{}>", number(all, ty.element)),
                (elements, ty) => format!("dense<{}>", nested(elements, &ty.shape, ty.element)),
            },
            Code::Barrier => "all".to_owned(),
            Code::Call => format!("@{}({})", identifier(op.attributes.text("callee")), self.uses(operands)),
            Code::Print => {
                return format!(
                    " {bare}{}{}",
                    dictionary(&op.attributes, op.row.keys),
                    around(" : ", &self.uses(operands), "")
                );
            }
            Code::Assert => format!("{}, {bare}", self.uses(operands)),
            Code::Condition => {
                format!("({}){}", self.uses(&operands[..1]), around(" ", &self.uses(&operands[1..]), ""))
            }
            Code::Branch | Code::BranchIf => {
                let successor =
                    |next: &Successor| format!("^bb{}{}", next.block, around("(", &self.typed_uses(&next.args), ")"));
                around("", &self.uses(operands), ", ") + &commas(op.successors.iter().map(successor))
            }
            Code::MakeDescriptor => {
                let (sizes, strides) = operands[1..].split_at(operands.len() / 2);
                format!("{}, [{}], [{}]", self.uses(&operands[..1]), self.uses(sizes), self.uses(strides))
            }
            Code::Gather | Code::DescriptorLoad | Code::DescriptorGather => indexed(operands.len()),
            Code::DescriptorStore | Code::DescriptorScatter => around("", &bare, ", ") + &indexed(operands.len() - 1),
            _ => commas([bare, self.uses(operands)].into_iter().filter(|part| !part.is_empty())),
        };
        let assigned = placed(Place::Assigned).filter_map(|key| Some(format!(", {} = {}", key.name, given(key)?)));
        let named = placed(Place::Named).filter(|key| op.attributes.flag(key.name)).map(|key| format!(" {}", key.name));
        around(" ", &main, "") + &assigned.chain(named).collect::<String>() + &dictionary(&op.attributes, op.row.keys)
    }

    fn signature(&self, op: &Op) -> String {
        let (operands, results) = (self.function.values.types(&op.operands), self.function.values.types(&op.results));
        match (op.code(), op.row.form, &operands[..], &results[..]) {
            (Code::Constant, _, _, [result]) if **result == Type::scalar(Element::BOOL) => String::new(),
            (Code::Branch | Code::BranchIf, ..) => String::new(),
            (Code::Select, _, [test, ..], [result]) if !test.is_scalar() => format!("{test}, {result}"),
            (Code::Dot, _, [left, right, _], [result]) => format!("{left} * {right} -> {result}"),
            (Code::AtomicPoll, _, _, [result]) => format!("{} -> {result}", commas(operands)),
            (Code::MakeDescriptor, _, [base, ..], [made]) => format!("{base}, {made}"),
            (Code::DescriptorStore, _, [descriptor, .., tile], _) => format!("{descriptor}, {tile}"),
            (Code::Condition, _, [_, passed @ ..], _) => commas(passed),
            (_, Form::Result, _, [result]) => result.to_string(),
            (_, Form::Operands, ..) => commas(operands),
            (_, Form::First, [first, ..], _) => first.to_string(),
            (_, Form::Arrow, [first, ..], [result, ..]) => format!("{first} -> {result}"),
            (_, Form::To, [first], [result]) => format!("{first} to {result}"),
            (.., [result]) => format!("({}) -> {result}", commas(operands)),
            _ => format!("({}) -> ({})", commas(operands), commas(results)),
        }
    }
}
