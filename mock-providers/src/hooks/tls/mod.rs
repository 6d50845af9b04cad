//! hashicorp/tls. What it makes has the right structure but is no use as a key; what users paste is read for real.

mod der;
mod ed25519;
mod key;
mod name;
mod signing;
mod x509;

use planpad_language::diagnostic::Code;
use planpad_language::provider::{Problem, World};
use planpad_language::value::{Value, json, quote};

use self::key::{Algorithm, CURVES, PrivateKey, PublicKey};
use self::x509::Certificate;
use super::{limit, no_result};
use crate::encoding::{BASE64, hex, md5, sha1, sha256};
use crate::hooks::{LocalHooks, Outcome};
use crate::object::Object;

const KEY_FORMS: &str = "an RSA, ECDSA or Ed25519 private key in PEM form, with no passphrase";
const LARGEST_RSA_KEY: i64 = 16_384;

/// The hook `tls.NAME`.
#[inline(never)]
pub fn hooks(name: &str) -> Option<LocalHooks> {
    let hooks = match name {
        "cert_request" => signing::REQUEST,
        "certificate" => LocalHooks {
            remarks: |config| {
                let remark = || no_result("makes no connections", "the certificate is made up", "`certificates`");
                config.optional_text("url").map(|_| remark()).into_iter().collect()
            },
            amend: Some(|_, edited| edited),
            ..LocalHooks::creating(read_certificate)
        },
        "locally_signed_cert" => signing::LOCALLY_SIGNED,
        "private_key" => LocalHooks::creating(create_key).without_update(),
        "public_key" => LocalHooks::creating(read_public_key),
        "self_signed_cert" => signing::SELF_SIGNED,
        _ => return None,
    };
    Some(LocalHooks { create_fuel, ..hooks })
}

fn create_fuel(_: &World, given: &Value) -> usize {
    let made = match given.text("algorithm") {
        "RSA" => given.integer("rsa_bits").unwrap_or_default().clamp(0, LARGEST_RSA_KEY) as usize,
        "ED25519" => ed25519::FUEL,
        _ => 1_000,
    };
    // No other kind of key is this short.
    let is_ed25519 = |name: &&str| (1..160).contains(&given.text(name).len());
    made + ["private_key_pem", "private_key_openssh", "ca_private_key_pem"].into_iter().filter(is_ed25519).count()
        * ed25519::FUEL
}

fn create_key(world: &mut World, planned: &Value) -> Outcome {
    let curve = CURVES.iter().find(|curve| planned.text("ecdsa_curve") == format!("P{}", curve.bits));
    let bits = planned.integer("rsa_bits").unwrap_or_default();
    let algorithm = match (planned.text("algorithm"), curve) {
        ("RSA", _) if bits < 1024 => {
            return Err(Problem::error(
                Code::UnableToGenerateKeyFromConfiguration,
                "`rsa_bits` must be at least 1024.",
            ));
        }
        ("RSA", _) if bits > LARGEST_RSA_KEY => {
            return Err(limit(&format!("RSA keys of {LARGEST_RSA_KEY} bits")).at_attribute("rsa_bits"));
        }
        ("RSA", _) => Algorithm::Rsa,
        ("ECDSA", Some(curve)) => Algorithm::Ecdsa(curve),
        ("ED25519", _) => Algorithm::Ed25519,
        _ => return Err(Problem::error(Code::InvalidKeyAlgorithm, "There is no such algorithm or curve.")),
    };
    let key = PrivateKey::fake(world, algorithm, bits as usize);
    Ok(with_public_half(planned, &key.public).with_texts([
        ("private_key_pem", key.pem()),
        ("private_key_pem_pkcs8", key.pkcs8()),
        ("private_key_openssh", key.openssh().unwrap_or_default()),
    ]))
}

