#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| planpad_fuzz::records(bytes));
