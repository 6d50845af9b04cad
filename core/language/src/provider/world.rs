//! Everything outside the engine that a provider can see or change.

use std::rc::Rc;

use super::Inventory;
use crate::source::Files;

/// The files, the clock and the source of randomness. Providers have no others, so equal inputs give equal results.
#[derive(Clone)]
pub struct World {
    /// The workspace. What differs from it at the end of a command is reported as written.
    pub files: Files,
    /// RFC 3339.
    pub now: String,
    /// The objects of the pretend cloud.
    pub cloud: Rc<Inventory>,
    random: u64,
}

impl World {
    /// A world whose random values all follow from `seed`.
    pub fn new(files: Files, seed: u64, now: String) -> World {
        World { files, now, cloud: Rc::default(), random: seed }
    }

    /// Makes what follows depend on `salt` too, so that each object gets its own ids whatever came before it.
    pub fn reseed(&mut self, seed: u64, salt: &str) {
        self.random = seed;
        for byte in salt.bytes() {
            self.random = self.random() ^ u64::from(byte);
        }
    }

    /// SplitMix64: the same on every platform, and in no way secret.
    pub fn random(&mut self) -> u64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ (self.random >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Fills `into`, drawing one random number for each byte.
    pub fn random_bytes(&mut self, into: &mut [u8]) {
        into.fill_with(|| self.random() as u8);
    }
}
