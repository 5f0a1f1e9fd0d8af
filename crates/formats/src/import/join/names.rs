//! Pairing the tests of two sources, which may spell one test differently.

use std::collections::{BTreeSet, HashMap, HashSet};

use suitelab_model::canonical_name;

/// For each of `new`, its place in `old`: that of the same name, else of the only other spelling of it.
pub(super) fn pair(old: &[String], new: &[String]) -> Vec<Option<usize>> {
    let index: HashMap<&str, usize> = old.iter().map(String::as_str).zip(0..).collect();
    let mut places: Vec<Option<usize>> = new.iter().map(|name| index.get(name.as_str()).copied()).collect();
    let mut taken: HashSet<usize> = places.iter().flatten().copied().collect();
    // A letter with an accent has two forms in Unicode.
    let canonical: HashMap<_, usize> = old.iter().map(|name| canonical_name(name)).zip(0..).collect();
    for (place, name) in places.iter_mut().zip(new).filter(|(place, _)| place.is_none()) {
        *place = canonical.get(&canonical_name(name)).copied().filter(|&place| taken.insert(place));
    }

    let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, name) in old.iter().enumerate().filter(|(place, _)| !taken.contains(place)) {
        keys(name).for_each(|key| by_key.entry(key).or_default().push(place));
    }
    let candidates = |name: &str| -> BTreeSet<usize> {
        let types = without_types(name).1;
        // Overloads are different tests.
        let fits =
            |&place: &usize| types.is_none() || without_types(&old[place]).1.is_none_or(|own| Some(own) == types);
        keys(name).filter_map(|key| by_key.get(&key)).flatten().copied().filter(fits).collect()
    };
    let open: Vec<_> =
        (0..new.len()).filter(|&test| places[test].is_none()).map(|test| (test, candidates(&new[test]))).collect();
    let mut claims = vec![0; old.len()];
    open.iter().flat_map(|(_, found)| found).for_each(|&place| claims[place] += 1);
    for (test, found) in open {
        places[test] = found.first().copied().filter(|&place| found.len() == 1 && claims[place] == 1);
    }
    places
}

/// Of two spellings, the one that a test runner takes: pytest's, then Maven's. A tie keeps the old one.
pub(super) fn preferred<'a>(old: &'a str, new: &'a str) -> &'a str {
    let rank = |name: &str| {
        let head = name.split('[').next().unwrap_or(name);
        (
            head.contains(".py::"),
            head.contains('#'),
            head.contains("::"),
            !name.contains('['),
            !name.contains(['(', '{']),
        )
    };
    if rank(new) > rank(old) { new } else { old }
}

/// The name as `package.Class.method[parameters]`. Major's `Class[method]` looks like parameters, so it has two.
fn keys(name: &str) -> impl Iterator<Item = String> {
    let (name, _) = without_types(&canonical_name(name));
    let (head, parameters) = name.split_at(name.find('[').unwrap_or(name.len()));
    let dotted = match head.split_once("::") {
        Some((file, rest)) => {
            let module = file.strip_suffix(".py").unwrap_or(file).trim_start_matches("./").replace(['/', '\\'], ".");
            format!("{module}.{}", rest.trim_end_matches("()"))
        }
        None => head.trim_end_matches("()").to_owned(),
    };
    let dotted = dotted.replace("::", ".").replace('#', ".");
    let method = parameters.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let method = method.filter(|method| dotted == head && method.starts_with(char::is_alphabetic));
    std::iter::once(format!("{dotted}{parameters}")).chain(method.map(|method| format!("{dotted}.{method}")))
}

/// The `package.Class` of a method, in any of its spellings.
pub(super) fn class_of(name: &str) -> Option<String> {
    let key = keys(name).next()?;
    Some(key.split('[').next()?.rsplit_once('.')?.0.to_owned())
}

/// A name without the types of its method's parameters, and those. Surefire writes `m(int)[1]` or `m{int}[1]`.
fn without_types(name: &str) -> (String, Option<String>) {
    let name = without_junit4_class(name);
    let split = name.split_once(['(', '{']).and_then(|(head, rest)| Some((head, rest.split_once([')', '}'])?)));
    let is_java =
        |text: &str, signs: &str| text.chars().all(|letter| letter.is_alphanumeric() || signs.contains(letter));
    match split {
        Some((head, (types, tail)))
            if is_java(head, "._$#:") && is_java(types, "._$, []") && (tail.is_empty() || tail.starts_with('[')) =>
        {
            (format!("{head}{tail}"), Some(types.replace(' ', "")))
        }
        _ => (name.clone(), None),
    }
}

/// Turns the dotted names of a pytest report into node ids, where other tests have such ids. Given one name that is
/// none, pytest runs nothing.
pub(super) struct NodeIds {
    /// By dotted module.
    files: HashMap<String, String>,
    taken: HashSet<String>,
}

