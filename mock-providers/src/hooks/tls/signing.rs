//! `tls_cert_request`, `tls_self_signed_cert` and `tls_locally_signed_cert`.

use num_bigint::BigUint;
use planpad_language::diagnostic::Code;
use planpad_language::functions::go::net::Address;
use planpad_language::order::Order;
use planpad_language::provider::{PlanRequest, Planned, Problem, World};
use planpad_language::value::{PathStep, Type, Value};

use super::key::PublicKey;
use super::x509::{self, Certificate, Party, Terms};
use super::{KEY_FORMS, der, id_of, name};
use crate::hooks::time::clock::{self, HOUR};
use crate::hooks::{LocalHooks, Outcome};
use crate::object::Object;
use crate::plan;
use crate::provider::Context;

pub const REQUEST: LocalHooks = LocalHooks { create: request, ..LocalHooks::PLAIN };
pub const SELF_SIGNED: LocalHooks = LocalHooks { plan, read, create: sign_own, ..LocalHooks::PLAIN };
pub const LOCALLY_SIGNED: LocalHooks = LocalHooks { plan, read, create: sign_request, remarks, ..LocalHooks::PLAIN };

const READY: &str = "ready_for_renewal";

fn plan(cx: Context, request: PlanRequest) -> Outcome<Planned> {
    let mut planned = plan::plan(cx, request.prior, request.config);
    // An unknown period counts as none.
    let period = planned.value.integer("validity_period_hours").unwrap_or_default();
    if is_due(request.world, &planned.value) {
        planned.value = planned.value.with([(READY, Value::unknown(Type::Bool))]);
        planned.replace_paths.push(vec![PathStep::Attribute(READY.into())]);
        planned.replace_paths.order();
    } else if period == 0 || planned.value.integer("early_renewal_hours") >= Some(period) {
        planned.value = planned.value.with([(READY, Value::bool(true))]);
    }
    Ok(planned)
}

fn read(world: &World, prior: &Value) -> Outcome<Option<Value>> {
    Ok(Some(prior.with(is_due(world, prior).then(|| (READY, Value::bool(true))))))
}

fn is_due(world: &World, object: &Value) -> bool {
    let early = object.integer("early_renewal_hours").unwrap_or_default();
    let renewal = clock::parse(object.text("validity_end_time")).map(|end| clock::add(end, early, -HOUR));
    renewal.is_some_and(|renewal| renewal.instant() <= clock::now(world).instant())
}

fn request(world: &mut World, planned: &Value) -> Outcome {
    let subject = applicant(planned)?;
    let bytes = x509::request(world, &subject);
    let texts = [("cert_request_pem", der::to_pem("CERTIFICATE REQUEST", &bytes)), ("id", id_of(&bytes))];
    Ok(planned.with_texts(texts).with_texts([("key_algorithm", subject.key.algorithm.name())]))
}

fn sign_own(world: &mut World, planned: &Value) -> Outcome {
    let subject = applicant(planned)?;
    let made = sign(world, planned, &subject, &subject)?;
    Ok(made.with_texts([("key_algorithm", subject.key.algorithm.name())]))
}

fn sign_request(world: &mut World, planned: &Value) -> Outcome {
    let subject =
        block(planned, "cert_request_pem", "CERTIFICATE REQUEST").and_then(|request| x509::read_request(&request));
    let subject = subject.ok_or_else(|| {
        Problem::error(Code::FailedToParseCertificateRequestPem, "`cert_request_pem` is not a certificate request.")
    })?;
    let key = PublicKey::of_private(planned.text("ca_private_key_pem")).ok_or_else(|| {
        Problem::error(Code::FailedToParseCaPrivateKeyPem, format!("`ca_private_key_pem` must be {KEY_FORMS}."))
    })?;
    let issuer = block(planned, "ca_cert_pem", "CERTIFICATE").and_then(|bytes| Certificate::read(&bytes)?.holder());
    let issuer = issuer
        .ok_or_else(|| Problem::error(Code::FailedToParseCaCertificatePem, "`ca_cert_pem` is not a certificate."))?;
    if issuer.key != key {
        return Err(cannot_create("`ca_private_key_pem` is not the key of the certificate in `ca_cert_pem`."));
    }
    Ok(sign(world, planned, &subject, &issuer)?.with_texts([("ca_key_algorithm", key.algorithm.name())]))
}

