//! Runs the target named by `FUZZ_TARGET` under libFuzzer, in the current folder.
//!
//! A panic does not end the run: the shortest input for each line that panics is kept in `faults/`.

#![no_main]

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};
use std::{env, fs, panic};

use fastrand::Rng;
use ir_analyzer_fuzz::Target;
use libfuzzer_sys::{Corpus, fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    ir_analyzer_fuzz::target(&env::var("FUZZ_TARGET").unwrap_or_default()).expect("FUZZ_TARGET names a target")
});
/// The place and the message of the latest panic.
static PANIC: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));
static SHORTEST_BY_PLACE: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());

fuzz_target!(init: start(), |bytes: &[u8]| -> Corpus {
    let Ok(text) = str::from_utf8(bytes) else { return Corpus::Reject };
    if bytes.len() > TARGET.inputs.max_bytes {
        return Corpus::Reject;
    }
    if panic::catch_unwind(|| (TARGET.check)(text)).is_ok() {
        return Corpus::Keep;
    }
    keep_fault(text);
    Corpus::Reject
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    if seed.is_multiple_of(5) {
        return fuzzer_mutate(buffer, size, max_size);
    }
    let text = String::from_utf8_lossy(&buffer[..size]).into_owned();
    write_mutant(&text, &text, seed, &mut buffer[..max_size])
});

fuzz_crossover!(|first: &[u8], second: &[u8], buffer: &mut [u8], seed: u32| {
    write_mutant(&String::from_utf8_lossy(first), &String::from_utf8_lossy(second), seed, buffer)
});

fn start() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("there is no pool yet");
    for (number, seed) in (TARGET.inputs.seeds)().iter().enumerate() {
        fs::write(format!("corpus/seed-{number}"), seed).expect("corpus/ is writable");
    }
    panic::set_hook(Box::new(|info| {
        let place = info.location().map(|at| format!("{}-{}", at.file().replace(['/', '\\'], "-"), at.line()));
        *PANIC.lock().unwrap() = (place.unwrap_or_default(), info.to_string());
    }));
}

fn keep_fault(text: &str) {
    let (place, message) = &*PANIC.lock().unwrap();
    let mut shortest = SHORTEST_BY_PLACE.lock().unwrap();
    if shortest.get(place).is_none_or(|&length| text.len() < length) {
        shortest.insert(place.clone(), text.len());
        fs::write(format!("faults/{place}.input"), text).expect("faults/ is writable");
        fs::write(format!("faults/{place}.message"), message).expect("faults/ is writable");
    }
}

fn write_mutant(text: &str, donor: &str, seed: u32, buffer: &mut [u8]) -> usize {
    let mutant = (TARGET.inputs.mutate)(text, donor, &mut Rng::with_seed(seed.into()));
    let length = mutant.floor_char_boundary(buffer.len());
    buffer[..length].copy_from_slice(&mutant.as_bytes()[..length]);
    length
}
