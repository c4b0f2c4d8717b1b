//! The command that runs one of LLVM's passes alone.

use ir_analyzer_ir::log::Pass;
use ir_analyzer_ir::standalone::Notes;

use super::pass_table::LEVELS;

/// The new pass manager names a pass by its class. The old one, which now runs only code generation, also gives its flag.
pub(super) fn running(pass: &Pass, notes: &mut Notes) -> Option<Vec<String>> {
    let is_meant = |class: &str, flag: &str| pass.flag.as_ref().map_or(class == pass.name, |given| flag == given);
    let in_level = |&(around, passes): &(&str, &'static str)| {
        let mut rows = passes.split_ascii_whitespace().filter_map(|row| row.split_once('='));
        let (_, flag) = rows.find(|&(class, flag)| is_meant(class, flag))?;
        Some(around.replace("{}", flag))
    };
    let arguments = match (LEVELS.iter().find_map(in_level), &pass.flag) {
        (Some(pipeline), _) => vec!["opt".to_owned(), "-S".to_owned(), format!("-passes={pipeline}")],
        (None, Some(flag)) if flag == "verify" => vec!["opt".to_owned(), "-S".to_owned(), "-passes=verify".to_owned()],
        (None, Some(flag)) => {
            let (start, stop) = (format!("-start-before={flag}"), format!("-stop-after={flag}"));
            vec!["llc".to_owned(), start, stop, "-o".to_owned(), "-".to_owned()]
        }
        (None, None) => return None,
    };
    notes.insert("Not in the log: the options of the pass.".to_owned());
    Some(arguments)
}
