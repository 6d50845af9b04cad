//! The engine for JavaScript. Converts types and decides nothing.
