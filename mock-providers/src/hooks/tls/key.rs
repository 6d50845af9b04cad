//! Keys in the forms that the provider reads and writes.
//!
//! Invariant: a key made here has the structure of a real one, but its secret numbers are filler that reads `FAKE`
//! in the PEM text, and sign nothing. The public half of a real key is found exactly.

use planpad_language::provider::World;

use super::der::{self, INTEGER, NULL, OCTETS, OID, Reader, SEQUENCE, TAGGED, integer, item, sequence, take_counted};
use super::ed25519;
use crate::encoding::BASE64;

/// The kind of a key.
#[derive(Clone, Copy, PartialEq)]
pub enum Algorithm {
    Rsa,
    Ecdsa(&'static Curve),
    Ed25519,
}

/// An elliptic curve for ECDSA.
#[derive(PartialEq)]
pub struct Curve {
    pub bits: usize,
    oid: &'static [u8],
}

/// A public key, which can be written in each of the provider's forms.
#[derive(PartialEq)]
pub struct PublicKey {
    pub algorithm: Algorithm,
    /// As a certificate holds it.
    bytes: Vec<u8>,
}

/// A private key with its public half.
pub struct PrivateKey {
    pub public: PublicKey,
    secret: Vec<u8>,
}

pub const CURVES: [Curve; 4] = [
    Curve { bits: 224, oid: b"\x2b\x81\x04\x00\x21" },
    Curve { bits: 256, oid: b"\x2a\x86\x48\xce\x3d\x03\x01\x07" },
    Curve { bits: 384, oid: b"\x2b\x81\x04\x00\x22" },
    Curve { bits: 521, oid: b"\x2b\x81\x04\x00\x23" },
];
pub const RSA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01";
pub const ECDSA: &[u8] = b"\x2a\x86\x48\xce\x3d\x02\x01";
pub const ED25519: &[u8] = b"\x2b\x65\x70";

const OPENSSH_MAGIC: &[u8] = b"openssh-key-v1\0";
const RSA_EXPONENT: [u8; 3] = [1, 0, 1];

/// A few random bytes, then ones whose Base64 has `FAKE` in it wherever they start.
pub fn filler(world: &mut World, length: usize) -> Vec<u8> {
    let start = (world.random() | 1 << 63).to_be_bytes();
    start.into_iter().chain(b"\x14\x02\x84\x14\x02\x84\x00".iter().copied().cycle()).take(length).collect()
}

impl Algorithm {
    /// The name as the `algorithm` argument spells it.
    pub fn name(self) -> &'static str {
        match self {
            Algorithm::Rsa => "RSA",
            Algorithm::Ecdsa(_) => "ECDSA",
            Algorithm::Ed25519 => "ED25519",
        }
    }

    fn read(mut fields: Reader) -> Option<Algorithm> {
        match fields.take(OID)? {
            RSA => Some(Algorithm::Rsa),
            ECDSA => Algorithm::on_curve(fields),
            ED25519 => Some(Algorithm::Ed25519),
            _ => None,
        }
    }

    fn on_curve(mut fields: Reader) -> Option<Algorithm> {
        let oid = fields.take(OID)?;
        CURVES.iter().find(|curve| curve.oid == oid).map(Algorithm::Ecdsa)
    }

    fn der(self) -> Vec<u8> {
        match self {
            Algorithm::Rsa => sequence(&[&item(OID, RSA), &[NULL, 0]]),
            Algorithm::Ecdsa(curve) => sequence(&[&item(OID, ECDSA), &item(OID, curve.oid)]),
            Algorithm::Ed25519 => sequence(&[&item(OID, ED25519)]),
        }
    }

    /// SSH has no name for P-224.
    fn ssh_name(self) -> Option<String> {
        match self {
            Algorithm::Rsa => Some("ssh-rsa".into()),
            Algorithm::Ecdsa(curve) => (curve.bits > 224).then(|| format!("ecdsa-sha2-nistp{}", curve.bits)),
            Algorithm::Ed25519 => Some("ssh-ed25519".into()),
        }
    }
}

impl PublicKey {
    /// From the fields of a SubjectPublicKeyInfo.
    pub fn read(mut fields: Reader) -> Option<PublicKey> {
        Some(PublicKey { algorithm: Algorithm::read(fields.open(SEQUENCE)?)?, bytes: fields.bits()?.to_vec() })
    }

