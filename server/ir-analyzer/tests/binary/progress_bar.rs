//! The bar that `check` draws on a terminal.

use std::fs::File;
use std::io::Read;
use std::process::{Command, Stdio};

use nix::pty::{Winsize, openpty};

#[test]
fn folder_has_a_bar_that_is_cleared_at_the_end() {
    let drawn = on_terminal(3);
    assert!(drawn.contains("] 0/3 files"), "{drawn:?}");
    assert!(drawn.ends_with("\r\x1b[2K"), "{drawn:?}");
}

#[test]
fn single_file_has_no_bar() {
    assert_eq!(on_terminal(1), "");
}

#[test]
fn pipe_gets_no_bar() {
    assert_eq!(check(3, Stdio::piped()), b"");
}

fn on_terminal(files: usize) -> String {
    let terminal = openpty(&Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
    check(files, terminal.slave.try_clone().unwrap().into());
    // Other tests' programs may have inherited the terminal, so its closing cannot mark the end.
    nix::unistd::write(&terminal.slave, b"\0").unwrap();
    let bytes = std::io::BufReader::new(File::from(terminal.master)).bytes().map(Result::unwrap);
    String::from_utf8(bytes.take_while(|&byte| byte != 0).collect()).unwrap()
}

/// Returns standard error, if that is a pipe.
fn check(files: usize, stderr: Stdio) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    (0..files).for_each(|index| std::fs::write(folder.path().join(format!("{index}.mlir")), "module {}").unwrap());
    let mut command = Command::new(crate::PROGRAM);
    let output = command.arg("check").arg(folder.path()).env("TERM", "xterm").stderr(stderr).output().unwrap();
    assert!(output.status.success());
    output.stderr
}
