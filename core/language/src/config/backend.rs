//! Checks the root module's `backend` or `cloud` block, as `init` would before it connects to anything.
//!
//! No argument counts as required, because `-backend-config` and the environment can supply any of them.

use serde::Serialize;

use super::early::Early;
use super::merge::Folder;
use super::{BackendRecord, ModuleId, local_state_location, state_locations};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::{Dialect, Switch};
use crate::eval::{self, Context};
use crate::functions::WORKING_DIRECTORY;
use crate::source::clean_path;
use crate::syntax::{Block, Ident, Shape};
use crate::value::{Type, Value, convert};

/// A backend's type, its arguments with spaces between them, and its nested block.
pub type Backend = (&'static str, &'static str, Option<&'static str>);

/// Where a `backend "local"` block has OpenTofu keep its states.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LocalBackend {
    path: Option<String>,
    workspace_dir: Option<String>,
    /// False if an argument could not be worked out.
    is_known: bool,
}

/// `validate` does not look into the block, so errors go to `on_init`.
pub fn check(
    cx: &Context,
    root: &Folder,
    early: &mut Early,
    advice: &mut Vec<Diagnostic>,
    on_init: &mut Vec<Diagnostic>,
) -> Option<LocalBackend> {
    let block = root.backend.as_ref()?;
    advice.push(Diagnostic::advice(block.header, Code::StateStaysInWorkspace).detail(format!(
        "Planpad checks this `{}` block, but connects to nothing. What it applies goes into a pretend state, which other root modules here can read.",
        block.kind.name
    )));
    let backend = match block.labels.first() {
        None => Ok(&CLOUD),
        Some(kind) if *kind.name == *OCI.0 && cx.meets(Switch::TerraformBackends, kind.span) => Ok(&OCI),
        Some(kind) => BACKENDS.iter().find(|backend| *backend.0 == *kind.name).ok_or_else(|| unsupported(kind)),
    };
    let on_wrong_type = if cx.dialect.has(Switch::TerraformBackends) { advice } else { &mut *on_init };
    let backend = backend.map_err(|error| on_wrong_type.push(error)).ok()?;
    let mut arguments = check_arguments(cx, block, backend, early, on_init);
    let record = BackendRecord::read(cx, backend.0).unwrap_or_else(|error| {
        on_init.push(error);
        None
    });
    for (name, text) in record.iter().flat_map(|record| &record.settings) {
        arguments.retain(|(written, _)| *written.name != **name);
        arguments.push((Ident { name: name.as_str().into(), span: block.header }, Some(Value::string(text))));
    }
    let text_of = |wanted: &str| {
        let (_, value) = arguments.iter().find(|(name, _)| *name.name == *wanted)?;
        Some(convert(value.as_ref()?, &Type::String).ok()?.as_str()?.to_owned())
    };
    let local = (backend.0 == "local").then(|| local(&arguments));
    early.config.state_location = match local.as_ref().and_then(|local| local.path.as_deref()) {
        Some(_) if &*cx.workspace != "default" => None,
        Some(path) => Some(local_state_location(&cx.sources.root.outward(&clean_path(path)))),
        None => state_locations(backend.0, &text_of, &cx.workspace).into_iter().next(),
    };
    local
}

/// An argument's name, and its value if that could be worked out.
type Argument = (Ident, Option<Value>);

fn local(arguments: &[Argument]) -> LocalBackend {
    let path_in = |wanted: &str| {
        let (_, value) = arguments.iter().find(|(name, _)| *name.name == *wanted)?;
        let text = convert(value.as_ref()?, &Type::String).ok()?;
        let path = text.as_str().filter(|path| !path.is_empty())?;
        // `path.cwd` and `abspath` call the folder by its pretend name.
        let inside = path.strip_prefix(WORKING_DIRECTORY).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        Some(inside.map_or_else(|| path.to_owned(), |rest| format!(".{rest}")))
    };
    let is_known = arguments.iter().all(|(_, value)| value.as_ref().is_some_and(Value::is_wholly_known));
    LocalBackend { path: path_in("path"), workspace_dir: path_in("workspace_dir"), is_known }
}

