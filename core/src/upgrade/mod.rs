//! Rewrites the syntax of Terraform 0.11.

use crate::view::{Query, Reply};

pub fn answer(query: &Query) -> Reply {
    query.unknown()
}
