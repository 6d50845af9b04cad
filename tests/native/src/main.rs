//! The engine as a native program.

fn main() {}
