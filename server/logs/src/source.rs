//! Where a log's bytes come from, and how reading them can fail.

use std::{fmt, io};

/// A compiler may truncate or rewrite its log at any time, so it is read by offsets and never mapped.
pub trait Source: Send + Sync {
    /// Fills `buffer` from `offset` on, and returns how many bytes it got. They are fewer only at the end of the log.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;
}

impl Source for Vec<u8> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        io::Read::read(&mut self.get(offset as usize..).unwrap_or_default(), buffer)
    }
}

#[derive(Debug)]
pub enum Error {
    Read(io::Error),
    Cancelled,
    /// The log no longer holds what the index says.
    Rewritten,
    DumpTooLarge,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Read(error) => error.fmt(out),
            Error::Cancelled => out.write_str("cancelled"),
            Error::Rewritten => out.write_str("the log has changed since it was read"),
            Error::DumpTooLarge => out.write_str("a dump is limited to 2 GiB"),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::Read(error)
    }
}
