//! XML as a stream: only the current tag or piece of text is in memory.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytes;
use quick_xml::Reader;
use quick_xml::encoding::{DecodingReader, detect_encoding};
use quick_xml::errors::Error as XmlError;
use quick_xml::events::{BytesStart, Event};
use suitelab_model::{Error, Result};

use crate::text::{decoded, unreadable};

/// How deep elements may nest.
const MAX_DEPTH: usize = 1000;
const UNFINISHED: &str = "let the tool finish the file, or run it again if it was stopped";
const UNESCAPED: &str = "if the file is as the tool wrote it, the tool failed to escape a test's name or output here: \
                         rename that test, or keep its output out of the report";

/// A file as UTF-8.
type Decoded = DecodeReaderBytes<BufReader<File>, Vec<u8>>;

/// A document, read forwards once. Whatever the caller does not ask for is checked and passed over.
pub struct Xml<'a> {
    path: &'a Path,
    reader: Reader<Lines<BufReader<Decoded>>>,
    encoding: &'static Encoding,
    /// Whether some bytes of the file are not in its encoding.
    is_misencoded: OnceCell<bool>,
    buffer: Vec<u8>,
    /// The number of open elements.
    depth: usize,
}

/// A start tag.
pub struct Element {
    tag: BytesStart<'static>,
    /// 1 for the root.
    pub(crate) depth: usize,
    pub(crate) line: usize,
}

impl Element {
    /// The name, without a namespace prefix.
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }
}

enum Step {
    Open(Element),
    Close,
    End,
}

impl<'a> Xml<'a> {
    /// Opens a document and gives its root, which must be one of `roots`. `what` is the kind of file, for errors.
    pub fn open(path: &'a Path, roots: &[&str], what: &str) -> Result<(Self, Element)> {
        let mut file = BufReader::new(File::open(path).map_err(|error| unreadable(path, &error))?);
        let head = file.fill_buf().map_err(|error| unreadable(path, &error))?;
        let declared = match Reader::from_reader(head).read_event() {
            Ok(Event::Decl(declaration)) if head.starts_with(b"<?xml") => declaration.encoder(),
            _ => None,
        };
        // A declaration that was legible as ASCII is not in UTF-16, whatever it says.
        let declared = declared.map(Encoding::output_encoding);
        let encoding = declared.or_else(|| detect_encoding(head).map(|found| found.encoding())).unwrap_or(UTF_8);
        // Reports hold the tests' output, which may be any bytes. Those become U+FFFD.
        let decoder = decoded(file, Some(encoding));
        let mut reader = Reader::from_reader(Lines { inner: BufReader::new(decoder), line: 1 });
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;

        let mut xml = Self { path, reader, encoding, is_misencoded: OnceCell::new(), buffer: Vec::new(), depth: 0 };
        let help = format!("give {what}, whose root element is <{}>", roots.join("> or <"));
        match xml.step(None)? {
            Step::Open(root) if roots.contains(&root.name()) => Ok((xml, root)),
            Step::Open(root) => Err(xml.error(&root, format!("the root element is <{}>", root.name())).help(help)),
            _ => Err(Error::input("the file holds no XML element").in_file(path).help(help)),
        }
    }

    /// The next element at any depth inside `parent`. After the first `None`, `parent` must not be asked again.
    pub(crate) fn descendant(&mut self, parent: &Element) -> Result<Option<Element>> {
        self.inside(parent, None)
    }

    /// The next element directly inside `parent`. After the first `None`, `parent` must not be asked again.
    pub fn child(&mut self, parent: &Element) -> Result<Option<Element>> {
        loop {
            match self.descendant(parent)? {
                Some(element) if element.depth > parent.depth + 1 => {}
                found => return Ok(found),
            }
        }
    }

    /// All the text in the element that was just opened, without the space around it.
    pub fn text(&mut self, element: &Element) -> Result<String> {
        let mut text = String::new();
        while self.inside(element, Some(&mut text))?.is_some() {}
        self.check_encoding(element, &text)?;
        Ok(text.trim().to_owned())
    }