fn check_arguments(
    cx: &Context,
    block: &Block,
    backend @ (_, _, nested): &Backend,
    early: &mut Early,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Argument> {
    let mut arguments = Vec::new();
    let [names, in_other_dialect] = [cx.dialect, cx.dialect.other()].map(|dialect| arguments_in(backend, dialect));
    let nested = nested.map(|kind| (kind, &[][..]));
    let content =
        block.body.content(Shape { attributes: &names, required: &[], blocks: nested.as_slice() }, diagnostics);
    let inner = content.blocks.iter().flat_map(|block| block.body.just_attributes(&mut Vec::new()));
    for argument in content.attributes.iter().cloned().chain(inner) {
        if !in_other_dialect.contains(&&*argument.name.name) && names.contains(&&*argument.name.name) {
            cx.meets(Switch::TerraformBackends, argument.span);
        }
        let mut objections = Vec::new();
        let constant = eval::constant(cx, &argument.value, &mut objections);
        let value = if objections.is_empty() {
            Some(constant)
        } else if cx.meets(Switch::BackendVariables, argument.span) {
            early.evaluate(ModuleId::ROOT, &argument.value, block.header, "The backend's configuration", diagnostics)
        } else {
            let hint =
                "Only OpenTofu evaluates a backend's arguments. Terraform takes them with `init -backend-config`.";
            diagnostics.extend(objections.into_iter().map(|error| error.hint(hint)));
            None
        };
        let marks = value.as_ref().map(Value::deep_marks).unwrap_or_default();
        arguments.push((argument.name.clone(), value));
        if marks.is_sensitive() || marks.is_ephemeral() {
            let kind = if marks.is_sensitive() { "sensitive" } else { "ephemeral" };
            diagnostics.push(
                Diagnostic::error(block.header, Code::BackendConfigContainsSecrets.with(&[&kind]))
                    .detail("OpenTofu writes the backend's configuration to disk, and into every saved plan.")
                    .label(argument.value.span, format!("this is {kind}"))
                    .hint("Give secrets to a backend through its environment variables."),
            );
        }
    }
    arguments
}

/// The backends that `dialect` has.
pub fn backends_in(dialect: Dialect) -> impl Iterator<Item = &'static Backend> {
    BACKENDS.iter().chain(dialect.has(Switch::TerraformBackends).then_some(&OCI))
}

/// The arguments that a backend has in `dialect`.
pub fn arguments_in((kind, names, _): &Backend, dialect: Dialect) -> Vec<&'static str> {
    let changes =
        IN_TERRAFORM.into_iter().find(|(listed, ..)| listed == kind && dialect.has(Switch::TerraformBackends));
    let (_, lacking, added) = changes.unwrap_or_default();
    let kept = names.split(' ').filter(|name| !lacking.split(' ').any(|other| other == *name));
    kept.chain(added.split_whitespace()).collect()
}

fn unsupported(kind: &Ident) -> Diagnostic {
    let error = Diagnostic::error(kind.span, Code::UnsupportedBackendType)
        .detail(format!("There is no backend called `{}`.", kind.name));
    match &*kind.name {
        "cloud" => error.hint("Write `cloud { … }` in place of `backend \"cloud\" { … }`."),
        "artifactory" | "etcd" | "etcdv3" | "manta" | "swift" => error.hint("Terraform had it until version 1.3."),
        "oci" => error.hint("Only Terraform has this backend. OpenTofu 1.11 does not."),
        "azure" => error.hint("Did you mean `azurerm`?"),
        name => error.suggest(name, kind.span, BACKENDS.iter().map(|backend| backend.0)),
    }
}

pub const CLOUD: Backend = ("cloud", "hostname organization token", Some("workspaces"));

/// Only Terraform has it.
const OCI: Backend = (
    "oci",
    "auth bucket config_file_profile fingerprint key kms_key_id namespace private_key private_key_password \
     private_key_path region sse_customer_algorithm sse_customer_key sse_customer_key_sha256 tenancy_ocid user_ocid \
     workspace_key_prefix",
    None,
);

