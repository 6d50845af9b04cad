//! What differs between two values, as a tree that both the plan's text and its structured lines are printed from.
//!
//! OpenTofu compares the JSON of a plan and not its values, so under `any` a set is a list, a map is an object, and
//! a change of type alone cannot be seen. Invariant: no node holds the content of a sensitive value.

mod align;
mod node;
mod pair;
mod typed;
mod untyped;

pub use align::align;
pub use node::{Document, Kind, Node};
pub use pair::Pair;
pub use typed::{block, of_type};
pub use untyped::untyped;

/// What happens at one place in a value, and at the places inside it.
pub struct Diff<'a> {
    pub edit: Edit,
    pub forces_replacement: bool,
    /// Of an element: its position in the new value, or else in the old.
    pub position: Option<usize>,
    pub shape: Shape<'a>,
}

/// What happens to a value, which decides the symbol printed before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Keep,
    Add,
    Remove,
    Change,
}

/// `nested` is set for an attribute whose objects have a schema of their own, which prints a little differently.
pub enum Shape<'a> {
    /// A number, a bool or an untyped null. `None` is null or absent.
    Scalar(Option<Node<'a>>, Option<Node<'a>>),
    String(Option<&'a str>, Option<&'a str>),
    List {
        items: Vec<Diff<'a>>,
        nested: bool,
    },
    Set {
        items: Vec<Diff<'a>>,
        nested: bool,
    },
    Map {
        entries: Vec<Entry<'a>>,
        nested: bool,
    },
    Object {
        entries: Vec<Entry<'a>>,
        nested: bool,
    },
    Block {
        attributes: Vec<Entry<'a>>,
        blocks: Vec<Blocks<'a>>,
    },
    Sensitive(Secret),
    SensitiveBlock(Secret),
    /// With the removal of what was there.
    Unknown(Option<Box<Diff<'a>>>),
    /// Stands for all the new blocks of one name, where the old ones are listed after it.
    UnknownBlocks,
    /// The removal of a value, and the addition of one of another kind.
    Retyped(Box<[Diff<'a>; 2]>),
    WriteOnly,
}

/// A key or attribute name, and the diff under it.
pub type Entry<'a> = (&'a str, Diff<'a>);

/// The nested blocks of one name.
pub struct Blocks<'a> {
    pub name: &'a str,
    pub forces_replacement: bool,
    /// With their labels.
    pub items: Vec<(Option<&'a str>, Diff<'a>)>,
}

/// What can be said about a value that is sensitive before or after, without showing it.
#[derive(Clone, Copy)]
pub struct Secret {
    pub was_sensitive: bool,
    pub is_sensitive: bool,
    /// What happens to the hidden value itself.
    pub content: Edit,
}

impl Edit {
    /// The edit of a whole, once one more of its parts is counted.
    fn with(self, part: Edit) -> Edit {
        if part == Edit::Keep || part == self { self } else { Edit::Change }
    }

    fn with_all<'a, 'b: 'a>(self, parts: impl IntoIterator<Item = &'a Diff<'b>>) -> Edit {
        parts.into_iter().fold(self, |whole, part| whole.with(part.edit))
    }
}

impl Secret {
    /// Gaining or losing the mark is a change too.
    fn edit(self) -> Edit {
        if self.content == Edit::Keep && self.was_sensitive != self.is_sensitive { Edit::Change } else { self.content }
    }
}
