//! Strings that a provider rewrites, takes as equal although they are spelt differently, or checks for their form.

use planpad_language::functions::go::net::{Address, Network};
use planpad_language::order::Order;
use planpad_language::value::json::{self, Json};
use planpad_language::value::{Value, quote};

use crate::hooks::aws::policy as aws_policy;

/// How a provider reads a string attribute, which decides what it plans and what counts as a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Exact,
    Lower,
    Upper,
    AnyCase,
    /// Planned without spaces and with sorted keys.
    Json,
    /// Planned as written.
    AnyJson,
    Policy,
    /// With its `Version` first.
    InlinePolicy,
    AnyPolicy,
    /// The JSON of ECS containers, planned in the order of their names.
    Containers,
    /// `West Europe` is `westeurope`.
    Location,
    /// Of a security group's rule: `ALL` is `-1`, and `6` is `tcp`.
    Protocol,
    /// A Google name equals any link that ends in it.
    Link,
    /// A domain name, planned in lower case and without its final dot.
    Domain,
    /// Of Kubernetes: `1000m` equals `1`.
    Quantity,
}

/// A form that a provider requires of a string.
#[derive(Clone, Copy)]
pub enum Format {
    /// A network with no host bits set.
    Network,
    /// The same, from /16 to /28.
    VpcNetwork,
    Arn,
    Json,
}

impl Meaning {
    /// The meaning for a word of the rules, such as `any-case`.
    pub fn named(name: &str) -> Option<Meaning> {
        Some(match name {
            "exact" => Meaning::Exact,
            "lower" => Meaning::Lower,
            "upper" => Meaning::Upper,
            "any-case" => Meaning::AnyCase,
            "json" => Meaning::Json,
            "any-json" => Meaning::AnyJson,
            "policy" => Meaning::Policy,
            "inline-policy" => Meaning::InlinePolicy,
            "any-policy" => Meaning::AnyPolicy,
            "containers" => Meaning::Containers,
            "location" => Meaning::Location,
            "protocol" => Meaning::Protocol,
            "link" => Meaning::Link,
            "domain" => Meaning::Domain,
            "quantity" => Meaning::Quantity,
            _ => return None,
        })
    }

    /// `value` as the provider plans it.
    pub fn rewrite(self, value: &Value) -> Value {
        value.as_str().and_then(|text| self.rewritten(text)).map_or_else(|| value.clone(), Value::string)
    }

    /// Whether the provider takes the two as equal. Values that are not both strings must be plainly equal.
    pub fn same(self, a: &Value, b: &Value) -> bool {
        let (Some(a), Some(b)) = (a.as_str(), b.as_str()) else { return a.is_equal(b) == Some(true) };
        fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.is_some() && a == b
        }
        a == b
            || match self {
                Meaning::AnyCase => a.eq_ignore_ascii_case(b),
                Meaning::AnyJson => agree(minified(a), minified(b)),
                Meaning::Policy | Meaning::InlinePolicy | Meaning::AnyPolicy => {
                    agree(aws_policy::essence(a), aws_policy::essence(b))
                }
                Meaning::Link => is_link_to(a, b) || is_link_to(b, a),
                Meaning::Quantity => agree(quantity(a), quantity(b)),
                _ => agree(self.rewritten(a), self.rewritten(b)),
            }
    }

    /// Whether the provider takes `text` to be the same as none.
    pub fn is_blank(self, text: &str) -> bool {
        matches!(self, Meaning::Policy | Meaning::InlinePolicy | Meaning::AnyPolicy) && text.trim() == "{}"
    }

    fn rewritten(self, text: &str) -> Option<String> {
        Some(match self {
            Meaning::Lower => text.to_lowercase(),
            Meaning::Upper => text.to_uppercase(),
            Meaning::Json | Meaning::Policy => minified(text)?,
            Meaning::InlinePolicy => {
                let sorted = minified(text)?;
                let parts =
                    sorted.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')?.rsplit_once(",\"Version\":"));
                let parts = parts.filter(|(_, version)| !version.contains([',', '}']));
                parts.map(|(rest, version)| format!("{{\"Version\":{version},{rest}}}")).unwrap_or(sorted)
            }
            Meaning::Containers => containers(text)?,
            Meaning::Location => text.to_lowercase().replace(' ', ""),
            Meaning::Domain => text.strip_suffix('.').filter(|rest| !rest.is_empty()).unwrap_or(text).to_lowercase(),
            Meaning::Protocol => match text.to_lowercase().as_str() {
                "all" => "-1",
                "1" => "icmp",
                "6" => "tcp",
                "17" => "udp",
                "58" => "icmpv6",
                other => other,
            }
            .to_owned(),
            _ => return None,
        })
    }
}

impl Format {
    /// The format for a word of the rules, such as `arn`.
    pub fn named(name: &str) -> Option<Format> {
        Some(match name {
            "network" => Format::Network,
            "vpc-network" => Format::VpcNetwork,
            "arn" => Format::Arn,
            "json" => Format::Json,
            _ => return None,
        })
    }

