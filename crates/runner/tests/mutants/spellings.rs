//! Code that a parser without types may misread is measured as an equal spelling is, which can be read in only one way.

use suitelab_model::Dataset;

use super::constructs::measured;

const GCC: [&str; 2] = ["cc", "c++"];

/// The program with one side of each `«doubtful¦plain»`.
fn spelled(source: &str, side: usize) -> String {
    let parts = source.split(['«', '»']).enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { part.split('¦').nth(side).unwrap() } else { part }).collect()
}

/// Each requirement and mutant as its line, its kind and the tests that cover or kill it.
fn summary(dataset: &Dataset) -> Vec<String> {
    let tests = |matrix: &suitelab_model::Matrix, name: &str| {
        let column = matrix.columns().iter().position(|column| column == name)?;
        Some((0..matrix.len()).map(|test| u8::from(matrix.get(test, column))).collect::<Vec<_>>())
    };
    let requirements = dataset.details.requirements.iter().map(|column| {
        let covering = tests(dataset.criterion(&column.criterion).unwrap(), &column.requirement);
        format!("line {} {} {covering:?}", column.line, column.criterion)
    });
    let mutants = dataset.details.mutants.iter().map(|mutant| {
        let killing = tests(dataset.kills.as_ref().unwrap(), &mutant.mutant);
        format!("line {} {} {killing:?}", mutant.line, mutant.operator)
    });
    requirements.chain(mutants).collect()
}

#[track_caller]
fn check(compilers: [&str; 2], standard: &str, source: &str) {
    let [doubtful, plain] = [0, 1].map(|side| measured(compilers, standard, &spelled(source, side), "", 3 - 3 * side));
    assert_eq!((&doubtful.details.skipped, &plain.details.skipped), (&vec![], &vec![]));
    let (mut extra, mut missing) = (summary(&doubtful), Vec::new());
    for entry in summary(&plain) {
        match extra.iter().position(|other| *other == entry) {
            Some(at) => drop(extra.remove(at)),
            None => missing.push(entry),
        }
    }
    assert!(extra.is_empty() && missing.is_empty(), "extra: {extra:#?}\nmissing: {missing:#?}");
}

