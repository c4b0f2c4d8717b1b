//! Which flags the tool may be given.
//!
//! Every project adds flags of its own, so no list can name the safe ones. The tool runs in an empty folder that is then
//! removed, and an argument that could lead out of it is refused. So are the flags that by their name write or load a file.

use anyhow::{Context, Result, bail};

use super::Conventions;

/// The last word of an option whose value is a file.
const FILE_WORDS: [&str; 15] = [
    "o",
    "output",
    "file",
    "files",
    "filename",
    "dir",
    "directory",
    "path",
    "paths",
    "libs",
    "reproducer",
    "load",
    "toolkit",
    "export",
    "replay",
];
/// Options such as `--log-actions-to` write where they are told. Those such as `convert-to` do not.
const WRITING_WORDS: [&str; 3] = ["log", "dump", "profile"];

/// What the user typed: flags, or a bare pipeline.
pub fn of_pipeline(pipeline: &str, conventions: &dyn Conventions) -> Result<Vec<String>> {
    let pipeline = pipeline.trim();
    if pipeline.starts_with('-') {
        return shlex::split(pipeline).context("a quote is not closed");
    }
    Ok(vec![conventions.pipeline_flag(pipeline)?])
}

pub fn check(arguments: &[String]) -> Result<()> {
    for (index, argument) in arguments.iter().enumerate() {
        let has_separate_value = arguments.get(index + 1).is_some_and(|next| !next.starts_with('-'));
        // A pass's own options count too, as in `snapshot-op-locations{filename=x}`.
        let mut options = argument.rsplit('=').skip(usize::from(!has_separate_value));
        let reason = if argument.contains("plugin") {
            "loads a plugin"
        } else if argument.trim_start_matches('-').starts_with("exec-on-") {
            "runs another program"
        } else if argument.starts_with('@') || argument.contains(['/', '\\']) || argument.contains("..") {
            "names a file"
        } else if argument.contains('%') {
            "needs lit to fill it in"
        } else if argument == "-o" || options.any(takes_file) {
            "writes or loads a file"
        } else {
            continue;
        };
        bail!("`{argument}` {reason}, so the tool was not run");
    }
    Ok(())
}

/// `before_value` ends with an option's name.
fn takes_file(before_value: &str) -> bool {
    let name = before_value.trim_end().rsplit([' ', '{', '(', ',']).next().unwrap_or_default();
    let words: Vec<&str> = name.split(['-', '_']).collect();
    match words[..] {
        [.., "split", "input", "file"] => false,
        [.., "to"] => words.iter().any(|word| WRITING_WORDS.contains(word)),
        [.., last] => FILE_WORDS.contains(&last),
        [] => false,
    }
}

/// LLVM takes one dash as well as two.
pub fn includes(arguments: &[String], flag: &str) -> bool {
    arguments.iter().any(|argument| argument.trim_start_matches('-') == flag.trim_start_matches('-'))
}

#[cfg(test)]
mod tests {
    use super::super::mlir::MlirOpt;
    use super::*;

    fn is_allowed(pipeline: &str) -> bool {
        check(&of_pipeline(pipeline, &MlirOpt).unwrap()).is_ok()
    }

    #[test]
    fn passes_and_their_options_are_allowed() {
        let pipelines = [
            "--cse -split-input-file --mlir-print-ir-after-all",
            "builtin.module(func.func(canonicalize{top-down=true max-iterations=2}))",
            "-passes='print<loops>,default<O2>,speculative-execution' -S",
            "--pass-pipeline 'builtin.module(cse)' --lower='convert-to=f32'",
        ];
        pipelines.iter().for_each(|pipeline| assert!(is_allowed(pipeline), "{pipeline}"));
    }

    #[test]
    fn files_and_plugins_are_refused() {
        let pipelines = [
            "-o out",
            "--o=out",
            "-debugify-export=out",
            "-exec-on-ir-change=true",
            "--cse @flags",
            "--load-pass-plugin=libx.so",
            "--log-actions-to out",
            "--mlir-pass-pipeline-crash-reproducer=out",
            "--mlir-print-ir-tree-dir=out",
            "--anything=../out",
            "--anything=%t",
            "builtin.module(snapshot-op-locations{filename=out})",
        ];
        pipelines.iter().for_each(|pipeline| assert!(!is_allowed(pipeline), "{pipeline}"));
    }
}
