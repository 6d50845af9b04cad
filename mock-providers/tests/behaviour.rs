//! What no recorded case can hold: the world's clock and disk, what is fake, and input that is meant to hurt.

use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::diagnostic::Severity;
use planpad_language::provider::{ApplyRequest, PlanRequest, Problem, Provider, Registry, Reply, Target, World};
use planpad_language::schema::{Block, Schema, edit_attributes};
use planpad_language::value::json::{Json, read_typed};
use planpad_language::value::{Type, Value};
use planpad_mock_providers::folders::repository;
use serde_json::json;

struct Subject {
    provider: Rc<dyn Provider>,
    mode: Mode,
    name: String,
    schema: Rc<Schema>,
    null: Value,
}

impl Subject {
    fn new(mode: Mode, name: &str) -> Subject {
        let source = ProviderSource::implied(name.split('_').next().unwrap_or_default());
        let provider = repository().find(&source).expect("a provider");
        let schema = provider.schema(mode, name).expect("a schema");
        Subject { provider, mode, name: name.into(), null: Value::null(schema.block.ty().clone()), schema }
    }

    fn at(&self) -> Target<'_> {
        Target { type_name: &self.name, provider_config: &self.null }
    }

    fn config(&self, json: Json) -> Value {
        self.schema.block.normalized(&read_typed(&json, self.schema.block.ty()).expect("a configuration"))
    }

    /// Validates, then creates or reads.
    fn make(&self, world: &mut World, config: &Value) -> Reply<Value> {
        if let Some(problem) = self.provider.validate(self.mode, &self.name, config).into_iter().find(Problem::is_error)
        {
            return Reply::failed(problem);
        }
        if self.mode != Mode::Managed {
            return self.provider.query(self.at(), self.mode, world, config);
        }
        let (prior, proposed) = (&self.null, &self.schema.block.proposed(&self.null, config));
        match self.provider.plan(self.at(), PlanRequest { world, prior, config, proposed }) {
            Reply { value: Some(planned), .. } => {
                self.provider.apply(self.at(), world, ApplyRequest { prior, config, planned: &planned.value })
            }
            Reply { problems, .. } => Reply { value: None, problems },
        }
    }

    fn refreshed(&self, world: &World, object: &Value) -> Value {
        self.provider.read(self.at(), world, object).value.expect("an answer")
    }
}

fn world() -> World {
    World::new(Default::default(), 1, "2030-01-01T02:00:00+02:00".into())
}

fn attempt(world: &mut World, mode: Mode, name: &str, config: Json) -> Reply<Value> {
    let subject = Subject::new(mode, name);
    subject.make(world, &subject.config(config))
}

fn create(world: &mut World, name: &str, config: Json) -> Value {
    let reply = attempt(world, Mode::Managed, name, config);
    reply.value.unwrap_or_else(|| panic!("{:?}", reply.problems))
}

fn text<'a>(object: &'a Value, name: &str) -> &'a str {
    object.get(name).and_then(Value::as_str).expect("a string")
}

fn certificate(world: &mut World, algorithm: &str) -> Value {
    let key = create(world, "tls_private_key", json!({"algorithm": algorithm}));
    let config = json!({
        "private_key_pem": text(&key, "private_key_pem"), "validity_period_hours": 48, "early_renewal_hours": 24,
        "allowed_uses": [], "subject": [{"common_name": "a", "email_address": "a@example.test"}],
    });
    create(world, "tls_self_signed_cert", config)
}

#[test]
fn a_rotation_is_gone_once_the_clock_has_passed_it() {
    let (mut world, subject) = (world(), Subject::new(Mode::Managed, "time_rotating"));
    let made = create(&mut world, "time_rotating", json!({"rotation_days": 1}));
    assert_eq!([text(&made, "id"), text(&made, "rotation_rfc3339")], ["2030-01-01T00:00:00Z", "2030-01-02T00:00:00Z"]);
    for (now, is_gone) in [("2030-01-02T00:00:00Z", false), ("2030-01-02T00:00:01Z", true)] {
        world.now = now.into();
        assert_eq!(subject.refreshed(&world, &made).is_null(), is_gone);
    }
}

#[test]
fn a_certificate_becomes_ready_for_renewal_by_the_clock() {
    let (mut world, subject) = (world(), Subject::new(Mode::Managed, "tls_self_signed_cert"));
    let made = certificate(&mut world, "ECDSA");
    for (now, is_ready) in [("2030-01-01T23:59:59Z", false), ("2030-01-02T00:00:00Z", true)] {
        world.now = now.into();
        assert_eq!(subject.refreshed(&world, &made).get("ready_for_renewal").unwrap().as_bool(), Some(is_ready));
    }
}

#[test]
fn a_version_7_uuid_starts_with_the_time() {
    assert!(text(&create(&mut world(), "random_uuid7", json!({})), "result").starts_with("01b8dac5-b400-7"));
}

#[test]
fn secrets_say_that_they_are_fake() {
    for algorithm in ["RSA", "ECDSA", "ED25519"] {
        let key = create(&mut world(), "tls_private_key", json!({"algorithm": algorithm, "ecdsa_curve": "P256"}));
        for form in ["private_key_pem", "private_key_pem_pkcs8", "private_key_openssh"] {
            assert!(text(&key, form).contains("FAKE"), "{algorithm} {form}");
        }
    }
    assert!(text(&create(&mut world(), "random_password", json!({"length": 8})), "bcrypt_hash").contains("Fake"));
}

