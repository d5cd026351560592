//! Calls a library with the C interface of hipRTC, NVRTC or comgr, ours or a vendor's.

use std::ffi::{CStr, CString, c_char, c_int};
use std::path::{Path, PathBuf};
use std::{env, ptr};

/// Calls a function by name. Every argument of these interfaces is an integer or a pointer, and every result an `int`.
macro_rules! call {
    ($library:expr, $name:expr $(, $argument:expr)*) => {
        $library.call($name, &[$($argument as usize),*])
    };
}
pub(crate) use call;

pub struct Library(libloading::Library);

/// Cargo builds it beside the tests and benchmarks.
pub fn our_path() -> PathBuf {
    env::current_exe().unwrap().with_file_name("librhipcc_rtc.so")
}

impl Library {
    pub fn open(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: these libraries are made to be loaded.
        unsafe { libloading::Library::new(path) }.map(Library)
    }

    pub fn call(&self, name: &str, arguments: &[usize]) -> c_int {
        type Function = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize, usize, usize) -> c_int;
        let [a, b, c, d, e, f, g, h] = std::array::from_fn(|at| arguments.get(at).copied().unwrap_or(0));
        // SAFETY: on x86-64 a function ignores the arguments past its own, and those are the caller's to get right.
        unsafe { self.0.get::<Function>(name.as_bytes()).unwrap()(a, b, c, d, e, f, g, h) }
    }
}

/// An array of C strings.
pub struct Texts {
    pub pointers: Vec<*const c_char>,
    _owners: Vec<CString>,
}

impl Texts {
    pub fn new<T: AsRef<[u8]>>(texts: impl IntoIterator<Item = T>) -> Self {
        let owners: Vec<_> = texts.into_iter().map(|text| CString::new(text.as_ref()).unwrap()).collect();
        Texts { pointers: owners.iter().map(|text| text.as_ptr()).collect(), _owners: owners }
    }
}

/// A program of hipRTC or NVRTC.
pub struct Program<'a> {
    library: &'a Library,
    /// `hiprtc` or `nvrtc`.
    prefix: &'static str,
    pub handle: usize,
}

impl<'a> Program<'a> {
    /// Each header is a name and a text.
    pub fn new(library: &'a Library, prefix: &'static str, source: impl AsRef<[u8]>, headers: &[(&str, &str)]) -> Self {
        let (source, mut handle) = (CString::new(source.as_ref()).unwrap(), 0);
        let (names, texts) = (Texts::new(headers.iter().map(|it| it.0)), Texts::new(headers.iter().map(|it| it.1)));
        let [names, texts] =
            [&names, &texts].map(|it| if headers.is_empty() { ptr::null() } else { it.pointers.as_ptr() });
        let (create, name) = (format!("{prefix}CreateProgram"), c"kernel.cu".as_ptr());
        assert_eq!(call!(library, &create, &raw mut handle, source.as_ptr(), name, headers.len(), texts, names), 0);
        Program { library, prefix, handle }
    }

    fn call(&self, name: &str, first: usize, second: usize) -> c_int {
        call!(self.library, &format!("{}{name}", self.prefix), self.handle, first, second)
    }

    pub fn add_name(&self, expression: &str) -> c_int {
        let expression = CString::new(expression).unwrap();
        self.call("AddNameExpression", expression.as_ptr() as usize, 0)
    }

    pub fn compile(&self, flags: &[impl AsRef<[u8]>]) -> c_int {
        let texts = Texts::new(flags);
        self.call("CompileProgram", flags.len(), texts.pointers.as_ptr() as usize)
    }

    pub fn lowered_name(&self, expression: &str) -> Result<String, c_int> {
        let (expression, mut name) = (CString::new(expression).unwrap(), ptr::null());
        check(self.call("GetLoweredName", expression.as_ptr() as usize, &raw mut name as usize))?;
        // SAFETY: the call has succeeded, and the program is alive.
        Ok(unsafe { CStr::from_ptr(name) }.to_str().unwrap().to_owned())
    }

    /// `what` is `Code`, `PTX` or the like.
    pub fn get(&self, what: &str) -> Result<Vec<u8>, c_int> {
        let mut size = 0;
        check(self.call(&format!("Get{what}Size"), &raw mut size as usize, 0))?;
        let mut bytes = vec![0xff; size];
        check(self.call(&format!("Get{what}"), bytes.as_mut_ptr() as usize, 0)).map(|()| bytes)
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&self.get("ProgramLog").unwrap()).trim_end_matches('\0').to_owned()
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        call!(self.library, &format!("{}DestroyProgram", self.prefix), &raw mut self.handle);
    }
}

fn check(status: c_int) -> Result<(), c_int> {
    if status == 0 { Ok(()) } else { Err(status) }
}

