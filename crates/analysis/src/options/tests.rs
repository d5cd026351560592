use std::io;
use std::path::Path;

use base::{Files, Severity};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::flags::GROUPS;
use super::*;
use crate::source::MacroFlag;

struct ResponseFiles;

impl Files for ResponseFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.to_str() {
            Some("flags") => Ok("\u{feff}-I 'my headers'\r\n-O1\r\n".into()),
            Some("loop") => Ok("@loop".into()),
            Some(node) if node.ends_with("/0/properties") => Ok("gfx_target_version 0\n".into()),
            Some(node) if node.ends_with("/1/properties") => Ok("simd_count 4\ngfx_target_version 90010\n".into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

fn request(line: &str) -> Result<Request, UsageError> {
    parse(line.split_whitespace().map(Into::into), &ResponseFiles)
}

fn options(flags: &str) -> Options {
    match request(&format!("-fcuda-is-device a.hip {flags}")) {
        Ok(Request::Compile(options)) => *options,
        Ok(_) => panic!("'{flags}' compiles nothing"),
        Err(error) => panic!("'{flags}': {error}"),
    }
}

fn error(flags: &str) -> String {
    request(&format!("-fcuda-is-device a.hip {flags}")).err().expect("the flags are refused").0
}

#[test]
fn macros_keep_their_order() {
    let (define, undefine) =
        (|text: &str| MacroFlag::Define(text.into()), |name: &str| MacroFlag::Undefine(name.into()));
    let macros = options("-DA=1 -U A -D B=-x=2 -UB -Dinclude").source.macros;
    assert_eq!(macros, [define("A=1"), undefine("A"), define("B=-x=2"), undefine("B"), define("include")]);
}

#[test]
fn values_may_be_joined_or_separate() {
    let options = options("-Ia -I b -isystemc -isystem d -include e -std=c++20 -target-cpu gfx90a -ofoo");
    assert_eq!(options.source.include_dirs, [Path::new("a"), Path::new("b")]);
    assert_eq!(options.source.system_dirs, [Path::new("c"), Path::new("d")]);
    assert_eq!(options.source.forced_includes, [Path::new("e")]);
    assert_eq!((options.source.standard, options.source.gnu_mode, options.targets[0].gpu.name), (20, false, "gfx90a"));
    assert_eq!(options.jobs[0].output.as_deref(), Some(Path::new("foo")));
}

#[test]
fn the_last_flag_wins() {
    assert_eq!(options("-O0 -O2").opt_level, 2);
    assert_eq!(options("-Oz -O").size_level, 0);
    let math = options("-ffast-math -fno-finite-math-only").math;
    assert!(math.is_unsafe() && !math.is_finite());
    assert!(options("-fno-finite-math-only -ffast-math").math.is_finite());
    assert!(options("-ffast-math -fno-fast-math -ffast-math").math.is_unsafe());
    assert!(!options("-fatomic-ignore-denormal-mode -mno-unsafe-fp-atomics").atomic_ignore_denormal_mode);
}

#[test]
fn flags_choose_the_output() {
    for (flags, action, output, bundle) in [
        ("", Action::CodeObject, Some("a.hsaco"), false),
        ("-c -S", Action::Assembly, Some("a.s"), false),
        ("-emit-llvm", Action::IrText, Some("a.ll"), false),
        ("-emit-llvm -c", Action::Bitcode, Some("a.bc"), false),
        ("-E -c", Action::Preprocess, None, false),
        ("-S -o -", Action::Assembly, None, false),
        ("-cc1 -emit-obj", Action::Object, Some("a.o"), false),
        ("-fgpu-rdc -c", Action::Relocatable, Some("a.bc"), false),
        ("-fgpu-rdc b.hip", Action::CodeObject, Some("a.hsaco"), false),
        ("--genco", Action::CodeObject, Some("a.hsaco"), true),
        ("--genco -S", Action::Assembly, Some("a.s"), false),
        ("--cuda-device-only --no-gpu-bundle-output", Action::CodeObject, Some("a.hsaco"), false),
        ("--offload-arch=gfx942,gfx1100", Action::CodeObject, Some("a.hsaco"), true),
        ("--offload-arch=gfx942 --offload-arch=gfx942", Action::CodeObject, Some("a.hsaco"), false),
    ] {
        let options = options(flags);
        let [job] = &options.jobs[..] else { panic!("'{flags}' makes several outputs") };
        assert_eq!(
            (options.action, job.output.as_deref(), options.bundle),
            (action, output.map(Path::new), bundle),
            "{flags}"
        );
    }
}

#[test]
fn cc1_has_its_own_defaults() {
    let (driver, cc1) = (options(""), options("-cc1 -target-cpu gfx942 -target-feature -xnack"));
    assert_eq!((driver.opt_level, driver.source.prelude, driver.device_libraries), (3, true, true));
    assert_eq!((cc1.opt_level, cc1.source.prelude, cc1.device_libraries), (0, false, false));
    assert_eq!(cc1.targets[0].id(), "gfx942:xnack-");
}

#[test]
fn inert_flags_change_nothing() {
    let noisy = options("-fPIC -lm -L lib -Wl,-rpath,lib -Xarch_host -O0 -march=native -pthread");
    assert_eq!(format!("{noisy:?}"), format!("{:?}", options("")));
}

#[test]
fn refusals_name_the_cause() {
    for (flags, cause) in [
        ("-funsigned-char", "'-funsigned-char'"),
        ("-fshort-enums", "'-fshort-enums'"),
        ("-fsanitize=address", "'-fsanitize'"),
        ("-mprintf-kind=buffered", "'-mprintf-kind'"),
        ("-ffast-maths", "did you mean '-ffast-math'"),
        ("-std=c++98", "'c++98' for -std"),
        ("-x c b.c", "'c' for -x"),
        ("-o", "-o <FILE>"),
        ("--offload-arch=gfx940", "unknown GPU 'gfx940'"),
        ("--offload-arch=gfx1100:xnack+", "'xnack' cannot be turned on for gfx1100"),
        ("--offload-arch=gfx90a,gfx90a:xnack+", "must set the same features"),
        ("--offload-arch=gfx1250 -mwavefrontsize64", "'wavefrontsize64' cannot"),
        ("--offload-arch=gfx11-generic -mcode-object-version=5", "-mcode-object-version=6"),
        ("--offload-arch=gfx90a,gfx942 --no-gpu-bundle-output", "a single --offload-arch"),
        ("b.hip -o both", "-fgpu-rdc"),
        ("other/a.hip", "'a.hsaco'"),
        ("@loop", "include itself"),
        ("@absent", "cannot read 'absent'"),
    ] {
        assert!(error(flags).contains(cause), "{flags}: {}", error(flags));
    }
    assert!(request("a.hip -S").err().expect("host assembly is refused").0.contains("-fcuda-is-device"));
}

fn program(line: &str) -> Program {
    match request(line) {
        Ok(Request::Build(program)) => *program,
        other => panic!("'{line}' builds no program: {:?}", other.err()),
    }
}

#[test]
fn the_host_gets_its_flags_as_written_and_in_order() {
    let program = program(
        "-O2 a.hip --offload-arch=gfx942 -I inc -DA=1 -lm x.a -Xarch_host -mavx512f -Xarch_device -O1 -mcumode \
         -fno-fast-math -fremat b.c -MD -MF d -o app -Wl,-z,now -isystemsys -Xclang -fno-common -W",
    );
    let spell = |argument: &Argument| match argument {
        Argument::Flag(flag) => flag.display().to_string(),
        Argument::Source => "SOURCE".to_owned(),
        Argument::Linked(path) => path.display().to_string(),
    };
    assert_eq!(
        program.arguments.iter().map(spell).collect::<Vec<_>>().join(" "),
        "-O2 SOURCE -I inc -DA=1 -lm x.a -mavx512f -fno-fast-math SOURCE -Wl,-z,now -isystemsys -Xclang -fno-common -W"
    );
    assert_eq!(program.sources.iter().map(|source| source.language).collect::<Vec<_>>(), ["hip", "c"]);
    assert_eq!((program.goal, program.device.opt_level), (Goal::Link("app".into()), 1));
}

#[test]
fn a_program_is_for_the_machines_gpus_unless_told() {
    let gpus = |line| program(line).device.targets.iter().map(Target::id).collect::<Vec<_>>();
    assert_eq!(gpus("a.hip"), ["gfx90a"]);
    assert_eq!(gpus("a.hip --offload-arch=gfx942"), ["gfx942"]);
    assert_eq!(gpus("a.hip --offload-arch=native,gfx942"), ["gfx90a", "gfx942"]);
}

#[test]
fn response_files_are_split_as_a_shell_would() {
    let options = options("@flags");
    assert_eq!((&options.source.include_dirs[..], options.opt_level), (&["my headers".into()][..], 1));
}

#[test]
fn warning_flags_combine_as_clangs_do() {
    let warning = Severity::Warning("shadow");
    for (flags, expected) in [
        ("-Wall", Some(warning)),
        ("-Wno-shadow", None),
        ("-Wno-shadow -Wshadow", Some(warning)),
        ("-Werror", Some(Severity::Error)),
        ("-Wno-error=shadow -Werror", Some(warning)),
        ("-Wno-shadow -Werror=shadow", Some(Severity::Error)),
        ("-Werror=other", Some(warning)),
        ("-w -Werror", None),
        ("-Wno-everything", None),
    ] {
        assert_eq!(options(flags).warnings.apply(warning), expected, "{flags}");
    }
}

fn argument() -> impl Strategy<Value = String> {
    let names: Vec<_> = GROUPS.iter().flat_map(|(_, flags)| *flags).flat_map(|flag| flag.names).copied().collect();
    let known = (prop::sample::select(names), "(|||=|=é|x|=1)").prop_map(|(name, rest)| format!("{name}{rest}"));
    prop_oneof![3 => known, 1 => "-{0,3}[a-zéODW=:+@.]{0,4}"]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_arguments_give_a_job_or_a_reason(arguments in prop::collection::vec(argument(), 0..6)) {
        let arguments = ["-fcuda-is-device", "a.hip"].into_iter().map(Into::into).chain(arguments.into_iter().map(Into::into));
        match parse(arguments, &ResponseFiles) {
            Ok(Request::Compile(options)) => prop_assert!(!options.jobs.is_empty() && !options.targets.is_empty()),
            Ok(_) => {}
            Err(error) => prop_assert!(!error.0.is_empty() && !error.0.contains('\n')),
        }
    }
}
