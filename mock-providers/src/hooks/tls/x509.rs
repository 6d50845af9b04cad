//! Certificates and requests for them.
//!
//! Invariant: those made here hold names, key, dates and basic constraints, under a signature that is filler.
//! No signature is ever checked, as the real provider checks none.

use num_bigint::BigUint;
use planpad_language::functions::go::time::Timestamp;
use planpad_language::provider::World;
use planpad_language::value::Value;

use super::der::{self, BOOLEAN, INTEGER, NULL, OCTETS, OID, Reader, SEQUENCE, TAGGED, integer, item, sequence};
use super::key::{self, Algorithm, PublicKey, filler};
use super::name;
use crate::encoding::{hex, sha1};
use crate::hooks::time::clock;

/// A key and the items of the name that it belongs to.
pub struct Party {
    pub name: Vec<u8>,
    pub key: PublicKey,
}

/// The fields of a certificate, each as the content of its item.
pub struct Certificate<'a> {
    whole: &'a [u8],
    version: usize,
    serial: &'a [u8],
    signature: Reader<'a>,
    issuer: Reader<'a>,
    validity: [Timestamp; 2],
    subject: Reader<'a>,
    key: Reader<'a>,
    pub is_authority: bool,
    path_length: i64,
}

/// What a certificate says besides who holds it and who issued it.
pub struct Terms {
    pub serial: Vec<u8>,
    pub validity: [Timestamp; 2],
    pub is_authority: bool,
    pub path_length: Option<i64>,
}

/// The DER of a certificate request from `subject`.
pub fn request(world: &mut World, subject: &Party) -> Vec<u8> {
    let fields = [integer(&[0]), item(SEQUENCE, &subject.name), subject.key.der(), item(TAGGED, &[])];
    signed(world, &fields.concat(), subject.key.algorithm)
}

/// The name and key in the DER of a certificate request. `None` if it is malformed.
pub fn read_request(bytes: &[u8]) -> Option<Party> {
    let mut fields = Reader(bytes).open(SEQUENCE)?.open(SEQUENCE)?;
    fields.take(INTEGER)?;
    Some(Party { name: fields.take(SEQUENCE)?.to_vec(), key: PublicKey::read(fields.open(SEQUENCE)?)? })
}

/// The DER of a version 3 certificate for `subject`.
pub fn issue(world: &mut World, subject: &Party, issuer: &Party, terms: &Terms) -> Vec<u8> {
    let yes = item(BOOLEAN, &[0xff]);
    let path_length = terms.path_length.map(|length| integer(&length.to_be_bytes())).unwrap_or_default();
    let constraints = sequence(&[if terms.is_authority { &yes } else { &[] }, &path_length]);
    let extension = sequence(&[&item(OID, BASIC_CONSTRAINTS), &yes, &item(OCTETS, &constraints)]);
    let fields = [
        item(TAGGED, &integer(&[2])),
        integer(&terms.serial),
        signature_algorithm(issuer.key.algorithm),
        item(SEQUENCE, &issuer.name),
        item(SEQUENCE, &terms.validity.map(write_time).concat()),
        item(SEQUENCE, &subject.name),
        subject.key.der(),
        item(TAGGED + 3, &sequence(&[&extension])),
    ];
    signed(world, &fields.concat(), issuer.key.algorithm)
}

impl Certificate<'_> {
    /// Splits a certificate's DER into its fields. `None` if it is malformed.
    pub fn read(whole: &[u8]) -> Option<Certificate<'_>> {
        let mut fields = Reader(whole).open(SEQUENCE)?.open(SEQUENCE)?;
        let mut certificate = Certificate {
            whole,
            version: fields
                .open(TAGGED)
                .and_then(|mut field| field.take(INTEGER)?.first())
                .map_or(0, |&version| version.into()),
            serial: fields.take(INTEGER)?,
            signature: fields.open(SEQUENCE)?,
            issuer: fields.open(SEQUENCE)?,
            validity: fields
                .open(SEQUENCE)
                .and_then(|mut times| Some([read_time(times.any()?)?, read_time(times.any()?)?]))?,
            subject: fields.open(SEQUENCE)?,
            key: fields.open(SEQUENCE)?,
            is_authority: false,
            path_length: 0,
        };
        if let Some(mut constraints) = basic_constraints(fields) {
            certificate.is_authority = constraints.take(BOOLEAN).is_some_and(|flag| flag != [0]);
            certificate.path_length = constraints.take(INTEGER).map_or(-1, |length| der::number(length) as i64);
        }
        Some(certificate)
    }

    /// The subject's name and key. `None` if the key cannot be read.
    pub fn holder(&self) -> Option<Party> {
        Some(Party { name: self.subject.0.to_vec(), key: PublicKey::read(self.key)? })
    }

    /// The attributes of an element of `certificates`, in the order that its id is derived from.
    pub fn facts(&self) -> Option<[(&'static str, Value); 12]> {
        let key_algorithm = match { self.key }.open(SEQUENCE)?.take(OID)? {
            key::RSA => "RSA",
            key::ECDSA => "ECDSA",
            key::ED25519 => "Ed25519",
            b"\x2a\x86\x48\xce\x38\x04\x01" => "DSA",
            _ => "0",
        };
        Some([
            ("signature_algorithm", Value::string(signature_name(self.signature)?)),
            ("public_key_algorithm", Value::string(key_algorithm)),
            ("serial_number", Value::string(BigUint::from_bytes_be(self.serial).to_string())),
            ("is_ca", Value::bool(self.is_authority)),
            ("max_path_length", Value::number(self.path_length)),
            ("version", Value::number(self.version + 1)),
            ("issuer", Value::string(name::describe(self.issuer)?)),
            ("subject", Value::string(name::describe(self.subject)?)),
            ("not_before", Value::string(self.validity[0].to_string())),
            ("not_after", Value::string(self.validity[1].to_string())),
            ("sha1_fingerprint", Value::string(hex(&sha1(self.whole)))),
            ("cert_pem", Value::string(der::to_pem("CERTIFICATE", self.whole))),
        ])
    }
}

