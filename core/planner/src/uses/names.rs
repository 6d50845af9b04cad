//! Values that suit a name, such as an address range for `vpc_cidr`.

const GUID: &str = "00000000-0000-4000-8000-00000000000#";
pub const DOMAIN: &str = "example.com";
/// The provider takes `{}` for no policy at all.
const POLICY: &str = r#"{"Version":"2012-10-17","Statement":[{"Effect":"Deny","Action":"*","Resource":"*"}]}"#;

/// The first row that fits decides. A row has endings of the name, the start of a provider's name or nothing for any,
/// and a text, in which `#` stands for a number that sets it apart from others and `@` for a letter that does.
const TEXTS: &[(&str, &str, &str)] = &[
    ("public_key_file public_key_path pub_key_path ssh_key_path pub_file", "", "~/.ssh/id_rsa.pub"),
    ("private_key_file private_key_path", "", "~/.ssh/id_rsa"),
    ("vpc_cidr vpc_cidr_block network_cidr address_space vnet_cidr base_cidr", "", "10.0.0.0/16"),
    ("ipv6_cidr ipv6_cidr_block", "", "2001:db8:0:#::/64"),
    ("cidr cidr_block cidr_range ip_range source_range prefix_range address_prefix", "", "10.0.#.0/24"),
    ("ip ip_address ipv4 ipv4_address", "", "203.0.113.#"),
    ("region location", "azure", "eastus"),
    ("region location", "google", "us-central1"),
    ("region", "", "us-east-1"),
    ("zone", "google", "us-central1-@"),
    ("zone", "azure", "#"),
    ("availability_zone az", "", "us-east-1@"),
    ("project project_id", "google", "example-project"),
    ("project_number org_id organization_id folder_id", "google", "123456789012"),
    ("billing_account billing_account_id", "google", "000000-000000-000000"),
    ("service_account service_account_email", "google", "example@example-project.iam.gserviceaccount.com"),
    ("member", "google", "user:user#@example.com"),
    ("machine_type", "", "e2-medium"),
    ("subscription_id tenant_id client_id object_id principal_id application_id app_id uuid guid", "", GUID),
    ("account_id account", "aws", "123456789012"),
    ("instance_type", "", "t3.micro"),
    ("instance_class", "", "db.t3.micro"),
    ("storage_account storage_account_name", "azure", "examplestore#"),
    ("vm_size", "", "Standard_B2s"),
    ("ami ami_id image_id", "aws", "ami-0123456789abcdef#"),
    ("vpc_id", "", "vpc-0123456789abcdef#"),
    ("subnet subnet_id", "aws", "subnet-0123456789abcdef#"),
    ("security_group security_group_id sg_id", "aws", "sg-0123456789abcdef#"),
    ("role_arn role", "aws", "arn:aws:iam::123456789012:role/example-#"),
    ("email email_address", "", "user#@example.com"),
    ("url uri endpoint", "", "https://example.com"),
    ("domain domain_name hostname host fqdn dns_name", "", DOMAIN),
    ("password passwd", "", "Stand-in-Passw0rd"),
    ("username user_name user login", "", "exampleuser"),
    ("environment env stage", "", "dev"),
    ("prefix suffix", "", "example"),
    ("policy policy_document", "aws", POLICY),
    ("storage_account storage_account_name", "azure", "examplest#"),
    ("policy json document definition", "", "{}"),
    ("timestamp date", "", "2026-01-01T00:00:00Z"),
    ("duration timeout", "", "30s"),
    ("version", "", "1.0.0"),
    ("port", "", "8080"),
    ("file filename file_path", "", "example-#.txt"),
];

/// What is tried when neither a name nor a condition has led to a text that is accepted.
pub const FORMATS: [&str; 10] = [
    "Stand-in-Passw0rd!",
    "10.0.0.0/16",
    "arn:aws:iam::123456789012:role/example",
    "00000000-0000-4000-8000-000000000001",
    "https://example.com",
    "1",
    "{}",
    "user@example.com",
    "ZXhhbXBsZQ==",
    "/example",
];

const NUMBERS: [(&str, i64); 7] = [
    ("port", 8080),
    ("newbits", 8),
    ("count min_size max_size capacity replica", 2),
    ("gb storage disk_size volume_size", 50),
    ("day retention", 30),
    ("memory memory_size", 512),
    ("timeout ttl second interval", 60),
];

/// `provider` is the local name of the one that the value goes to.
pub fn text_for(name: &str, provider: &str, serial: usize) -> Option<String> {
    let fits = |(endings, wanted, _): &&(&str, &str, &str)| provider.starts_with(wanted) && ends_in(name, endings);
    let text = TEXTS.iter().find(fits)?.2;
    // An id has room for one digit only.
    let has_room = ["10.", "203.", "example-"].iter().any(|start| text.starts_with(start));
    let number = if has_room { serial % 250 } else { serial % 9 } + 1;
    let text = text.replace('#', &number.to_string());
    Some(
        text.strip_suffix('@')
            .map_or(text.clone(), |start| format!("{start}{}", char::from(b'a' + (serial % 3) as u8))),
    )
}

/// A number that is usual for a thing of this name.
pub fn number_for(name: &str) -> Option<i64> {
    NUMBERS.iter().find(|(endings, _)| ends_in(name, endings)).map(|(_, number)| *number)
}

/// `name` in lower case, with underscores between its words and without a final `s` that makes it a plural.
pub fn normal(name: &str) -> String {
    let mut words = String::new();
    for (before, c) in " ".chars().chain(name.chars()).zip(name.chars()) {
        words.extend((c.is_uppercase() && before.is_lowercase()).then_some('_'));
        words.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' });
    }
    match words.strip_suffix("es").filter(|start| start.ends_with("prefix") || start.ends_with("address")) {
        Some(singular) => singular.to_owned(),
        None if ["ss", "dns", "us"].iter().any(|ending| words.ends_with(ending)) => words,
        None => words.strip_suffix('s').unwrap_or(&words).to_owned(),
    }
}

/// Whether the last words of `name` are one of `endings`, which has spaces between them.
pub fn ends_in(name: &str, endings: &str) -> bool {
    endings
        .split(' ')
        .any(|ending| name.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('_')))
}
