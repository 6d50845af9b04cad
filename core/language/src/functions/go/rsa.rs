//! RSA private keys in the forms that Go's SSH package reads, and PKCS #1 v1.5 decryption.
//!
//! It does not run in constant time: key and ciphertext both belong to the person at the keyboard.

use num_bigint::BigUint;

use super::der::{self, INTEGER, OCTETS, Reader, SEQUENCE, take_counted};

/// The two numbers that decryption needs. `exponent` is the private one.
pub struct PrivateKey {
    modulus: BigUint,
    exponent: BigUint,
}

impl PrivateKey {
    /// Reads an unencrypted key in PEM: PKCS #1, PKCS #8 or OpenSSH's own format.
    pub fn parse(pem: &str) -> Option<PrivateKey> {
        let (label, bytes) = der::from_pem(pem)?;
        match label {
            "RSA PRIVATE KEY" => from_pkcs1(&bytes),
            "PRIVATE KEY" => from_pkcs8(&bytes),
            "OPENSSH PRIVATE KEY" => from_openssh(&bytes),
            _ => None,
        }
    }

    /// The size of the larger of its two numbers.
    pub fn bits(&self) -> usize {
        self.modulus.bits().max(self.exponent.bits()) as usize
    }

    /// The message without its padding. `None` if the key is too short, or the ciphertext or its padding is invalid.
    pub fn decrypt(&self, ciphertext: &[u8]) -> Option<Vec<u8>> {
        let (number, size) = (BigUint::from_bytes_be(ciphertext), self.modulus.bits().div_ceil(8) as usize);
        // Go refuses keys shorter than this.
        if self.modulus.bits() < 1024 || ciphertext.len() > size || number >= self.modulus {
            return None;
        }
        // The padding is a zero, which the number drops, a 2, at least eight other bytes and a zero.
        let padded = number.modpow(&self.exponent, &self.modulus).to_bytes_be();
        let end = padded.iter().position(|&byte| byte == 0)?;
        (padded.len() == size - 1 && padded[0] == 2 && end > 8).then(|| padded[end + 1..].to_vec())
    }

    fn new(modulus: &[u8], exponent: &[u8]) -> PrivateKey {
        PrivateKey { modulus: BigUint::from_bytes_be(modulus), exponent: BigUint::from_bytes_be(exponent) }
    }
}

/// The object identifier 1.2.840.113549.1.1.1, with its tag and length.
const RSA_ALGORITHM: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01";

fn from_pkcs1(bytes: &[u8]) -> Option<PrivateKey> {
    let mut fields = Reader(bytes).open(SEQUENCE)?;
    let [_version, modulus, _public, private] = [(); 4].map(|()| fields.take(INTEGER));
    Some(PrivateKey::new(modulus?, private?))
}

fn from_pkcs8(bytes: &[u8]) -> Option<PrivateKey> {
    let mut fields = Reader(bytes).open(SEQUENCE)?;
    let [_version, algorithm, key] = [INTEGER, SEQUENCE, OCTETS].map(|tag| fields.take(tag));
    from_pkcs1(key.filter(|_| algorithm.is_some_and(|identifier| identifier.starts_with(RSA_ALGORITHM)))?)
}

fn from_openssh(bytes: &[u8]) -> Option<PrivateKey> {
    let mut rest = bytes.strip_prefix(b"openssh-key-v1\0")?;
    let [cipher, _derivation, _options] = [(); 3].map(|()| take_counted(&mut rest));
    rest = rest.strip_prefix(&1u32.to_be_bytes())?;
    let [_public, private] = [(); 2].map(|()| take_counted(&mut rest));
    // Eight check bytes come first.
    let mut fields = private?.get(8..)?;
    let [kind, modulus, _public, private] = [(); 4].map(|()| take_counted(&mut fields));
    (cipher? == b"none" && kind? == b"ssh-rsa").then_some(PrivateKey::new(modulus?, private?))
}
