//! The `.coverage` database.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use rusqlite::{Connection, OpenFlags, Row};
use suitelab_model::{Error, Result};

use super::{Data, Source};
use crate::import::odd::Odd;
use crate::text::unreadable;

const SIGNATURE: &[u8] = b"SQLite format 3\0";
/// That of every release since coverage.py 5.0.
const SCHEMA: i64 = 7;

type Loaded<T> = Result<T, Box<dyn std::error::Error>>;

pub(super) fn is_database(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(SIGNATURE.len() as u64).read_to_end(&mut start));
    read.map(|_| start == SIGNATURE).map_err(|error| unreadable(path, &error))
}

pub(super) fn read(path: &Path, odd: &mut Odd) -> Result<Data> {
    load(path, odd).map_err(|error| {
        Error::input(format!("cannot read it as coverage.py's data: {error}"))
            .in_file(path)
            .help("import what `coverage json --show-contexts` writes; if that fails too, the file is damaged, so run the tests again")
    })
}

fn load(path: &Path, odd: &mut Odd) -> Loaded<Data> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let number = |query| database.query_row(query, [], |row| row.get::<_, i64>(0));
    // SQLite reads the missing end of a last page as zeros.
    if path.metadata()?.len() % number("PRAGMA page_size")?.unsigned_abs().max(1) != 0 {
        return Err("the file is cut short".into());
    }
    let verdict: String = database.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(format!("the file is damaged: {verdict}").into());
    }
    let schema = number("SELECT version FROM coverage_schema")?;
    if schema != SCHEMA {
        return Err(format!("its schema is version {schema}, and only {SCHEMA} is known").into());
    }
    let has_arcs = number("SELECT count(*) FROM meta WHERE key = 'has_arcs' AND value IN ('1', 'True')")? > 0;

    let (context_ids, contexts) = names(&database, "SELECT id, context FROM context ORDER BY id")?;
    let (file_ids, paths) = names(&database, "SELECT id, path FROM file ORDER BY id")?;
    let mut sources: Vec<Source> = paths.into_iter().map(|path| Source { path, ..Source::default() }).collect();
    let mut place = |row: &Row<'_>| {
        let index = |ids: &HashMap<i64, usize>, column| ids.get(&row.get(column).ok()?).copied();
        let place = index(&file_ids, 0).zip(index(&context_ids, 1));
        if place.is_none() {
            odd.add(Error::input("a row names a file or a context that is not listed").in_file(path));
        }
        place
    };
    each_row(&database, "SELECT file_id, context_id, numbits FROM line_bits", |row| {
        let Some((file, context)) = place(row) else { return Ok(()) };
        let bits = row.get_ref(2)?.as_blob()?;
        // Bit N stands for line N. An empty module runs "line 0".
        let lines =
            (1..u32::try_from(bits.len() * 8)?).filter(|line| bits[*line as usize / 8] & (1 << (line % 8)) != 0);
        sources[file].lines.extend(lines.map(|line| (context, line)));
        Ok(())
    })?;
    each_row(&database, "SELECT file_id, context_id, fromno, tono FROM arc", |row| {
        let Some((file, context)) = place(row) else { return Ok(()) };
        sources[file].arcs.push((context, row.get(2)?, row.get(3)?));
        Ok(())
    })?;
    Ok(Data { contexts, sources, has_arcs, lost_arcs: false })
}

/// A table's names, and the index of each id among them.
fn names(database: &Connection, query: &str) -> Loaded<(HashMap<i64, usize>, Vec<String>)> {
    let (mut ids, mut names) = (HashMap::new(), Vec::new());
    each_row(database, query, |row| {
        ids.insert(row.get(0)?, names.len());
        names.push(String::from_utf8_lossy(row.get_ref(1)?.as_bytes()?).into_owned());
        Ok(())
    })?;
    Ok((ids, names))
}

fn each_row(database: &Connection, query: &str, mut visit: impl FnMut(&Row<'_>) -> Loaded<()>) -> Loaded<()> {
    let mut statement = database.prepare(query)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        visit(row)?;
    }
    Ok(())
}
