//! The allocator: talc, with memory that grows by an eighth at a time.
//!
//! V8 may collect all of its garbage each time that wasm memory grows. Page by page, as both talc and the default
//! allocator would grow it, that takes longer than a big plan does.

use std::alloc::Layout;
use std::arch::wasm32::memory_grow;
use std::ptr::{NonNull, with_exposed_provenance_mut};

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE: usize = 1 << 16;

#[global_allocator]
static ALLOCATOR: TalcSyncCell<Growing, WasmBinning> = TalcSyncCell::new_wasm(Growing { end: None });

#[derive(Debug)]
struct Growing {
    /// The end of the heap. `None` before the first allocation.
    end: Option<NonNull<u8>>,
}

// SAFETY: `acquire` allocates nothing, and gives `Ok` only after it has added memory.
unsafe impl Source for Growing {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // The extra page holds the allocator's own records.
        let needed = layout.size().saturating_add(layout.align()).div_ceil(PAGE) + 1;
        let present = talc.source.end.map_or(0, |end| end.addr().get() / PAGE);
        let grow = |pages| Some((memory_grow::<0>(pages), pages)).filter(|(first, _)| *first != usize::MAX);
        let (first, pages) = grow(needed.max(present / 8)).or_else(|| grow(needed)).ok_or(())?;
        let start = with_exposed_provenance_mut::<u8>(first * PAGE);
        // The last page of the address space has no end to point at.
        let bytes = (pages * PAGE).min(usize::MAX - start.addr());
        // SAFETY: the pages are new, so nothing else uses them, and `end` is what talc gave for its own heap.
        talc.source.end = Some(match talc.source.end {
            Some(end) if end.as_ptr() == start => unsafe { talc.extend(end, start.wrapping_add(bytes)) },
            _ => unsafe { talc.claim(start, bytes) }.ok_or(())?,
        });
        Ok(())
    }
}
