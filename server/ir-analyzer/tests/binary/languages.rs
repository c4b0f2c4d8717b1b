//! Which language a file is read as.

use serde_json::Value;

use crate::client::Client;
use crate::command_line::run;
use crate::folder::Folder;
use crate::{LLVM_LIT_TEST, LLVM_SAMPLE, LLVM_TOUR, SAMPLE};

/// Each file that `check` has something to say about, with its first severity.
fn checked(folder: &Folder, arguments: &[&str]) -> Vec<String> {
    let output = folder.command().args(["check", "--format=json"]).args(arguments).output().unwrap();
    let mut found: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    found.dedup_by_key(|it| it["file"].clone());
    let line = |it: &Value| format!("{} {}", &it["file"].as_str().unwrap()[2..], it["severity"].as_str().unwrap());
    found.iter().map(line).collect()
}

#[test]
fn a_folder_means_the_files_of_both_languages_or_of_the_one_that_is_named() {
    let files = [("a.mlir", SAMPLE), ("b.ll", LLVM_SAMPLE), ("c.LLIR", LLVM_SAMPLE), ("d.bc", "x"), ("e.txt", "x")];
    let folder = Folder::with(&files);
    assert_eq!(checked(&folder, &["."]), ["a.mlir hint", "b.ll hint", "c.LLIR hint"]);
    assert_eq!(checked(&folder, &[".", "--language=llvm"]), ["b.ll hint", "c.LLIR hint"]);
    assert_eq!(checked(&folder, &[".", "--language=mlir"]), ["a.mlir hint"]);
}

#[test]
fn the_option_outranks_the_extension_and_that_the_text() {
    let folder = Folder::with(&[("a.mlir", LLVM_SAMPLE), ("b.txt", LLVM_SAMPLE), ("c.txt", SAMPLE), ("d.ll", SAMPLE)]);
    let found = checked(&folder, &["./a.mlir", "./b.txt", "./c.txt", "./d.ll"]);
    assert_eq!(found, ["a.mlir error", "b.txt hint", "c.txt hint", "d.ll error"]);
    assert_eq!(checked(&folder, &["./a.mlir", "--language=llvm"]), ["a.mlir hint"]);
    assert_eq!(checked(&folder, &["./d.ll", "--language=mlir"]), ["d.ll hint"]);
}

#[test]
fn standard_input_is_told_by_its_text() {
    for text in [LLVM_TOUR, LLVM_LIT_TEST, &format!("\u{feff}{}", LLVM_SAMPLE.replace('\n', "\r\n"))] {
        let outcome = run(&["check", "-"], text);
        assert!(outcome.stdout.contains("0 errors, 0 warnings"), "{}", outcome.stdout);
    }
}

#[test]
fn bitcode_gets_one_error_and_is_not_rewritten() {
    for language in ["--language=mlir", "--language=llvm"] {
        let bitcode = b"BC\xc0\xde\x35\x14\0\0 } ] \xff";
        let report = run(&["check", language, "-"], bitcode).stdout;
        assert!(report.contains("llvm-dis") && report.contains("1 error"), "{report}");
        assert_eq!(["fix", "fmt"].map(|command| run(&[command, language, "-"], bitcode).status), [2, 2]);
    }
}

#[test]
fn the_server_goes_by_the_language_id_the_extension_or_the_text() {
    let mut client = Client::open(SAMPLE);
    for (language, uri, text) in [
        ("llvm", "file:///a.mlir", LLVM_SAMPLE),
        ("lifelines", "file:///a.ll", LLVM_SAMPLE),
        ("plaintext", "untitled:1", LLVM_SAMPLE),
        ("plaintext", "untitled:2", SAMPLE),
    ] {
        (client.uri, client.text) = (uri.to_owned(), text.to_owned());
        client.open_as(language, uri, text);
        assert!(client.hover("%size").contains("42"), "{uri}");
    }
}

#[test]
fn a_mistyped_directive_is_found_behind_a_semicolon() {
    let report = run(&["check", "-"], LLVM_LIT_TEST.replace("CHECK-LABEL", "CHECK-LABLE")).stdout;
    assert!(report.contains("Did you mean `CHECK-LABEL`?"), "{report}");
}
