use std::borrow::Cow;

/// About `most` bytes of a tool's output: its start, which says what it is, and its end, which says how it went.
pub fn trimmed(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return text.into();
    }
    let (start, end) = (text.floor_char_boundary(most * 2 / 3), text.ceil_char_boundary(text.len() - most / 3));
    let left_out = text[start..end].chars().count();
    format!("{}\n[… {left_out} characters are left out here …]\n{}", &text[..start], &text[end..]).into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_both_ends_and_whole_characters() {
        assert_eq!(super::trimmed("short", 9), "short");
        assert_eq!(super::trimmed("北京市东城区长安街", 10), "北京\n[… 6 characters are left out here …]\n街");
    }
}
