//! Arithmetic on IPv4 and IPv6 networks.

use num_bigint::BigInt;

use super::Result;
use super::go::net::{Address, Network, ones};
use super::support::{failure, invalid, shown, whole};
use crate::value::{Number, Type, Value};

crate::functions! {
    /// Gives the address of a numbered host in a network. Host 0 is the network's own address.
    ///
    /// ```tofu
    /// > cidrhost("10.1.2.0/24", 10)
    /// "10.1.2.10"
    /// > cidrhost("10.1.2.0/24", -2)
    /// "10.1.2.254"
    /// ```
    fn cidrhost(
        /// A network in CIDR notation.
        prefix: &str,
        /// The host's number. A negative one counts from the end.
        hostnum: &Number,
    ) -> String {
        let (number, network) = (integer(hostnum)?, parse(prefix).map_err(failure)?);
        let size = BigInt::from(1) << network.host_bits();
        // Only the low 64 bits of a positive number are checked, and as a signed number.
        let (checked, number) = match hostnum.is_negative() {
            true => (-&number - 1, number + &size),
            false => (BigInt::from(low_bits(&number) as i64), number),
        };
        let shift = network.first.width - network.first.unwrapped().width;
        let address = insert(network.first, number << shift).filter(|_| checked < size);
        let no_room = || failure(format!("a /{} network has no room for that host number", network.length));
        Ok(address.ok_or_else(no_room)?.to_string())
    }

    /// Writes the mask of an IPv4 network in dotted form.
    ///
    /// ```tofu
    /// > cidrnetmask("10.0.0.0/20")
    /// "255.255.240.0"
    /// ```
    fn cidrnetmask(
        /// An IPv4 network in CIDR notation.
        prefix: &str,
    ) -> String {
        let network = parse(prefix).map_err(failure)?;
        if network.first.unwrapped().width != 32 {
            return Err(failure("only an IPv4 network has a netmask"));
        }
        Ok(Address { bits: ones(network.first.width) & !ones(network.host_bits()), ..network.first }.to_string())
    }

    /// Splits a network into equal parts and gives one of them.
    ///
    /// ```tofu
    /// > cidrsubnet("10.0.0.0/16", 8, 3)
    /// "10.0.3.0/24"
    /// > cidrsubnet("fd00:1::/56", 8, 255)
    /// "fd00:1:0:ff::/64"
    /// ```
    fn cidrsubnet(
        /// A network in CIDR notation.
        prefix: &str,
        /// How many bits to add to its prefix: 8 turns a /16 into 256 networks of /24.
        newbits: i64,
        /// Which part, from 0.
        netnum: &Number,
    ) -> String {
        let (number, network) = (integer(netnum)?, parse(prefix).map_err(failure)?);
        if newbits > network.host_bits().into() {
            let (length, most) = (network.length, network.host_bits());
            return Err(failure(format!("a /{length} prefix can grow by at most {most} bits")));
        }
        let no_room = || failure(format!("{newbits} new bits are too few for that network number"));
        // Negative numbers get no check of their own in OpenTofu, and give odd results.
        if (0..64).contains(&newbits) && low_bits(&number) >> newbits != 0 {
            return Err(no_room());
        }
        let length = i64::from(network.length).saturating_add(newbits);
        let shift = (i64::from(network.first.width).saturating_sub(length)).min(256);
        let first = insert(network.first, number << shift).ok_or_else(no_room)?;
        Ok(u32::try_from(length).map_or_else(|_| "<nil>".to_owned(), |length| Network { first, length }.to_string()))
    }

    /// Lays out consecutive subnets of the given sizes. Adding a size at the end leaves the others in place.
    ///
    /// ```tofu
    /// > cidrsubnets("10.0.0.0/16", 8, 4, 8)
    /// tolist([
    ///   "10.0.0.0/24",
    ///   "10.0.16.0/20",
    ///   "10.0.32.0/24",
    /// ])
    /// ```
    fn cidrsubnets(
        /// A network in CIDR notation.
        prefix: &str,
        /// For each subnet, how many bits to add to the prefix.
        newbits: &[Value] as Type::Number,
    ) -> Vec<String> {
        let network = parse(prefix).map_err(|why| invalid(0, why))?;
        if !newbits.is_empty() && network.first.unwrapped().width != network.first.width {
            return Err(invalid(1, "an IPv4 network in IPv6 notation cannot be divided"));
        }
        let (most, all) = (network.host_bits().min(32), ones(network.first.width));
        let mut last_used = network.first.bits.wrapping_sub(1) & all;
        let mut subnets = Vec::new();
        for (bits, position) in newbits.iter().zip(1..) {
            let bits = whole(bits).filter(|bits| (1..=most.into()).contains(bits));
            let bits = bits.ok_or_else(|| invalid(position, format!("it must be a whole number from 1 to {most}")))?;
            let length = network.length + bits as u32;
            let start = (last_used | ones(network.first.width - length)).wrapping_add(1) & all;
            let subnet = Network::around(Address { bits: start, ..network.first }, length);
            // OpenTofu takes a start of zero for an overflow, even in `0.0.0.0/0`.
            if start == 0 || !network.contains(subnet.first) {
                return Err(invalid(position, format!("the network has no room left for a /{length}")));
            }
            last_used = subnet.last().bits;
            subnets.push(subnet.to_string());
        }
        Ok(subnets)
    }

    /// Says whether an address, or a whole network, lies inside a network of the same IP version.
    ///
    /// ```tofu
    /// > cidrcontains("10.0.0.0/8", "10.4.0.0/16")
    /// true
    /// > cidrcontains("10.0.0.0/8", "192.168.0.1")
    /// false
    /// ```
    fn cidrcontains(
        /// The outer network, in CIDR notation.
        prefix: &str,
        /// An address or a network.
        inner: &str,
    ) -> bool [nullable] {
        let outer = parse(prefix).map_err(failure)?;
        let single = Address::parse(inner).map(|address| (address, address));
        let ends = single.or_else(|| Network::parse(inner).map(|network| (network.first, network.last())));
        let (first, last) = ends.ok_or_else(|| failure(format!("{} is not an address or a network", shown(inner))))?;
        if first.unwrapped().width != outer.first.unwrapped().width {
            return Err(failure("one is IPv4 and the other is IPv6"));
        }
        Ok(outer.contains(first) && outer.contains(last))
    }
}

fn parse(prefix: &str) -> Result<Network, String> {
    Network::parse(prefix).ok_or_else(|| format!("{} is not in CIDR notation, such as `10.0.0.0/16`", shown(prefix)))
}

fn integer(number: &Number) -> Result<BigInt> {
    number.as_integer().ok_or_else(|| failure("hosts and networks are counted in whole numbers"))
}

fn low_bits(number: &BigInt) -> u64 {
    number.iter_u64_digits().next().unwrap_or(0)
}

/// Sets the bits of `number` in an address, if the result still fits.
fn insert(address: Address, number: BigInt) -> Option<Address> {
    let bits = u128::try_from((number | BigInt::from(address.bits)).magnitude()).ok()?;
    (bits <= ones(address.width)).then_some(Address { bits, ..address })
}
