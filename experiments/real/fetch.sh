#!/usr/bin/env bash
# Unpacks each Debian source package to DIR/PACKAGE, unless that folder is there already.
# apt works on a list of its own in a temporary folder, so this needs no root and changes nothing in /etc.
set -euo pipefail
shopt -s nullglob

fail() {
    echo "fetch.sh: $1" >&2
    exit 1
}

[ $# -ge 2 ] || fail "name a folder and a package, as in: fetch.sh target/packages cjson"
mkdir -p "$1"
dir=$(realpath "$1")
shift
missing=()
for package; do
    [[ $package =~ ^[a-z0-9][a-z0-9+.-]+$ ]] || fail "\"$package\" is not the name of a Debian source package"
    [ -d "$dir/$package" ] || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0
command -v apt-get >/dev/null && command -v dpkg-source >/dev/null ||
    fail "this needs Debian with its package dpkg-dev"

# Inside DIR, so that a package appears whole, by one rename.
work=$(mktemp -d "$dir/.fetch.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/cache" "$work/sources"

# The machine's entries for Debian itself, in both of apt's formats. Other vendors' archives seldom have sources.
for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.list; do
    [ ! -f "$file" ] || sed -nE 's/^deb\s+(.*debian.*)/deb-src \1/p' "$file"
done >"$work/sources/debian.list"
for file in /etc/apt/sources.list.d/*.sources; do
    awk -v RS= -v ORS='\n\n' '/(^|\n)URIs:[^\n]*debian/' "$file" | sed 's/^Types:.*/Types: deb-src/'
done >"$work/sources/debian.sources"
grep -qs deb-src "$work"/sources/* || fail "/etc/apt names no Debian archive; run this on Debian 12"

apt=(apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$work/sources"
    -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
for package in "${missing[@]}"; do
    mkdir "$work/get-$package"
    cd "$work/get-$package"
    "${apt[@]}" source --only-source --download-only "$package" >/dev/null ||
        fail "apt cannot get the source package $package; check its name and the network"
    dpkg-source -q --extract ./*.dsc unpacked 2>log || fail "cannot unpack $package: $(cat log)"
    mv unpacked "$dir/$package"
done
