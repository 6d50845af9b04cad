//! Advice on plans that are valid but probably not what was meant.

use crate::view::{Query, Reply};

pub fn answer(query: &Query) -> Reply {
    query.unknown()
}
