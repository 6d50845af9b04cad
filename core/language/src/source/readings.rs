//! Keeps what was read from the last two versions of a file, so that undoing an apply reads nothing again.

use std::rc::Rc;

use super::Bytes;

/// A larger version goes as soon as another is read, since what is made of it takes many times its size.
const EARLIER_BYTES: usize = 8 << 20;

/// The latest comes last.
pub struct Readings<T>(Vec<(Bytes, T)>);

impl<T> Default for Readings<T> {
    fn default() -> Self {
        Readings(Vec::new())
    }
}

impl<T> Readings<T> {
    /// Takes out what was read from `bytes`, and makes room to [`Readings::keep`] it again.
    pub fn take(&mut self, bytes: &Bytes) -> Option<T> {
        let at = self.0.iter().position(|(version, _)| Rc::ptr_eq(version, bytes) || version == bytes);
        let found = at.map(|at| self.0.remove(at).1);
        let other = self.0.pop().filter(|(version, _)| version.len() <= EARLIER_BYTES);
        self.0 = other.into_iter().collect();
        found
    }

    /// Adds the latest version.
    pub fn keep(&mut self, bytes: &Bytes, reading: T) {
        self.take(bytes);
        self.0.push((bytes.clone(), reading));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_two_stay_and_a_large_one_only_while_it_is_the_latest() {
        let kept_after = |sizes: &[usize]| {
            let mut readings = Readings::default();
            sizes.iter().for_each(|&size| readings.keep(&vec![0; size].into(), size));
            readings.0.into_iter().map(|(_, size)| size).collect::<Vec<_>>()
        };
        assert_eq!(kept_after(&[1, 2, 3]), [2, 3]);
        assert_eq!(kept_after(&[1, 2, 1, 3]), [1, 3]);
        assert_eq!(kept_after(&[1, EARLIER_BYTES + 1]), [1, EARLIER_BYTES + 1]);
        assert_eq!(kept_after(&[EARLIER_BYTES + 1, 2]), [2]);
    }
}
