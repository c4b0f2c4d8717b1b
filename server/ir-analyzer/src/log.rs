//! The server's log, on standard error. Panics are written there at every level.

use std::fmt::Arguments;
use std::io::{self, Write};
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Level {
    /// Only failures
    Error,
    /// Also the version at start-up
    Info,
    /// Also the name of each message received
    Verbose,
}

static LEVEL: OnceLock<Level> = OnceLock::new();

pub fn start(level: Level) {
    LEVEL.get_or_init(|| level);
}

pub fn error(message: Arguments) {
    write(Level::Error, message);
}

pub fn info(message: Arguments) {
    write(Level::Info, message);
}

pub fn verbose(message: Arguments) {
    write(Level::Verbose, message);
}

fn write(level: Level, message: Arguments) {
    if LEVEL.get().is_some_and(|&wanted| level <= wanted) {
        // A closed log is no reason to stop serving.
        let _ = writeln!(io::stderr(), "{message}");
    }
}