    /// The provider's summary and our detail, if `text` is not in this format.
    pub fn complaint(self, path: &str, text: &str) -> Option<(String, &'static str)> {
        const NETWORK: &str = "Write a network as its first address and a prefix length, such as `10.0.0.0/16`.";
        const ARN: &str =
            "An ARN has the form `arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE`. Is this a name or an id?";
        let summary = match self {
            Format::Network => match Network::parse(text) {
                None => format!("{} is not a valid CIDR block: invalid CIDR address: {text}", quote(text)),
                Some(network) if Address::parse(text.split('/').next()?)?.bits != network.first.bits => {
                    format!("{} is not a valid CIDR block; did you mean {}?", quote(text), quote(&network.to_string()))
                }
                Some(_) => return None,
            },
            Format::VpcNetwork => match Network::parse(text) {
                None => format!(
                    "expected {path} to contain a valid Value, got: {text} with err: invalid CIDR address: {text}"
                ),
                Some(network) if network.to_string() != text => {
                    format!("expected {path} to contain a valid network Value, expected {network}, got {text}")
                }
                Some(Network { length: 16..=28, .. }) => return None,
                Some(Network { length, .. }) => {
                    let wanted = "a network Value with between 16 and 28 significant bits";
                    let summary = format!("expected {} to contain {wanted}, got: {length}", quote(path));
                    return Some((summary, "A VPC's prefix length must be from 16 to 28."));
                }
            },
            Format::Arn => {
                let fault = match text.starts_with("arn:") {
                    false => "invalid prefix",
                    true if text.split(':').count() < 6 => "not enough sections",
                    true => return None,
                };
                return Some((format!("{} ({text}) is an invalid ARN: arn: {fault}", quote(path)), ARN));
            }
            Format::Json if serde_json::from_str::<Json>(text).is_ok() => return None,
            Format::Json => {
                let fault = if text.trim_start().starts_with('{') { "" } else { ": not a JSON object" };
                let summary = format!("{} contains an invalid JSON policy{fault}", quote(path));
                return Some((summary, "This must be JSON text. `jsonencode` always writes it correctly."));
            }
        };
        Some((summary, NETWORK))
    }
}

/// The JSON as Go writes it again after reading it.
pub fn minified(text: &str) -> Option<String> {
    Some(json::to_text(&json::read_untyped(&serde_json::from_str(text).ok()?).ok()?))
}

const CONTAINER_KEYS: &str = "command cpu credentialSpecs dependsOn disableNetworking dnsSearchDomains dnsServers \
    dockerLabels dockerSecurityOptions entryPoint environment environmentFiles essential extraHosts \
    firelensConfiguration healthCheck hostname image interactive links linuxParameters logConfiguration memory \
    memoryReservation mountPoints name portMappings privileged pseudoTerminal readonlyRootFilesystem \
    repositoryCredentials resourceRequirements restartPolicy secrets startTimeout stopTimeout systemControls ulimits \
    user versionConsistency volumesFrom workingDirectory";

fn containers(text: &str) -> Option<String> {
    let by_name = |list: &mut Vec<Json>| list.order_by(|a, b| a["name"].as_str().cmp(&b["name"].as_str()));
    let mut all: Vec<Json> = serde_json::from_str(text).ok()?;
    by_name(&mut all);
    all.iter_mut().for_each(drop_nulls);
    for container in all.iter_mut().filter_map(Json::as_object_mut) {
        container.retain(|key, value| key != "cpu" || *value != 0);
        // Go reads a key in any case, and writes it in its own.
        for key in CONTAINER_KEYS.split(' ') {
            let written = container.keys().find(|spelling| spelling.eq_ignore_ascii_case(key)).cloned();
            let value = written.and_then(|spelling| container.remove(&spelling));
            container.extend(value.map(|value| (key.to_owned(), value)));
        }
        for name in ["environment", "secrets"] {
            container.get_mut(name).and_then(Json::as_array_mut).into_iter().for_each(by_name);
        }
    }
    minified(&Json::Array(all).to_string())
}

fn drop_nulls(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(drop_nulls),
        Json::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

fn is_link_to(link: &str, name: &str) -> bool {
    let name = name.find("projects/").map_or(name, |at| &name[at..]);
    link.strip_suffix(name).is_some_and(|rest| rest.ends_with('/'))
}

/// A quantity of Kubernetes, in thousandths.
pub fn quantity(text: &str) -> Option<i128> {
    let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = |letter: &str| Some(["K", "M", "G", "T", "P"].iter().position(|unit| *unit == letter)? as i32 + 1);
    let factor = match unit {
        "" => 1.0,
        "m" => 0.001,
        "k" => 1000.0,
        _ => match unit.strip_suffix('i') {
            Some(letter) => 1024_f64.powi(power(letter)?),
            None => 1000_f64.powi(power(unit)?),
        },
    };
    Some((digits.parse::<f64>().ok()? * factor * 1000.0).round() as i128)
}
