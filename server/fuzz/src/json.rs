//! The output of `llvm-tblgen --dump-json`, one operation to an input, damaged a value at a time.

use std::process::Command;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::{CRATES, Inputs, mlir};

pub const INPUTS: Inputs = Inputs { seeds, mutate, max_bytes: 48 * 1024 };

const INCLUDE: &str = "/usr/lib/llvm-22/include";
const UPSTREAM: [&str; 3] = ["Vector/IR/VectorOps.td", "ControlFlow/IR/ControlFlowOps.td", "Async/IR/AsyncOps.td"];

fn seeds() -> Vec<String> {
    let upstream = UPSTREAM.map(|file| format!("{INCLUDE}/mlir/Dialect/{file}"));
    let mut seeds = Vec::new();
    for file in [format!("{CRATES}/dialects/tests/toy.td")].into_iter().chain(upstream) {
        let output = Command::new("llvm-tblgen-22").args(["--dump-json", "-I", INCLUDE, &file]).output();
        let dump: Value = serde_json::from_slice(&output.expect("llvm-tblgen-22 runs").stdout).expect("it prints JSON");
        for op in dump["!instanceof"]["Op"].as_array().expect("the file has operations") {
            let mut records = Map::new();
            keep_reachable(&dump, &json!({ "def": op }), &mut records);
            let types: Vec<_> = records.keys().filter(|name| records[*name].get("mnemonic").is_some()).collect();
            records.insert("!instanceof".to_owned(), json!({ "Op": [op], "TypeDef": types }));
            seeds.push(Value::Object(records).to_string());
        }
    }
    seeds.retain(|seed| seed.len() <= INPUTS.max_bytes);
    seeds
}

fn keep_reachable(dump: &Value, value: &Value, records: &mut Map<String, Value>) {
    if let Some(name) = value["def"].as_str().filter(|&name| !records.contains_key(name)) {
        // Fewer fields that nothing reads mean fewer wasted mutations.
        let mut record = dump[name].as_object().cloned().unwrap_or_default();
        record.retain(|field, value| {
            !matches!(field.as_str(), "!fields" | "!anonymous" | "description") && !value.is_null() && *value != ""
        });
        let record = Value::Object(record);
        records.insert(name.to_owned(), record.clone());
        keep_reachable(dump, &record, records);
    }
    children(value).for_each(|(_, child)| keep_reachable(dump, child, records));
}

fn mutate(text: &str, donor: &str, rng: &mut Rng) -> String {
    let [mut dump, donor]: [Value; 2] = [text, donor].map(|text| serde_json::from_str(text).unwrap_or_default());
    let (mut own, mut others) = (Vec::new(), Vec::new());
    nodes(&dump, String::new(), &mut own);
    nodes(if rng.bool() { &dump } else { &donor }, String::new(), &mut others);
    // An operation's own fields are few, and matter most.
    let op = format!("/{}/", dump["!instanceof"]["Op"][0].as_str().unwrap_or_default());
    if rng.bool() && own.iter().any(|(pointer, _)| pointer.starts_with(&op)) {
        own.retain(|(pointer, _)| pointer.starts_with(&op));
    }
    let (pointer, old) = own.swap_remove(rng.usize(..own.len()));
    let field = pointer.rsplit('/').next();
    if rng.u8(..8) > 0 && others.iter().any(|(other, _)| other.rsplit('/').next() == field) {
        others.retain(|(other, _)| other.rsplit('/').next() == field);
    }
    let other = others[rng.usize(..others.len())].1;
    let new = match old {
        Value::String(text) if rng.bool() => json!((mlir::INPUTS.mutate)(text, other.as_str().unwrap_or(text), rng)),
        Value::Number(_) if rng.bool() => json!(rng.choice([0, 1, -1, 1 << 32, i64::MAX, i64::MIN])),
        Value::Array(members) if rng.bool() => {
            json!(Vec::from_iter((0..rng.usize(..members.len() + 3)).filter_map(|_| rng.choice(members))))
        }
        _ => other.clone(),
    };
    if let Some(place) = dump.pointer_mut(&pointer) {
        *place = new;
    }
    dump.to_string()
}

/// Each value in `value`, with its JSON pointer.
fn nodes<'a>(value: &'a Value, pointer: String, found: &mut Vec<(String, &'a Value)>) {
    children(value).for_each(|(key, child)| nodes(child, format!("{pointer}/{key}"), found));
    found.push((pointer, value));
}

fn children(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    let members = value.as_array().into_iter().flatten().enumerate().map(|(index, member)| (index.to_string(), member));
    members.chain(value.as_object().into_iter().flatten().map(|(key, field)| (key.clone(), field)))
}