/// Links inputs of the given `hiprtcJITInputType`s. The error has the result and the log.
pub fn link(library: &Library, inputs: &[(c_int, &[u8])], flags: &[&str]) -> Result<Vec<u8>, (c_int, String)> {
    let (mut state, mut log, texts) = (0usize, [0u8; 1024], Texts::new(flags));
    let options: [c_int; 4] = [5, 6, 10000, 10001];
    let values = [log.as_mut_ptr() as usize, log.len(), texts.pointers.as_ptr() as usize, flags.len()];
    assert_eq!(call!(library, "hiprtcLinkCreate", 4, options.as_ptr(), values.as_ptr(), &raw mut state), 0);
    let add = |&(kind, bytes): &(c_int, &[u8])| {
        check(call!(library, "hiprtcLinkAddData", state, kind, bytes.as_ptr(), bytes.len(), c"part".as_ptr()))
    };
    let (mut code, mut size) = (ptr::null::<u8>(), 0);
    let linked = (inputs.iter().try_for_each(add))
        .and_then(|()| check(call!(library, "hiprtcLinkComplete", state, &raw mut code, &raw mut size)))
        // SAFETY: the link has succeeded, and is alive.
        .map(|()| unsafe { std::slice::from_raw_parts(code, size) }.to_vec());
    assert_eq!(call!(library, "hiprtcLinkDestroy", state), 0);
    linked.map_err(|status| (status, CStr::from_bytes_until_nul(&log).unwrap().to_string_lossy().into_owned()))
}

/// With the numbers of its version 2.
pub mod comgr {
    use super::*;

    pub const SOURCE: c_int = 1;
    const LOG: c_int = 5;
    pub const BITCODE: c_int = 6;
    pub const RELOCATABLE: c_int = 7;
    pub const EXECUTABLE: c_int = 8;

    /// Runs `action` on data given by kind, name and bytes. Gives its first result of the kind `wanted`, or its log.
    pub fn act(
        library: &Library,
        action: c_int,
        gpu: &str,
        flags: &[&str],
        inputs: &[(c_int, &str, &[u8])],
        wanted: c_int,
    ) -> Result<Vec<u8>, String> {
        let must = |name: &str, arguments: &[usize]| {
            assert_eq!(library.call(&format!("amd_comgr_{name}"), arguments), 0, "{name}")
        };
        let make = |name: &str, arguments: &[usize]| {
            let mut handle = 0usize;
            must(name, &[arguments, &[&raw mut handle as usize]].concat());
            handle
        };
        let [info, given, results] =
            ["create_action_info", "create_data_set", "create_data_set"].map(|name| make(name, &[]));
        let (isa, texts) = (CString::new(format!("amdgcn-amd-amdhsa--{gpu}")).unwrap(), Texts::new(flags));
        must("action_info_set_language", &[info, 4]);
        must("action_info_set_isa_name", &[info, isa.as_ptr() as usize]);
        must("action_info_set_logging", &[info, 1]);
        must("action_info_set_option_list", &[info, texts.pointers.as_ptr() as usize, flags.len()]);
        for &(kind, name, bytes) in inputs {
            let (data, name) = (make("create_data", &[kind as usize]), CString::new(name).unwrap());
            must("set_data", &[data, bytes.len(), bytes.as_ptr() as usize]);
            must("set_data_name", &[data, name.as_ptr() as usize]);
            must("data_set_add", &[given, data]);
            must("release_data", &[data]);
        }
        let succeeded = call!(library, "amd_comgr_do_action", action, info, given, results) == 0;
        let (data, mut size) =
            (make("action_data_get_data", &[results, if succeeded { wanted } else { LOG } as usize, 0]), 0);
        must("get_data", &[data, &raw mut size as usize, 0]);
        let mut bytes = vec![0; size];
        must("get_data", &[data, &raw mut size as usize, bytes.as_mut_ptr() as usize]);
        must("release_data", &[data]);
        [given, results].into_iter().for_each(|set| must("destroy_data_set", &[set]));
        must("destroy_action_info", &[info]);
        if succeeded { Ok(bytes) } else { Err(String::from_utf8_lossy(&bytes).into_owned()) }
    }

    /// Source without headers to a code object, in the three actions and with the flags that tinygrad uses.
    pub fn build(library: &Library, gpu: &str, source: &[u8]) -> Result<Vec<u8>, String> {
        let flags = format!(
            "-O3 -mcumode --hip-version=6.0.32830 -D__HIPCC_RTC__ -std=c++14 -nogpuinc -Wno-gnu-line-marker \
             --offload-arch={gpu} -Xclang -disable-llvm-passes -Xclang -aux-triple -Xclang x86_64-unknown-linux-gnu"
        );
        let flags: Vec<_> = flags.split(' ').collect();
        let bitcode = act(library, 15, gpu, &flags, &[(SOURCE, "<null>", source)], BITCODE)?;
        let flags = ["-O3", "-mllvm", "-amdgpu-internalize-symbols"];
        let object = act(library, 6, gpu, &flags, &[(BITCODE, "kernel.bc", &bitcode)], RELOCATABLE)?;
        act(library, 9, gpu, &[""], &[(RELOCATABLE, "kernel.o", &object)], EXECUTABLE)
    }
}
