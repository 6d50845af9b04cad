//! The value of any expression, for each instance and iteration.

use crate::view::{Query, Reply};

pub fn answer(query: &Query) -> Reply {
    query.unknown()
}
