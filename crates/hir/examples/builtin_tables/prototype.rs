//! The type strings of clang's builtin list.

/// One type of a prototype.
pub struct Type {
    /// As C spells it.
    pub source: String,
    /// As our table spells it, without the mark of a constant.
    pub notation: String,
    pub constant: bool,
}

/// The result, then the parameters.
pub fn parse(code: &str) -> Option<Vec<Type>> {
    let mut rest = code.trim_end_matches('.');
    let mut types = Vec::new();
    while !rest.is_empty() {
        types.push(next_type(&mut rest)?);
    }
    Some(types)
}

fn next_type(rest: &mut &str) -> Option<Type> {
    let mut constant = eat(rest, 'I');
    let vector = [('V', 'v'), ('E', 'e')].into_iter().find(|&(code, _)| eat(rest, code));
    let lanes = number(rest);
    let modifiers = take_while(rest, |c| "USZWLI".contains(c));
    constant |= modifiers.contains('I');
    let (base, tail) = rest.split_at(if rest.starts_with('Q') { 2 } else { 1 });
    *rest = tail;
    let unsigned = modifiers.contains('U');
    let (source, notation) = match base {
        "v" => ("void", "void"),
        "b" => ("_Bool", "bool"),
        "c" if unsigned => ("unsigned char", "u8"),
        "c" if modifiers.contains('S') => ("signed char", "i8"),
        "c" => ("char", "char"),
        "s" if unsigned => ("unsigned short", "u16"),
        "s" => ("short", "i16"),
        "i" if modifiers.contains("LL") && unsigned => ("unsigned long long", "ull"),
        "i" if modifiers.contains("LL") => ("long long", "ll"),
        "i" => match (unsigned, modifiers.contains(['W', 'L'])) {
            (true, true) => ("unsigned long", "u64"),
            (false, true) => ("long", "i64"),
            (true, false) => ("unsigned", "u32"),
            (false, false) => ("int", "i32"),
        },
        "h" => ("__fp16", "fp16"),
        "x" => ("_Float16", "f16"),
        "y" => ("__bf16", "bf16"),
        "f" => ("float", "f32"),
        "d" => ("double", "f64"),
        "Qb" => ("__amdgpu_buffer_rsrc_t", "buffer"),
        "Qt" => ("__amdgpu_texture_t", "texture"),
        _ => return None,
    };
    let (mut source, mut notation) = (source.to_owned(), notation.to_owned());
    if let Some((_, prefix)) = vector {
        source = format!("__typeof__({source} __attribute__((ext_vector_type({lanes}))))");
        notation = format!("{prefix}{lanes}{notation}");
    }
    let qualifiers = take_while(rest, |c| "CD".contains(c));
    if eat(rest, '*') {
        let is_plain = !rest.starts_with(|c: char| c.is_ascii_digit());
        let space = number(rest);
        source += &if is_plain { " *".into() } else { format!(" __attribute__((address_space({space}))) *") };
        let qualifier = match qualifiers {
            "" => "",
            "D" => "volatile:",
            _ => "const:",
        };
        notation = format!("{qualifier}{notation}*{space}");
    }
    Some(Type { source, notation, constant })
}

fn eat(rest: &mut &str, c: char) -> bool {
    rest.strip_prefix(c).map(|tail| *rest = tail).is_some()
}

fn take_while<'a>(rest: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let (head, tail) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
    *rest = tail;
    head
}

fn number(rest: &mut &str) -> u32 {
    take_while(rest, |c| c.is_ascii_digit()).parse().unwrap_or(0)
}
