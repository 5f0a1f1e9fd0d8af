//! Unified diffs, as `git diff` and `diff -u` write them.

mod remarks;

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use diffy::{Hunk, Line};
use suitelab_model::{ChangeKind, Edit, Error, FileChange, Patch, Result};

use crate::text::{decode_text, unreadable};

const MAX_BYTES: u64 = 256 << 20;
const HELP: &str = "make it with `git diff --no-color` or `diff -ruN`, and do not edit it";

/// Reads a patch of up to 256 MiB; `name` is its place in messages. An empty one changes nothing.
pub fn read_patch(reader: impl Read, name: &Path) -> Result<Patch> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        let error = Error::input("the patch is larger than the limit of 256 MiB");
        return Err(error.in_file(name).help("leave generated and binary files out of it"));
    }
    // Sources need not be UTF-8, and a dataset holds their lines with the same replacement.
    parse(&without_signatures(&decode_text(&bytes).replace("\r\n", "\n")), name)
}

/// `git format-patch` ends each mail with `-- ` and its version. After `\ No newline at end of file`, the library would
/// take that for a removed line. Both lines are indented here, so that all others keep their numbers.
fn without_signatures(text: &str) -> String {
    const SIGNATURE: &str = "\n-- \n";
    let mut parts = text.split(SIGNATURE);
    let first = parts.next().unwrap_or_default();
    let separator =
        |part: &str| if part.starts_with(|letter: char| letter.is_ascii_digit()) { "\n -- \n " } else { SIGNATURE };
    std::iter::once(first).chain(parts.flat_map(|part| [separator(part), part])).collect()
}

fn parse(text: &str, name: &Path) -> Result<Patch> {
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let damaged =
        |at: usize, message: String| Error::input(message).at(name, text[..at].matches('\n').count() + 1).help(HELP);
    if let Some(line) = text.lines().find(|line| line.starts_with('\x1b')) {
        return Err(damaged(offset(line), "the patch holds a terminal's colour codes".into()));
    }
    let is_git = text.lines().any(|line| line.starts_with("diff --git "));
    if !is_git && !text.lines().any(|line| line.starts_with("--- ") || line.starts_with("@@")) {
        let patch = remarks::read(text.lines().zip(1..));
        if patch.unread.is_empty() && (!patch.files.is_empty() || text.trim().is_empty()) {
            return Ok(patch);
        }
    }

    let (mut changes, mut bodies, mut read_to) = (Vec::new(), HashSet::new(), 0);
    // Where the lines of the hunks end.
    let mut hunk_lines = HashSet::new();
    // Behind a mail's "From ", the library would skip all up to a line of three dashes, even changed files.
    let parts = text.strip_prefix("From ").unwrap_or(text);
    for file in PatchSet::parse(parts, if is_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() }) {
        let file = file.map_err(|error| {
            // The library's byte offsets count from the start of each file's part, so they would mislead.
            let error = error.to_string();
            let cause = error.rsplit_once(": ").map_or(error.as_str(), |(_, cause)| cause);
            damaged(read_to, format!("what starts here is no unified diff: {cause}"))
        })?;
        let mut change = header(&file);
        for hunk in file.patch().as_text().map_or(&[][..], |patch| patch.hunks()) {
            let (Some(first), Some(last)) = (hunk.lines().first(), hunk.lines().last()) else { continue };
            bodies.insert(text[..offset(content(first))].rfind('\n'));
            let last = offset(content(last));
            read_to = text[last..].find('\n').map_or(text.len(), |end| last + end + 1);
            // The library stops where the hunk's header says, and would pass over further changes.
            let mut rest = text[read_to..].lines().skip_while(|line| line.starts_with([' ', '\\']));
            let is_change = |line: &&str| line.starts_with(['+', '-']) && !line.starts_with("--- ") && *line != "-- ";
            if let Some(line) = rest.next().filter(is_change) {
                return Err(damaged(offset(line), "the hunk has more lines than its @@ header says".into()));
            }
            hunk_lines.extend(hunk.lines().iter().map(content).map(|line| offset(line) + line.len()));
            add_hunk(&mut change, hunk);
        }
        if change.edits.is_empty() && !is_git {
            return Err(damaged(read_to, format!("what starts here is no unified diff: {} has no hunk", change.path)));
        } else if change.edits.is_empty() && change.kind == ChangeKind::Edited {
            change.kind = if file.patch().is_binary() { ChangeKind::Opaque } else { ChangeKind::Mode };
        }
        changes.push(change);
    }
    let is_lost = |line: &&str| line.starts_with("@@") && !bodies.contains(&Some(offset(line) + line.len()));
    if let Some(line) = text.lines().find(is_lost) {
        return Err(damaged(offset(line), "this hunk follows no file header or other hunk".into()));
    }
    let mut patch =
        remarks::read(text.lines().zip(1..).filter(|(line, _)| !hunk_lines.contains(&(offset(line) + line.len()))));
    patch.files.extend(changes);
    Ok(patch)
}

