//! What code scanning shows about each diagnostic code.

use ir_analyzer_ide::diagnostics;
use serde_json::{Value, json};

use crate::project::opt;

struct Rule {
    code: &'static str,
    title: &'static str,
    description: &'static str,
    help: &'static str,
}

const RULES: &[Rule] = &[
    Rule {
        code: "syntax",
        title: "Syntax error",
        description: "The text is not valid MLIR or LLVM IR, or does not follow the custom form of its operation.",
        help: "Correct the text at the marked place. The message says what was expected there.",
    },
    Rule {
        code: "undefined-value",
        title: "Undefined value",
        description: "An operand names a value that is not defined in its scope.",
        help: "Correct the name, or define the value. An isolated region, such as a function's, cannot use values from outside.",
    },
    Rule {
        code: "undefined-block",
        title: "Undefined block",
        description: "A successor names a block that its region does not hold.",
        help: "Correct the name, or add the block to the same region.",
    },
    Rule {
        code: "undefined-symbol",
        title: "Undefined symbol or alias",
        description: "A reference names a symbol that its symbol table does not hold, or an alias that is not defined.",
        help: "Correct the name, or add a definition or a declaration.",
    },
    Rule {
        code: "redefinition",
        title: "Name defined twice",
        description: "A value, block, symbol or alias has a name that is already taken in its scope.",
        help: "Rename or remove one of the two definitions.",
    },
    Rule {
        code: "type-mismatch",
        title: "Type mismatch",
        description: "A value's type differs from the type that its use asks for.",
        help: "Correct the type at the definition or at the use, or convert the value.",
    },
    Rule {
        code: "dominance",
        title: "Use not dominated by its definition",
        description: "Control can reach a use of a value without passing its definition.",
        help: "Move the definition above the use, or pass the value as a block argument or through a `phi`.",
    },
    Rule {
        code: "invalid-operation",
        title: "Invalid operation",
        description: "An operation breaks a rule of its definition about its operands, results, attributes, regions or place.",
        help: "Change the operation so that it meets the rule in the message.",
    },
    Rule {
        code: "limit",
        title: "Input beyond a limit",
        description: "The file is too large or too deeply nested for ir-analyzer to read all of it.",
        help: "Split the file, or reduce its nesting. The message names the limit.",
    },
    Rule {
        code: "misspelled-operation",
        title: "Misspelled operation",
        description: "The name of an unknown operation is close to that of a known one.",
        help: "Correct the name. If the operation is your own, name its TableGen files in ir-analyzer.toml.",
    },
    Rule {
        code: "other-version",
        title: "Spelling of another version",
        description: "A known operation is spelled in a way that ir-analyzer does not know, as another version of MLIR or LLVM may print it.",
        help: "Nothing need change. The operation is read by its shape, so less is known about it.",
    },
    Rule {
        code: "undefined-behavior",
        title: "Undefined behavior",
        description: "A reachable operation goes wrong whenever it runs, such as by an index that is out of bounds, or by a use of freed memory.",
        help: "Correct the operands, or guard the operation so that it does not run with them.",
    },
    Rule {
        code: "dead-value",
        title: "Dead value",
        description: "Nothing that the program does or returns depends on this value.",
        help: "Remove what computes it, or use it where that was meant.",
    },
    Rule {
        code: "dead-store",
        title: "Dead store",
        description: "Nothing that the program needs reads what this writes, or this frees or marks a buffer that is dead.",
        help: "Remove it, or read the memory where that was meant. `ir-analyzer fix` removes it.",
    },
    Rule {
        code: "unreachable",
        title: "Unreachable code",
        description: "No path that the program can take leads to this code.",
        help: "Remove the code, or correct the branch that should lead to it.",
    },
    Rule {
        code: "unused-function",
        title: "Unused function",
        description: "Nothing mentions this private function.",
        help: "Remove the function, or make it public if it is called from elsewhere.",
    },
    Rule {
        code: "foldable",
        title: "Foldable operation",
        description: "The result is always the same constant, or a value that already exists.",
        help: "Use that constant or value instead. `ir-analyzer fix` does so.",
    },
    Rule {
        code: "constant-branch",
        title: "Constant branch",
        description: "The condition is a constant, so the branch always goes the same way.",
        help: "Keep only the way that is taken, or correct the condition.",
    },
    Rule {
        code: "duplicate-constant",
        title: "Duplicate constant",
        description: "Another operation defines the same constant, and can stand in for this one.",
        help: "Use one constant for both. `ir-analyzer fix` merges them.",
    },
    Rule {
        code: "redundant",
        title: "Redundant operation",
        description: "An earlier operation computes the same value, and can stand in for this one.",
        help: "Use the earlier result instead. `ir-analyzer fix --common` does so.",
    },
    Rule {
        code: "inherited-assumption",
        title: "Inherited assumption",
        description: "A function holds an assumption that is not written on it.",
        help: "Nothing need change. Write the assumption on the function to make it explicit.",
    },
    Rule {
        code: "mistyped-directive",
        title: "Mistyped FileCheck directive",
        description: "A comment looks like a FileCheck directive, but FileCheck passes over it.",
        help: "Correct its prefix, its suffix or its colon, so that the check runs.",
    },
    Rule {
        code: "expected",
        title: "Expected error",
        description: "A test announces this error with an `expected-error` comment.",
        help: "Nothing need change while the test is meant to fail here.",
    },
    Rule {
        code: opt::CODE,
        title: "Finding of the project's tool",
        description: "The parser or the verifier of the project's own `*-opt` reports this.",
        help: "Change the text so that the tool accepts it. The message is the tool's own.",
    },
];

/// A SARIF rule for each code.
pub fn all() -> Vec<Value> {
    let describe = |code: &str| match RULES.iter().find(|rule| rule.code == code) {
        Some(rule) => json!({
            "id": code,
            "shortDescription": { "text": rule.title },
            "fullDescription": { "text": rule.description },
            "help": { "text": rule.help },
        }),
        None => json!({ "id": code }),
    };
    diagnostics::codes().chain([opt::CODE]).map(describe).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_code_has_its_texts() {
        for rule in super::all() {
            assert!(rule["help"]["text"].is_string(), "add {} to `RULES`", rule["id"]);
        }
    }
}
