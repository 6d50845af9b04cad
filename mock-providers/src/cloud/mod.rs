//! The cloud providers, which are driven by tables measured from the real ones.

pub mod table;
mod table_decode;
mod table_facts;
#[cfg(test)]
mod table_tests;
