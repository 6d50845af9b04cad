//! Raises the stack of the wasm build. Set here, it touches only the final link and `RUSTFLAGS` cannot drop it.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").as_deref() == Ok("wasm32") {
        println!("cargo::rustc-link-arg=-zstack-size=8388608");
    }
}