    /// From a private key in PKCS #1, SEC 1 or PKCS #8 form.
    pub fn of_private(pem: &str) -> Option<PublicKey> {
        let (label, bytes) = der::from_pem(pem)?;
        match label {
            "RSA PRIVATE KEY" => PublicKey::of_rsa(&bytes),
            "EC PRIVATE KEY" => PublicKey::of_ecdsa(&bytes, None),
            "PRIVATE KEY" => {
                let mut fields = Reader(&bytes).open(SEQUENCE)?;
                fields.take(INTEGER)?;
                match (Algorithm::read(fields.open(SEQUENCE)?)?, fields.take(OCTETS)?) {
                    (Algorithm::Rsa, key) => PublicKey::of_rsa(key),
                    (Algorithm::Ed25519, key) => {
                        Reader(key).take(OCTETS).filter(|seed| seed.len() == 32).map(Self::of_seed)
                    }
                    (algorithm, key) => PublicKey::of_ecdsa(key, Some(algorithm)),
                }
            }
            _ => None,
        }
    }

    /// From a private key in OpenSSH's form, which must not be encrypted.
    pub fn of_openssh(pem: &str) -> Option<PublicKey> {
        let (_, bytes) = der::from_pem(pem).filter(|(label, _)| *label == "OPENSSH PRIVATE KEY")?;
        let mut rest = bytes.strip_prefix(OPENSSH_MAGIC)?;
        let [cipher, _derivation, _options] = [(); 3].map(|()| take_counted(&mut rest));
        rest = rest.strip_prefix(&1u32.to_be_bytes()).filter(|_| cipher == Some(b"none"))?;
        let mut fields = take_counted(&mut rest)?;
        let [name, first, second] = [(); 3].map(|()| take_counted(&mut fields));
        let mut algorithms = CURVES.iter().map(Algorithm::Ecdsa).chain([Algorithm::Rsa, Algorithm::Ed25519]);
        let name = str::from_utf8(name?).ok()?;
        let algorithm = algorithms.find(|algorithm| algorithm.ssh_name().as_deref() == Some(name))?;
        let bytes = match algorithm {
            Algorithm::Rsa => sequence(&[&integer(second?), &integer(first?)]),
            Algorithm::Ecdsa(_) => second?.to_vec(),
            Algorithm::Ed25519 => first?.to_vec(),
        };
        Some(PublicKey { algorithm, bytes })
    }

    /// The key's DER, as a SubjectPublicKeyInfo.
    pub fn der(&self) -> Vec<u8> {
        sequence(&[&self.algorithm.der(), &der::bits(&self.bytes)])
    }

    /// The bytes that SSH fingerprints, and the line for `authorized_keys`.
    pub fn ssh(&self) -> Option<(Vec<u8>, String)> {
        let name = self.algorithm.ssh_name()?;
        let fields = match self.algorithm {
            Algorithm::Rsa => self.rsa_numbers().map(|[modulus, exponent]| counted(&[exponent, modulus]))?,
            Algorithm::Ecdsa(curve) => counted(&[format!("nistp{}", curve.bits).as_bytes(), &self.bytes]),
            Algorithm::Ed25519 => counted(&[&self.bytes]),
        };
        let wire = [counted(&[name.as_bytes()]), fields].concat();
        let line = format!("{name} {}\n", BASE64.encode(&wire));
        Some((wire, line))
    }

    fn rsa_numbers(&self) -> Option<[&[u8]; 2]> {
        let mut fields = Reader(&self.bytes).open(SEQUENCE)?;
        Some([fields.take(INTEGER)?, fields.take(INTEGER)?])
    }

    fn of_rsa(key: &[u8]) -> Option<PublicKey> {
        let mut fields = Reader(key).open(SEQUENCE)?;
        let [_version, modulus, exponent, secret] = [(); 4].map(|()| fields.take(INTEGER));
        secret?;
        Some(PublicKey { algorithm: Algorithm::Rsa, bytes: sequence(&[&integer(modulus?), &integer(exponent?)]) })
    }

    fn of_ecdsa(key: &[u8], known: Option<Algorithm>) -> Option<PublicKey> {
        let mut fields = Reader(key).open(SEQUENCE)?;
        fields.take(INTEGER).and(fields.take(OCTETS))?;
        let algorithm = known.or(fields.open(TAGGED).and_then(Algorithm::on_curve))?;
        Some(PublicKey { algorithm, bytes: fields.open(TAGGED + 1)?.bits()?.to_vec() })
    }

