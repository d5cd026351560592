//! Calls of builtins and of the device libraries.

use base::Span;
use hir::builtin::Builtin;
use hir::{Callee, ExprKind, FunctionFlags, Linkage, Ty, TypeKind};

use super::{Builder, Pure, Scalar};

pub fn declaration(symbol: &str, params: Vec<Ty>, result: Ty, span: Span) -> hir::Function {
    hir::Function {
        symbol: symbol.to_owned(),
        name: symbol.to_owned(),
        span,
        params,
        result,
        variadic: false,
        flags: FunctionFlags::empty(),
        linkage: Linkage::External,
        limits: hir::KernelLimits::default(),
        body: None,
    }
}

impl Builder<'_> {
    /// The builtin, its result's type, and `args` converted to what it takes.
    fn prepare(&mut self, name: &str, args: &[Scalar]) -> (Builtin, Ty, Vec<Scalar>) {
        let builtin = self.builtins.get(name).copied().unwrap_or_else(|| {
            *self.builtins.entry(name.to_owned()).or_insert(Builtin::named(name).expect("the tables have this builtin"))
        });
        let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
        let signature = builtin.signature(self.program, &types).expect("the arguments suit the builtin");
        let converted = args.iter().zip(signature.params).map(|(&arg, param)| match self.kind(param.ty) {
            _ if param.constant => Scalar { ty: param.ty, ..arg },
            TypeKind::Vector { .. } => self.reinterpret(arg, param.ty),
            _ => self.convert(arg, param.ty),
        });
        (builtin, signature.result, converted.collect())
    }

    /// A builtin whose result depends only on its arguments and the thread.
    pub fn function(&mut self, name: &str, args: &[Scalar]) -> Scalar {
        let (builtin, ty, args) = self.prepare(name, args);
        self.pure(Pure::Builtin(builtin), ty, &args, |args| ExprKind::Builtin { builtin, args })
    }

    pub fn builtin(&mut self, name: &str, args: &[Scalar]) -> Scalar {
        self.builtin_if(Scalar::TRUE, name, args)
    }

    /// Gives zero where `condition` does not hold.
    pub fn builtin_if(&mut self, condition: Scalar, name: &str, args: &[Scalar]) -> Scalar {
        let (builtin, ty, args) = self.prepare(name, args);
        let args = self.exprs(&args);
        self.bind_if(condition, ExprKind::Builtin { builtin, args }, Scalar::constant(ty, 0))
    }

    /// Calls a function of a library. A variadic one has one parameter of its own.
    pub fn call(&mut self, symbol: &str, args: &[Scalar], result: Ty, variadic: bool) -> Scalar {
        let params = args.iter().map(|arg| arg.ty).take(if variadic { 1 } else { args.len() }).collect();
        let function =
            self.program.functions.alloc(hir::Function { variadic, ..declaration(symbol, params, result, self.span) });
        self.program.emitted_functions.push(function);
        let args = self.exprs(args);
        self.bind(ExprKind::Call { callee: Callee::Direct(function), args }, result)
    }
}
