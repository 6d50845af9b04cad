//! Dice for the types that take a `seed`. With one, the real provider's result is repeatable, so ours must be the
//! same: that of Go's `math/rand`, an additive lagged Fibonacci generator.

use std::collections::VecDeque;
use std::iter::successors;
use std::sync::LazyLock;

use planpad_language::provider::World;

/// A source of random numbers: the world's, or Go's generator started from a seed.
pub enum Dice<'a> {
    Unseeded(&'a mut World),
    /// The last [`LONG_LAG`] terms, oldest first.
    Seeded(VecDeque<u64>),
}

impl Dice<'_> {
    /// An empty `seed` means none, and the numbers come from `world`.
    pub fn new<'a>(world: &'a mut World, seed: &str) -> Dice<'a> {
        if seed.is_empty() {
            return Dice::Unseeded(world);
        }
        let start = match (crc64(seed.as_bytes()) as i64).rem_euclid(MODULUS as i64) {
            0 => 89_482_311,
            start => start as u64,
        };
        Dice::Seeded(spread(start, 20).iter().zip(WARMED.iter()).map(|(word, warmed)| word ^ warmed).collect())
    }

    /// `bound` is not zero. Draws that would favour small results are thrown away.
    pub fn below(&mut self, bound: u64) -> u64 {
        let bits = if bound < 1 << 31 { 31 } else { 63 };
        let fair = (1 << bits) - (1 << bits) % bound;
        loop {
            let draw = (self.next() << 1) >> (64 - bits);
            if draw < fair {
                return draw % bound;
            }
        }
    }

    /// The numbers below `length`, shuffled.
    pub fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..length).collect();
        (0..length).for_each(|at| order.swap(at, self.below(at as u64 + 1) as usize));
        order
    }

    fn next(&mut self) -> u64 {
        match self {
            Dice::Unseeded(world) => world.random(),
            Dice::Seeded(terms) => {
                let term = terms[0].wrapping_add(terms[GAP]);
                terms.pop_front();
                terms.push_back(term);
                term
            }
        }
    }
}

/// Each term is the sum of the one this far back and the one [`GAP`] after that.
const LONG_LAG: usize = 607;
const GAP: usize = 334;
const MODULUS: u64 = (1 << 31) - 1;
const WARM_UP: u64 = 7_800_000_000_000;

/// What every seed is mixed with: the terms after [`WARM_UP`] steps from the seed 1. Go ships them as a table.
/// The recurrence is linear, so they follow from a power of x modulo its polynomial, in a few milliseconds.
static WARMED: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let mut power = vec![1];
    for bit in (0..=WARM_UP.ilog2()).rev() {
        power = squared(&power, (WARM_UP >> bit & 1) as usize);
    }
    let mut terms = spread(1, 10);
    (0..LONG_LAG).for_each(|at| terms.push(terms[at].wrapping_add(terms[at + GAP])));
    let term =
        |at: usize| power.iter().zip(&terms[at..]).fold(0, |sum: u64, (a, b)| sum.wrapping_add(a.wrapping_mul(*b)));
    let mut warmed: Vec<u64> = (0..LONG_LAG).map(term).collect();
    // Go keeps the terms in a ring, and reads its table from the ring's start and not from the oldest term.
    warmed.rotate_right((WARM_UP % LONG_LAG as u64) as usize);
    warmed
});

/// The square of a polynomial times x to the `shift`, reduced by x^LONG_LAG = x^GAP + 1.
fn squared(polynomial: &[u64], shift: usize) -> Vec<u64> {
    let mut product = vec![0u64; 2 * polynomial.len()];
    for (at, a) in polynomial.iter().enumerate() {
        let into = product[at + shift..].iter_mut();
        into.zip(polynomial).for_each(|(sum, b)| *sum = sum.wrapping_add(a.wrapping_mul(*b)));
    }
    for high in (LONG_LAG..product.len()).rev() {
        for low in [high - LONG_LAG, high - LONG_LAG + GAP] {
            product[low] = product[low].wrapping_add(product[high]);
        }
    }
    product.truncate(LONG_LAG);
    product
}

/// Terms from a Lehmer generator, oldest first. Each is three draws, `shift` bits apart.
fn spread(seed: u64, shift: u32) -> Vec<u64> {
    let draws: Vec<u64> = successors(Some(seed), |x| Some(x * 48_271 % MODULUS)).skip(21).take(3 * LONG_LAG).collect();
    let mut terms: Vec<u64> = draws.chunks(3).map(|three| three.iter().fold(0, |term, x| term << shift ^ x)).collect();
    terms.rotate_left(GAP);
    terms.reverse();
    terms
}

/// With the ISO polynomial.
fn crc64(bytes: &[u8]) -> u64 {
    let step = |crc: u64, _| crc >> 1 ^ ((crc & 1) * 0xd800_0000_0000_0000);
    !bytes.iter().fold(u64::MAX, |crc, &byte| (0..8).fold(crc ^ u64::from(byte), step))
}
