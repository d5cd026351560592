use std::collections::HashSet;

use super::*;
use crate::{Address, FloatKind, Global, IntKind, Linkage, Quals, Storage, TypeKind};

fn builtin(name: &str) -> Builtin {
    Builtin::named(name).unwrap_or_else(|| panic!("{name} is unknown"))
}

/// The result type, then the parameter types.
fn types(program: &mut Program, name: &str, args: &[Ty]) -> Result<Vec<Ty>, String> {
    let signature = builtin(name).signature(program, args)?;
    Ok([signature.result].into_iter().chain(signature.params.iter().map(|param| param.ty)).collect())
}

/// Each argument is `_` for a variable, an integer, or else the text of a string literal.
fn validate(gpu: &str, name: &str, args: &[&str]) -> Result<(), String> {
    let mut program = Program::default();
    let mut constant = |text: &str| text.parse().map_or_else(|_| literal(&mut program, text), Constant::Int);
    let args: Vec<_> = args.iter().map(|&text| (text != "_").then(|| constant(text))).collect();
    let args: Vec<_> = args.iter().map(Option::as_ref).collect();
    builtin(&format!("__builtin_{name}")).validate(&program, &Target::parse(gpu).unwrap(), &args)
}

fn literal(program: &mut Program, text: &str) -> Constant {
    let global = Global {
        symbol: String::new(),
        name: String::new(),
        span: base::Span::NONE,
        ty: program.types.array(Ty::CHAR, Some(text.len() as u64 + 1)),
        align: 1,
        storage: Storage::Literal,
        linkage: Linkage::Internal,
        init: Some(Constant::Aggregate(text.bytes().map(|byte| Constant::Int(byte.into())).collect())),
        host_visible: false,
        read_only: true,
    };
    Constant::Address { base: Address::Global(program.globals.alloc(global)), offset: 0 }
}

fn names() -> impl Iterator<Item = &'static str> {
    table::rows()
        .map(|row| row.name)
        .chain([amdgpu::TABLE, nvptx::TABLE].into_iter().flat_map(listed::rows).map(|row| row.name))
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, String>, reason: &str) {
    let message = outcome.unwrap_err();
    assert!(message.contains(reason), "{message}");
}

#[test]
fn every_name_is_found_once_and_near_misses_are_not() {
    let mut seen = HashSet::new();
    for name in names() {
        assert_eq!(builtin(name).name(), name);
        assert!(seen.insert(builtin(name)), "{name} has two rows");
        assert_eq!(Builtin::named(&format!("{name}é")), None);
    }
    for name in ["", "sqrt", "__builtin_", "__builtin_amdgcn_", "__builtin_amdgcn_zzz"] {
        assert_eq!(Builtin::named(name), None);
    }
}

#[test]
fn any_arguments_give_a_parameter_each_or_a_message_with_the_name() {
    let mut program = Program::default();
    let vector = program.types.intern(TypeKind::Vector { element: Ty::FLOAT, lanes: 4, ext: true });
    let samples = [Ty::VOID, Ty::UNSIGNED, Ty::FLOAT, vector, program.types.pointer(Ty::INT)];
    let target = Target::parse("gfx942").unwrap();
    for name in names() {
        for (ty, count) in samples.into_iter().flat_map(|ty| (0..8).map(move |count| (ty, count))) {
            match builtin(name).signature(&mut program, &vec![ty; count]) {
                Ok(signature) => assert_eq!(signature.params.len(), count),
                Err(message) => assert!(message.contains(name)),
            }
        }
        assert!(builtin(name).validate(&program, &target, &[]).err().is_none_or(|message| message.contains(name)));
    }
}

#[test]
fn suffixes_choose_types() {
    let program = &mut Program::default();
    let half = Ty::float(FloatKind::Float16);
    assert_eq!(types(program, "__builtin_fmaf16", &[Ty::INT; 3]), Ok(vec![half; 4]));
    assert_eq!(types(program, "__builtin_lrintf", &[Ty::INT]), Ok(vec![Ty::LONG, Ty::FLOAT]));
    assert_eq!(types(program, "__builtin_clzll", &[Ty::INT]), Ok(vec![Ty::INT, Ty::int(IntKind::UnsignedLongLong)]));
    assert_refused(types(program, "__builtin_sqrt", &[]), "takes 1 argument, but the call has 0");
}

