//! `fix` changes the program's text, and nothing else about a file.

use std::fs;
use std::path::Path;

use expect_test::expect;

use crate::command_line::{Outcome, run};

const BEFORE: &str = "// é\r\nfunc.func @f() {\r\n\t%dead = arith.constant 1 : i8\r\n\treturn\r\n}";
const AFTER: &str = "// é\r\nfunc.func @f() {\r\n\treturn\r\n}";

fn fix(path: &Path) -> Outcome {
    run(&["fix", path.to_str().unwrap()], "")
}

#[test]
fn encoding_mark_and_line_ends_stay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("é a.mlir");
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        fs::write(&path, encode(BEFORE)).unwrap();
        assert_eq!(fix(&path).status, 0);
        assert_eq!(fs::read(&path).unwrap(), encode(AFTER));
    }
}

#[test]
fn undecodable_bytes_are_not_rewritten() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes) = (folder.path().join("a.mlir"), [b"// \xE9\n", BEFORE.as_bytes()].concat());
    fs::write(&path, &bytes).unwrap();
    for arguments in [&["fix"][..], &["fmt"]] {
        let outcome = run(&[arguments, &[path.to_str().unwrap()]].concat(), "");
        assert!(
            outcome.status == 2 && outcome.stderr.contains("a.mlir:1: this line is not UTF-8"),
            "{}",
            outcome.stderr
        );
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
    let extracted = run(&["slice", "--extract", "-:4:3"], &bytes);
    assert_eq!((extracted.status, extracted.stdout.as_str()), (2, ""));
}

#[test]
fn other_formats_get_one_message_and_are_not_rewritten() {
    let llvm = b"define i32 @f() {\n      ret i32 0\n}\n";
    for (bytes, cause) in [(&llvm[..], "LLVM IR"), (b"ML\xEFR\x0DMLIR22\0\x01 } ] \xFF", "bytecode")] {
        for command in ["fix", "fmt"] {
            let outcome = run(&[command, "-"], bytes);
            assert_eq!((outcome.status, outcome.stdout.as_str(), outcome.stderr.lines().count()), (2, "", 1));
            assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
        }
        let report = run(&["check", "-"], bytes).stdout;
        assert!(report.contains(cause) && report.contains("1 error"), "{report}");
    }
}

/// Past the shell's limit on a file's size, a write kills the program, or fails as on a full disk if the signal is ignored.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_kill_leaves_the_original_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("a.mlir"), "// padding\r\n".repeat(1000) + BEFORE);
    fs::write(&path, &text).unwrap();
    for (setup, status) in [("trap '' XFSZ", Some(2)), ("ulimit -c 0", None)] {
        for command in ["fix", "fmt"] {
            let script = format!("{setup}; ulimit -f 4; exec \"$0\" {command} \"$1\"");
            let mut shell = std::process::Command::new("sh");
            let outcome = shell.args(["-c", &script, crate::PROGRAM]).arg(&path).output().unwrap();
            assert_eq!(outcome.status.code(), status);
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}

#[cfg(unix)]
#[test]
fn symlinks_and_permissions_stay_and_an_unchanged_file_is_not_written() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("a.mlir"), folder.path().join("link.mlir"));
    fs::write(&path, BEFORE).unwrap();
    symlink(&path, &link).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o440)).unwrap();
    assert_eq!((fix(&link).status, &*fs::read_to_string(&path).unwrap()), (2, BEFORE));

    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!((fix(&link).status, &*fs::read_to_string(&path).unwrap()), (0, AFTER));
    let written = path.metadata().unwrap();
    assert!(link.is_symlink());
    assert_eq!(written.mode() & 0o777, 0o640);

    fix(&link);
    assert_eq!(path.metadata().unwrap().ino(), written.ino());
}

#[test]
fn standard_input_is_printed_even_with_errors() {
    assert_eq!(run(&["fix", "-"], BEFORE).stdout, AFTER);
    let broken = BEFORE.replace("return", "return %missing : i8");
    let outcome = run(&["fix", "-"], &broken);
    assert_eq!((outcome.status, outcome.stdout), (1, broken));
    assert!(outcome.stderr.contains("<stdin>:4:"), "{}", outcome.stderr);
}

#[test]
fn diff_prints_a_patch() {
    let outcome = run(&["fix", "--diff", "-"], "%dead = arith.constant 1 : i8\nfunc.func private @f()\n");
    expect![[r#"
        --- <stdin>
        +++ <stdin>
        @@ -1,2 +1 @@
        -%dead = arith.constant 1 : i8
         func.func private @f()
    "#]]
    .assert_eq(&outcome.stdout);
}
