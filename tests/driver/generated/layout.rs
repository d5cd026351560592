//! Records have clang's sizes, alignments and offsets. The bytes of a filled object show where bit-fields and bases lie.

use fastrand::Rng;

use super::cases::{Property, hold_to_clang, list, pick, sometimes};

const PRELUDE: &str = "
enum Small : char {}; typedef int Wide __attribute__((aligned(8))); typedef float Three __attribute__((ext_vector_type(3)));
using Pointer = void *;
";

#[rustfmt::skip]
const INTEGERS: &[(&str, u32)] = &[
    ("char", 8), ("unsigned char", 8), ("short", 16), ("unsigned short", 16), ("int", 32), ("unsigned", 32), ("long", 64),
    ("unsigned long", 64), ("__int128", 128), ("bool", 1),
];
/// Each with a value.
#[rustfmt::skip]
const OTHERS: &[(&str, &str)] = &[
    ("float", "1.1f"), ("double", "1.1"), ("_Float16", "1.1f16"), ("Small", "Small(3)"), ("Wide", "-2"), ("Pointer", "nullptr"),
    ("Three", "Three{1, 2, 3}"),
];

struct Record {
    name: String,
    value: String,
    is_union: bool,
    is_dynamic: bool,
}

struct Member {
    declaration: String,
    /// An unnamed bit-field has none.
    value: Option<String>,
    has_offset: bool,
}

fn aligned(rng: &mut Rng, odds: u32) -> String {
    let attribute = format!("__attribute__((aligned({})))", 1 << rng.u32(..6));
    sometimes(rng, odds, &attribute).to_owned()
}

fn member(rng: &mut Rng, name: &str, earlier: &[Record]) -> Member {
    let attributes = format!("{}{}", aligned(rng, 10), sometimes(rng, 10, "__attribute__((packed))"));
    let (integer, bits) = INTEGERS[rng.usize(..INTEGERS.len())];
    let number = (rng.i32(..) | 1).to_string();
    let (ty, value) = match rng.u32(..10) {
        0 => {
            let width = if rng.bool() { 0 } else { rng.u32(1..=bits) };
            return Member { declaration: format!("{integer} : {width};"), value: None, has_offset: false };
        }
        1..=3 => {
            let declaration = format!("{integer} {name} : {} {attributes};", rng.u32(1..=bits));
            return Member { declaration, value: Some(number), has_offset: false };
        }
        4 | 5 if !earlier.is_empty() => {
            let record = &earlier[rng.usize(..earlier.len())];
            (record.name.as_str(), record.value.as_str())
        }
        6 => OTHERS[rng.usize(..OTHERS.len())],
        _ => (integer, number.as_str()),
    };
    let (bound, value) = match rng.usize(..12) {
        length @ 1..=3 => (format!("[{length}]"), format!("{{{}}}", list(length, |_| value.to_owned()))),
        _ => (String::new(), value.to_owned()),
    };
    Member { declaration: format!("{ty} {name}{bound} {attributes};"), value: Some(value), has_offset: true }
}

/// The definition, and the variables that measure it.
fn record(rng: &mut Rng, earlier: &[Record]) -> (Record, String) {
    let name = format!("R{}", earlier.len());
    let is_union = rng.u32(..7) == 0;
    let mut bases: Vec<&Record> = Vec::new();
    for base in earlier {
        let has_room = !(base.is_dynamic && bases.iter().any(|base| base.is_dynamic));
        if !is_union && !base.is_union && has_room && rng.bool() {
            bases.push(base);
        }
    }
    rng.shuffle(&mut bases);
    let count = if rng.u32(..4) == 0 { 0 } else { rng.usize(1..=5) };
    let members: Vec<_> = (0..count).map(|index| member(rng, &format!("m{index}"), earlier)).collect();
    let has_virtual = !is_union && rng.u32(..10) == 0;
    let is_dynamic = has_virtual || bases.iter().any(|base| base.is_dynamic);

    let values = members.iter().enumerate().filter_map(|(index, member)| Some((index, member.value.as_ref()?)));
    let values = values.take(if is_union { 1 } else { count });
    let mut body: String = members.iter().map(|member| member.declaration.as_str()).collect();
    let value = if is_dynamic || rng.u32(..3) == 0 {
        let bases = bases.iter().map(|base| format!("{}({})", base.name, base.value));
        let fields = values.map(|(index, value)| match value.starts_with('{') {
            true => format!("m{index}{value}"),
            false => format!("m{index}({value})"),
        });
        let inits = bases.chain(fields).collect::<Vec<_>>().join(", ");
        body += &format!("constexpr {name}(int) {} {inits} {{}}", if inits.is_empty() { "" } else { ":" });
        format!("{name}(0)")
    } else {
        let parts = bases.iter().map(|base| base.value.as_str()).chain(values.map(|(_, value)| value.as_str()));
        format!("{name}{{{}}}", parts.collect::<Vec<_>>().join(", "))
    };
    if has_virtual {
        body += "HD virtual void f() {}";
    }
    // These decide whether a derived class may reuse the padding at the end.
    body += &match rng.u32(..16) {
        0 => format!("{name} &operator=(const {name} &) = default;"),
        1 => format!("HD void operator=(const {name} &);"),
        2 => format!("~{name}() = default;"),
        3 => "private: static int hidden; HD void g();".to_owned(),
        4 => format!("{name}() = default;"),
        5 => format!("{name}() = delete;"),
        6 => format!("{name}(const {name} &) = default; HD void operator=({name} &&);"),
        _ => String::new(),
    };

    let head = format!(
        "{} {}{}",
        if is_union { "union" } else { "struct" },
        aligned(rng, 8),
        sometimes(rng, 6, "__attribute__((packed))")
    );
    let base_list = list(bases.len(), |index| bases[index].name.clone());
    let mut text = format!("{head} {name} {} {base_list} {{ {body} }};", if bases.is_empty() { "" } else { ":" });
    if rng.u32(..5) == 0 {
        text = format!("_Pragma(\"pack({})\") {text} _Pragma(\"pack()\")", pick(rng, &["1", "2", "4", "8"]));
    }
    let offsets = (0..count).filter(|&index| members[index].has_offset);
    let offsets: String = offsets.map(|index| format!(", __builtin_offsetof({name}, m{index})")).collect();
    text += &format!(
        " __device__ short shape{name}[] = {{sizeof({name}), alignof({name}){offsets}}}; __device__ {name} filled{name} = {value}; "
    );
    (Record { name, value, is_union, is_dynamic }, text)
}

fn case(rng: &mut Rng) -> String {
    let (mut records, mut text) = (Vec::new(), String::new());
    for _ in 0..rng.u32(1..=4) {
        let (record, definition) = record(rng, &records);
        records.push(record);
        text += &definition;
    }
    format!("namespace @ {{ {text} }}")
}

#[test]
fn layouts_are_clangs() {
    hold_to_clang(&Property { prelude: PRELUDE, case, checks_errors: true });
}