fn read_public_key(_: &mut World, config: &Value) -> Outcome {
    let key = match config.optional_text("private_key_openssh") {
        Some(text) => PublicKey::of_openssh(text).or_else(|| PublicKey::of_private(text)),
        None => PublicKey::of_private(config.text("private_key_pem")),
    };
    let key = key.ok_or_else(|| Problem::error(Code::UnableToParsePrivateKey, format!("It must be {KEY_FORMS}.")))?;
    Ok(with_public_half(config, &key).with_texts([("algorithm", key.algorithm.name())]))
}

fn with_public_half(object: &Value, key: &PublicKey) -> Value {
    let [line, short, long] = key.ssh().map_or_else(Default::default, |(wire, line)| {
        let short = md5(&wire).chunks(1).map(hex).collect::<Vec<_>>().join(":");
        [line, short, format!("SHA256:{}", BASE64.encode(&sha256(&wire)).trim_end_matches('='))]
    });
    object.with_texts([
        ("id", id_of(&key.der())),
        ("public_key_pem", der::to_pem("PUBLIC KEY", &key.der())),
        ("public_key_openssh", line),
        ("public_key_fingerprint_md5", short),
        ("public_key_fingerprint_sha256", long),
    ])
}

fn read_certificate(_: &mut World, config: &Value) -> Outcome {
    let Some(content) = config.optional_text("content") else {
        return Ok(served(config));
    };
    let (label, bytes) = der::from_pem(content).ok_or_else(|| {
        Problem::error(Code::FailedToDecodePem, "`content` is not in PEM form.").at_attribute("content")
    })?;
    let failed = |code| Problem::error(code, "The first PEM block of `content` is not a certificate.");
    let facts = match label {
        "CERTIFICATE" => Certificate::read(&bytes).and_then(|certificate| certificate.facts()),
        "PUBLIC KEY" | "PRIVATE KEY" | "RSA PRIVATE KEY" | "EC PRIVATE KEY" | "CERTIFICATE REQUEST" => {
            return Err(failed(Code::UnexpectedPemPreamble));
        }
        _ => return Err(failed(Code::FailedToIdentifyPemPreamble)),
    };
    let facts = facts.ok_or_else(|| failed(Code::UnableToParseCertificate))?;
    // The id is the digest of how Go prints the list.
    let printed = facts.each_ref().map(|(_, value)| value.as_str().map_or_else(|| json::to_text(value), quote));
    let id = id_of(format!("[{{{}}}]", printed.join(" ")).as_bytes());
    let certificate = Value::object(facts);
    Ok(config.with([("certificates", Value::list(certificate.ty(), vec![certificate])), ("id", Value::string(id))]))
}

/// What the server at `url` might present.
fn served(config: &Value) -> Value {
    let url = config.text("url");
    let host = url.split(['/', ':']).nth(3).unwrap_or_default();
    let texts = [
        ("cert_pem", der::to_pem("CERTIFICATE", b"FAKE")),
        ("issuer", "CN=Fake Authority".to_owned()),
        ("not_after", "2099-01-01T00:00:00Z".to_owned()),
        ("not_before", "2025-01-01T00:00:00Z".to_owned()),
        ("public_key_algorithm", "RSA".to_owned()),
        ("serial_number", "1".to_owned()),
        ("sha1_fingerprint", hex(&sha1(host.as_bytes()))),
        ("signature_algorithm", "SHA256-RSA".to_owned()),
        ("subject", format!("CN={host}")),
    ];
    let others =
        [("is_ca", Value::bool(false)), ("max_path_length", Value::number(-1_i64)), ("version", Value::number(3_i64))];
    let certificate = Value::object(texts.into_iter().map(|(name, text)| (name, Value::string(text))).chain(others));
    let id = Value::string(id_of(url.as_bytes()));
    config.with([("certificates", Value::list(certificate.ty(), vec![certificate])), ("id", id)])
}

/// The real provider trims white space first, even from bytes that are not text.
fn id_of(bytes: &[u8]) -> String {
    let end = bytes.iter().rposition(|byte| !matches!(byte, b'\t'..=b'\r' | b' ')).map_or(0, |last| last + 1);
    hex(&sha1(&bytes[..end]))
}
