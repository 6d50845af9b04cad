//! IP addresses and networks. As in old versions of Go, a leading zero is allowed and is not octal.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};

/// An IPv4 or IPv6 address.
#[derive(Clone, Copy)]
pub struct Address {
    pub bits: u128,
    /// 32 or 128.
    pub width: u32,
}

/// Invariant: the host bits of `first` are zero.
#[derive(Clone, Copy)]
pub struct Network {
    pub first: Address,
    pub length: u32,
}

impl Address {
    /// Reads an IPv4 address, or else an IPv6 one.
    pub fn parse(text: &str) -> Option<Address> {
        match parse_v4(text) {
            Some(bits) => Some(Address { bits, width: 32 }),
            None => Some(Address { bits: parse_v6(text)?, width: 128 }),
        }
    }

    /// Go treats `::ffff:1.2.3.4` as the IPv4 address that it wraps.
    pub fn unwrapped(self) -> Address {
        if self.bits >> 32 == 0xffff { Address { bits: self.bits & ones(32), width: 32 } } else { self }
    }
}

impl Network {
    /// Reads CIDR notation such as `10.0.0.0/16`. Host bits that are set are cleared.
    pub fn parse(text: &str) -> Option<Network> {
        let (address, length) = text.split_once('/')?;
        let address = Address::parse(address)?;
        Some(Network::around(address, number(length, 10, address.width)?))
    }

    /// The network with a prefix of `length` bits that holds `address`.
    pub fn around(address: Address, length: u32) -> Network {
        Network { first: Address { bits: address.bits & !ones(address.width - length), ..address }, length }
    }

    /// How many bits follow the prefix.
    pub fn host_bits(&self) -> u32 {
        self.first.width - self.length
    }

    /// The highest address in the network.
    pub fn last(&self) -> Address {
        Address { bits: self.first.bits | ones(self.host_bits()), ..self.first }
    }

    /// Whether `address` is in the network. IPv4 written inside IPv6 counts as IPv4, on either side.
    pub fn contains(&self, address: Address) -> bool {
        let (network, address) = (self.unwrapped(), address.unwrapped());
        network.first.width == address.width && (network.first.bits..=network.last().bits).contains(&address.bits)
    }

    /// The IPv4 network, if this is one written inside IPv6. Otherwise the same network.
    pub fn unwrapped(&self) -> Network {
        let first = self.first.unwrapped();
        Network { first, length: self.length.saturating_sub(self.first.width - first.width) }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.unwrapped() {
            Address { bits, width: 32 } => Ipv4Addr::from(bits as u32).fmt(out),
            Address { bits, .. } => Ipv6Addr::from(bits).fmt(out),
        }
    }
}

impl fmt::Display for Network {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.first, self.unwrapped().length)
    }
}

/// The number whose lowest `count` bits are set.
pub fn ones(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

fn number(digits: &str, radix: u32, largest: u32) -> Option<u32> {
    u32::from_str_radix(digits, radix).ok().filter(|&value| value <= largest && !digits.starts_with('+'))
}

fn parse_v4(text: &str) -> Option<u128> {
    let mut parts = text.split('.');
    let bits = (0..4).try_fold(0, |bits, _| Some(bits << 8 | u128::from(number(parts.next()?, 10, 255)?)))?;
    parts.next().is_none().then_some(bits)
}

fn parse_v6(text: &str) -> Option<u128> {
    match text.split_once("::") {
        None => groups(text).filter(|&(_, width)| width == 128).map(|(bits, _)| bits),
        Some((head, _)) if head.contains('.') => None,
        Some((head, tail)) => {
            let ((high, high_width), (low, low_width)) = (groups(head)?, groups(tail)?);
            (high_width + low_width < 128).then(|| high.checked_shl(128 - high_width).unwrap_or(0) | low)
        }
    }
}

/// The bits of groups between colons, and how many bits those are. The last may be an IPv4 address.
fn groups(text: &str) -> Option<(u128, u32)> {
    let (mut bits, mut width) = (0, 0);
    let mut parts = text.split(':').filter(|_| !text.is_empty()).peekable();
    while let Some(part) = parts.next() {
        let (value, size) = match parse_v4(part) {
            Some(value) if parts.peek().is_none() => (value, 32),
            _ => (number(part, 16, 0xffff)?.into(), 16),
        };
        (bits, width) = (bits << size | value, Some(width + size).filter(|&width| width <= 128)?);
    }
    Some((bits, width))
}
