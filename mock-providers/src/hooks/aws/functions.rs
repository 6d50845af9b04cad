//! The functions under `provider::aws::`.

use planpad_language::functions::{CallError, Result};
use planpad_language::value::{Type, Value};

planpad_language::functions! {
    /// Joins the parts of an ARN.
    ///
    /// ```tofu
    /// > provider::aws::arn_build("aws", "s3", "", "", "ledger")
    /// "arn:aws:s3:::ledger"
    /// ```
    fn arn_build(
        /// Such as `aws`.
        partition: &str,
        /// Such as `iam`.
        service: &str,
        /// Empty for a global service.
        region: &str,
        /// Twelve digits, or empty.
        account_id: &str,
        /// Its type and name.
        resource: &str,
    ) -> String [nullable] {
        Ok(["arn", partition, service, region, account_id, resource].join(":"))
    }

    /// Takes an ARN apart, into its `partition`, `service`, `region`, `account_id` and `resource`.
    ///
    /// ```tofu
    /// > provider::aws::arn_parse("arn:aws:s3:::ledger").service
    /// "s3"
    /// ```
    fn arn_parse(
        /// The ARN.
        arn: &str,
    ) -> Value [nullable] as parts_type {
        Ok(Value::object(PARTS.into_iter().zip(split_arn(arn).ok_or_else(|| invalid("an ARN"))?.map(Value::string))))
    }

    /// Drops the path from the ARN of an IAM role.
    ///
    /// ```tofu
    /// > provider::aws::trim_iam_role_path("arn:aws:iam::111122223333:role/team/worker")
    /// "arn:aws:iam::111122223333:role/worker"
    /// ```
    fn trim_iam_role_path(
        /// The role's ARN.
        arn: &str,
    ) -> String [nullable] {
        match split_arn(arn) {
            Some([partition, "iam", "", account, role]) if role.starts_with("role/") => {
                Ok(format!("arn:{partition}:iam::{account}:role/{}", role.rsplit('/').next().unwrap_or_default()))
            }
            _ => Err(invalid("the ARN of an IAM role")),
        }
    }

    /// Writes one product for a `User-Agent` header.
    ///
    /// ```tofu
    /// > provider::aws::user_agent("network", "1.2.0", "by ops")
    /// "network/1.2.0 (by ops)"
    /// ```
    fn user_agent(
        /// It cannot be empty.
        product_name: &str,
        /// It may be empty.
        product_version: &str,
        /// It may be empty.
        comment: &str,
    ) -> String [nullable] {
        let around = |start, text: &str, end| if text.is_empty() { String::new() } else { [start, text, end].concat() };
        match product_name {
            "" => Err(invalid("a name")),
            name => Ok([name, &around("/", product_version, ""), &around(" (", comment, ")")].concat()),
        }
    }
}

/// The partition, service, region, account and resource.
pub fn split_arn(text: &str) -> Option<[&str; 5]> {
    text.strip_prefix("arn:")?.splitn(5, ':').collect::<Vec<_>>().try_into().ok()
}

const PARTS: [&str; 5] = ["partition", "service", "region", "account_id", "resource"];

fn parts_type(_: &[Value]) -> Result<Type> {
    Ok(Type::object(PARTS.map(|name| (name, Type::String))))
}

fn invalid(wanted: &str) -> CallError {
    CallError::Argument(0, format!("{wanted} is needed"))
}
