//! Seeded random tests, each with an input that no earlier test has.

use std::collections::HashSet;

use suitelab_formats::TomlFile;
use suitelab_model::{Error, Result, Rng, Seed};
use toml::Spanned;

use super::Test;
use super::load::{line_of, placed};
use super::manifest::{Generate, TemplateEntry};
use super::pool::{Names, Pool, settle_files};
use super::template::{Template, is_name};
use super::values::Source;

pub(super) fn extend(pool: &mut Pool<'_>, table: &Generate, file: &TomlFile) -> Result<()> {
    let mut seen: HashSet<_> = pool.tests.iter().map(fingerprint).collect();
    let mut names = Names::default();
    for entry in &table.templates {
        let (count, line) = (entry.get_ref().count, line_of(file, entry));
        let name = entry.get_ref().name.as_deref().unwrap_or("random");
        placed(file, entry, names.claim("template", name, line).and_then(|()| pool.check_room(count, 0)))?;
        let generator = placed(file, entry, Generator::parse(entry.get_ref(), file))?;
        let mut rng = Seed::new(table.seed).derive(name).rng();
        for found in 0..count {
            let Some(test) = placed(file, entry, generator.draw_new(pool, &mut seen, &mut rng))? else {
                let message = format!("template \"{name}\" gives only {found} new inputs, but `count` is {count}");
                return Err(Error::input(message).at(file.path(), line).help("widen its values, or lower `count`"));
            };
            placed(file, entry, pool.push(Test { name: format!("{name}-{}", found + 1), line, ..test }, &[]))?;
        }
    }
    Ok(())
}

/// Stands for a test's input, so that the pool is not held twice.
fn fingerprint(test: &Test) -> blake3::Hash {
    let args = test.args.iter().map(|arg| arg.as_encoded_bytes());
    let files = test.files.iter().flat_map(|(name, content)| [name.as_bytes(), content]);
    let mut hasher = blake3::Hasher::new();
    hasher.update(&test.args.len().to_le_bytes());
    for part in args.chain(files).chain([&test.stdin[..]]) {
        hasher.update(&part.len().to_le_bytes()).update(part);
    }
    hasher.finalize()
}

struct Generator<'a> {
    file: &'a TomlFile,
    values: Vec<(&'a Spanned<String>, Source)>,
    /// Indices into `values`, each after those that it needs.
    order: Vec<usize>,
    args: Vec<Template>,
    stdin: Option<Template>,
    files: Vec<(String, Template)>,
}

impl<'a> Generator<'a> {
    fn parse(entry: &'a TemplateEntry, file: &'a TomlFile) -> Result<Self> {
        let names: Vec<&str> = entry.values.keys().map(|name| name.get_ref().as_str()).collect();
        let mut values = Vec::new();
        for (name, value) in &entry.values {
            if !is_name(name.get_ref()) {
                let error = Error::input("no template can name it").help("use letters, digits, _ and - in its name");
                return Err(about(file, name, error));
            }
            values.push((name, Source::parse(value, &names).map_err(|error| about(file, name, error))?));
        }
        let template = |text: &Spanned<String>| placed(file, text, Template::parse(text.get_ref(), &names));
        let files = entry.inline_files.iter().map(|(name, text)| Ok((name.clone(), template(text)?)));
        let mut generator = Self {
            file,
            order: drawing_order(&values, file)?,
            values,
            args: entry.args.iter().map(template).collect::<Result<_>>()?,
            stdin: entry.stdin.as_ref().map(template).transpose()?,
            files: files.collect::<Result<_>>()?,
        };
        settle_files(&mut generator.files)?;
        generator.check_all_used()?;
        Ok(generator)
    }

    fn templates(&self) -> impl Iterator<Item = &Template> {
        self.args.iter().chain(&self.stdin).chain(self.files.iter().map(|(_, template)| template))
    }

    /// An unused value is most often a place typed without its braces.
    fn check_all_used(&self) -> Result<()> {
        let needed = self.values.iter().flat_map(|(_, source)| source.needs());
        let used: HashSet<usize> = self.templates().flat_map(Template::uses).chain(needed).collect();
        match self.values.iter().enumerate().find(|(index, _)| !used.contains(index)) {
            Some((_, (name, _))) => {
                let help = format!("write {{{}}} in `stdin`, `args` or `inline_files`, or remove it", name.get_ref());
                Err(about(self.file, name, Error::input("nothing uses it").help(help)))
            }
            None => Ok(()),
        }
    }

    /// A test whose input is not in `seen`, or none if the template seems to have no more.
    fn draw_new(&self, pool: &Pool<'_>, seen: &mut HashSet<blake3::Hash>, rng: &mut Rng) -> Result<Option<Test>> {
        // If inputs are equally likely and one is left, this many draws miss it with probability under e^-20.
        for _ in 0..10_000 + 20 * seen.len() {
            let test = self.draw(pool, rng)?;
            if seen.insert(fingerprint(&test)) {
                return Ok(Some(test));
            }
        }
        Ok(None)
    }

    fn draw(&self, pool: &Pool<'_>, rng: &mut Rng) -> Result<Test> {
        let mut drawn = vec![String::new(); self.values.len()];
        for &index in &self.order {
            let (name, source) = &self.values[index];
            drawn[index] = source.draw(&drawn, rng).map_err(|error| about(self.file, name, error))?;
        }
        pool.check_room(1, self.templates().flat_map(|template| template.fill(&drawn)).map(str::len).sum())?;
        let fill = |template: &Template| template.fill(&drawn).collect::<String>();
        Ok(Test {
            args: self.args.iter().map(|arg| fill(arg).into()).collect(),
            stdin: self.stdin.as_ref().map(fill).unwrap_or_default().into_bytes(),
            files: self.files.iter().map(|(name, text)| (name.clone(), fill(text).into_bytes())).collect(),
            ..Test::default()
        })
    }
}

/// By name where there is a choice, so that the order of the keys in the file changes no test.
fn drawing_order(values: &[(&Spanned<String>, Source)], file: &TomlFile) -> Result<Vec<usize>> {
    let mut order = Vec::new();
    let mut waiting: Vec<usize> = (0..values.len()).collect();
    while let Some(&first) = waiting.first() {
        let Some(ready) = waiting.iter().position(|&index| values[index].1.needs().all(|need| order.contains(&need)))
        else {
            let error = Error::input("its bounds lead round in a circle").help("make one of those bounds a number");
            return Err(about(file, values[first].0, error));
        };
        order.push(waiting.remove(ready));
    }
    Ok(order)
}

fn about(file: &TomlFile, name: &Spanned<String>, error: Error) -> Error {
    error.context(format!("value \"{}\"", name.get_ref())).at(file.path(), line_of(file, name))
}
