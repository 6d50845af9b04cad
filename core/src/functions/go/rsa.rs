//! RSA private keys in the forms that Go's SSH package reads, and PKCS #1 v1.5 decryption.
//!
//! It does not run in constant time: key and ciphertext both belong to the person at the keyboard.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use num_bigint::BigUint;

pub struct PrivateKey {
    modulus: BigUint,
    exponent: BigUint,
}

impl PrivateKey {
    /// Reads an unencrypted key in PEM: PKCS #1, PKCS #8 or OpenSSH's own format.
    pub fn parse(pem: &str) -> Option<PrivateKey> {
        let mut lines = pem.lines().map(str::trim_end).skip_while(|line| !line.starts_with("-----BEGIN "));
        let label = lines.next()?.strip_prefix("-----BEGIN ")?;
        let lines: Vec<&str> = lines.collect();
        let end = lines.iter().position(|line| line.strip_prefix("-----END ") == Some(label))?;
        let body: String =
            lines[..end].iter().filter(|line| !line.contains(':')).flat_map(|it| it.split(' ')).collect();
        let bytes = BASE64_STANDARD.decode(body.replace('\t', "")).ok()?;
        match label {
            "RSA PRIVATE KEY-----" => from_pkcs1(&bytes),
            "PRIVATE KEY-----" => from_pkcs8(&bytes),
            "OPENSSH PRIVATE KEY-----" => from_openssh(&bytes),
            _ => None,
        }
    }

    pub fn bits(&self) -> usize {
        self.modulus.bits().max(self.exponent.bits()) as usize
    }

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

const INTEGER: u8 = 2;
const OCTETS: u8 = 4;
const SEQUENCE: u8 = 0x30;
/// The object identifier 1.2.840.113549.1.1.1, with its tag and length.
const RSA_ALGORITHM: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01";

fn from_pkcs1(mut bytes: &[u8]) -> Option<PrivateKey> {
    let mut fields = der(&mut bytes, SEQUENCE)?;
    let [_version, modulus, _public, private] = [(); 4].map(|()| der(&mut fields, INTEGER));
    Some(PrivateKey::new(modulus?, private?))
}

fn from_pkcs8(mut bytes: &[u8]) -> Option<PrivateKey> {
    let mut fields = der(&mut bytes, SEQUENCE)?;
    let [_version, algorithm, key] = [INTEGER, SEQUENCE, OCTETS].map(|tag| der(&mut fields, tag));
    from_pkcs1(key.filter(|_| algorithm.is_some_and(|it| it.starts_with(RSA_ALGORITHM)))?)
}

fn from_openssh(bytes: &[u8]) -> Option<PrivateKey> {
    let mut rest = bytes.strip_prefix(b"openssh-key-v1\0")?;
    let [cipher, _derivation, _options] = [(); 3].map(|()| counted(&mut rest));
    rest = rest.strip_prefix(&1u32.to_be_bytes())?;
    let [_public, private] = [(); 2].map(|()| counted(&mut rest));
    // Eight check bytes come first.
    let mut fields = private?.get(8..)?;
    let [kind, modulus, _public, private] = [(); 4].map(|()| counted(&mut fields));
    (cipher? == b"none" && kind? == b"ssh-rsa").then_some(PrivateKey::new(modulus?, private?))
}

/// The content of the next DER item, which must have this tag.
fn der<'a>(bytes: &mut &'a [u8], tag: u8) -> Option<&'a [u8]> {
    *bytes = bytes.strip_prefix(&[tag])?;
    match usize::from(*bytes.split_off_first()?) {
        short @ ..=0x7f => bytes.split_off(..short),
        long @ 0x81..=0x84 => sized(bytes, long - 0x80),
        _ => None,
    }
}

fn counted<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    sized(bytes, 4)
}

fn sized<'a>(bytes: &mut &'a [u8], length_bytes: usize) -> Option<&'a [u8]> {
    let length = bytes.split_off(..length_bytes)?.iter().fold(0, |length, &byte| length << 8 | usize::from(byte));
    bytes.split_off(..length)
}
