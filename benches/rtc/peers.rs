//! The same compiles by our library and by the vendors'.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::client::Library;
use crate::record::Record;
use crate::statistics::median;
use crate::{Interface, sources, timed};

#[derive(clap::Args)]
pub struct Comparison {
    /// Files, or folders to search. NVRTC gets the .cu files and the others the .hip ones [default: four small kernels]
    paths: Vec<PathBuf>,
    /// The folder of AMD's libhiprtc.so and libamd_comgr.so, of version 2
    #[arg(long, default_value = "/opt/rocm/lib")]
    rocm_libraries: PathBuf,
    /// The folder of NVIDIA's libnvrtc.so
    #[arg(long, default_value = "/usr/local/cuda/lib64")]
    cuda_libraries: PathBuf,
    /// The AMD GPU to compile for
    #[arg(long, default_value = "gfx942")]
    arch: String,
    /// A flag for both NVRTCs, such as -I for NVIDIA's headers; may be repeated
    #[arg(long, allow_hyphen_values = true)]
    nvrtc_flag: Vec<String>,
    /// Time only this interface
    #[arg(long, value_parser = ["hiprtc", "nvrtc", "comgr"])]
    only: Option<String>,
    /// Timed compiles of each file by each library; the median counts
    #[arg(long, default_value = "3")]
    runs: std::num::NonZeroUsize,
    /// Another build of the command, whose code is compared with the library's
    #[arg(long, default_value = env!("CARGO_BIN_EXE_rhipcc"))]
    rhipcc: PathBuf,
    #[command(flatten)]
    record: Record,
}

const SMALL_KERNELS: [(&str, &str); 4] = [
    ("fill", "out[i] = 1;"),
    ("saxpy", "if (i < 1000) out[i] += 2 * in[i];"),
    ("stencil", "out[i] = (in[i - 1] + 2 * in[i] + in[i + 1]) / 4;"),
    ("row_sum", "float sum = 0; for (int j = 0; j < in[0]; j++) sum += in[64 * i + j]; out[i] = sum;"),
];

pub fn compare(ours: &Library, arguments: &Comparison) -> Result<()> {
    let files = sources::find(&arguments.paths)?;
    let is_wanted = |it: &Interface| arguments.only.as_ref().is_none_or(|only| only.eq_ignore_ascii_case(it.name()));
    for interface in Interface::ALL.into_iter().filter(is_wanted) {
        let extension = if interface == Interface::Nvrtc { "cu" } else { "hip" };
        let files = files.iter().filter(|file| file.extension().is_some_and(|found| found == extension));
        let mut inputs =
            files.map(|file| Ok((file.display().to_string(), fs::read(file)?))).collect::<Result<Vec<_>>>()?;
        if arguments.paths.is_empty() {
            inputs = SMALL_KERNELS.map(|(name, body)| (name.to_owned(), interface.kernel(name, body).into())).into();
        }
        if !inputs.is_empty() {
            compare_one(interface, ours, &inputs, arguments)?;
        }
    }
    Ok(())
}

/// The vendor's library, last, after the one that it loads by name.
fn open_peer(interface: Interface, arguments: &Comparison) -> Option<Vec<Library>> {
    let (folder, names) = match interface {
        Interface::HipRtc => (&arguments.rocm_libraries, &["libamd_comgr.so", "libhiprtc.so"][..]),
        Interface::Comgr => (&arguments.rocm_libraries, &["libamd_comgr.so"][..]),
        Interface::Nvrtc => (&arguments.cuda_libraries, &["libnvrtc-builtins.so", "libnvrtc.so"][..]),
    };
    let open = |name: &&str| {
        let mut files = fs::read_dir(folder).ok()?.flatten();
        Library::open(&files.find(|file| file.file_name().to_string_lossy().starts_with(name))?.path()).ok()
    };
    names.iter().map(open).collect()
}

fn compare_one(
    interface: Interface,
    ours: &Library,
    inputs: &[(String, Vec<u8>)],
    arguments: &Comparison,
) -> Result<()> {
    let peer = open_peer(interface, arguments);
    let libraries: Vec<_> = peer.iter().flat_map(|loaded| loaded.last()).chain([ours]).collect();
    let (gpu, flags) = match interface {
        Interface::Nvrtc => (interface.usual_gpu(), &arguments.nvrtc_flag[..]),
        _ => (&*arguments.arch, &[][..]),
    };
    for library in &libraries {
        interface.build(library, gpu, flags, interface.kernel("warm_up", "*out = i;").as_bytes());
    }

    println!("{:>10} {:>10} {:>7}  {}, CPU time", "vendor ms", "rhipcc ms", "ratio", interface.name());
    let (mut rows, mut same) = (Vec::new(), 0);
    'inputs: for (name, source) in inputs {
        // They take turns, so that a busy machine slows both.
        let (mut times, mut code) = (vec![Vec::new(); libraries.len()], Vec::new());
        for turn in (0..libraries.len()).cycle().take(libraries.len() * arguments.runs.get()) {
            let (time, Some(result)) = timed(|| interface.build(libraries[turn], gpu, flags, source)) else {
                println!(
                    "{:>29}  {name}",
                    if turn + 1 == libraries.len() { "rhipcc refuses it" } else { "the vendor refuses it" }
                );
                continue 'inputs;
            };
            times[turn].push(time);
            code = result;
        }
        let ours = median(times.last_mut().expect("ours is last"));
        let theirs = if peer.is_some() { median(&mut times[0]) } else { f64::NAN };
        let is_same = command_line_code(interface, &arguments.rhipcc, gpu, flags, source)? == code;
        println!(
            "{theirs:10.1} {ours:10.1} {:6.1}x  {name}{}",
            theirs / ours,
            if is_same { "" } else { " (other code)" }
        );
        if peer.is_some() {
            arguments.record.add(interface.name(), theirs, ours)?;
        }
        rows.push([theirs, ours, theirs / ours]);
        same += usize::from(is_same);
    }
    if !rows.is_empty() {
        let [theirs, ours, ratio] = [0, 1, 2].map(|at| median(&mut rows.iter().map(|row| row[at]).collect::<Vec<_>>()));
        let worst = rows.iter().map(|row| row[2]).fold(f64::NAN, f64::min);
        println!(
            "{theirs:10.1} {ours:10.1} {ratio:6.1}x  median of {}; worst {worst:.1}x; {same} have the command line's code",
            rows.len()
        );
    }
    if peer.is_none() {
        println!("The vendor's library was not found; `./x bench-rtc --help` says where it is looked for.");
    }
    println!();
    Ok(())
}

fn command_line_code(
    interface: Interface,
    rhipcc: &Path,
    gpu: &str,
    flags: &[String],
    source: &[u8],
) -> Result<Vec<u8>> {
    let implied = match interface {
        Interface::HipRtc => "-xhip -D__HIPCC_RTC__ -include rhipcc/run_time_prelude.h",
        Interface::Nvrtc => "-xcuda -D__CUDACC_RTC__ -prec-sqrt=true",
        Interface::Comgr => "-xhip -nogpuinc -mcumode -std=c++14",
    };
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("kernel.cu"), source)?;
    let mut command = Command::new(std::path::absolute(rhipcc)?);
    command.arg("-fcuda-is-device").args(implied.split(' ')).args(flags.iter().filter(|flag| flag.starts_with("-I")));
    let mut code = command.args(["-arch", gpu, "kernel.cu", "-o", "-"]).current_dir(&folder).output()?.stdout;
    code.extend((interface == Interface::Nvrtc).then_some(0));
    Ok(code)
}
