//! Source code in any encoding as a `str`, and back to the same bytes.
//!
//! This is for text that goes back to the compiler. Text for people comes from [`suitelab_formats::decode_text`].
//! A byte that is not UTF-8 travels as one of the last 256 code points, which are for private use.

const FIRST: u32 = 0x10_FF00;

fn stand_in(byte: u8) -> char {
    char::from_u32(FIRST + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn byte_of(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(FIRST)?).ok()
}

pub(crate) fn to_text(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes)
        && text.is_ascii()
    {
        return text.to_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match byte_of(character) {
                Some(_) => text.extend(character.encode_utf8(&mut [0; 4]).bytes().map(stand_in)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().copied().map(stand_in));
    }
    text
}

pub(crate) fn to_bytes(text: &str) -> Vec<u8> {
    if text.is_ascii() {
        return text.into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match byte_of(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use suitelab_model::Seed;

    use super::*;

    #[test]
    fn any_bytes_come_back_and_utf8_stays_readable() {
        let pieces: [&[u8]; 7] = [b"a", b"\xe9", b"\xc3", b"\xa9", b"\xff", b"\xf4\x8f", "\u{10FFE9}".as_bytes()];
        let mut rng = Seed::new(1).rng();
        for _ in 0..1000 {
            let bytes = [(); 6].map(|()| pieces[rng.below(pieces.len())]).concat();
            assert_eq!(to_bytes(&to_text(&bytes)), bytes);
        }
        assert!(to_text(b"\xc3\xa9 \xe9").starts_with("é "));
    }
}
