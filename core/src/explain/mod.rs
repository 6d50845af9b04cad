//! Why a value is unknown or sensitive, and why a resource changes as it does.

use crate::view::{Query, Reply};

pub fn answer(query: &Query) -> Reply {
    query.unknown()
}
