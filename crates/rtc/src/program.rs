//! What hipRTC and NVRTC share: their result codes, and the life of a program.

use std::collections::HashMap;
use std::ffi::{OsStr, c_char, c_int};

use jit::{Compiled, Error, Language};

use crate::boundary::{BadArgument, Failure, Out, Text, array, call, terminated};
use crate::handles::{Handle, Handles, lock};

#[derive(Clone, Copy)]
pub enum Status {
    InvalidInput = 3,
    InvalidProgram = 4,
    InvalidOption = 5,
    Compilation = 6,
    NameExpressionAfterCompilation = 8,
    LoweredNameBeforeCompilation = 9,
    NameExpressionNotValid = 10,
    Internal = 11,
    NoPchCreateAttempted = 13,
    Linking = 100,
}

impl From<BadArgument> for Status {
    fn from(_: BadArgument) -> Self {
        Status::InvalidInput
    }
}

impl Failure for Status {
    const INTERNAL: Self = Status::Internal;

    fn code(self) -> c_int {
        self as c_int
    }
}

/// The name of the result `$code`, as a C string that starts with `$prefix`.
macro_rules! result_name {
    ($prefix:literal, $code:expr, $($more:literal => $name:literal),*) => {
        match $code {
            0 => concat!($prefix, "_SUCCESS\0"),
            1 => concat!($prefix, "_ERROR_OUT_OF_MEMORY\0"),
            2 => concat!($prefix, "_ERROR_PROGRAM_CREATION_FAILURE\0"),
            3 => concat!($prefix, "_ERROR_INVALID_INPUT\0"),
            4 => concat!($prefix, "_ERROR_INVALID_PROGRAM\0"),
            5 => concat!($prefix, "_ERROR_INVALID_OPTION\0"),
            6 => concat!($prefix, "_ERROR_COMPILATION\0"),
            7 => concat!($prefix, "_ERROR_BUILTIN_OPERATION_FAILURE\0"),
            8 => concat!($prefix, "_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION\0"),
            9 => concat!($prefix, "_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION\0"),
            10 => concat!($prefix, "_ERROR_NAME_EXPRESSION_NOT_VALID\0"),
            11 => concat!($prefix, "_ERROR_INTERNAL_ERROR\0"),
            $($more => concat!($prefix, "_ERROR_", $name, "\0"),)*
            _ => concat!($prefix, "_ERROR unknown\0"),
        }
        .as_ptr()
        .cast()
    };
}
pub(crate) use result_name;

static PROGRAMS: Handles<Program> = Handles::new();

pub struct Program {
    source: jit::Program,
    /// The position of each name expression, by its text without spaces.
    expressions: HashMap<String, usize>,
    was_compiled: bool,
    /// Of the last compile, if it succeeded.
    pub compiled: Option<Compiled>,
    /// Terminated, and lent to the caller.
    lowered_names: Vec<Vec<u8>>,
    pub log: String,
    pub cubin: Cubin,
}

/// ptxas takes longer than all the rest, and many callers that name a real GPU take only the PTX.
pub enum Cubin {
    NotWanted,
    NotYetMade,
    Made(Vec<u8>),
}

/// Runs the body of an exported function on the program `handle`.
pub fn with(handle: Handle, body: impl FnOnce(&mut Program) -> Result<(), Status>) -> c_int {
    call(|| body(&mut lock(&*PROGRAMS.get(handle).ok_or(Status::InvalidProgram)?)))
}

/// # Safety
/// `texts` and `names` are null, or have `count` elements.
pub unsafe fn create(
    language: Language,
    handle: Out<Handle>,
    source: Text,
    name: Text,
    count: c_int,
    texts: *const Text,
    names: *const Text,
) -> c_int {
    call(|| {
        handle.check().map_err(|_| Status::InvalidProgram)?;
        let name = name.os_str().ok().filter(|name| !name.is_empty()).unwrap_or("default_program".as_ref());
        let mut source = jit::Program::new(language, name, source.bytes()?);
        // SAFETY: by the contract above.
        let (texts, names) = unsafe { (array(texts, count)?, array(names, count)?) };
        for (text, name) in texts.iter().zip(names) {
            source.header(name.os_str()?, text.bytes()?);
        }
        Ok::<_, Status>(handle.set(PROGRAMS.add(Program {
            source,
            expressions: HashMap::new(),
            was_compiled: false,
            compiled: None,
            lowered_names: Vec::new(),
            log: String::new(),
            cubin: Cubin::NotWanted,
        }))?)
    })
}

pub fn destroy(handle: Out<Handle>) -> c_int {
    call(|| {
        handle.get().ok().and_then(|handle| PROGRAMS.remove(handle)).ok_or(Status::InvalidProgram)?;
        Ok::<_, Status>(handle.set(Handle::NULL)?)
    })
}

fn key(expression: &str) -> String {
    expression.split_whitespace().collect()
}

impl Program {
    pub fn add_name_expression(&mut self, expression: Text) -> Result<(), Status> {
        let expression = expression.string()?;
        if self.was_compiled {
            return Err(Status::NameExpressionAfterCompilation);
        }
        let next = self.expressions.len();
        if *self.expressions.entry(key(&expression)).or_insert(next) == next {
            self.source.name_expression(expression);
        }
        Ok(())
    }

    pub fn lowered_name(&self, expression: Text, name: Out<*const c_char>) -> Result<(), Status> {
        let position = self.expressions.get(&key(&expression.string()?));
        if self.compiled.is_none() {
            return Err(Status::LoweredNameBeforeCompilation);
        }
        let lowered = position.and_then(|&at| self.lowered_names.get(at)).ok_or(Status::NameExpressionNotValid)?;
        Ok(name.set(lowered.as_ptr().cast())?)
    }

    /// The interfaces differ in the result for a `bad_flag`.
    pub fn compile(&mut self, flags: &[&OsStr], bad_flag: Status) -> Result<(), Status> {
        (self.was_compiled, self.compiled, self.cubin) = (true, None, Cubin::NotWanted);
        self.log.clear();
        let compiled = self.logged(self.source.compile(flags), bad_flag)?;
        self.lowered_names = compiled.lowered_names.iter().map(|name| terminated(name.as_str())).collect();
        self.compiled = Some(compiled);
        Ok(())
    }

    pub fn logged(&mut self, result: Result<Compiled, Error>, bad_flag: Status) -> Result<Compiled, Status> {
        // A zero, as in a line of source that a message shows, would end the log early.
        self.log += &result.as_ref().map_or_else(Error::to_string, |compiled| compiled.log.clone()).replace('\0', " ");
        result.map_err(|error| match error {
            Error::Flags(_) => bad_flag,
            Error::Input(_) => Status::Compilation,
            Error::Internal(_) => Status::Internal,
        })
    }
}
