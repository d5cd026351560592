//! What `llc` and `opt` do, set up as LLVM's own tools set it up, so that the text is the same.

use codegen::backend;
use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::targets::{CodeModel, FileType, RelocMode, Target, TargetMachine, TargetTriple};
use llvm::{Level, Session};

use crate::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Assembly,
    Object,
    IrText,
    Bitcode,
}

pub struct Request {
    /// `None` takes the module's.
    pub triple: Option<String>,
    pub cpu: String,
    /// Such as `+xnack,-cumode`.
    pub features: String,
    /// Of the code generator, 0 to 3.
    pub opt_level: u8,
    pub passes: Option<String>,
    pub format: Format,
}

/// LLVM itself would go on with a default for a name that it does not know.
pub fn check_target(request: &Request) -> Result<(), String> {
    backend::initialize();
    if !request.cpu.is_empty() && !llvm::is_amdgpu_processor(&request.cpu) {
        return Err(format!("LLVM 22 has no GPU named '{}'", request.cpu));
    }
    let mut features = request.features.split_terminator(',');
    if let Some(feature) =
        features.find(|feature| !feature.strip_prefix(['+', '-']).is_some_and(llvm::is_amdgpu_feature))
    {
        return Err(format!("'{feature}' is not + or - and the name of a feature of AMD's GPUs"));
    }
    request.triple.as_deref().map_or(Ok(()), check_triple)
}

/// Hands `options` to LLVM for the whole process. If it refuses one, it says why and the result is `false`.
pub fn set_options(tool: &str, options: &[String]) -> bool {
    backend::initialize();
    llvm::set_options(tool, options)
}

pub fn run(request: &Request, name: &str, bytes: &[u8]) -> Outcome {
    let work = || {
        let (session, mut log) = (Session::new(true), String::new());
        let mut note = |kind: &str, text: &str| log += &format!("rhipcc: {kind}: {}\n", text.trim_end());
        let result = process(&session, request, name, bytes);
        let messages = session.take_messages();
        for message in &messages {
            let kind = match message.level {
                Level::Error => "error",
                Level::Warning => "warning",
                Level::Remark => "remark",
            };
            note(kind, &message.text);
        }
        let output = result.inspect_err(|error| note("error", error)).ok();
        let output = output.filter(|_| messages.iter().all(|message| message.level != Level::Error));
        Outcome { output, log, ..Outcome::default() }
    };
    crate::run_step(work).unwrap_or_else(|failure| failure)
}

fn check_triple(triple: &str) -> Result<(), String> {
    let is_amdgcn = triple.split('-').next() == Some("amdgcn");
    is_amdgcn.then_some(()).ok_or_else(|| format!("the target '{triple}' is not supported; only amdgcn is"))
}

fn process(session: &Session, request: &Request, name: &str, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let (module, machine) = load(session, request, name, bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))?;
    let verify = || module.verify().map_err(|fault| format!("'{name}' is not valid IR: {}", fault.to_string()));
    verify()?;
    set_target_attributes(&module, request);
    if let Some(passes) = &request.passes {
        codegen::passes::run_pipeline(&module, passes, machine.as_ref())?;
        verify()?;
    }
    let kind = match request.format {
        Format::IrText => return Ok(module.print_to_string().to_bytes().to_vec()),
        Format::Bitcode => return Ok(module.write_bitcode_to_memory().as_slice().to_vec()),
        Format::Assembly => FileType::Assembly,
        Format::Object => FileType::Object,
    };
    let machine = machine.ok_or_else(|| format!("'{name}' names no target; pass -mtriple=amdgcn-amd-amdhsa"))?;
    machine.set_asm_verbosity(true);
    let buffer = machine.write_to_memory_buffer(&module, kind).map_err(|error| error.to_string())?;
    Ok(buffer.as_slice().to_vec())
}

fn load<'s>(
    session: &'s Session,
    request: &Request,
    name: &str,
    bytes: &[u8],
) -> Result<(Module<'s>, Option<TargetMachine>), String> {
    let describe = |error: String| error.replacen("error: ", "", 1);
    // A context of its own, as a second reading in the same one would rename the types.
    let (own_triple, has_layout) = {
        let first = Session::new(true);
        let module = first.parse(name, bytes).map_err(describe)?;
        let has_layout = !module.get_data_layout().as_str().is_empty();
        (module.get_triple().as_str().to_string_lossy().into_owned(), has_layout)
    };
    let triple = request.triple.as_deref().unwrap_or(&own_triple);
    if triple.is_empty() {
        return Ok((session.parse(name, bytes).map_err(describe)?, None));
    }
    check_triple(triple)?;
    let triple = TargetMachine::normalize_triple(&TargetTriple::create(triple));
    let level = backend::code_generation_level(request.opt_level);
    let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
    let machine = target
        .create_target_machine(&triple, &request.cpu, &request.features, level, RelocMode::Default, CodeModel::Default)
        .expect("the AMDGPU back end has a target machine");
    let layout = machine.get_target_data().get_data_layout();
    // The parser takes the alignments that the text leaves out from the layout, so it must meet the layout first.
    let heading = format!("target datalayout = \"{}\" ", layout.as_str().to_string_lossy());
    let heading = if has_layout || bytes.starts_with(b"BC\xc0\xde") { "" } else { &heading };
    let module = session.parse(name, &[heading.as_bytes(), bytes].concat()).map_err(describe)?;
    module.set_triple(&triple);
    module.set_data_layout(&layout);
    Ok((module, Some(machine)))
}

/// A function keeps a processor of its own, and the features that are asked for come after its own.
fn set_target_attributes(module: &Module<'_>, request: &Request) {
    for function in module.get_functions() {
        let own = |key| {
            let attribute = function.get_string_attribute(AttributeLoc::Function, key);
            attribute.map(|attribute| attribute.get_string_value().to_string_lossy().into_owned())
        };
        let set = |key, value: &str| {
            function.add_attribute(AttributeLoc::Function, module.get_context().create_string_attribute(key, value));
        };
        if !request.cpu.is_empty() && own("target-cpu").is_none() {
            set("target-cpu", &request.cpu);
        }
        if !request.features.is_empty() {
            let before = own("target-features").filter(|own| !own.is_empty()).map(|own| own + ",");
            set("target-features", &(before.unwrap_or_default() + &request.features));
        }
    }
}
