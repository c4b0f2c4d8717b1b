//! `fix` changes the program's text, and nothing else about a file.

use std::fs;
use std::path::Path;

use expect_test::expect;

use crate::command_line::{Outcome, run};
use crate::folder::Folder;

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
            let outcome = run(&[command, "--language=mlir", "-"], bytes);
            assert_eq!((outcome.status, outcome.stdout.as_str(), outcome.stderr.lines().count()), (2, "", 1));
            assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
        }
        let report = run(&["check", "--language=mlir", "-"], bytes).stdout;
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

#[test]
fn a_pass_log_is_never_rewritten_in_place() {
    let log = format!("// -----// IR Dump After A (a) //----- //\r\n{BEFORE}");
    for command in ["fix", "fmt"] {
        let folder = Folder::with(&[("log.mlir", &log), ("other.mlir", BEFORE)]);
        let run_on = |name: &str| run(&[command, folder.path(name).to_str().unwrap()], "");
        for (outcome, status) in [(run_on("log.mlir"), 2), (run_on(""), 0)] {
            assert!(outcome.status == status && outcome.stderr.contains("log.mlir is a log"), "{}", outcome.stderr);
        }
        assert_eq!(fs::read_to_string(folder.path("log.mlir")).unwrap(), log);
        assert_ne!(fs::read_to_string(folder.path("other.mlir")).unwrap(), BEFORE);
        let printed = run(&[command, "-"], &log);
        assert!(printed.status == 0 && printed.stdout.contains("IR Dump") && printed.stdout != log);
    }
}

#[test]
fn text_behind_a_loggers_prefixes_is_a_log_too() {
    let log: String = BEFORE.lines().map(|line| format!("[12:00:01] INFO {line}\n")).collect();
    let folder = Folder::with(&[("log.mlir", &log)]);
    assert_eq!(fix(&folder.path("log.mlir")).status, 2);
    assert_eq!(fs::read_to_string(folder.path("log.mlir")).unwrap(), log);
}

#[test]
fn firrtl_is_skipped_in_a_folder_and_refused_by_name() {
    let circuit = "circuit Top :\n  module Top :\n    input a : UInt<1>\n";
    for text in [circuit.to_owned(), format!("; RUN: x\nFIRRTL version 4.0.0\n{circuit};// -----\n{circuit}")] {
        let folder = Folder::with(&[("top.fir", &text), ("flang.fir", BEFORE)]);
        for (command, status) in [("check", 1), ("fmt", 2), ("fix", 2)] {
            let named = run(&[command, folder.path("top.fir").to_str().unwrap()], "");
            assert!(named.status == status && (named.stdout + &named.stderr).contains("this is FIRRTL"));
            assert_eq!(run(&[command, folder.path("").to_str().unwrap()], "").status, 0);
        }
        assert_eq!(fs::read_to_string(folder.path("top.fir")).unwrap(), text);
        assert!(!fs::read_to_string(folder.path("flang.fir")).unwrap().contains("%dead"));
    }
}

#[cfg(unix)]
#[test]
fn hard_links_stay_and_a_name_may_be_as_long_as_the_system_allows() {
    let name = "n".repeat(250) + ".mlir";
    let folder = Folder::with(&[(&name, BEFORE), ("a.mlir", BEFORE)]);
    fs::hard_link(folder.path("a.mlir"), folder.path("link")).unwrap();
    assert_eq!(fix(&folder.path("")).status, 0);
    for name in [&name[..], "a.mlir", "link"] {
        assert_eq!(fs::read_to_string(folder.path(name)).unwrap(), AFTER);
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn owner_and_attributes_stay_and_no_acl_is_inherited() {
    use std::os::unix::fs::{MetadataExt, chown};

    // Version 2, then a tag, permissions and an id each: the owner and user 1234 may write, and the group may not even read.
    let entries = [(1u16, 6u16, -1i32), (2, 6, 1234), (4, 0, -1), (16, 6, -1), (32, 0, -1)];
    let entries =
        entries.map(|(tag, may, id)| [&tag.to_le_bytes()[..], &may.to_le_bytes(), &id.to_le_bytes()].concat());
    let acl = [2u32.to_le_bytes().to_vec(), entries.concat()].concat();
    let folder = Folder::with(&[("private.mlir", BEFORE), ("plain.mlir", BEFORE)]);
    let paths = ["private.mlir", "plain.mlir"].map(|name| folder.path(name));
    xattr::set(&paths[0], "system.posix_acl_access", &acl).unwrap();
    xattr::set(&paths[0], "user.origin", b"export").unwrap();
    xattr::set(folder.path(""), "system.posix_acl_default", &acl).unwrap();
    // Only root may give a file away.
    let _ = chown(&paths[0], Some(4321), Some(4321));
    let describe = |path: &std::path::PathBuf| {
        let attributes = xattr::list(path).unwrap().map(|name| (name.clone(), xattr::get(path, name).unwrap()));
        let metadata = path.metadata().unwrap();
        (std::collections::BTreeMap::from_iter(attributes), metadata.mode(), metadata.uid(), metadata.gid())
    };
    let before = paths.each_ref().map(describe);
    assert_eq!(fix(&folder.path("")).status, 0);
    assert_eq!(paths.each_ref().map(describe), before);
    assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), [AFTER; 2]);
}