    fn of_seed(seed: &[u8]) -> PublicKey {
        PublicKey { algorithm: Algorithm::Ed25519, bytes: ed25519::public_half(seed) }
    }
}

impl PrivateKey {
    /// A key of the right form and size, filled with the world's random bytes. It is not fit for real use.
    pub fn fake(world: &mut World, algorithm: Algorithm, rsa_bits: usize) -> PrivateKey {
        let (secret, bytes) = match algorithm {
            Algorithm::Rsa => {
                let size = rsa_bits.div_ceil(8);
                (filler(world, size), sequence(&[&integer(&filler(world, size)), &integer(&RSA_EXPONENT)]))
            }
            Algorithm::Ecdsa(curve) => {
                let size = curve.bits.div_ceil(8);
                (filler(world, size), [vec![4], filler(world, 2 * size)].concat())
            }
            Algorithm::Ed25519 => {
                let seed = filler(world, 32);
                let bytes = ed25519::public_half(&seed);
                (seed, bytes)
            }
        };
        PrivateKey { public: PublicKey { algorithm, bytes }, secret }
    }

    /// The key as PEM, in the oldest form that the algorithm has.
    pub fn pem(&self) -> String {
        match self.public.algorithm {
            Algorithm::Rsa => der::to_pem("RSA PRIVATE KEY", &self.der(true)),
            Algorithm::Ecdsa(_) => der::to_pem("EC PRIVATE KEY", &self.der(true)),
            Algorithm::Ed25519 => self.pkcs8(),
        }
    }

    /// The key as a `PRIVATE KEY` PEM block.
    pub fn pkcs8(&self) -> String {
        let fields = [integer(&[0]), self.public.algorithm.der(), item(OCTETS, &self.der(false))];
        der::to_pem("PRIVATE KEY", &sequence(&[&fields.concat()]))
    }

    /// The key in OpenSSH's format. `None` for a key that SSH has no form for.
    pub fn openssh(&self) -> Option<String> {
        let (wire, _) = self.public.ssh()?;
        let (secret, half) = ([&[0], &self.secret[..]].concat(), [&[0], self.half()].concat());
        let key = match self.public.algorithm {
            Algorithm::Rsa => {
                let [modulus, exponent] = self.public.rsa_numbers()?;
                counted(&[b"ssh-rsa", modulus, exponent, &secret, &half, &half, &half])
            }
            Algorithm::Ecdsa(_) => [&wire[..], &counted(&[&secret])].concat(),
            Algorithm::Ed25519 => [&wire[..], &counted(&[&[&self.secret[..], &self.public.bytes].concat()])].concat(),
        };
        // Two equal check numbers, the key and an empty comment, padded with 1, 2, 3 and so on.
        let mut private = [&[0; 8], &key[..], &[0; 4]].concat();
        private.extend((1..).take(private.len().next_multiple_of(8) - private.len()).map(|count: u8| count));
        let header = [OPENSSH_MAGIC, &counted(&[b"none", b"none", b""]), &1u32.to_be_bytes()].concat();
        Some(der::to_pem("OPENSSH PRIVATE KEY", &[header, counted(&[&wire, &private])].concat()))
    }

    fn der(&self, names_curve: bool) -> Vec<u8> {
        match self.public.algorithm {
            Algorithm::Rsa => {
                let public = Reader(&self.public.bytes).take(SEQUENCE).unwrap_or_default();
                sequence(&[&integer(&[0]), public, &integer(&self.secret), &integer(self.half()).repeat(5)])
            }
            Algorithm::Ecdsa(curve) => {
                let curve = if names_curve { item(TAGGED, &item(OID, curve.oid)) } else { Vec::new() };
                let point = item(TAGGED + 1, &der::bits(&self.public.bytes));
                sequence(&[&integer(&[1]), &item(OCTETS, &self.secret), &curve, &point])
            }
            Algorithm::Ed25519 => item(OCTETS, &self.secret),
        }
    }

    /// Stands in for an RSA key's primes and what is derived from them.
    fn half(&self) -> &[u8] {
        &self.secret[..self.secret.len() / 2]
    }
}

/// Each field after its length, as SSH writes them.
fn counted(fields: &[&[u8]]) -> Vec<u8> {
    fields.iter().flat_map(|field| [&(field.len() as u32).to_be_bytes(), *field].concat()).collect()
}
