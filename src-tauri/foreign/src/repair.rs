use crate::limits::NESTING;

/// Rewrites what JavaScript and Python put in JSON but serde_json refuses. Half of a surrogate pair becomes U+FFFD;
/// a number out of range, and whatever is nested too deeply, becomes null.
pub fn repair(raw: &[u8]) -> String {
    let text = String::from_utf8_lossy(raw);
    let (mut rest, mut mended) = (&*text, String::new());
    let (mut quoted, mut depth) = (false, 0_usize);
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        let mut instead = None;
        let kept = depth <= NESTING;
        match next {
            '"' => quoted = !quoted,
            '\\' if quoted => match (unit(rest), rest.get(6..).and_then(unit)) {
                (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => length = 12,
                (Some(0xD800..0xE000), _) => (length, instead) = (6, Some("\u{FFFD}")),
                _ => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            },
            _ if quoted => {}
            '{' | '[' => {
                depth += 1;
                instead = (depth > NESTING).then_some("null");
            }
            '}' | ']' => {
                depth = depth.saturating_sub(1);
            }
            '-' | '0'..='9' | 'N' | 'I' => {
                length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c)).unwrap_or(rest.len());
                instead = rest[..length].parse::<f64>().is_ok_and(|number| !number.is_finite()).then_some("null");
            }
            _ => {}
        }
        if kept {
            mended.push_str(instead.unwrap_or(&rest[..length]));
        }
        rest = &rest[length..];
    }
    mended
}

fn unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()
}
