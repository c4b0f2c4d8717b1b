//! What the line above a dump says.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub pass: Pass,
    pub subject: Subject,
    /// Why what the pass ran on is not printed.
    pub omission: Option<Omission>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pass {
    pub when: When,
    /// Such as `CSE`. It is empty above the input of the first pass.
    pub name: String,
    /// Such as `cse`.
    pub flag: Option<String>,
    /// What stands between the braces after the flag.
    pub options: Option<String>,
    pub has_failed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum When {
    Before,
    #[default]
    After,
}

/// What the pass ran on, as far as the header tells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subject {
    /// Such as `func.func`. In LLVM IR: `module`, `cgscc`, `function` or `loop`.
    pub operation: Option<String>,
    /// With its `@`. Of several functions, the first.
    pub symbol: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    Unchanged,
    /// The pass deleted what it ran on.
    Deleted,
    /// An option of the compiler left it out.
    Filtered,
}

impl Pass {
    /// Such as `After CSE (cse)`. The options are left out, since they can fill a screen.
    pub fn title(&self) -> String {
        if self.name.is_empty() {
            return "At Start".to_owned();
        }
        let when = if self.when == When::Before { "Before" } else { "After" };
        let failure = if self.has_failed { " Failed" } else { "" };
        let flag = self.flag.as_ref().map(|flag| format!(" ({flag})")).unwrap_or_default();
        format!("{when} {}{failure}{flag}", self.name)
    }

    /// What an outer pass did shows in the dumps of the passes that it ran, so those must not take the blame alone.
    pub fn title_within(&self, outer: Option<&Pass>) -> String {
        outer.map_or_else(|| self.title(), |outer| format!("{}, within {}", self.title(), outer.name))
    }

    /// Reads `After Name (flag)` and `Before Name: flag{options}`, with a `Failed` after the name or at the end.
    pub fn read(words: &str) -> Pass {
        let (first, rest) = words.split_once(' ').unwrap_or((words, ""));
        let (when, rest) = match &first.trim_end_matches(':').to_ascii_lowercase()[..] {
            "before" => (When::Before, rest),
            "after" => (When::After, rest),
            _ => (When::After, words),
        };
        let options_start = rest.match_indices('{').map(|(at, _)| at).find(|&at| rest[..at].ends_with(is_in_flag));
        let (named, options) = match options_start.zip(rest.rfind('}')).filter(|(start, end)| start < end) {
            Some((start, end)) => ([&rest[..start], &rest[end + 1..]].concat(), Some(rest[start + 1..end].trim())),
            None => (rest.to_owned(), None),
        };
        let (has_failed, named) = (named.contains(" Failed"), named.replace(" Failed", ""));
        let in_brackets = named.strip_suffix(')').and_then(|named| named.rsplit_once(" ("));
        let flagged = in_brackets.or_else(|| named.rsplit_once(": ")).filter(|(_, flag)| flag.chars().all(is_in_flag));
        let (name, flag) = flagged.unwrap_or((&named, ""));
        let if_any = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let name = name.trim().trim_end_matches(':').to_owned();
        Pass { when, name, flag: if_any(flag), options: options.and_then(if_any), has_failed }
    }
}

fn is_in_flag(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.')
}
