//! Cuts the input into messages.

use std::io::{self, BufRead, Read};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum InputStyle {
    /// Each message follows a Content-Length header
    Standard,
    /// Messages are separated by `// -----` lines, and other `//` lines are comments
    Delimited,
}

/// The next message, or `None` at the end of the input.
pub fn read(input: &mut impl BufRead, style: InputStyle) -> io::Result<Option<Vec<u8>>> {
    match style {
        InputStyle::Standard => read_counted(input),
        InputStyle::Delimited => read_delimited(input),
    }
}

fn read_counted(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    while let Some(line) = read_line(input)? {
        if let Some(length) = length.filter(|_| line.trim_ascii().is_empty()) {
            // The buffer grows with what arrives, so a false length costs nothing.
            let mut frame = Vec::new();
            let received = input.take(length).read_to_end(&mut frame)?;
            return Ok((received as u64 == length).then_some(frame));
        }
        // After a bad header, the skipped body and the next header share a line.
        if let Some((_, number)) = String::from_utf8_lossy(&line).to_ascii_lowercase().rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        }
    }
    Ok(None)
}

fn read_delimited(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut frame = Vec::new();
    while let Some(line) = read_line(input)? {
        match line.trim_ascii() {
            b"// -----" if !frame.is_empty() => break,
            text if text.starts_with(b"//") => {}
            text => frame.extend_from_slice(text),
        }
    }
    Ok((!frame.is_empty()).then_some(frame))
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    Ok((input.read_until(b'\n', &mut line)? > 0).then_some(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(input: &str, style: InputStyle) -> Vec<String> {
        let mut input = input.as_bytes();
        std::iter::from_fn(|| read(&mut input, style).unwrap()).map(|frame| String::from_utf8(frame).unwrap()).collect()
    }

    #[test]
    fn bad_header_loses_only_its_own_message() {
        let input = "content-length: 1\r\nContent-Type: x\r\n\r\naContent-Length: ?\r\n\r\nbContent-Length: 1\r\n\r\nc";
        assert_eq!(frames(input, InputStyle::Standard), ["a", "c"]);
    }

    #[test]
    fn message_that_is_cut_short_ends_the_input() {
        assert!(frames("Content-Length: 99999999999999\r\n\r\n{}", InputStyle::Standard).is_empty());
    }

    #[test]
    fn delimited_messages_drop_comments() {
        let input = "// RUN: x\n// -----\n{\n// CHECK: y\n}\n// -----\n[]";
        assert_eq!(frames(input, InputStyle::Delimited), ["{}", "[]"]);
    }
}
