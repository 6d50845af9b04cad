//! A large table as the site serves it: an index, and pieces that each describe a run of types.
//!
//! The index has the names of the types but not their lines. A piece is a table of its own, with the pooled blocks and
//! the rules that its types need. `scripts/table-pieces.mjs` cuts them.
//!
//! Invariant: a look into a piece that is not loaded finds nothing and is noted, which makes that run void.

use std::cell::{Cell, OnceCell};

use planpad_language::value::json::Json;

use super::{Result, Table};

/// The place for one piece.
pub struct Piece {
    /// It has the types from this name up to the next piece's.
    first: String,
    loaded: OnceCell<Table>,
    is_missed: Cell<bool>,
}

impl Piece {
    /// From the `pieces` line of an index. A whole table has none.
    pub(super) fn listed(line: Option<Json>) -> Vec<Piece> {
        let firsts = line.iter().filter_map(Json::as_array).flatten().filter_map(Json::as_str);
        firsts
            .map(|first| Piece { first: first.to_owned(), loaded: OnceCell::new(), is_missed: false.into() })
            .collect()
    }
}

impl Table {
    /// How many pieces this table is the index of.
    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// The position of the piece that describes a type, or would if it existed. `None` for a whole table.
    pub fn piece_of(&self, type_name: &str) -> Option<usize> {
        self.pieces.partition_point(|piece| piece.first.as_str() <= type_name).checked_sub(1)
    }

    /// Notes a piece that is not loaded as missing.
    pub fn piece(&self, position: usize) -> Option<&Table> {
        let piece = self.pieces.get(position)?;
        piece.is_missed.set(piece.loaded.get().is_none());
        piece.loaded.get()
    }

    /// Whether [`Table::take_missing_pieces`] would give any.
    pub fn has_missed_piece(&self) -> bool {
        self.pieces.iter().any(|piece| piece.is_missed.get())
    }

    /// The positions of the pieces that were looked for in vain since the last call.
    pub fn take_missing_pieces(&self) -> Vec<usize> {
        (0..self.pieces.len()).filter(|&position| self.pieces[position].is_missed.take()).collect()
    }

    /// Every copy of this table then has the piece too.
    pub fn add_piece(&self, position: usize, piece: Table) -> Result<()> {
        let place = self.pieces.get(position).ok_or("the table has no such piece")?;
        if (piece.name(), piece.version()) != (self.name(), self.version()) {
            return Err(format!("it is a piece of `{}` {}", piece.name(), piece.version()));
        }
        place.loaded.get_or_init(|| piece);
        Ok(())
    }

    /// The table whose text would have this line.
    pub(super) fn holder_of(&self, key: &str) -> Option<&Table> {
        match key.rsplit_once(' ') {
            _ if self.pieces.is_empty() => Some(self),
            None | Some((_, "provider")) => Some(self),
            Some(("pooled", _)) => {
                let loaded = self.pieces.iter().filter_map(|piece| piece.loaded.get());
                std::iter::once(self).chain(loaded).find(|table| table.position_of(key).is_some())
            }
            Some((_, type_name)) => self.piece(self.piece_of(type_name)?),
        }
    }
}
