//! Compresses to the very bytes that Go's default level gives when it is closed.
//!
//! Any valid stream would decompress alike, but these bytes end up in plans and are compared with
//! state, so the choice of matches, blocks and codes has to be the same.

use crate::order::Order;
use std::ops::Range;

/// With `flushed`, the writer is flushed before it is closed, which adds an empty block.
pub fn gzip(input: &[u8], flushed: bool) -> Vec<u8> {
    let trailer = [crc32(input), input.len() as u32].map(u32::to_le_bytes).concat();
    [&b"\x1f\x8b\x08\0\0\0\0\0\0\xff"[..], &compress(input, 128, flushed), &trailer].concat()
}

/// Go's `archive/zip` works one level below the default.
pub fn deflate_for_zip(input: &[u8]) -> Vec<u8> {
    compress(input, 32, false)
}

/// The checksum of gzip and zip.
pub fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    !bytes.iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

fn compress(input: &[u8], effort: usize, flushed: bool) -> Vec<u8> {
    let mut out = Bits::default();
    let mut finder =
        Finder { input, effort, newest: vec![0; 1 << HASH_BITS], older: vec![0; input.len()], indexed: 0, base: 0 };
    let (mut tokens, mut block_start, mut at) = (Vec::new(), 0, 0);
    let mut here = finder.longest(0);
    while at < input.len() {
        // A short match gives way to a longer one that starts a byte later.
        let length = here.map_or(0, |found| found.length);
        let next = if length < LAZY_BELOW { finder.longest(at + 1) } else { None };
        match here.filter(|_| next.is_none_or(|next| next.length <= length)) {
            Some(found) => {
                tokens.push(Token::copy(found));
                at += length;
                here = finder.longest(at);
            }
            None => {
                tokens.push(Token { symbol: Coded::plain(input[at].into()), distance: None });
                at += 1;
                here = next;
            }
        }
        if tokens.len() == BLOCK_TOKENS || at == input.len() {
            let raw = Some(&input[block_start..at]).filter(|raw| block_start >= finder.base && raw.len() <= 0xffff);
            write_block(&mut out, std::mem::take(&mut tokens), raw);
            block_start = at;
        }
    }
    if flushed {
        out.stored(&[], false);
    }
    out.stored(&[], true);
    out.bytes
}

const WINDOW: usize = 1 << 15;
const HASH_BITS: u32 = 17;
const SHORTEST: usize = 4;
const LONGEST: usize = 258;
const LAZY_BELOW: usize = 16;
const BLOCK_TOKENS: usize = 1 << 14;
const END_OF_BLOCK: usize = 256;
/// RFC 1951, section 3.2.7.
const LENGTH_CODE_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

#[derive(Clone, Copy)]
struct Match {
    length: usize,
    distance: usize,
}

/// Chains of earlier places whose four bytes hash alike. A place is stored plus one.
struct Finder<'a> {
    input: &'a [u8],
    /// Both how many places to try, and the length at which a match is good enough.
    effort: usize,
    newest: Vec<u32>,
    older: Vec<u32>,
    indexed: usize,
    /// Go holds two windows of input at a time, and forgets what lies before them.
    base: usize,
}

impl Finder<'_> {
    fn longest(&mut self, at: usize) -> Option<Match> {
        let wanted = self.input.get(at..).filter(|rest| rest.len() >= SHORTEST)?;
        let wanted = &wanted[..wanted.len().min(LONGEST)];
        while self.indexed <= at {
            let word = u32::from_be_bytes(*self.input[self.indexed..].first_chunk()?);
            let newest = &mut self.newest[(word.wrapping_mul(0x1e35_a7bd) >> (32 - HASH_BITS)) as usize];
            self.older[self.indexed] = std::mem::replace(newest, self.indexed as u32 + 1);
            self.indexed += 1;
        }
        if self.input.len().min(at + SHORTEST + LONGEST) > self.base + 2 * WINDOW {
            self.base += WINDOW;
        }
        let earlier = |&place: &usize| (self.older[place] as usize).checked_sub(1);
        let in_reach = |&place: &usize| place >= self.base && at - place <= WINDOW;
        let mut best: Option<Match> = None;
        for place in std::iter::successors(earlier(&at), earlier).take(self.effort).take_while(in_reach) {
            let length = wanted.iter().zip(&self.input[place..]).take_while(|(a, b)| a == b).count();
            let worthwhile = length > SHORTEST || (length == SHORTEST && at - place <= 4096);
            if worthwhile && best.is_none_or(|best| length > best.length) {
                best = Some(Match { length, distance: at - place });
                if length >= self.effort.min(wanted.len()) {
                    break;
                }
            }
        }
        best
    }
}

