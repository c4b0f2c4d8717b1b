//! Writes messages from a thread of its own, so that a client that is slow to read holds up no work.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use serde::Serialize;

#[derive(Clone)]
pub struct Output {
    /// `None` ends the writer.
    queue: Sender<Option<Vec<u8>>>,
}

pub struct Writer(JoinHandle<io::Result<()>>);

impl Output {
    pub fn start(is_pretty: bool) -> (Output, Writer) {
        let (queue, messages) = channel();
        (Output { queue }, Writer(thread::spawn(move || write_all(&messages, is_pretty))))
    }

    /// An output whose messages go to the iterator, which waits for each.
    #[cfg(test)]
    pub fn captured() -> (Output, impl Iterator<Item = serde_json::Value>) {
        let (queue, messages) = channel();
        (Output { queue }, messages.into_iter().flatten().map(|json| serde_json::from_slice(&json).unwrap()))
    }

    pub fn send(&self, message: &impl Serialize) {
        self.send_json(serde_json::to_vec(message).expect("messages have string keys"));
    }

    pub fn send_json(&self, json: Vec<u8>) {
        // This fails only once the client has stopped listening.
        let _ = self.queue.send(Some(json));
    }

    /// Waits until everything sent so far is written.
    pub fn finish(self, writer: Writer) -> io::Result<()> {
        let _ = self.queue.send(None);
        writer.0.join().expect("the writer does not panic")
    }
}

fn write_all(messages: &Receiver<Option<Vec<u8>>>, is_pretty: bool) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    while let Ok(Some(mut json)) = messages.recv() {
        if is_pretty {
            json = format!("{:#}\n", serde_json::from_slice::<serde_json::Value>(&json)?).into_bytes();
        }
        stdout.write_all(format!("Content-Length: {}\r\n\r\n", json.len()).as_bytes())?;
        stdout.write_all(&json)?;
        stdout.flush()?;
    }
    Ok(())
}