#[test]
fn a_file_outside_the_workspace_is_kept_apart_with_advice() {
    for (path, key, is_outside) in [
        ("/workspace/a/../b", "b", false),
        ("../workspace/b", "b", false),
        ("/workspace2/b", ".planpad/outside/workspace2/b", true),
        ("../../../b", ".planpad/outside/b", true),
    ] {
        let mut world = world();
        let reply = attempt(&mut world, Mode::Managed, "local_file", json!({"filename": path, "content": "x"}));
        assert_eq!(world.files.keys().collect::<Vec<_>>(), [key]);
        assert_eq!(reply.problems.iter().any(|problem| problem.severity == Severity::Advice), is_outside);
        assert!(!Subject::new(Mode::Managed, "local_file").refreshed(&world, &reply.value.unwrap()).is_null());
    }
}

#[test]
fn a_remote_state_that_is_not_here_says_that_it_is_invented() {
    let reply = attempt(&mut world(), Mode::Data, "terraform_remote_state", json!({"backend": "s3"}));
    assert_eq!((reply.value.is_none(), &*reply.problems[0].headline.summary), (false, "Invented data"));
}

#[test]
fn a_value_too_large_to_make_is_past_a_limit() {
    let long = "-".repeat(100_000);
    for (name, config) in [
        ("random_string", json!({"length": 100_001})),
        ("random_pet", json!({"length": 100_000, "separator": long})),
        ("random_shuffle", json!({"result_count": 100_000, "input": [long]})),
        ("tls_private_key", json!({"algorithm": "RSA", "rsa_bits": 16_385})),
    ] {
        let reply = attempt(&mut world(), Mode::Managed, name, config);
        assert_eq!(
            (reply.value.is_none(), &*reply.problems[0].headline.summary),
            (true, "Planpad limit reached"),
            "{name}"
        );
    }
}

#[test]
fn damaged_keys_and_certificates_are_read_or_refused() {
    let mut world = world();
    let mut refused = 0;
    for algorithm in ["RSA", "ECDSA"] {
        let made = certificate(&mut world, algorithm);
        let key = create(&mut world, "tls_private_key", json!({"algorithm": algorithm, "ecdsa_curve": "P256"}));
        for (name, argument, pem) in [
            ("tls_certificate", "content", text(&made, "cert_pem")),
            ("tls_public_key", "private_key_pem", text(&key, "private_key_pem_pkcs8")),
            ("tls_public_key", "private_key_openssh", text(&key, "private_key_openssh")),
        ] {
            let subject = Subject::new(Mode::Data, name);
            assert!(subject.make(&mut world, &subject.config(json!({argument: pem}))).value.is_some());
            for (at, damage) in (0..pem.len().min(400)).flat_map(|at| [(at, "A"), (at, "/")]) {
                let damaged = [&pem[..at], damage, &pem[at + 1..]].concat();
                let reply = subject.make(&mut world, &subject.config(json!({argument: damaged})));
                assert_eq!(reply.value.is_none(), reply.has_errors());
                refused += usize::from(reply.has_errors());
            }
        }
    }
    assert!(refused > 500);
}

const TEXTS: [&str; 10] =
    ["", "é", "zip", "tar.gz", "RSA", "local", "/", "1s", "9999-12-31T23:59:59-23:59", "0000-01-01T00:00:00Z,1,,,,"];
const NUMBERS: [i64; 7] = [0, 1, -1, 3, 100_001, i64::MAX, i64::MIN];

fn odd_value(world: &mut World, ty: &Type) -> Value {
    let roll = world.random() as usize;
    match ty {
        Type::Bool => Value::bool(roll.is_multiple_of(2)),
        Type::Number => Value::number(NUMBERS[roll % NUMBERS.len()]),
        Type::List(_) => {
            Value::list(Type::String, [Value::null(Type::String), Value::string("[")][..roll % 3].to_vec())
        }
        Type::String | Type::Dynamic => Value::string(TEXTS[roll % TEXTS.len()]),
        _ => Value::null(ty.clone()),
    }
}

fn odd_config(world: &mut World, block: &Block) -> Value {
    edit_attributes(&block.empty_value(), |name, absent| match block.attribute(name) {
        Some(attribute) => (attribute.required || attribute.optional && world.random().is_multiple_of(3))
            .then(|| odd_value(world, &attribute.ty)),
        None => Some(absent.with_children(vec![odd_config(world, &block.block(name)?.block)])),
    })
}

#[test]
fn odd_arguments_give_a_whole_object_or_an_error() {
    let mut world = world();
    for provider in ["terraform", "archive", "cloudinit", "local", "null", "random", "time", "tls"] {
        let provider = repository().find(&ProviderSource::implied(provider)).unwrap();
        let modes = [Mode::Managed, Mode::Data, Mode::Ephemeral].into_iter();
        for (mode, name) in modes.flat_map(|mode| provider.type_names(mode).into_iter().map(move |name| (mode, name))) {
            let subject = Subject::new(mode, name);
            let imports = TEXTS.map(|id| provider.import(subject.at(), &world, id));
            let made = (0..200).map(|_| {
                let config = odd_config(&mut world, &subject.schema.block);
                subject.make(&mut world, &config)
            });
            for reply in made.chain(imports.into_iter().filter(|_| mode == Mode::Managed)) {
                assert_eq!(reply.value.is_none(), reply.has_errors(), "{name}");
                let is_whole =
                    |value: Value| value.is_wholly_known() && value.ty().conforms_to(subject.schema.block.ty());
                assert!(reply.value.is_none_or(is_whole), "{name}");
            }
        }
    }
}
