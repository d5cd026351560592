//! Reads the intrinsic call that clang emitted for a probe.

pub struct Call<'a> {
    pub intrinsic: &'a str,
    pub result: String,
    pub operands: Vec<Operand<'a>>,
}

pub struct Operand<'a> {
    pub ty: String,
    /// A literal, or the global variable that the value was loaded from.
    pub origin: &'a str,
    pub immediate: bool,
}

/// The only call in `function`.
pub fn only_call<'a>(module: &'a str, function: &str) -> Option<Call<'a>> {
    let body = module.split_once(&format!("@{function}()"))?.1.split_once("\n}")?.0;
    let calls: Vec<_> = body.lines().filter_map(|line| line.split_once(" @llvm.")).collect();
    let [(before, after)] = calls[..] else { return None };
    let (intrinsic, arguments) = after.split_once('(')?;
    let symbol = format!("@llvm.{intrinsic}(");
    let declaration = module.lines().find(|line| line.starts_with("declare") && line.contains(&symbol))?;
    let operands = list(arguments).into_iter().zip(list(declaration.split_once(&symbol)?.1));
    let operands = operands.map(|(argument, parameter)| {
        Some(Operand {
            ty: notation(argument),
            origin: origin(body, argument.rsplit(' ').next()?)?,
            immediate: parameter.contains("immarg"),
        })
    });
    let start = ["{", "<", "ptr"].iter().find_map(|opener| before.find(opener)).or(before.rfind(' '))?;
    Some(Call { intrinsic, result: notation(before[start..].trim()), operands: operands.collect::<Option<_>>()? })
}

/// The items of a list whose opening parenthesis came just before `text`.
fn list(text: &str) -> Vec<&str> {
    let items = text.rsplit_once(')').map_or("", |(items, _)| items);
    items.split(", ").filter(|item| !item.is_empty()).collect()
}

/// Follows casts back to a load.
fn origin<'a>(body: &'a str, value: &'a str) -> Option<&'a str> {
    if !value.starts_with('%') {
        return Some(value);
    }
    let definition = body.split_once(&format!("  {value} = "))?.1.lines().next()?;
    origin(body, definition.split([' ', ',']).find(|word| word.starts_with(['%', '@']))?)
}

/// The type that `text` starts with, as our table spells it.
fn notation(text: &str) -> String {
    if let Some((fields, _)) = text.strip_prefix("{ ").and_then(|rest| rest.split_once(" }")) {
        return format!("{{{}}}", fields.split(", ").map(notation).collect::<Vec<_>>().join(","));
    }
    let words: Vec<_> = text.split([' ', '<', '>', '(', ')', ',']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [lanes, "x", element, ..] => format!("v{lanes}{}", notation(element)),
        ["metadata", ..] => "md".into(),
        ["ptr", "addrspace", space, ..] => format!("p{space}"),
        ["ptr", ..] => "p0".into(),
        ["half", ..] => "f16".into(),
        ["bfloat", ..] => "bf16".into(),
        ["float", ..] => "f32".into(),
        ["double", ..] => "f64".into(),
        _ => words[0].into(),
    }
}
