//! Values, plans and states as OpenTofu prints them, in text and in JSON.

mod console;

pub use console::{console, console_type};

fn spaces(count: usize, out: &mut String) {
    out.extend(std::iter::repeat_n(' ', count));
}
