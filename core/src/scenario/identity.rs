//! Tells one diagnostic from another of the same code, while the minimiser cuts the text around them.

/// What stays of the text that a diagnostic points at: the reference, block header or function name that it starts
/// with. Lines move as text is cut, and brackets lose their content.
pub fn opening(source: &str) -> String {
    let is_in_opening = |character: &char| character.is_alphanumeric() || "_-.\" ".contains(*character);
    source.chars().take_while(is_in_opening).collect::<String>().trim().to_owned()
}