/// A symbol of some alphabet and the plain bits that follow it.
#[derive(Clone, Copy)]
struct Coded {
    symbol: usize,
    extra: usize,
    extra_bits: u32,
}

impl Coded {
    fn plain(symbol: usize) -> Coded {
        Coded { symbol, extra: 0, extra_bits: 0 }
    }

    /// Lengths and distances fall in buckets that double in width every `2^steps` symbols.
    fn bucket(first_symbol: usize, value: usize, steps: u32) -> Coded {
        let extra_bits = value.max(1).ilog2().saturating_sub(steps);
        let symbol = first_symbol + ((extra_bits as usize) << steps) + (value >> extra_bits);
        Coded { symbol, extra: value & ((1 << extra_bits) - 1), extra_bits }
    }
}

struct Token {
    symbol: Coded,
    distance: Option<Coded>,
}

impl Token {
    fn copy(found: Match) -> Token {
        let symbol = if found.length == LONGEST { Coded::plain(285) } else { Coded::bucket(257, found.length - 3, 2) };
        Token { symbol, distance: Some(Coded::bucket(0, found.distance - 1, 1)) }
    }
}

/// Writes whichever of the three kinds of block is shortest.
fn write_block(out: &mut Bits, mut tokens: Vec<Token>, raw: Option<&[u8]>) {
    tokens.push(Token { symbol: Coded::plain(END_OF_BLOCK), distance: None });
    let symbols: Vec<Coded> = tokens.iter().map(|token| token.symbol).collect();
    let mut distances: Vec<Coded> = tokens.iter().filter_map(|token| token.distance).collect();
    if distances.is_empty() {
        distances.push(Coded::plain(0));
    }
    let spans: [(Range<usize>, u8); 4] = [(0..144, 8), (144..256, 9), (256..280, 7), (280..288, 8)];
    let fixed_lengths = spans.into_iter().flat_map(|(span, length)| span.map(move |_| length)).collect();
    let fixed = [Code::new(fixed_lengths), Code::new(vec![5; 30])];
    let fitted = [Code::fitted(&symbols, 15), Code::fitted(&distances, 15)];
    let header = run_lengths(&[&fitted[0].lengths[..], &fitted[1].lengths].concat());
    let header_code = Code::fitted(&header, 7);
    let mut listed = LENGTH_CODE_ORDER.map(|symbol| header_code.lengths.get(symbol).copied().unwrap_or(0)).to_vec();
    while listed.len() > 4 && listed.last() == Some(&0) {
        listed.pop();
    }
    let cost = |codes: &[Code; 2]| 3 + codes[0].cost(&symbols) + codes[1].cost(&distances);
    let (fixed_cost, fitted_cost) = (cost(&fixed), cost(&fitted) + 14 + 3 * listed.len() + header_code.cost(&header));
    if let Some(raw) = raw.filter(|raw| (raw.len() + 5) * 8 < fixed_cost.min(fitted_cost)) {
        return out.stored(raw, false);
    }
    let codes = if fitted_cost < fixed_cost {
        out.put(0b100, 3);
        out.put(fitted[0].lengths.len() - 257, 5);
        out.put(fitted[1].lengths.len() - 1, 5);
        out.put(listed.len() - 4, 4);
        listed.iter().for_each(|&length| out.put(length.into(), 3));
        header.iter().for_each(|&item| header_code.write(item, out));
        fitted
    } else {
        out.put(0b010, 3);
        fixed
    };
    for token in tokens {
        codes[0].write(token.symbol, out);
        token.distance.into_iter().for_each(|distance| codes[1].write(distance, out));
    }
}