/// A backend, those of its arguments in [`BACKENDS`] that Terraform lacks, and those that only Terraform has.
const IN_TERRAFORM: [(&str, &str, &str); 7] = [
    ("azurerm", "timeout_seconds", "ado_pipeline_service_connection_id lookup_blob_endpoint"),
    ("cos", "", "cam_role_name domain endpoint profile shared_credentials_dir"),
    ("gcs", "universe_domain", ""),
    ("http", "headers", ""),
    ("oss", "", "tablestore_instance_name"),
    ("pg", "index_name table_name", ""),
    (
        "s3",
        "assume_role_duration_seconds assume_role_policy assume_role_policy_arns assume_role_tags \
         assume_role_transitive_tag_keys external_id lock_tags role_arn session_name state_tags",
        "",
    ),
];

pub const BACKENDS: &[Backend] = &[
    (
        "azurerm",
        "access_key client_certificate client_certificate_password client_certificate_path client_id \
         client_id_file_path client_secret client_secret_file_path container_name endpoint environment key \
         metadata_host msi_endpoint oidc_request_token oidc_request_url oidc_token oidc_token_file_path \
         resource_group_name sas_token snapshot storage_account_name subscription_id tenant_id timeout_seconds \
         use_aks_workload_identity use_azuread_auth use_cli use_msi use_oidc",
        None,
    ),
    ("consul", "access_token address ca_file cert_file datacenter gzip http_auth key_file lock path scheme", None),
    ("cos", "accelerate acl bucket encrypt key prefix region secret_id secret_key security_token", Some("assume_role")),
    (
        "gcs",
        "access_token bucket credentials encryption_key impersonate_service_account \
         impersonate_service_account_delegates kms_encryption_key prefix storage_custom_endpoint universe_domain",
        None,
    ),
    (
        "http",
        "address client_ca_certificate_pem client_certificate_pem client_private_key_pem headers lock_address \
         lock_method password retry_max retry_wait_max retry_wait_min skip_cert_verification unlock_address \
         unlock_method update_method username",
        None,
    ),
    ("inmem", "lock_id", None),
    (
        "kubernetes",
        "client_certificate client_key cluster_ca_certificate config_context config_context_auth_info \
         config_context_cluster config_path config_paths host in_cluster_config insecure labels load_config_file \
         namespace password secret_suffix token username",
        Some("exec"),
    ),
    ("local", "path workspace_dir", None),
    (
        "oss",
        "access_key acl assume_role_policy assume_role_role_arn assume_role_session_expiration \
         assume_role_session_name bucket ecs_role_name encrypt endpoint key prefix profile region secret_key \
         security_token shared_credentials_file sts_endpoint tablestore_endpoint tablestore_table",
        Some("assume_role"),
    ),
    (
        "pg",
        "conn_str index_name schema_name skip_index_creation skip_schema_creation skip_table_creation table_name",
        None,
    ),
    ("remote", "hostname organization token", Some("workspaces")),
    (
        "s3",
        "access_key acl allowed_account_ids assume_role assume_role_duration_seconds assume_role_policy \
         assume_role_policy_arns assume_role_tags assume_role_transitive_tag_keys assume_role_with_web_identity \
         bucket custom_ca_bundle dynamodb_endpoint dynamodb_table ec2_metadata_service_endpoint \
         ec2_metadata_service_endpoint_mode encrypt endpoint endpoints external_id forbidden_account_ids \
         force_path_style http_proxy https_proxy iam_endpoint insecure key kms_key_id lock_tags max_retries \
         no_proxy profile region retry_mode role_arn secret_key session_name shared_config_files \
         shared_credentials_file shared_credentials_files skip_credentials_validation skip_metadata_api_check \
         skip_region_validation skip_requesting_account_id skip_s3_checksum sse_customer_key state_tags \
         sts_endpoint sts_region token use_dualstack_endpoint use_fips_endpoint use_lockfile use_path_style \
         workspace_key_prefix",
        None,
    ),
];
