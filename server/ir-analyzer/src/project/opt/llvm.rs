//! How to speak to LLVM's `opt`.

use anyhow::Result;

use super::{BinaryForm, Conventions, Finding, RunLine, llvm_findings};

const AS_TEXT: &str = "-S";
const NO_OUTPUT: &str = "-disable-output";
/// These change the module as it is read, each by its value.
const TARGET: [&str; 5] = ["mtriple", "data-layout", "mcpu", "mattr", "march"];

pub struct LlvmOpt;

impl Conventions for LlvmOpt {
    fn name(&self) -> &'static str {
        "opt"
    }

    fn setting(&self) -> &'static str {
        "llvmOpt.path"
    }

    fn reading_flags(&self, _text: &str, _lines: &[RunLine]) -> Vec<String> {
        Vec::new()
    }

    fn checking_flag(&self, _text: &str) -> Option<&'static str> {
        // It verifies whatever it reads.
        Some(NO_OUTPUT)
    }

    fn findings(&self, log: &str, text: &str) -> Option<Vec<Finding>> {
        Some(llvm_findings::all(log, text)).filter(|found| !found.is_empty())
    }

    fn pipeline_flag(&self, pipeline: &str) -> Result<String> {
        Ok(format!("-passes={pipeline}"))
    }

    fn printing_text(&self, stage: &[String]) -> Vec<String> {
        stage.iter().map(String::as_str).filter(|it| !chooses_output(it)).chain([AS_TEXT]).map(String::from).collect()
    }

    fn without_passes(&self, stages: &[Vec<String>]) -> Vec<String> {
        let (mut flags, mut arguments) = (vec![AS_TEXT.to_owned()], stages.iter().take(1).flatten());
        while let Some(flag) = arguments.find(|argument| chooses_target(argument)) {
            let separate_value = if flag.contains('=') { None } else { arguments.next() };
            flags.extend([flag].into_iter().chain(separate_value).cloned());
        }
        flags
    }

    fn passes_of<'a>(&self, argument: &'a str) -> Option<&'a str> {
        let name = argument.trim_start_matches('-');
        let passes = if matches!(name, "passes" | "p") { "" } else { name };
        let passes = passes.strip_prefix("passes=").or(passes.strip_prefix("p=")).unwrap_or(passes);
        (!chooses_output(argument) && !chooses_target(argument)).then_some(passes)
    }

    fn binary_form(&self) -> BinaryForm {
        // The second magic is that of the wrapper for Apple's targets.
        BinaryForm {
            name: "bitcode",
            magics: &[b"BC\xc0\xde", b"\xde\xc0\x17\x0b"],
            reading: &[AS_TEXT],
            writing: &["-f"],
        }
    }
}

fn chooses_output(argument: &str) -> bool {
    argument.starts_with('-') && matches!(argument.trim_start_matches('-'), "S" | "disable-output")
}

fn chooses_target(argument: &str) -> bool {
    let name = argument.trim_start_matches('-').split('=').next().unwrap_or_default();
    argument.starts_with('-') && TARGET.contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stage_prints_text_and_its_target_holds_for_both_sides() {
        let stage = ["-mtriple", "arm", "--disable-output", "-passes=gvn,dce", "-mattr=+neon"].map(String::from);
        assert_eq!(LlvmOpt.printing_text(&stage), ["-mtriple", "arm", "-passes=gvn,dce", "-mattr=+neon", "-S"]);
        assert_eq!(LlvmOpt.without_passes(&[stage.to_vec()]), ["-S", "-mtriple", "arm", "-mattr=+neon"]);
    }
}