fn header(file: &FilePatch<str>) -> FileChange {
    let without = |prefix, path: &str| path.strip_prefix(prefix).unwrap_or(path).to_owned();
    match file.operation() {
        FileOperation::Create(path) => FileChange::new(without("b/", path), ChangeKind::Created),
        FileOperation::Delete(path) => FileChange::new(without("a/", path), ChangeKind::Deleted),
        FileOperation::Copy { to, .. } => FileChange::new(to.as_ref(), ChangeKind::Created),
        FileOperation::Rename { from, to } => {
            let kind = if file.patch().is_binary() { ChangeKind::Opaque } else { ChangeKind::Renamed };
            let mut change = FileChange::new(from.as_ref(), kind);
            change.new_path = Some(to.to_string());
            change
        }
        FileOperation::Modify { original, modified } => {
            let common = common_end(original, modified);
            let path = common.map_or_else(|| without("a/", original), str::to_owned);
            let mut change = FileChange::new(path, ChangeKind::Edited);
            change.alias = common.is_none().then(|| without("b/", modified));
            change
        }
    }
}

/// The whole components that both paths end with: `src/x.c` of `old/src/x.c` and `new/src/x.c`.
fn common_end<'a>(old: &'a str, new: &str) -> Option<&'a str> {
    let pairs = old.rsplit(['/', '\\']).zip(new.rsplit(['/', '\\']));
    let length: usize = pairs.take_while(|(old, new)| old == new).map(|(part, _)| part.len() + 1).sum();
    Some(&old[old.len() - length.checked_sub(1)?..])
}

fn content<'a>(line: &Line<'a, str>) -> &'a str {
    let (Line::Context(text) | Line::Delete(text) | Line::Insert(text)) = *line;
    text.strip_suffix('\n').unwrap_or(text)
}