const BASIC_CONSTRAINTS: &[u8] = b"\x55\x1d\x13";
/// The starts of the object identifiers for signatures.
const WITH_RSA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01";
const WITH_ECDSA: &[u8] = b"\x2a\x86\x48\xce\x3d\x04";
const SHORT_TIME: u8 = 23;
const LONG_TIME: u8 = 24;

fn signed(world: &mut World, fields: &[u8], signer: Algorithm) -> Vec<u8> {
    sequence(&[&item(SEQUENCE, fields), &signature_algorithm(signer), &der::bits(&filler(world, 64))])
}

fn signature_algorithm(signer: Algorithm) -> Vec<u8> {
    match signer {
        Algorithm::Rsa => sequence(&[&item(OID, &[WITH_RSA, &[11]].concat()), &[NULL, 0]]),
        // The digest grows with the curve.
        Algorithm::Ecdsa(curve) => {
            sequence(&[&item(OID, &[WITH_ECDSA, &[3, (curve.bits / 128).max(2) as u8]].concat())])
        }
        Algorithm::Ed25519 => sequence(&[&item(OID, key::ED25519)]),
    }
}

/// Go's name for it, which for one that it does not know is `0`.
fn signature_name(mut fields: Reader) -> Option<&'static str> {
    let oid = fields.take(OID)?;
    Some(match (oid.strip_prefix(WITH_RSA), oid.strip_prefix(WITH_ECDSA)) {
        (Some([4]), _) => "MD5-RSA",
        (Some([5]), _) => "SHA1-RSA",
        (Some([10]), _) => {
            match fields.open(SEQUENCE)?.open(TAGGED).and_then(|mut tagged| tagged.open(SEQUENCE)?.take(OID)) {
                Some([.., 2, 1]) => "SHA256-RSAPSS",
                Some([.., 2, 2]) => "SHA384-RSAPSS",
                Some([.., 2, 3]) => "SHA512-RSAPSS",
                _ => "0",
            }
        }
        (Some([11]), _) => "SHA256-RSA",
        (Some([12]), _) => "SHA384-RSA",
        (Some([13]), _) => "SHA512-RSA",
        (_, Some([1])) => "ECDSA-SHA1",
        (_, Some([3, 2])) => "ECDSA-SHA256",
        (_, Some([3, 3])) => "ECDSA-SHA384",
        (_, Some([3, 4])) => "ECDSA-SHA512",
        _ if oid == key::ED25519 => "Ed25519",
        _ => "0",
    })
}

/// `rest` is what follows the key.
fn basic_constraints(mut rest: Reader) -> Option<Reader> {
    let (_, extensions) = std::iter::from_fn(|| rest.any()).find(|(tag, _)| *tag == TAGGED + 3)?;
    let mut extensions = Reader(extensions).open(SEQUENCE)?;
    let mut extension = std::iter::from_fn(|| extensions.open(SEQUENCE))
        .find_map(|mut extension| (extension.take(OID)? == BASIC_CONSTRAINTS).then_some(extension))?;
    let _is_critical = extension.take(BOOLEAN);
    extension.open(OCTETS)?.open(SEQUENCE)
}

/// The years from 1950 to 2049 are written with two digits.
fn write_time(time: Timestamp) -> Vec<u8> {
    let digits = time.to_string().replace(['-', ':', 'T'], "");
    match time.year {
        1950..2050 => item(SHORT_TIME, &digits.as_bytes()[2..]),
        _ => item(LONG_TIME, digits.as_bytes()),
    }
}

fn read_time((tag, bytes): (u8, &[u8])) -> Option<Timestamp> {
    let text = str::from_utf8(bytes).ok()?;
    let century = match tag {
        SHORT_TIME if text < "50" => "20",
        SHORT_TIME => "19",
        _ => "",
    };
    let text = format!("{century}{text}");
    let [year, month, day, hour, minute, rest] = [0..4, 4..6, 6..8, 8..10, 10..12, 12..15].map(|at| text.get(at));
    clock::parse(&format!("{}-{}-{}T{}:{}:{}", year?, month?, day?, hour?, minute?, rest?))
}
