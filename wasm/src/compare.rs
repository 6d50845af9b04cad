//! `memcmp`, eight bytes at a time.
//!
//! Wasm has no instruction for it, and the one that Rust supplies goes byte by byte. Every comparison of two names
//! comes here, which was a seventh of the time of a plan with a large state.

/// Takes the place of the standard one, which is a weak symbol.
///
/// # Safety
///
/// Both must point at `length` readable bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(one: *const u8, other: *const u8, length: usize) -> i32 {
    // Most names that are equal are one shared string.
    if one == other {
        return 0;
    }
    let mut at = 0;
    // SAFETY: each read ends at or before `length`.
    unsafe {
        while length - at >= 8 {
            let differences = one.add(at).cast::<u64>().read_unaligned() ^ other.add(at).cast::<u64>().read_unaligned();
            if differences != 0 {
                // Wasm is little-endian, so the lowest bit that is set lies in the first byte that differs.
                at += differences.trailing_zeros() as usize / 8;
                break;
            }
            at += 8;
        }
        while at < length {
            let difference = i32::from(*one.add(at)) - i32::from(*other.add(at));
            if difference != 0 {
                return difference;
            }
            at += 1;
        }
    }
    0
}
