//! Writes messages from a thread of its own, so that a client that is slow to read holds up no work.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use serde::Serialize;

use super::spellings::Spellings;

#[derive(Clone)]
pub struct Output {
    queue: Sender<Order>,
}

enum Order {
    Write(Vec<u8>),
    Spell(String),
    End,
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
        let written = |order| if let Order::Write(json) = order { serde_json::from_slice(&json).ok() } else { None };
        (Output { queue }, messages.into_iter().filter_map(written))
    }

    pub fn send(&self, message: &impl Serialize) {
        self.send_json(serde_json::to_vec(message).expect("messages have string keys"));
    }

    pub fn send_json(&self, json: Vec<u8>) {
        // This fails only once the client has stopped listening.
        let _ = self.queue.send(Order::Write(json));
    }

    /// Later messages have `uri` in this spelling.
    pub fn spell(&self, uri: String) {
        let _ = self.queue.send(Order::Spell(uri));
    }

    /// Waits until everything sent so far is written.
    pub fn finish(self, writer: Writer) -> io::Result<()> {
        let _ = self.queue.send(Order::End);
        writer.0.join().expect("the writer does not panic")
    }
}

fn write_all(messages: &Receiver<Order>, is_pretty: bool) -> io::Result<()> {
    let (mut stdout, mut spellings) = (io::stdout().lock(), Spellings::default());
    for order in messages {
        let mut json = match order {
            Order::Write(json) => spellings.restore(json),
            Order::Spell(uri) => {
                spellings.learn(&uri);
                continue;
            }
            Order::End => break,
        };
        if is_pretty {
            json = format!("{:#}\n", serde_json::from_slice::<serde_json::Value>(&json)?).into_bytes();
        }
        stdout.write_all(format!("Content-Length: {}\r\n\r\n", json.len()).as_bytes())?;
        stdout.write_all(&json)?;
        stdout.flush()?;
    }
    Ok(())
}
