//! What Java's names look like.

/// Whether a name has the form `pkg.Class`, as opposed to `pkg.Class.method` or free text.
pub(super) fn is_class(name: &str) -> bool {
    name.chars().all(|letter| letter.is_alphanumeric() || "._$".contains(letter))
        && name.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase))
}
