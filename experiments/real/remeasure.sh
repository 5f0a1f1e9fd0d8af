#!/usr/bin/env bash
# Measures the real programs again, all or those named, and packs each into the folder of its name beside this script.
# See docs/real-claims.md for the Debian packages that it needs.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Name, Debian package, licence, credit and description. The licence and the credit are those of the package.
drivers='
jsmn|libjsmn-dev|MIT|Serge A. Zaitsev|A JSON tokenizer in C
picojson|picojson-dev|BSD-2-Clause|Cybozu Labs, Inc. and Kazuho Oku|A JSON parser and serializer in C++
stb_image|libstb-dev|MIT or public domain|Sean Barrett|A decoder of nine image formats in C
zlib|zlib1g-dev|Zlib; two are in the public domain|Mark Adler and Jean-loup Gailly|Six example programs of zlib in C'
projects='
argh|argh|BSD-3-Clause|Adi Shavit|A parser of command lines in C++
cjson|cjson|MIT|Dave Gamble and cJSON contributors|A JSON library in C
jansson|jansson|MIT|Petri Lehtinen|A JSON library in C
yaml-cpp|yaml-cpp|MIT|Jesse Beder|A YAML parser and emitter in C++'

target=${CARGO_TARGET_DIR:-target}
work=$target/remeasure
suitelab=$target/release/suitelab

fail() {
    echo "remeasure.sh: $1" >&2
    exit 1
}

row() { awk -F '|' -v name="$1" '$1 == name && NF > 1' <<<"$2"; }

# An installed program under suitelab's own driver. Its validation draws the tests, and leaves the subject behind.
prepare_driver() {
    [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
        fail "$name needs the Debian package $package"
    version=$(dpkg-query --show --showformat '${Version}' "$package")
    cargo test --release --locked --workspace --test real -- --ignored --exact "$name"
    subject=$target/tmp/real/$name
    description+=", with tests that suitelab generates"
}

# A source package, with its own build and its own tests.
prepare_project() {
    experiments/real/fetch.sh "$work/packages" "$package"
    subject=$work/packages/$package
    version=$(dpkg-parsechangelog --file "$subject/debian/changelog" --show-field Version)
    description+=", with its own tests"
}

mapfile -t all < <(cut --only-delimited -d '|' -f 1 <<<"$drivers$projects")
[ $# -gt 0 ] || set -- "${all[@]}"
for name; do
    [ -n "$(row "$name" "$drivers$projects")" ] || fail "there is no program \"$name\"; choose among ${all[*]}"
done

cargo build --release --locked --workspace
for name; do
    IFS='|' read -r _ package licence credit description < <(row "$name" "$drivers$projects")
    if [ -n "$(row "$name" "$drivers")" ]; then prepare_driver; else prepare_project; fi
    "$suitelab" measure "$subject" --sample 1000 --out "$work/data/$name"
    "$suitelab" pack "$work/data/$name" --out "experiments/real/$name" --note "description=$description" \
        --note "package=$package" --note "version=$version" --note "licence=$licence" --note "credit=$credit"
done
