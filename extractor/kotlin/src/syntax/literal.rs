//! What literals mean, in Kotlin and in Java.

use crate::{Name, name};

/// The class of a number as written.
pub(super) fn number_class(written: &str) -> Name {
    let text = written.replace('_', "").to_ascii_lowercase();
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, &*text),
    };
    let exceeds =
        |limit: u32| u64::from_str_radix(digits.trim_end_matches('u'), radix).is_ok_and(|value| value > limit.into());
    if radix == 10 && digits.ends_with('f') {
        name!("kotlin.Float")
    } else if radix == 10 && digits.contains(['.', 'e', 'd']) {
        name!("kotlin.Double")
    } else if digits.ends_with("ul") || digits.ends_with('u') && exceeds(u32::MAX) {
        name!("kotlin.ULong")
    } else if digits.ends_with('u') {
        name!("kotlin.UInt")
    } else if digits.ends_with('l') || exceeds(i32::MAX as u32) {
        name!("kotlin.Long")
    } else {
        name!("kotlin.Int")
    }
}

/// The value of a string's text with escapes.
pub(super) fn unescape(written: &str) -> String {
    if !written.contains('\\') {
        return written.to_owned();
    }
    // In UTF-16, because two escapes may be the halves of one character.
    let mut units = Vec::new();
    let mut rest = written;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (unit, length) = escaped_unit(escape);
        units.extend(unit);
        rest = &escape[length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}

/// What the text after a backslash stands for, and how many bytes of it do.
fn escaped_unit(escape: &str) -> (Option<u16>, usize) {
    let byte = match escape.as_bytes() {
        [b'u', ..] => {
            let unit = escape.get(1..5).and_then(|digits| u16::from_str_radix(digits, 16).ok());
            return (unit, if unit.is_some() { 5 } else { 0 });
        }
        [first @ b'0'..=b'7', ..] => {
            let longest = if *first <= b'3' { 3 } else { 2 };
            let length = escape.bytes().take(longest).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
            return (u16::from_str_radix(&escape[..length], 8).ok(), length);
        }
        [b'\n', ..] => return (None, 1),
        [b'n', ..] => b'\n',
        [b'r', ..] => b'\r',
        [b't', ..] => b'\t',
        [b'b', ..] => 0x08,
        [b'f', ..] => 0x0c,
        [b's', ..] => b' ',
        [byte @ ..0x80, ..] => *byte,
        _ => return (None, 0),
    };
    (Some(byte.into()), 1)
}