fn run_lengths(lengths: &[u8]) -> Vec<Coded> {
    let mut items = Vec::new();
    for run in lengths.chunk_by(|a, b| a == b) {
        let (length, mut left) = (usize::from(run[0]), run.len());
        while left > 0 {
            let (symbol, least, most, extra_bits) = match (length, left) {
                (0, 11..) => (18, 11, 138, 7),
                (0, 3..) => (17, 3, 10, 3),
                (_, 3..) if left < run.len() => (16, 3, 6, 2),
                _ => (length, 1, 1, 0),
            };
            items.push(Coded { symbol, extra: left.min(most) - least, extra_bits });
            left -= left.min(most);
        }
    }
    items
}

/// A canonical Huffman code.
struct Code {
    lengths: Vec<u8>,
    words: Vec<u16>,
}

impl Code {
    fn new(lengths: Vec<u8>) -> Code {
        let (mut words, mut next) = (vec![0; lengths.len()], 0u32);
        for length in 1..=15 {
            for symbol in (0..lengths.len()).filter(|&symbol| lengths[symbol] == length) {
                words[symbol] = (next.reverse_bits() >> (32 - length)) as u16;
                next += 1;
            }
            next <<= 1;
        }
        Code { lengths, words }
    }

    /// The best code of bounded length, by package-merge. On a tie a package goes before a leaf.
    fn fitted(items: &[Coded], longest: usize) -> Code {
        let mut counts = vec![0; items.iter().map(|item| item.symbol + 1).max().unwrap_or(0)];
        items.iter().for_each(|item| counts[item.symbol] += 1);
        let mut leaves: Vec<(usize, usize)> = counts.iter().copied().zip(0..).filter(|leaf| leaf.0 > 0).collect();
        leaves.order();
        // Each row holds weights, with 1 for a leaf and 0 for a package.
        let mut rows: Vec<Vec<(usize, usize)>> = Vec::new();
        for _ in 0..longest.min(leaves.len() - 1).max(1) {
            let packages =
                rows.last().into_iter().flat_map(|row| row.chunks_exact(2)).map(|pair| (pair[0].0 + pair[1].0, 0));
            let mut row: Vec<_> = packages.chain(leaves.iter().map(|leaf| (leaf.0, 1))).collect();
            row.order();
            rows.push(row);
        }
        let (mut lengths, mut taken) = (vec![0; counts.len()], (2 * leaves.len() - 2).max(1));
        for row in rows.iter().rev() {
            let taken_leaves: usize = row[..taken].iter().map(|item| item.1).sum();
            leaves[..taken_leaves].iter().for_each(|leaf| lengths[leaf.1] += 1);
            taken = 2 * (taken - taken_leaves);
        }
        Code::new(lengths)
    }

    fn cost(&self, items: &[Coded]) -> usize {
        items.iter().map(|item| usize::from(self.lengths[item.symbol]) + item.extra_bits as usize).sum()
    }

    fn write(&self, item: Coded, out: &mut Bits) {
        out.put(self.words[item.symbol].into(), self.lengths[item.symbol].into());
        out.put(item.extra, item.extra_bits);
    }
}

#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    pending: usize,
    count: u32,
}

impl Bits {
    fn put(&mut self, value: usize, count: u32) {
        self.pending |= value << self.count;
        self.count += count;
        while self.count >= 8 {
            self.bytes.push(self.pending as u8);
            (self.pending, self.count) = (self.pending >> 8, self.count - 8);
        }
    }

    fn stored(&mut self, raw: &[u8], last: bool) {
        self.put(last.into(), 3);
        self.put(0, (8 - self.count) % 8);
        self.put(raw.len(), 16);
        self.put(raw.len() ^ 0xffff, 16);
        self.bytes.extend_from_slice(raw);
    }
}
