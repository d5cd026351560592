//! Triton IR to HIR.
//!
//! One Triton program is one block of threads. [`facts`] finds which elements are equal or consecutive, [`plan`] uses
//! that to spread each tensor over the threads in a [`layout`], and [`kernel`] writes the scalar code of one thread.

mod atomic;
mod builder;
mod control;
mod convert;
mod debug;
mod dot;
mod elementwise;
mod facts;
mod flow;
mod gpu;
mod kernel;
mod layout;
mod library;
mod lookup;
mod matrix;
mod memory;
mod ordering;
mod plan;
mod reduce;
mod scan;
mod shared;
mod view;

use std::rc::Rc;

use base::{Diagnostic, Names, Span};
use hir::gpu::{Target, Vendor};
use hir::{FloatKind, FunctionFlags, IntKind, KernelLimits, Program, Ty};

use crate::float::Float;
use crate::ir::{Function, Module, Op, walk};
use crate::ops::Code;
use crate::types::Element;
use crate::{Result, transform};
use builder::{Builder, GLOBAL};
use gpu::Machine;

/// Triton's launcher passes these two pointers after a kernel's own arguments.
const SCRATCH_PARAMS: [&str; 2] = ["__global_scratch", "__profile_scratch"];

/// Makes a kernel of each public function, for blocks of `warps` waves. That is a power of two, and 1024 threads at most.
pub fn lower(module: &Module, warps: u32, target: &Target, names: &Names) -> Result<Program> {
    let machine = Machine::new(target, warps);
    let wide_pointers = target.gpu.vendor == Vendor::Nvidia;
    let mut program = Program { aliases_freely: true, wide_pointers, ..Program::default() };
    for function in transform::kernels(module)? {
        check(&function)?;
        let sources = flow::sources(&function);
        let facts = facts::find(&function, &sources);
        let plan = plan::Plan::new(&function, &sources, &facts, machine);

        let mut code = Builder::new(&mut program, names, machine, &function);
        let (mut params, mut args) = (Vec::new(), Vec::new());
        for (param, &arg) in function.params.iter().zip(&function.body[0].args) {
            let element = function.values[arg].element;
            code.span = param.span;
            params.push(declared_type(&mut code, element));
            let (given, ty) = (code.param(&param.name, params[args.len()]), code.type_of(element));
            args.push(code.reinterpret(given, ty));
        }
        for name in SCRATCH_PARAMS {
            let ty = code.pointer(Ty::VOID, GLOBAL);
            code.param(name, ty);
            params.push(ty);
        }
        let body = kernel::lower(code, &plan, &args)?;
        let id = program.functions.alloc(hir::Function {
            flags: FunctionFlags::KERNEL | FunctionFlags::BINDS_VALUES,
            limits: KernelLimits {
                flat_work_group_size: Some((machine.threads(), machine.threads())),
                ..Default::default()
            },
            body: Some(Rc::new(body)),
            ..builder::declaration(&function.name, params, Ty::VOID, function.span)
        });
        program.emitted_functions.push(id);
    }
    if program.emitted_functions.is_empty() {
        let span = module.functions.first().map_or(Span::NONE, |function| function.span);
        return Err(Diagnostic::error(span, "there is no public function to make a kernel of"));
    }
    Ok(program)
}

/// The type that the host and the runner know a parameter by.
fn declared_type(code: &mut Builder<'_>, element: Element) -> Ty {
    match (element.pointee(), element.as_float()) {
        (Some(pointee), _) => {
            let pointee = declared_type(code, pointee);
            code.pointer(pointee, GLOBAL)
        }
        (_, Some(Float::Brain)) => Ty::float(FloatKind::BFloat16),
        (_, Some(_)) if element.bits() == 8 => Ty::int(IntKind::UnsignedChar),
        _ => builder::signed_type(code.type_of(element)),
    }
}

/// What valid Triton IR may have, and a kernel may not.
fn check(kernel: &Function) -> Result<()> {
    for (param, &arg) in kernel.params.iter().zip(&kernel.body[0].args) {
        if !kernel.values[arg].is_scalar() {
            let message =
                format!("a kernel takes numbers and pointers, and `%{}` is a `{}`", param.name, kernel.values[arg]);
            return Err(Diagnostic::error(param.span, message));
        }
    }
    if !kernel.results.is_empty() {
        return Err(Diagnostic::error(kernel.span, "a kernel cannot have results").help("make the function `private`"));
    }
    let is_symbol = kernel.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte));
    if !is_symbol || !kernel.name.starts_with(|first: char| !first.is_ascii_digit()) {
        return Err(Diagnostic::error(
            kernel.span,
            "a kernel's name must be an identifier of ASCII letters and digits",
        ));
    }
    // Each thread runs these regions on its own.
    let is_private = |op: &Op| {
        let code = op.code();
        let is_plain = code.is_simple()
            || code.is_control()
            || code.is_terminator()
            || matches!(code, Code::Assert | Code::Assume);
        is_plain && op.results.iter().all(|&result| kernel.values[result].is_scalar())
    };
    let mut fault = None;
    walk(&kernel.body, &mut |outer| {
        for region in outer.regions.iter().filter(|_| !outer.code().is_control()) {
            walk(region, &mut |op| fault = fault.or((!is_private(op)).then_some((op, outer))));
        }
    });
    fault.map_or(Ok(()), |(op, outer)| {
        let message = format!(
            "`{}` is not supported inside `{}`, which may only compute with scalars",
            op.row.name, outer.row.name
        );
        Err(Diagnostic::error(op.span, message))
    })
}
