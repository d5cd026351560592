//! Features that the back end needs for a builtin although clang does not ask for them.

pub fn of(name: &str) -> &'static str {
    match name.trim_start_matches("__builtin_amdgcn_") {
        "buffer_wbinvl1" | "buffer_wbinvl1_vol" => "!gfx940-insts,!gfx10-insts",
        _ => "",
    }
}