fn add_hunk(change: &mut FileChange, hunk: &Hunk<str>) {
    // An empty range names the line before it.
    let mut number = hunk.old_range().start().saturating_add(usize::from(hunk.old_range().is_empty()));
    for run in hunk.lines().chunk_by(|a, b| matches!(a, Line::Context(_)) == matches!(b, Line::Context(_))) {
        let (start, mut added) = (number, Vec::new());
        for line in run {
            if matches!(line, Line::Insert(_)) {
                added.push(content(line).to_owned());
            } else {
                change.old_lines.insert(number, content(line).to_owned());
                number += 1;
            }
        }
        if !matches!(run[0], Line::Context(_)) {
            change.edits.push(Edit { removed: start..number, added });
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const GIT: &str = "diff --git a/x.c b/x.c\nindex 1..2 100644\n--- a/x.c\n+++ b/x.c\n@@ -1,3 +1,3 @@ f\n a\n-é\n+c\n d\n\
        @@ -9,0 +10 @@\n+e\ndiff --git a/p.c b/q.c\nsimilarity index 100%\nrename from p.c\nrename to q.c\n\
        diff --git a/i.png b/i.png\nBinary files a/i.png and b/i.png differ\n\
        diff --git a/n.c b/n.c\nnew file mode 100644\n--- /dev/null\n+++ b/n.c\n@@ -0,0 +1 @@\n+n\n\\ No newline at end of file\n\
        diff --git a/o.c b/o.c\ndeleted file mode 100644\n--- a/o.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-o\n";

    fn read(text: &str) -> Result<Vec<FileChange>> {
        let patch = read_patch(text.as_bytes(), Path::new("p"))?;
        assert_eq!(patch.unread, []);
        Ok(patch.files)
    }

    fn files(text: &str) -> String {
        read(text).unwrap().iter().map(|file| format!("{} {:?}; ", file.path, file.kind)).collect()
    }

    #[test]
    fn every_changed_file_is_found() {
        assert_eq!(files(GIT), "x.c Edited; p.c Renamed; i.png Opaque; n.c Created; o.c Deleted; ");
        let edits =
            [Edit { removed: 2..3, added: vec!["c".into()] }, Edit { removed: 10..10, added: vec!["e".into()] }];
        assert_eq!(read(GIT).unwrap()[0].edits, edits);
        assert_eq!(read(&format!("\u{feff}{}", GIT.replace('\n', "\r\n"))).unwrap(), read(GIT).unwrap());
        let plain = "Only in v2/s: n.c\ndiff -ru v1/s/x.c v2/s/x.c\n--- v1/s/x.c\t2020\n+++ v2/s/x.c\t2021\n@@ -1 +1 @@\n-a\n+b\n\
            Binary files v1/i.png and v2/i.png differ\n";
        assert_eq!(files(plain), "v2/s/n.c Opaque; i.png Opaque; s/x.c Edited; ");
    }

    #[test]
    fn no_change_is_passed_over() {
        let refusal = |text: &str| read(text).unwrap_err().to_string();
        assert!(refusal(&GIT.replace("+e\n", "+e\n+f\n")).starts_with("p:12: the hunk has more lines"));
        assert!(refusal(&GIT.replace("@@ -9", "note\n@@ -9")).starts_with("p:11: this hunk follows no"));
        assert!(refusal("Only in b: n\ndiff -r a/x b/x\n1c1\n< a\n---\n> b\n").contains("no unified diff"));
        assert!(refusal("*** a/x\n--- b/x\n***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n").contains("no hunk"));
        assert!(refusal("\x1b[1mdiff --git a/i b/i\x1b[m\nBinary files a/i and b/i differ\n").contains("colour"));
    }

    #[test]
    fn a_submodule_is_a_changed_file_in_every_form() {
        for remark in [
            "Submodule my sub 1111111...2222222 (commits not present)\n",
            "Submodule my sub 1111111..2222222:\n  > Fix it\n",
            "Submodule my sub contains modified content\n",
        ] {
            assert_eq!(files(remark), "my sub Opaque; ");
            for text in [format!("{GIT}{remark}"), format!("commit {HASH}\n\n    Title\n\n{remark}{GIT}")] {
                assert_eq!(files(&text), format!("my sub Opaque; {}", files(GIT)));
            }
        }
    }

    const HASH: &str = "0123456789012345678901234567890123456789";

    #[test]
    fn a_commit_s_message_is_no_change_and_any_other_line_is_kept() {
        let mail = format!(
            "From {HASH} Mon Sep 17 00:00:00 2001\nSubject: a\n\nOnly in C: b\n---\n x.c | 2 +-\n\n{GIT}-- \n2.39.5\n"
        );
        assert_eq!(files(&mail.repeat(2)), files(GIT).repeat(2));
        assert_eq!(files(&mail.replace("---\n x.c", " x.c").replace("-o\n", "---\n")), files(GIT));
        let unended = mail.replace("-o\n", "-o\n\\ No newline at end of file\n");
        assert_eq!(files(&unended), files(GIT));
        for line in ["* Unmerged path y.c", "Nur in b: n.c.", "Common subdirectories: a/s and b/s", "diff --cc y.c"] {
            let patch = read_patch(format!("{line}\n{GIT}{line}\n").as_bytes(), Path::new("p")).unwrap();
            assert_eq!(patch.unread, [1, GIT.lines().count() + 2].map(|number| (number, line.to_owned())));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn the_edits_make_the_new_file(old in "([ab+@-]{0,3}\n){0,20}", new in "([ab+@-]{0,3}\n){0,20}", context in 0..4usize) {
            prop_assume!(old != new);
            let patch = diffy::DiffOptions::new().set_context_len(context).create_patch(&old, &new).to_string();
            let changes = read(&patch).unwrap();
            let mut lines: Vec<&str> = old.lines().collect();
            for edit in changes[0].edits.iter().rev() {
                lines.splice(edit.removed.start - 1..edit.removed.end - 1, edit.added.iter().map(String::as_str));
            }
            prop_assert_eq!(lines, new.lines().collect::<Vec<_>>());
        }

        #[test]
        fn a_damaged_patch_is_refused_with_its_place_or_keeps_its_hunks(at in 0..GIT.len(), cut in 0..30usize, junk in "[-+@ 0-9,\n\\\\é]{0,4}") {
            let bytes = [&GIT.as_bytes()[..at], junk.as_bytes(), &GIT.as_bytes()[GIT.len().min(at + cut)..]].concat();
            match read_patch(&bytes[..], Path::new("p")) {
                Ok(patch) => {
                    let hunks = String::from_utf8_lossy(&bytes).matches("\n@@").count();
                    prop_assert!(patch.files.iter().map(|file| file.edits.len()).sum::<usize>() >= hunks);
                }
                Err(error) => prop_assert!(error.to_string().starts_with("p:") && error.to_string().contains("help")),
            }
        }
    }
}