#[test]
fn arguments_choose_types() {
    let program = &mut Program::default();
    assert_eq!(types(program, "__builtin_isless", &[Ty::INT, Ty::FLOAT]), Ok(vec![Ty::INT, Ty::FLOAT, Ty::FLOAT]));
    assert_refused(types(program, "__builtin_isnan", &[Ty::INT]), "a floating-point number as argument 1");
    assert_refused(types(program, "__builtin_popcountg", &[Ty::INT]), "an unsigned integer");
    assert_refused(types(program, "__builtin_elementwise_max", &[Ty::INT, Ty::FLOAT]), "all of one type");
    let moved = types(program, "__builtin_amdgcn_mov_dpp", &[Ty::DOUBLE, Ty::INT, Ty::INT, Ty::INT, Ty::BOOL]);
    assert_eq!(moved.unwrap()[..2], [Ty::DOUBLE; 2]);
}

#[test]
fn atomics_take_their_types_from_the_object() {
    let program = &mut Program::default();
    let volatile = program.types.qualified(Ty::FLOAT, Quals::VOLATILE);
    let (float, int) = (program.types.pointer(volatile), Ty::INT);
    let added = types(program, "__hip_atomic_fetch_add", &[float, int, int, int]);
    assert_eq!(added, Ok(vec![Ty::FLOAT, float, Ty::FLOAT, int, int]));
    assert_refused(types(program, "__atomic_fetch_or", &[float, int, int]), "a pointer to an integer");
    let constant = operands::pointer_to_const(program, int);
    assert_eq!(types(program, "__atomic_load_n", &[constant, int]), Ok(vec![int, constant, int]));
    assert_refused(types(program, "__atomic_store_n", &[constant, int, int]), "`const`");
    let wide = program.types.pointer(Ty::int(IntKind::Int128));
    assert_refused(types(program, "__atomic_load_n", &[wide, int]), "1, 2, 4 or 8 bytes");
}

#[test]
fn features_are_checked() {
    let mfma = ["_", "_", "_", "0", "0", "0"];
    assert_eq!(validate("gfx942", "amdgcn_mfma_f32_16x16x8_xf32", &mfma), Ok(()));
    assert_refused(validate("gfx1100", "amdgcn_mfma_f32_4x4x1f32", &mfma), "mai-insts");
    assert_refused(validate("gfx90a", "amdgcn_mfma_f32_16x16x8_xf32", &mfma), "gfx90a");
    assert_refused(validate("gfx1100", "amdgcn_buffer_wbinvl1", &[]), "no instruction on gfx1100");
    assert_refused(validate("gfx1100", "amdgcn_wmma_f32_16x16x16_f16_w64", &["_"; 3]), "waves of 64 threads");
}

#[test]
fn constant_arguments_are_checked() {
    assert_eq!(validate("gfx942", "amdgcn_fence", &["2", "agent-one-as", "local"]), Ok(()));
    assert_refused(validate("gfx942", "amdgcn_fence", &["0", "agent"]), "argument 1, not 0");
    assert_refused(validate("gfx942", "amdgcn_fence", &["2", "device"]), "not \"device\"");
    assert_refused(validate("gfx942", "amdgcn_fence", &["2", "", "private"]), "argument 3");
    let broadcast = ["_", "322", "15", "15", "0"];
    assert_eq!(validate("gfx942", "amdgcn_mov_dpp", &broadcast), Ok(()));
    assert_refused(validate("gfx1100", "amdgcn_mov_dpp", &broadcast), "a DPP control that gfx1100 has");
    assert_refused(validate("gfx942", "amdgcn_global_load_lds", &["_", "_", "16", "0", "0"]), "not 16");
    assert_refused(validate("gfx942", "prefetch", &["_", "0", "4"]), "from 0 to 3");
    assert_refused(validate("gfx942", "assume_aligned", &["_", "12"]), "a power of two");
    assert_refused(validate("gfx942", "nanf", &["abc"]), "payload");
}

#[test]
fn nans_carry_their_payload() {
    assert_eq!(nan_bits(FloatKind::Float, "", false), Some(0x7fc0_0000));
    assert_eq!(nan_bits(FloatKind::Float, "", true), Some(0x7fa0_0000));
    assert_eq!(nan_bits(FloatKind::Float16, "010", false), Some(0x7e08));
    assert_eq!(nan_bits(FloatKind::Double, "0x12", true), Some(0x7ff0_0000_0000_0012));
}
