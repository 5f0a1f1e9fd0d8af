//! Tests as pytest selects and orders them.

use std::collections::{HashMap, HashSet};

pub(super) fn argument(name: &str) -> String {
    // These would start an option or a further argument file.
    if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() }
}

/// The chosen folder, file, class or function that holds `other`.
pub(super) fn parent<'a>(other: &'a str, chosen: &HashSet<&str>) -> Option<&'a str> {
    // Parameters are compared as a whole, whatever they hold.
    let head = other.split('[').next().unwrap_or(other);
    let ends = head.match_indices("::").chain(head.match_indices('/')).map(|(end, _)| end);
    ends.map(|end| &other[..end]).chain([head]).find(|parent| chosen.contains(parent))
}

/// Two tests that share a parameter and have others between them. If the parameter is that of a fixture with a scope
/// above function, pytest moves them together.
pub(super) fn parted<'a>(names: &[&'a str]) -> Option<[&'a str; 2]> {
    let mut last_with = HashMap::new();
    for (place, name) in names.iter().enumerate() {
        let parameters = name.split_once('[').and_then(|(_, rest)| rest.strip_suffix(']'));
        for parameter in parameters.iter().flat_map(|all| all.split('-')) {
            if let Some(last) = last_with.insert(parameter, place).filter(|last| last + 1 < place) {
                return Some([names[last], name]);
            }
        }
    }
    None
}
