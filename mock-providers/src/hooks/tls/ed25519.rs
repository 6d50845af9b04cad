//! The public half of an Ed25519 key (RFC 8032, 5.1.5), which unlike other kinds a private key's file does not hold.

use num_bigint::BigUint;

use crate::encoding::sha512;

/// What [`public_half`] costs.
pub const FUEL: usize = 75_000;

/// Derives the public key from the private `seed`.
pub fn public_half(seed: &[u8]) -> Vec<u8> {
    let number = |value: u32| BigUint::from(value);
    let prime = (number(1) << 255) - 19u32;
    let over = |above: &BigUint, below: &BigUint| above * below.modpow(&(&prime - 2u32), &prime) % &prime;
    let curve = over(&(&prime - 121_665u32), &number(121_666));
    // The twisted Edwards addition law, in projective coordinates. It also doubles.
    let add = |[x1, y1, z1]: &[BigUint; 3], [x2, y2, z2]: &[BigUint; 3]| {
        let [xx, yy, zz] = [x1 * x2, y1 * y2, z1 * z2].map(|product| product % &prime);
        let (square, twist): (BigUint, BigUint) = (&zz * &zz % &prime, &curve * &xx * &yy % &prime);
        let (less, more) = (&square + &prime - &twist, square + twist);
        [&zz * &less * (x1 * y2 + y1 * x2), zz * &more * (xx + yy), less * more].map(|part: BigUint| part % &prime)
    };
    let base_x = b"216936d3cd6e53fec0a4e231fdd6dc5c692cc7609525a7b2c9562d608f25d51a";
    let base = [BigUint::parse_bytes(base_x, 16).unwrap_or_default(), over(&number(4), &number(5)), number(1)];

    let digest = sha512(seed);
    let mut point = base.clone();
    for bit in (0..254).rev() {
        point = add(&point, &point);
        if bit >= 3 && digest[bit / 8] >> (bit % 8) & 1 == 1 {
            point = add(&point, &base);
        }
    }
    let [x, y, z] = point;
    let mut encoded = over(&y, &z).to_bytes_le();
    encoded.resize(32, 0);
    encoded[31] |= u8::from(over(&x, &z).bit(0)) << 7;
    encoded
}