impl NodeIds {
    pub(super) fn new<'a>(tests: impl Iterator<Item = &'a String>) -> Self {
        let taken: HashSet<String> = tests.cloned().collect();
        let files: BTreeSet<&str> = taken.iter().filter_map(|name| Some(name.split_once(".py::")?.0)).collect();
        let files = files.into_iter().map(|file| (file.replace('/', "."), file.to_owned())).collect();
        Self { files, taken }
    }

    /// The file is one that other tests have, or else one that is named as pytest finds it.
    pub(super) fn spell(&self, name: &str) -> String {
        let (head, parameters) = name.split_at(name.find('[').unwrap_or(name.len()));
        let splits = || head.rmatch_indices('.').map(|(dot, _)| (&head[..dot], &head[dot + 1..]));
        let is_usual = |module: &str| {
            module.ends_with("_test") || module.rsplit('.').next().is_some_and(|file| file.starts_with("test_"))
        };
        let known = splits().find_map(|(module, rest)| Some((self.files.get(module)?.clone(), rest)));
        let usual =
            || splits().find(|(module, _)| is_usual(module)).map(|(module, rest)| (module.replace('.', "/"), rest));
        let found = known.or_else(usual).filter(|_| !self.files.is_empty() && !head.contains(['/', ':', '#']));
        let id = found.map(|(file, rest)| format!("{file}.py::{}{parameters}", rest.replace('.', "::")));
        id.filter(|id| !self.taken.contains(id)).unwrap_or_else(|| name.to_owned())
    }
}

/// JUnit 4 writes `method(Class)`, and PIT `Class.method(Class)`.
fn without_junit4_class(name: &str) -> String {
    match name.strip_suffix(')').and_then(|name| name.rsplit_once('(')) {
        Some((method, class)) if !class.is_empty() && method.starts_with(&format!("{class}.")) => method.to_owned(),
        Some((method, class))
            if class.contains('.') && !method.split('[').next().unwrap_or("").contains(['.', '#']) =>
        {
            format!("{class}.{method}")
        }
        _ => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
        let owned = |names: &[&str]| names.iter().map(ToString::to_string).collect::<Vec<_>>();
        pair(&owned(old), &owned(new))
    }

    #[test]
    fn spellings_of_one_test_pair_and_the_runners_is_kept() {
        let groups: [&[&str]; 5] = [
            &["tests/test_a.py::TestX::test_y[a/b.py::c]", "tests.test_a.TestX.test_y[a/b.py::c]"],
            &["p.C#m", "p.C::m", "p.C.m", "p.C.m(p.C)", "p.C[m]", "m(p.C)", "p.C.m()"],
            &["p.C#m[1]", "p.C.m[1](p.C)", "p.C[m[1]]"],
            &["p.C.m[2]", "p.C.m(String[], int)[2]", "p.C.m{String[], int}[2]"],
            &["p.C$N.m", "p.C$N.m(Path)", "p.C$N.m{Path}"],
        ];
        for group in groups {
            for a in group {
                group.iter().for_each(|b| assert_eq!(check(&["other", a], &[b]), [Some(1)], "{a} {b}"));
                assert_eq!([preferred(a, group[0]), preferred(group[0], a)], [group[0]; 2]);
            }
        }
    }

    #[test]
    fn unicode_forms_pair_in_any_spelling() {
        assert_eq!(check(&["caf\u{e9}", "a.py::t[\u{e9}]"], &["a.t[e\u{301}]", "cafe\u{301}"]), [Some(1), Some(0)]);
    }

    #[test]
    fn doubtful_and_different_names_stay_apart() {
        assert_eq!(check(&["p.C#m", "p.C::m"], &["p.C.m"]), [None]);
        assert_eq!(check(&["p.C.m"], &["p.C#m", "p.C::m"]), [None, None]);
        assert_eq!(check(&["p.C.m"], &["p.C#m", "p.C.m"]), [None, Some(0)]);
        assert_eq!(check(&["a.py::t[x#y]", "T1", "p.C.m(int)"], &["a.t[x.y]", "t1", "p.C.m(long)"]), [None; 3]);
        assert_eq!(check(&["p.C.m[1]"], &["p.C.m(int)[1]", "p.C.m(long)[1]", "p.C.m(int)[2]"]), [None; 3]);
        assert_eq!(check(&["adds (a)", "a.py::t[f(x)]"], &["adds ", "a.t[f]"]), [None; 2]);
    }

    #[test]
    fn a_dotted_name_becomes_a_node_id_only_among_such_ids() {
        let spell = |other: &str, name| NodeIds::new([other.to_owned()].iter()).spell(name);
        assert_eq!(spell("v1.2/check.py::a", "v1.2.check.X.b[0.5]"), "v1.2/check.py::X::b[0.5]");
        assert_eq!(spell("t/test_a.py::a", "t.test_io.test_b.TestX.test_c"), "t/test_io/test_b.py::TestX::test_c");
        assert_eq!(spell("t/test_a.py::a", "p.C.m"), "p.C.m");
        assert_eq!(spell("t.test_a.a", "t.test_a.b"), "t.test_a.b");
    }
}