    /// An attribute's value, with its entities resolved.
    pub fn attribute<'e>(&self, element: &'e Element, name: &str) -> Result<Option<Cow<'e, str>>> {
        let wrong = |error| self.error(element, format!("bad attribute: {error}")).help(UNESCAPED);
        let Some(attribute) = element.tag.try_get_attribute(name).map_err(wrong)? else { return Ok(None) };
        self.check_encoding(element, &attribute.value)?;
        if !attribute.value.contains(['&', '\t', '\r', '\n']) {
            return Ok(Some(attribute.value));
        }
        Ok(Some(unescape(&attribute.value.replace("\r\n", " ").replace(['\t', '\r', '\n'], " ")).into()))
    }

    /// Text that the caller uses must not have lost letters. A U+FFFD that the tool itself wrote is no loss.
    fn check_encoding(&self, element: &Element, text: &str) -> Result<()> {
        let is_misencoded = || {
            let file = self.path.is_file().then(|| File::open(self.path).ok()).flatten();
            file.is_none_or(|file| {
                let mut strict = DecodingReader::new(BufReader::new(file));
                strict.set_encoding(self.encoding);
                io::copy(&mut strict, &mut io::sink()).is_err()
            })
        };
        if text.contains(char::REPLACEMENT_CHARACTER) && *self.is_misencoded.get_or_init(is_misencoded) {
            let error = self.error(element, "bytes on or after this line are not in the file's declared encoding");
            return Err(error.help("save it as UTF-8, or name its encoding in the XML declaration"));
        }
        Ok(())
    }

    /// An error on the element's line.
    pub fn error(&self, element: &Element, message: impl Display) -> Error {
        Error::input(message).at(self.path, element.line)
    }

    fn inside(&mut self, parent: &Element, mut text: Option<&mut String>) -> Result<Option<Element>> {
        while self.depth >= parent.depth {
            match self.step(text.as_deref_mut())? {
                Step::Open(element) => return Ok(Some(element)),
                Step::Close if self.depth == 0 => {
                    if let Step::Open(second) = self.step(None)? {
                        let error = self.error(&second, "a second document starts here");
                        return Err(error.help("keep each report in a file of its own"));
                    }
                }
                Step::Close => {}
                Step::End => {
                    let error = Error::input(format!("the file ends inside <{}>", parent.name()));
                    return Err(error.at(self.path, self.reader.get_ref().line).help(UNFINISHED));
                }
            }
        }
        Ok(None)
    }

    /// Reads up to the next tag, and adds the text before it to `text`.
    fn step(&mut self, mut text: Option<&mut String>) -> Result<Step> {
        // Two references in a row may be the halves of one letter.
        let mut references = String::new();
        loop {
            self.buffer.clear();
            let (path, line) = (self.path, self.reader.get_ref().line);
            let event = self.reader.read_event_into(&mut self.buffer).map_err(|error| broken(error, path, line))?;
            if let Some(text) =
                text.as_mut().filter(|_| !references.is_empty() && !matches!(event, Event::GeneralRef(_)))
            {
                text.push_str(&unescape(&std::mem::take(&mut references)));
            }
            match (event, &mut text) {
                (Event::Start(_), _) if self.depth == MAX_DEPTH => {
                    let error = Error::input(format!("elements nest deeper than the limit of {MAX_DEPTH}"));
                    return Err(error.at(path, line).help("nest the suites or keywords less deeply"));
                }
                (Event::Start(tag), _) => {
                    self.depth += 1;
                    return Ok(Step::Open(Element { tag: tag.into_owned(), depth: self.depth, line }));
                }
                (Event::End(_), _) => {
                    self.depth -= 1;
                    return Ok(Step::Close);
                }
                (Event::Eof, _) => return Ok(Step::End),
                (Event::Text(piece), Some(text)) => text.push_str(&piece.xml10_content()),
                (Event::CData(piece), Some(text)) => text.push_str(&piece.xml10_content()),
                (Event::GeneralRef(name), Some(_)) => references.extend(["&", &name.xml10_content(), ";"]),
                _ => {}
            }
        }
    }
}

/// Also resolves what XML forbids and tools write: `&#0;`, a surrogate pair as two references, and a bare `&`.
fn unescape(raw: &str) -> String {
    let mut pieces = raw.split('&');
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        match piece.split_once(';').and_then(|(name, rest)| Some((referenced(name)?, rest))) {
            Some((letter, rest)) => units.extend(letter.into_iter().chain(rest.encode_utf16())),
            None => units.extend("&".encode_utf16().chain(piece.encode_utf16())),
        }
    }
    String::from_utf16_lossy(&units)
}

/// What `&NAME;` stands for, in UTF-16.
fn referenced(name: &str) -> Option<Vec<u16>> {
    let Some(number) = name.strip_prefix('#') else {
        return Some(quick_xml::escape::resolve_xml_entity(name)?.encode_utf16().collect());
    };
    let code = number.strip_prefix('x').map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16)).ok()?;
    let letter = char::from_u32(code).filter(|&letter| letter != '\0').unwrap_or(char::REPLACEMENT_CHARACTER);
    Some(match u16::try_from(code) {
        Ok(unit @ 1..) => vec![unit],
        _ => letter.encode_utf16(&mut [0; 2]).to_vec(),
    })
}

fn broken(error: XmlError, path: &Path, line: usize) -> Error {
    let help = match error {
        XmlError::Io(error) => return unreadable(path, &error),
        // All of these are tags, comments or sections that do not end.
        XmlError::Syntax(_) => UNFINISHED,
        _ => UNESCAPED,
    };
    Error::input(format!("the XML is damaged: {error}")).at(path, line).help(help)
}

/// Counts the lines that the parser has taken.
struct Lines<R> {
    inner: R,
    line: usize,
}

impl<R: BufRead> Read for Lines<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: BufRead> BufRead for Lines<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.inner.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        if count > 0
            && let Ok(buffered) = self.inner.fill_buf()
        {
            self.line += buffered[..count].iter().filter(|&&byte| byte == b'\n').count();
        }
        self.inner.consume(count);
    }
}
