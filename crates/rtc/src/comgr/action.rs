//! Actions, which make one set of data from another.

use std::ffi::{OsStr, OsString, c_int};
use std::sync::{Arc, Mutex};

use hir::gpu::{Target, Vendor};
use jit::{Compiled, Error, Language, Linker, Output, Program};

use super::data::{
    ARCHIVE, ARCHIVE_BUNDLE, BITCODE, BITCODE_BUNDLE, Data, EXECUTABLE, INCLUDE, LOG, RELOCATABLE, SETS, SOURCE,
};
use super::{Status, create, destroy, with};
use crate::boundary::{BadArgument, Out, Text, call, flags};
use crate::handles::{Handle, Handles, lock};

/// Of `amd_comgr_language_t`.
const HIP: c_int = 4;
const LAST_LANGUAGE: c_int = 5;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// Each source.
    Compile,
    /// Each bitcode file.
    Generate,
    /// Each source, which is assembly.
    Assemble,
    /// All the data of these kinds.
    Link(&'static [c_int]),
}

/// A value of `amd_comgr_action_kind_t`, what it does, what that gives, and the flags that say the rest.
struct Action(c_int, Step, Output, &'static [&'static str]);

const ACTIONS: &[Action] = &[
    Action(0, Step::Compile, Output::Preprocessed, &[]),
    Action(2, Step::Compile, Output::Bitcode, &["-nogpulib"]),
    Action(
        4,
        Step::Link(&[BITCODE, BITCODE_BUNDLE, ARCHIVE, ARCHIVE_BUNDLE]),
        Output::Bitcode,
        &["-disable-llvm-passes"],
    ),
    Action(6, Step::Generate, Output::Object, &[]),
    Action(7, Step::Generate, Output::Assembly, &[]),
    Action(9, Step::Link(&[RELOCATABLE]), Output::Binary, &[]),
    Action(10, Step::Assemble, Output::Object, &[]),
    Action(15, Step::Compile, Output::Bitcode, &[]),
    Action(16, Step::Compile, Output::Object, &[]),
    Action(17, Step::Compile, Output::Binary, &[]),
];

#[derive(Clone, Default)]
struct Settings {
    language: c_int,
    /// A target ID.
    gpu: Option<String>,
    logging: bool,
    flags: Vec<OsString>,
}

static SETTINGS: Handles<Settings> = Handles::new();

extern "C" fn amd_comgr_create_action_info(info: Out<Handle>) -> c_int {
    create(&SETTINGS, info, Settings::default())
}

extern "C" fn amd_comgr_destroy_action_info(info: Handle) -> c_int {
    destroy(&SETTINGS, info)
}

extern "C" fn amd_comgr_action_info_set_language(info: Handle, language: c_int) -> c_int {
    let is_known = (0..=LAST_LANGUAGE).contains(&language);
    with(&SETTINGS, info, |settings| is_known.then(|| settings.language = language).ok_or(BadArgument))
}

extern "C" fn amd_comgr_action_info_set_isa_name(info: Handle, name: Text) -> c_int {
    let target = |name: String| {
        let target = Target::parse(name.strip_prefix(Vendor::Amd.triple())?.strip_prefix("--")?).ok()?;
        (target.gpu.vendor == Vendor::Amd).then(|| target.id())
    };
    with(&SETTINGS, info, |settings| {
        let name = name.string().ok().filter(|name| !name.is_empty());
        settings.gpu = name.map(|name| target(name).ok_or(BadArgument)).transpose()?;
        Ok(())
    })
}

extern "C" fn amd_comgr_action_info_set_logging(info: Handle, logging: u8) -> c_int {
    with(&SETTINGS, info, |settings| {
        settings.logging = logging != 0;
        Ok(())
    })
}

unsafe extern "C" fn amd_comgr_action_info_set_option_list(info: Handle, options: *const Text, count: usize) -> c_int {
    with(&SETTINGS, info, |settings| {
        // SAFETY: the caller gives the array's length.
        settings.flags = unsafe { flags(options, count) }?.into_iter().map(OsStr::to_owned).collect();
        Ok(())
    })
}

