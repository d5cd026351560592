//! A compact form of the tree, which forces every deferred part. Types read from left to right, as in `*[3]int`, and
//! every operator has its own parentheses.

use std::cell::RefCell;

use base::{Names, Symbol};
use rhipcc_frontend::Unit;
use rhipcc_frontend::ast::*;

pub struct Printer<'u, 'a> {
    pub unit: &'u Unit<'a>,
    pub names: &'a Names,
    pub errors: RefCell<Vec<SyntaxError<'a>>>,
}

fn join<T>(items: impl IntoIterator<Item = T>, separator: &str, print: impl FnMut(T) -> String) -> String {
    items.into_iter().map(print).collect::<Vec<_>>().join(separator)
}

fn optional<T>(prefix: &str, item: Option<T>, print: impl FnOnce(T) -> String) -> String {
    item.map(|item| format!("{prefix}{}", print(item))).unwrap_or_default()
}

fn words<T>(flags: impl Iterator<Item = (&'static str, T)>) -> String {
    join(flags, "", |(name, _)| name.to_lowercase() + " ")
}

fn word_if(condition: bool, word: &str) -> &str {
    if condition { word } else { "" }
}

impl<'a> Printer<'_, 'a> {
    fn name(&self, name: Symbol) -> String {
        if name == Symbol::EMPTY { "_" } else { self.names.text(name) }.to_owned()
    }

    fn error(&self, error: SyntaxError<'a>) -> String {
        self.errors.borrow_mut().push(error);
        format!("ERROR({})", error.message)
    }

    fn path(&self, path: &Path<'a>) -> String {
        let segments = join(path.segments, "::", |segment| {
            let args = optional("<", segment.args, |args| join(args, ", ", |&arg| self.template_arg(arg)) + ">");
            self.name(segment.name) + &optional(" ", segment.ty, |ty| self.ty(ty)) + &args
        });
        format!("{}{segments}", word_if(path.global, "::"))
    }

    fn template_arg(&self, arg: TemplateArg<'a>) -> String {
        match arg {
            TemplateArg::Type(ty) => format!("type {}", self.ty(ty)),
            TemplateArg::Expr(expr) => self.expr(expr),
        }
    }

    fn template(&self, parameters: &[TemplateParam<'a>]) -> String {
        let parameters = join(parameters, ", ", |parameter| {
            let kind = match parameter.kind {
                TemplateParamKind::Type => String::new(),
                TemplateParamKind::Value(ty) => format!(": {}", self.ty(ty)),
                TemplateParamKind::Template(inner) => format!(": {}", self.template(inner)),
            };
            let default = optional(" = ", parameter.default, |arg| self.template_arg(arg));
            format!("{}{}{kind}{default}", word_if(parameter.is_pack, "..."), self.name(parameter.name))
        });
        format!("<{parameters}>")
    }

    fn attributes(&self, attributes: &[Attribute<'a>]) -> String {
        join(attributes, "", |attribute| {
            let args =
                optional("(", Some(attribute.args).filter(|args| !args.is_empty()), |args| self.args(args) + ")");
            format!("@{}{args} ", self.name(attribute.name))
        })
    }

    fn signature(&self, function: &FunctionType<'a>) -> String {
        let parameters = join(function.params, ", ", |decl| self.decl(decl)) + word_if(function.variadic, " ...");
        let reference = optional("", function.ref_qualifier, |rvalue| if rvalue { "&& " } else { "& " }.to_owned());
        format!("({parameters}) {}{reference}-> {}", words(function.quals.iter_names()), self.ty(function.result))
    }

    fn ty(&self, ty: &Type<'a>) -> String {
        words(ty.quals.iter_names())
            + &match ty.kind {
                TypeKind::Builtin(builtin) => format!("{builtin:?}").to_lowercase(),
                TypeKind::Auto => "auto".to_owned(),
                TypeKind::DecltypeAuto => "decltype(auto)".to_owned(),
                TypeKind::Named(path) => self.path(path),
                TypeKind::Elaborated(_, path) => format!("tag {}", self.path(path)),
                TypeKind::Defined(decl) => format!("defined {}", self.name(decl.name)),
                TypeKind::Decltype(expr) => format!("decltype({})", self.expr(expr)),
                TypeKind::Typeof(expr) => format!("typeof({})", self.expr(expr)),
                TypeKind::Underlying(ty) => format!("underlying({})", self.ty(ty)),
                TypeKind::Pointer(to) => format!("*{}", self.ty(to)),
                TypeKind::Reference { to, rvalue } => format!("&{}{}", word_if(rvalue, "&"), self.ty(to)),
                TypeKind::MemberPointer { class, to } => format!("{}::*{}", self.path(class), self.ty(to)),
                TypeKind::Array { element, length } => format!("[{}]{}", self.maybe(length), self.ty(element)),
                TypeKind::Function(function) => self.signature(function),
                TypeKind::Attributed(ty, attribute) => self.attributes(&[*attribute]) + &self.ty(ty),
                TypeKind::Expansion(ty) => format!("...{}", self.ty(ty)),
            }
    }

    fn init(&self, init: Init<'a>) -> String {
        match init {
            Init::Copy(expr) => format!(" = {}", self.expr(expr)),
            Init::Parens(args) => format!(" ({})", self.args(args)),
            Init::Braces(list) => format!(" {}", self.expr(list)),
        }
    }

    fn definition(&self, definition: Definition<'a>) -> String {
        match definition {
            Definition::Body(body) => {
                let body = self.unit.body(body);
                let inits =
                    join(body.member_inits, "", |init| format!(" : {}{}", self.path(init.name), self.init(init.init)));
                format!("{inits} {}", self.block(body.block))
            }
            Definition::None => String::new(),
            other => format!(" = {other:?}"),
        }
    }

    fn class(&self, name: &str, class: &Class<'a>) -> String {
        let bases = join(class.bases, "", |base| format!(" : {:?} {}", base.access, self.ty(base.ty)));
        let members = optional(" { ", class.members, |members| {
            join(self.unit.class_members(members), "", |decl| self.decl(decl) + "; ") + "}"
        });
        let notes = optional(" pack ", class.pack, |pack| pack.to_string())
            + &optional(" linked as ", class.typedef_name, |name| self.name(name))
            + word_if(class.is_anonymous, " anonymous");
        format!("{:?} {name}{notes}{bases}{members}", class.key)
    }

    pub fn decl(&self, decl: &Decl<'a>) -> String {
        let name = decl.path.map_or_else(|| self.name(decl.name), |path| self.path(path));
        let rest = match decl.kind {
            DeclKind::Variable { ty, init, bit_width } => {
                let init = optional("", init, |init| self.init(self.unit.initializer(init)));
                format!("{name}: {}{}{init}", self.ty(ty), optional(" : ", bit_width, |width| self.expr(width)))
            }
            DeclKind::Function(&Function { kind, ty, definition }) => {
                let kind = if kind == FunctionKind::Ordinary { "fn".to_owned() } else { format!("{kind:?}") };
                format!("{kind} {name}{}{}", self.signature(ty), self.definition(definition))
            }
            DeclKind::Alias(ty) => format!("alias {name} = {}", self.ty(ty)),
            DeclKind::Class(class) => self.class(&name, class),
            DeclKind::Enum(&Enum { scoped, underlying, enumerators, .. }) => {
                let item = |item: &Enumerator<'a>| {
                    self.name(item.name) + &optional(" = ", item.value, |value| self.expr(value))
                };
                let items = optional(" {", enumerators, |items| join(items, ", ", item) + "}");
                format!(
                    "enum {}{name}{}{items}",
                    word_if(scoped, "class "),
                    optional(": ", underlying, |ty| self.ty(ty))
                )
            }
            DeclKind::Using => format!("using {name}"),
            DeclKind::UsingNamespace => format!("using namespace {name}"),
            DeclKind::NamespaceAlias(target) => format!("namespace {name} = {}", self.path(target)),
            DeclKind::StaticAssert { condition, .. } => format!("assert {}", self.expr(condition)),
            DeclKind::Bindings { ty, names, init } => {
                let names = join(names, ", ", |&(name, _)| self.name(name));
                format!("[{names}]: {}{}", self.ty(ty), optional("", init, |init| self.init(init)))
            }
            DeclKind::Error(error) => format!("{name}: {}", self.error(error)),
        };
        let templates = join(decl.templates, "", |head| self.template(head) + " ");
        format!("{templates}{}{}{rest}", self.attributes(decl.attributes), words(decl.specifiers.iter_names()))
    }

    fn block(&self, block: Block<'a>) -> String {
        let contract = optional(" contract ", block.float.contract, |contract| format!("{contract:?}"));
        format!("{{{contract} {}}}", join(block.stmts, "", |stmt| self.stmt(stmt) + " "))
    }

    fn head(&self, init: Option<&Stmt<'a>>, condition: Option<Condition<'a>>) -> String {
        optional("", init, |init| self.stmt(init) + " ")
            + &optional("", condition, |condition| match condition {
                Condition::Expr(expr) => self.expr(expr),
                Condition::Decl(decl) => self.decl(decl),
            })
    }

    fn asm(&self, asm: &Asm<'a>) -> String {
        let operands = |operands: &[AsmOperand<'a>]| {
            join(operands, ", ", |operand| {
                let name = optional("", operand.name, |name| self.name(name) + " ");
                format!("{name}{} {}", self.expr(operand.constraint), self.expr(operand.expr))
            })
        };
        let (outputs, inputs, clobbers) = (operands(asm.outputs), operands(asm.inputs), self.args(asm.clobbers));
        let sections = format!(" out({outputs}) in({inputs}) clobber({clobbers})");
        format!(
            "asm {}{}{};",
            word_if(asm.volatile, "volatile "),
            self.expr(asm.template),
            word_if(!asm.basic, &sections)
        )
    }

    pub fn stmt(&self, stmt: &Stmt<'a>) -> String {
        match stmt.kind {
            StmtKind::Empty => ";".to_owned(),
            StmtKind::Expr(expr) => self.expr(expr) + ";",
            StmtKind::Decls(decls) => format!("let {};", join(decls, ", ", |decl| self.decl(decl))),
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { is_constexpr, init, condition, then, otherwise } => {
                let (head, then) = (self.head(init, Some(condition)), self.stmt(then));
                let otherwise = optional(" else ", otherwise, |stmt| self.stmt(stmt));
                format!("if {}{head} then {then}{otherwise} end", word_if(is_constexpr, "constexpr "))
            }
            StmtKind::Switch { init, condition, body } => {
                format!("switch {} {}", self.head(init, Some(condition)), self.stmt(body))
            }
            StmtKind::While { condition, body } => {
                format!("while {} {}", self.head(None, Some(condition)), self.stmt(body))
            }
            StmtKind::DoWhile { body, condition } => format!("do {} while {};", self.stmt(body), self.expr(condition)),
            StmtKind::For { init, condition, step, body } => {
                format!("for ({}; {}) {}", self.head(Some(init), condition), self.maybe(step), self.stmt(body))
            }
            StmtKind::RangeFor { variable, range, body } => {
                format!("for ({} in {}) {}", self.decl(variable), self.expr(range), self.stmt(body))
            }
            StmtKind::Case { value, last, body } => {
                format!(
                    "case {}{}: {}",
                    self.expr(value),
                    optional("...", last, |last| self.expr(last)),
                    self.stmt(body)
                )
            }
            StmtKind::Default(body) => format!("default: {}", self.stmt(body)),
            StmtKind::Label(name, body) => format!("{}: {}", self.name(name), self.stmt(body)),
            StmtKind::Goto(name) => format!("goto {};", self.name(name)),
            StmtKind::Break => "break;".to_owned(),
            StmtKind::Continue => "continue;".to_owned(),
            StmtKind::Return(value) => format!("return {};", self.maybe(value)),
            StmtKind::Asm(asm) => self.asm(asm),
            StmtKind::Try { body, handlers } => {
                let handlers = join(handlers, "", |(decl, body)| {
                    format!(" catch ({}) {}", optional("", *decl, |decl| self.decl(decl)), self.stmt(body))
                });
                format!("try {}{handlers}", self.stmt(body))
            }
            StmtKind::Attributed(attributes, body) => self.attributes(attributes) + &self.stmt(body),
            StmtKind::Error(error) => self.error(error),
        }
    }

    fn args(&self, args: Args<'a>) -> String {
        join(args, ", ", |arg| self.expr(arg))
    }

    fn maybe(&self, expr: Option<&Expr<'a>>) -> String {
        optional("", expr, |expr| self.expr(expr))
    }

    fn lambda(&self, lambda: &Lambda<'a>) -> String {
        let default = lambda.default_by_reference.map(|by_reference| if by_reference { "&" } else { "=" }.to_owned());
        let captures = lambda.captures.iter().map(|capture| {
            let name = capture.name.map_or("this".to_owned(), |name| self.name(name));
            format!(
                "{}{name}{}",
                word_if(capture.by_reference, "&"),
                optional("", capture.init, |init| self.init(init))
            )
        });
        format!("[{}] {}", join(default.into_iter().chain(captures), ", ", |text| text), self.decl(lambda.call))
    }

    fn expr(&self, expr: &Expr<'a>) -> String {
        match expr.kind {
            ExprKind::Number(text) | ExprKind::Char(text) => self.name(text),
            ExprKind::String(parts) => join(parts, " ", |&part| self.name(part)),
            ExprKind::Bool(_) | ExprKind::NullPtr | ExprKind::GnuNull | ExprKind::This => format!("{:?}", expr.kind),
            ExprKind::Name(path) => self.path(path),
            ExprKind::Type(ty) => format!("type {}", self.ty(ty)),
            ExprKind::Paren(inner) => format!("({})", self.expr(inner)),
            ExprKind::Unary(op, operand) => format!("{op:?}({})", self.expr(operand)),
            ExprKind::Binary(op, left, right) => format!("{op:?}({}, {})", self.expr(left), self.expr(right)),
            ExprKind::Assign(op, target, value) => {
                format!("({} {}= {})", self.expr(target), optional("", op, |op| format!("{op:?}")), self.expr(value))
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                format!("({} ? {} : {})", self.expr(condition), self.maybe(then), self.expr(otherwise))
            }
            ExprKind::Call { callee, args } => format!("{}({})", self.expr(callee), self.args(args)),
            ExprKind::BracedCast { ty, list } => self.expr(ty) + &self.expr(list),
            ExprKind::Launch { kernel, config, args } => {
                format!("launch {} [{}]({})", self.expr(kernel), self.args(config), self.args(args))
            }
            ExprKind::Index { base, index } => format!("{}[{}]", self.expr(base), self.expr(index)),
            ExprKind::Member { base, arrow, name } => {
                self.expr(base) + if arrow { "->" } else { "." } + &self.path(name)
            }
            ExprKind::Cast { kind, ty, value } => format!("{kind:?}({} as {})", self.expr(value), self.ty(ty)),
            ExprKind::Sizeof(operand) => format!("sizeof({})", self.expr(operand)),
            ExprKind::Alignof(operand) => format!("alignof({})", self.expr(operand)),
            ExprKind::SizeofPack(name) => format!("sizeof...({})", self.name(name)),
            ExprKind::Noexcept(operand) => format!("noexcept({})", self.expr(operand)),
            ExprKind::Braced(items) => format!("{{{}}}", self.args(items)),
            ExprKind::Designated { field, value } => format!(".{} = {}", self.name(field), self.expr(value)),
            ExprKind::DesignatedIndex { index, value } => format!("[{}] = {}", self.expr(index), self.expr(value)),
            ExprKind::Expansion(pattern) => self.expr(pattern) + "...",
            ExprKind::Fold { op, left, right } => format!("fold {op:?}({}; {})", self.maybe(left), self.maybe(right)),
            ExprKind::Lambda(lambda) => self.lambda(lambda),
            ExprKind::Block(block) => format!("({})", self.block(block)),
            ExprKind::New { placement, ty, init } => {
                format!("new({}) {}{}", self.args(placement), self.ty(ty), optional("", init, |init| self.init(init)))
            }
            ExprKind::Delete { is_array, value } => format!("delete{} {}", word_if(is_array, "[]"), self.expr(value)),
            ExprKind::Throw(value) => format!("throw {}", self.maybe(value)),
            ExprKind::Typeid(operand) => format!("typeid({})", self.expr(operand)),
            ExprKind::Error(error) => self.error(error),
        }
    }
}
