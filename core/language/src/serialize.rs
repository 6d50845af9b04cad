//! Writes serde's types as JSON text. It is serde_json's own text, through a sink that suits wasm.

use std::io;

use serde::Serialize;

/// With no spaces.
pub fn compact(value: &impl Serialize) -> serde_json::Result<String> {
    written(|sink| serde_json::to_writer(sink, value))
}

/// Indented by two spaces.
pub fn indented(value: &impl Serialize) -> serde_json::Result<String> {
    written(|sink| serde_json::to_writer_pretty(sink, value))
}

fn written(write: impl FnOnce(&mut Sink) -> serde_json::Result<()>) -> serde_json::Result<String> {
    let mut sink = Sink(Vec::with_capacity(4096));
    write(&mut sink)?;
    String::from_utf8(sink.0).map_err(serde::ser::Error::custom)
}

/// Most of what is written is one quote, colon or comma. A `Vec` would copy each with `memory.copy`, which is a call out
/// of the wasm.
struct Sink(Vec<u8>);

impl io::Write for Sink {
    #[inline(always)]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match bytes {
            [byte] => self.0.push(*byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