fn remarks(planned: &Value) -> Vec<Problem> {
    let bytes = block(planned, "ca_cert_pem", "CERTIFICATE").unwrap_or_default();
    let detail = "The certificate in `ca_cert_pem` is not marked as an authority, so few will trust what it signs.";
    let is_leaf = Certificate::read(&bytes).is_some_and(|certificate| !certificate.is_authority);
    is_leaf.then(|| Problem::warning(Code::PotentiallyInvalidCertificateAuthority, detail)).into_iter().collect()
}

fn sign(world: &mut World, planned: &Value, subject: &Party, issuer: &Party) -> Outcome {
    let is_authority = planned.flag("is_ca_certificate");
    // The real provider loses a length of 0, which then means no limit.
    let path_length = planned.integer("max_path_length").filter(|length| *length > 0);
    if is_authority && subject.name.is_empty() {
        return Err(Problem::error(
            Code::InvalidCertificateSubject,
            "An authority needs a `subject` with a name in it.",
        ));
    }
    if planned.flag("set_authority_key_id") && !is_authority && !planned.flag("set_subject_key_id") {
        let detail = "`set_authority_key_id` needs `set_subject_key_id` or `is_ca_certificate`.";
        return Err(Problem::error(Code::InvalidCertificateAuthority, detail));
    }
    if path_length.is_some() && !is_authority {
        return Err(cannot_create("`max_path_length` needs `is_ca_certificate`."));
    }
    let start = clock::now(world);
    let end = clock::add(start, planned.integer("validity_period_hours").unwrap_or_default(), HOUR);
    let mut terms = Terms { serial: vec![0; 16], validity: [start, end], is_authority, path_length };
    world.random_bytes(&mut terms.serial);
    let made = planned.with_texts([
        ("cert_pem", der::to_pem("CERTIFICATE", &x509::issue(world, subject, issuer, &terms))),
        ("id", BigUint::from_bytes_be(&terms.serial).to_string()),
        ("validity_start_time", start.to_string()),
        ("validity_end_time", end.to_string()),
    ]);
    Ok(made.with(planned.get("max_path_length").map(|length| ("max_path_length", length.unknown_as_null()))))
}

/// Who a request or a self-signed certificate is for.
fn applicant(planned: &Value) -> Outcome<Party> {
    let key = PublicKey::of_private(planned.text("private_key_pem")).ok_or_else(|| {
        Problem::error(Code::FailedToParsePrivateKeyPem, format!("`private_key_pem` must be {KEY_FORMS}."))
    })?;
    let first =
        |name, is_bad: fn(&str) -> bool| planned.items(name).iter().position(|item| item.as_str().is_some_and(is_bad));
    if let Some(at) = first("ip_addresses", |text| Address::parse(text).is_none()) {
        return Err(Problem::error(Code::InvalidIpAddress, format!("`ip_addresses[{at}]` is not an IP address.")));
    }
    if let Some(at) = first("uris", is_malformed_uri) {
        return Err(Problem::error(Code::InvalidUri, format!("`uris[{at}]` is not a URI.")));
    }
    Ok(Party { name: planned.items("subject").first().map(name::encode).unwrap_or_default(), key })
}

/// Go takes nearly anything, but not a control character, an empty scheme or a space in the host.
fn is_malformed_uri(text: &str) -> bool {
    let host = text.split_once("://").and_then(|(_, rest)| rest.split(['/', '?', '#']).next());
    text.starts_with(':')
        || text.contains(|character: char| character.is_ascii_control())
        || host.is_some_and(|host| host.contains(' '))
}

fn block(object: &Value, argument: &str, label: &str) -> Option<Vec<u8>> {
    der::from_pem(object.text(argument)).filter(|(found, _)| *found == label).map(|(_, bytes)| bytes)
}

fn cannot_create(detail: &str) -> Problem {
    Problem::error(Code::FailedToCreateCertificate, detail)
}
