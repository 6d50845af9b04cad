//! The allocator: talc, with small blocks reused as they are, and memory that grows by an eighth at a time.
//!
//! A plan frees and allocates millions of small blocks, of few sizes. Talc would merge each with its neighbours, and then
//! split it off again. Only a few are kept: reusing all of them scatters what is built together, which is slower still.
//!
//! V8 may collect all of its garbage each time that wasm memory grows. Page by page, as both talc and the default
//! allocator would grow it, that takes longer than a big plan does.

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::memory_grow;
use std::ptr::{NonNull, null_mut, with_exposed_provenance_mut};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE: usize = 1 << 16;

/// A small block's size is a multiple of this, and so is its address.
const STEP: usize = 8;
const SIZES: usize = 64;
/// How many spare blocks of one size are kept.
const KEPT: usize = 32;

#[global_allocator]
static ALLOCATOR: Reusing = Reusing;
static HEAP: TalcSyncCell<Growing, WasmBinning> = TalcSyncCell::new_wasm(Growing { end: None, pages: 0 });
static SPARE: [Spare; SIZES] =
    [const { Spare { last: AtomicPtr::new(null_mut()), count: AtomicUsize::new(0) } }; SIZES];

/// The spare blocks of one size. Each starts with a pointer to the one that was freed before it.
struct Spare {
    last: AtomicPtr<u8>,
    count: AtomicUsize,
}

struct Reusing;

/// The position in [`SPARE`], for a small block.
fn size_class(layout: Layout) -> Option<usize> {
    let class = layout.size().wrapping_sub(1) / STEP;
    (class < SIZES && layout.align() <= STEP).then_some(class)
}

/// What talc is told of a small block.
fn rounded(class: usize) -> Layout {
    // SAFETY: `STEP` is a power of two, and the size is small.
    unsafe { Layout::from_size_align_unchecked((class + 1) * STEP, STEP) }
}

fn take_spare(class: usize) -> Option<*mut u8> {
    let block = NonNull::new(SPARE[class].last.load(Relaxed))?;
    SPARE[class].count.fetch_sub(1, Relaxed);
    // SAFETY: nothing else uses a spare block, and `dealloc` has written the pointer.
    SPARE[class].last.store(unsafe { block.cast::<*mut u8>().read() }, Relaxed);
    Some(block.as_ptr())
}

// SAFETY: there is one thread, and talc always gets the layout that it gave a block out with.
unsafe impl GlobalAlloc for Reusing {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = size_class(layout);
        // SAFETY: neither layout is empty.
        class.and_then(take_spare).unwrap_or_else(|| unsafe { HEAP.alloc(class.map_or(layout, rounded)) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller has done with the block, which has the size and the alignment for a pointer if it is small.
        match size_class(layout) {
            Some(class) if SPARE[class].count.load(Relaxed) < KEPT => {
                SPARE[class].count.fetch_add(1, Relaxed);
                unsafe { block.cast::<*mut u8>().write(SPARE[class].last.swap(block, Relaxed)) }
            }
            class => unsafe { HEAP.dealloc(block, class.map_or(layout, rounded)) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the new size, and the copy stays within both blocks.
        unsafe {
            let new = Layout::from_size_align_unchecked(size, old.align());
            match (size_class(old), size_class(new)) {
                (None, None) => HEAP.realloc(block, old, size),
                (from, to) if from == to => block,
                _ => {
                    let moved = self.alloc(new);
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, size.min(old.size()));
                        self.dealloc(block, old);
                    }
                    moved
                }
            }
        }
    }
}

#[derive(Debug)]
struct Growing {
    /// The end of the heap. `None` before the first allocation.
    end: Option<NonNull<u8>>,
    /// The heap's size. The rest of the memory is mostly the stack.
    pages: usize,
}

// SAFETY: `acquire` allocates nothing, and gives `Ok` only after it has added memory.
unsafe impl Source for Growing {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // The extra page holds the allocator's own records.
        let needed = layout.size().saturating_add(layout.align()).div_ceil(PAGE) + 1;
        let present = talc.source.end.map_or(0, |end| end.addr().get() / PAGE);
        let grow = |pages| Some((memory_grow::<0>(pages), pages)).filter(|(first, _)| *first != usize::MAX);
        let step = (present / 8).min(talc.source.pages);
        let (first, pages) = grow(needed.max(step)).or_else(|| grow(needed)).ok_or(())?;
        talc.source.pages += pages;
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
