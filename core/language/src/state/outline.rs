//! A state file that was just written, in a form that is quick to read again.

use std::ops::Range;
use std::rc::Rc;

use super::Object;
use crate::schema::Schema;
use crate::value::{Value, read_again};

/// The file's text, with a position in `objects` in place of most objects' attributes.
#[derive(Default)]
pub struct Outline {
    pub text: String,
    /// What reading those attributes with the schema gives.
    pub objects: Vec<(Rc<Schema>, Value)>,
    /// How much of the file `text` covers.
    done: usize,
}

impl Outline {
    /// Leaves out `range` of `file`, which has the attributes of `object`, unless only reading them tells their value.
    pub fn leave_out(&mut self, file: &str, range: Range<usize>, object: &Object) {
        let value = read_again(&object.value, object.schema.block.ty()).filter(|value| !value.is_null());
        let Some(value) = value else { return };
        self.text += &file[self.done..range.start];
        self.text += &self.objects.len().to_string();
        self.done = range.end;
        self.objects.push((object.schema.clone(), value));
    }

    /// Adds the rest of `file`.
    pub fn finish(&mut self, file: &str) {
        self.text += &file[self.done..];
    }
}