const CONSTRUCTIONS: &str = "#include <cstdio>
    #include <cstdlib>
    #include <utility>
    enum class Kind { A, B };
    struct Box { long v; Box(Kind k) : v(long(k)) {} Box(long a, long b = 0) : v(a + b) {} };
    struct Limits { static const int most = 3; typedef int Count; };
    struct Base { int count = 2; };
    struct Derived : Base { long get(); };
    long Derived::get() { «Box b(count)¦Box b((count))»; return b.v; }
    template <class... T> long all(T... parts) { «Box b(std::forward<T>(parts)...)¦Box b{std::forward<T>(parts)...}»; return b.v; }
    int five() { return 5; }
    Box «global(Kind::B)¦global = Kind::B»;
    int main(int, char **argv) { int n = *argv[1] - '0', m = 3, w[2] = {n, m}, *p = w;
        «Box a(Kind::B)¦Box a = Kind::B»;
        «Box b(std::move(n))¦Box b = std::move(n)»;
        «Box c(std::labs(n))¦Box c = std::labs(n)»;
        «Box d(n * m)¦Box d = n * m»;
        «Box e(n && m)¦Box e = n && m»;
        «Box f(w[0])¦Box f = w[0]»;
        «Box g(size_t(n), m)¦Box g((size_t)n, m)»;
        «Box h(Limits::most & n)¦Box h = Limits::most & n»;
        «Box i(five()), j(m)¦Box i = five(), j = m»;
        «Box k(static_cast<long>(n))¦Box k = static_cast<long>(n)»;
        «Box l(long(n * m))¦Box l = long(n * m)»;
        «int *q(p), &r(m), s(n)¦int *q = p, &r = m, s = n»;
        «Box *t(new Box(n)), *u(t), **v(&u)¦Box *t = new Box(n), *u = t, **v = &u»;
        «Box &x(**v)¦Box &x = **v»;
        «const long &y(x.v + 1)¦const long &y = x.v + 1»;
        «int *const z(w + 1)¦int *const z = w + 1»;
        for («Box *at(t)¦Box *at = t»; at; at = nullptr) s += y + *z;
        for («int *at(w + 1)¦int *at = w + 1»; at != w; at--) s++;
        «Box vexing(size_t(n)), made(Base()), named(Limits::Count), twice(Box(w[2]), std::size_t(m));¦»
        for («int at(n)¦int at = n»; at < 2; at++) r++;
        long sum = a.v + b.v + c.v + d.v + e.v + f.v + g.v + h.v + i.v + j.v + k.v + l.v;
        std::printf(\"%ld %ld %ld %ld %d %d %d\", sum, global.v, Derived().get(), all(n, m), *q, r, s); }";

const CASTS: &str = "#include <stdio.h>
    #include <sys/types.h>
    #include <unistd.h>
    typedef unsigned char Byte; typedef int *Ptr; typedef long Word;
    struct record { int Byte; };
    enum { LIMIT = 3 };
    static int same(int x) { return x; }
    static int hidden(int Word, int n) { return «(Word)¦Word» - n; }
    int main(int argc, char **argv) { int n = *argv[1] - '0', m = 4, r = 0, *p = &m, w[2] = {1, 2}, (*f)(int) = same;
        r += («Byte¦unsigned char»)*p;
        r += («u_char¦unsigned char»)*p + n;
        p = («Ptr¦int *»)&n;
        r += m * («Word¦long»)-n;
        r += («Word¦long»)(«Byte¦unsigned char»)+n;
        r += («Word¦long»)(n) + m;
        *(«Ptr¦int *»)(p) += 3;
        r += sizeof(«Word¦long») * n + sizeof(«Word¦long») - m;
        r += «(n) - (m)¦n - m»;
        r += «(n) & ((m))¦n & m»;
        r += «(n) && (m)¦n && m»;
        r += «(w[1])¦w[1]» * n;
        r += «(w[argc & 1])¦w[argc & 1]» - n;
        r += «(same(n))¦same(n)» - m;
        r += «(LIMIT)¦LIMIT» - n;
        r += «(optind)¦optind» & n;
        r += «(f)¦f»(n);
        r += n / «(1)¦1»;
        printf(\"%d %d\", r, hidden(m, n));
        return 0; }";

const QUALIFIED: &str = "#include <cstdio>
    «namespace ns { inline namespace v1 { int g; } } namespace alias = ns; namespace other { double g; }¦int g;»
    «struct C { static int count; }; int C::count; struct D : C {}; int top;¦int count, outer;»
    «template <class T> struct Of { static int n; }; template <class T> int Of<T>::n;¦int of;»
    int main(int, char **argv) { int n = *argv[1] - '0', r = 0; bool top = n;
        «ns::g¦g» = n;
        r += «alias::v1::g¦g»;
        «C::count¦count» = n;
        «D::count¦count»++;
        r += «C::count¦count»;
        «::top¦outer» = n - 1;
        r += «::top¦outer» * top;
        «Of<int>::n¦of» = n;
        r += «Of<int>::n¦of»;
        if («(ns::v1::g)¦g» && n) r++;
        r += «(ns::v1::g)¦g» - n;
        «ns::g¦g» && std::printf(\"x\");
        std::printf(\"%d\", r); }";

#[test]
fn a_construction_is_no_declaration_of_a_function() {
    check(GCC, "c++17", CONSTRUCTIONS);
}

#[test]
fn parentheses_are_a_cast_only_around_a_type() {
    check(GCC, "gnu11", CASTS);
    check(GCC, "c++17", CASTS);
}

#[test]
fn a_qualified_variable_is_measured_as_a_plain_one_is() {
    check(GCC, "c++17", QUALIFIED);
}

#[test]
#[ignore = "needs clang-19"]
fn the_spellings_agree_under_clang() {
    let clang = ["clang-19", "clang++-19"];
    check(clang, "c++11", CONSTRUCTIONS);
    check(clang, "gnu11", CASTS);
    check(clang, "c++17", QUALIFIED);
}
