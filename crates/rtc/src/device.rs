//! The GPU that the calling thread is using, which is hipRTC's default.

use std::ffi::{CStr, c_int};

use libloading::os::unix::{Library, RTLD_LAZY};

/// Finds a library only if the program has loaded it.
const RTLD_NOLOAD: c_int = 4;

/// `hipDeviceProp_t` as ROCm 6 defined it, which the function's name pins.
#[repr(C, align(8))]
struct Properties {
    before: [u8; 1160],
    target_id: [u8; 256],
    after: [u8; 56],
}

/// Its target ID, if the program has AMD's HIP runtime and that has a GPU.
pub fn current() -> Option<String> {
    let (mut device, mut properties) = (0, Properties { before: [0; _], target_id: [0; _], after: [0; _] });
    // SAFETY: nothing new is loaded, and the signatures are HIP's.
    unsafe {
        let loaded = |name| Library::open(Some(name), RTLD_LAZY | RTLD_NOLOAD).ok();
        let hip = ["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so"].into_iter().find_map(loaded)?;
        let get_device = hip.get::<unsafe extern "C" fn(&mut c_int) -> c_int>(b"hipGetDevice").ok()?;
        let describe =
            hip.get::<unsafe extern "C" fn(&mut Properties, c_int) -> c_int>(b"hipGetDevicePropertiesR0600").ok()?;
        (get_device(&mut device) == 0 && describe(&mut properties, device) == 0).then_some(())?;
    }
    Some(CStr::from_bytes_until_nul(&properties.target_id).ok()?.to_string_lossy().into_owned())
}