extern "C" fn amd_comgr_do_action(kind: c_int, info: Handle, input: Handle, result: Handle) -> c_int {
    call(|| {
        let settings = lock(&*SETTINGS.get(info).ok_or(BadArgument)?).clone();
        let inputs = lock(&*SETS.get(input).ok_or(BadArgument)?).copies();
        let set = SETS.get(result).ok_or(BadArgument)?;
        let (mut made, mut log) = (Vec::new(), String::new());
        let outcome = perform(kind, &settings, &inputs, &mut made, &mut log);
        if let Err(error) = &outcome {
            log += &error.to_string();
        }
        made.extend(settings.logging.then(|| Data { kind: LOG, name: "comgr.log".to_owned(), bytes: log.into() }));
        made.into_iter().for_each(|data| lock(&set).add(Arc::new(Mutex::new(data))));
        outcome.map_err(|error| if let Error::Flags(_) = error { Status::InvalidArgument } else { Status::Error })
    })
}

fn perform(
    kind: c_int,
    settings: &Settings,
    inputs: &[Data],
    made: &mut Vec<Data>,
    log: &mut String,
) -> Result<(), Error> {
    let Some(&Action(_, step, output, implied)) = ACTIONS.iter().find(|action| action.0 == kind) else {
        return Err(Error::Flags(format!("comgr's action {kind} is not supported")));
    };
    if step == Step::Compile && settings.language != HIP {
        return Err(Error::Flags("the only language supported is AMD_COMGR_LANGUAGE_HIP".to_owned()));
    }
    let gpu = settings.gpu.as_ref().map(|gpu| OsString::from(format!("--offload-arch={gpu}")));
    let flags: Vec<_> =
        gpu.iter().chain(&settings.flags).map(OsString::as_os_str).chain(implied.iter().map(OsStr::new)).collect();
    let of_kinds = |kinds: &'static [c_int]| inputs.iter().filter(|data| kinds.contains(&data.kind));
    let link = |parts: &mut dyn Iterator<Item = &Data>| {
        let mut linker = Linker::default();
        for data in parts {
            linker.add(&data.name, &data.bytes)?;
        }
        linker.link(output, &flags)
    };
    let mut keep = |stem: &str, compiled: Compiled| {
        let (kind, extension) = match output {
            Output::Preprocessed => (SOURCE, "i"),
            Output::Assembly => (SOURCE, "s"),
            Output::Bitcode => (BITCODE, "bc"),
            Output::Object => (RELOCATABLE, "o"),
            _ => (EXECUTABLE, "so"),
        };
        *log += &compiled.log;
        made.push(Data { kind, name: format!("{stem}.{extension}"), bytes: compiled.code });
    };
    match step {
        Step::Compile => of_kinds(&[SOURCE]).try_for_each(|data| {
            let mut program = Program::new(Language::Hip, &data.name, &*data.bytes);
            for header in of_kinds(&[INCLUDE]) {
                program.header(&header.name, &*header.bytes);
            }
            program.compile_to(output, &flags).map(|compiled| keep(&data.name, compiled))
        }),
        Step::Generate => of_kinds(&[BITCODE])
            .try_for_each(|data| link(&mut [data].into_iter()).map(|compiled| keep(&data.name, compiled))),
        Step::Assemble => of_kinds(&[SOURCE]).try_for_each(|data| {
            jit::assemble(&data.name, &data.bytes, &flags).map(|compiled| keep(&data.name, compiled))
        }),
        Step::Link(kinds) => link(&mut of_kinds(kinds)).map(|compiled| keep("linked", compiled)),
    }
}

export!(
    amd_comgr_create_action_info,
    amd_comgr_destroy_action_info,
    amd_comgr_action_info_set_language,
    amd_comgr_action_info_set_isa_name,
    amd_comgr_action_info_set_logging,
    amd_comgr_action_info_set_option_list,
    amd_comgr_do_action,
);
