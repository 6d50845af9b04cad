//! The schemas of OpenTofu's built-in provisioners and of `connection` blocks. They are checked, never run.

use planpad_language::schema::{Attribute, Block};
use planpad_language::value::Type;

/// The arguments of a provisioner. `None` if there is none of that `kind`.
pub fn provisioner_schema(kind: &str) -> Option<Block> {
    let strings = Type::list(Type::String);
    Some(match kind {
        "file" => block(&["destination"], &[("source content", Type::String)]),
        "local-exec" => block(
            &["command"],
            &[
                ("working_dir", Type::String),
                ("interpreter", strings),
                ("environment", Type::map(Type::String)),
                ("quiet", Type::Bool),
            ],
        ),
        "remote-exec" => block(&[], &[("script", Type::String), ("inline scripts", strings)]),
        _ => return None,
    })
}

/// The arguments of a `connection` block, for SSH and WinRM together.
pub fn connection_schema() -> Block {
    let strings = "type user password timeout script_path target_platform private_key certificate host_key agent_identity \
                   proxy_scheme proxy_host proxy_user_name proxy_user_password bastion_host bastion_host_key bastion_user \
                   bastion_password bastion_private_key bastion_certificate cacert";
    block(
        &["host"],
        &[
            (strings, Type::String),
            ("port proxy_port bastion_port", Type::Number),
            ("agent https insecure use_ntlm", Type::Bool),
        ],
    )
}

/// The required arguments are strings. The optional ones are given by type, with spaces between their names.
fn block(required: &[&str], optional: &[(&str, Type)]) -> Block {
    let required =
        required.iter().map(|name| Attribute { required: true, optional: false, ..Attribute::new(name, Type::String) });
    let optional = optional.iter().flat_map(|(names, ty)| {
        names.split(' ').map(|name| Attribute { optional: true, ..Attribute::new(name, ty.clone()) })
    });
    Block::new(required.chain(optional).collect(), Vec::new())
}
