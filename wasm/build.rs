//! Sets the linker's flags for the wasm build. Set here, they touch only the final link and `RUSTFLAGS` cannot drop them.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").as_deref() == Ok("wasm32") {
        println!("cargo::rustc-link-arg=-zstack-size=8388608");
        // The record of what refers to what, from which `scripts/engine/` works out the site's parts.
        println!("cargo::rustc-link-arg=--emit-relocs");
    }
}
