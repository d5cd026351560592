//! Writes an index as Rust, for a build script.

use super::Index;

impl Index {
    /// An expression for this index. `text` is an expression for its text, such as a call of `include_bytes!`.
    pub fn to_rust(&self, text: &str) -> String {
        let Index {
            text: _,
            names,
            headers,
            steps,
            segment_count,
            macros,
            chunks,
            declarations,
            namespaces,
            host_headers,
        } = self;
        format!(
            "{{
                use frontend::library::{{Step::*, *}};
                Index {{
                    text: {text},
                    names: {names:?},
                    headers: &{headers:?},
                    steps: &{steps:?},
                    segment_count: {segment_count},
                    macros: &{macros:?},
                    chunks: &{chunks:?},
                    declarations: &{declarations:?},
                    namespaces: &{namespaces:?},
                    host_headers: &{host_headers:?},
                }}
            }}"
        )
    }
}
