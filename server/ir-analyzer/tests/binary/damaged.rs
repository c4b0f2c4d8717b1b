//! Every request, at random places of damaged files, with edits in between.
//!
//! For a long run, `IR_ANALYZER_DAMAGE_FILES` names a folder of `.mlir` and `.ll` files, and `IR_ANALYZER_DAMAGE_ROUNDS` is a number of
//! rounds, or a range such as `17..18`. A round's number is its seed.

mod rules;
mod text;

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::client::{Client, rich_capabilities};
use crate::every_request;
use crate::folder::Folder;
use crate::{LIT_TEST, LLVM_LIT_TEST, LLVM_SAMPLE, LLVM_TOUR, SAMPLE, TOUR};
use text::Text;

const QUICK_ROUNDS: u64 = 24;
const STEPS_PER_ROUND: usize = 4;
/// A longer file gives a run of its lines.
const MAX_SAMPLE_BYTES: usize = 8 << 10;
const SETTINGS: &str =
    "opt.path = 'mlir-opt'\nllvmOpt.path = 'opt'\n[inlayHints]\nranges = true\ntypes = true\nlastUses = true\n";
const MLIR_SCRAPS: &str = "{|}|(|)|<|>|[|]|\"|%|^|@|#|!|:|,|=|->|//|\\|\n|\r\n|\r|\t| |\0|é|🦀|\"🦀\"|\u{feff}|\u{2028}|%0|%0#1|\
    %x:2 = |^bb1:|@\"\"|@\"a🦀\"|::@f|-1|0x|99999999999999999999|i0|dense<|loc(|{-#|module {|func.func @f(|return|\
    \n// -----\n|\n// -----// IR Dump After A //----- //\n|// expected-error @+1 {{|// CHEKC: ";
const LLVM_SCRAPS: &str = "{|}|(|)|<|>|[|]|\"|%|@|#|!|$|:|,|=|*|;|/*|\\|\n|\r\n|\r|\t| |\0|é|🦀|c\"🦀\"|\u{feff}|\u{2028}|%0|\
    %99999999999|%\"\"|@\"a🦀\"|#0|!0|\n1:\n|label %|-1|0x|99999999999999999999|i0|ptr |phi i32 [|, !dbg !5|#dbg_value(|\
    !DILocation(|define void @f(|ret void|\n  add i8 1, 2\n|\n; *** IR Dump After A on f ***\n|; CHEKC: ";

struct Language {
    extension: &'static str,
    /// What damage inserts, with `|` between.
    scraps: &'static str,
}

#[test]
fn every_request_gets_a_sound_answer() {
    let dump = |(pass, code): (&str, &str)| format!("// -----// IR Dump After {pass} //----- //\n{code}");
    let log = [("A", SAMPLE), ("B", &SAMPLE.replace("muli", "addi"))].map(dump).concat();
    play_rounds(&Language { extension: "mlir", scraps: MLIR_SCRAPS }, &[TOUR, LIT_TEST, &log]);
}

#[test]
fn every_request_gets_a_sound_answer_in_llvm_ir() {
    play_rounds(&Language { extension: "ll", scraps: LLVM_SCRAPS }, &[LLVM_TOUR, LLVM_LIT_TEST, LLVM_SAMPLE]);
}

fn play_rounds(language: &Language, usual_samples: &[&str]) {
    let samples = given_samples(language).unwrap_or_else(|| usual_samples.iter().map(|&it| it.to_owned()).collect());
    let folder = Folder::with(&[("ir-analyzer.toml", SETTINGS)]);
    let mut sessions = [0, 1, 2].map(|kind| Session::start(&folder, language, kind));
    let mut tally = Tally::default();
    for round in rounds() {
        // If the server hangs, this says where.
        eprintln!("round {round}");
        let mut random = Rng::with_seed(round);
        let sample = &samples[random.usize(..samples.len())];
        sessions[round as usize % sessions.len()].play(round, sample, &mut random, &mut tally);
    }
    println!("{} requests", tally.requests);
    for session in &sessions {
        assert_eq!(fs::read_to_string(folder.path(&session.log)).unwrap(), "", "{:#?}", tally.faults);
    }
    assert!(tally.faults.is_empty(), "{:#?}", tally.faults);
}

#[derive(Default)]
struct Tally {
    requests: usize,
    /// The first of each kind.
    faults: BTreeMap<String, String>,
}

struct Session<'a> {
    folder: &'a Folder,
    language: &'a Language,
    log: String,
    client: Client,
    text: Text,
    /// The last semantic tokens and their id.
    tokens: Value,
}

impl Session<'_> {
    /// Each kind of client gets its answers in other forms.
    fn start<'a>(folder: &'a Folder, language: &'a Language, kind: usize) -> Session<'a> {
        let mut capabilities =
            if kind == 0 { json!({ "workspace": { "applyEdit": true } }) } else { rich_capabilities() };
        if kind == 2 {
            capabilities["general"] = json!({ "positionEncodings": ["utf-8"] });
            capabilities["textDocument"]["diagnostic"] = json!({});
            capabilities["textDocument"]["codeAction"]["resolveSupport"].take();
        }
        let (log, mut command) = (format!("{kind}.log"), folder.command());
        command.stderr(fs::File::create(folder.path(&log)).unwrap());
        let uri = folder.uri(&format!("a.{}", language.extension));
        let client = Client::start(command, json!({ "capabilities": capabilities }), &uri, "");
        Session { folder, language, log, client, text: Text::new(String::new(), kind == 2), tokens: Value::Null }
    }

    fn play(&mut self, round: u64, sample: &str, random: &mut Rng, tally: &mut Tally) {
        self.set_text(excerpt(sample, random));
        for _ in 0..random.usize(..3) {
            self.damage(random);
        }
        self.folder.write(&format!("a.{}", self.language.extension), &self.text.content);
        self.client.version += 1;
        self.client.open_file(&self.client.uri.clone(), &self.text.content);
        for step in 0..STEPS_PER_ROUND {
            if step > 0 {
                self.edit(random);
            }
            let range = json!({ "start": self.position(random), "end": self.position(random) });
            let range = if random.bool() { range } else { json!({ "start": range["start"], "end": range["start"] }) };
            let mut verdicts = vec![("the token delta".to_owned(), self.check_token_delta())];
            let exchanges = every_request::send(&mut self.client, &range, random.usize(..));
            tally.requests += exchanges.len();
            verdicts.extend(exchanges.iter().map(|it| (it.name.clone(), rules::check_exchange(&self.text, it))));
            let applied =
                exchanges.iter().filter(|it| it.name == "ir-analyzer.applyAction" && it.response["error"].is_null());
            verdicts.push(("a message".to_owned(), self.check_messages(applied.count())));
            if step + 1 == STEPS_PER_ROUND {
                verdicts.push(("the edited file".to_owned(), self.check_against_fresh_copy()));
            }
            for (name, fault) in verdicts.into_iter().filter_map(|(name, verdict)| Some((name, verdict.err()?))) {
                let kind = format!("{name} gave {}", fault.split(':').next().unwrap());
                tally.faults.entry(kind).or_insert_with(|| {
                    let saved = Path::new(env!("CARGO_TARGET_TMPDIR"))
                        .join(format!("damaged-{round}-{step}.{}", self.language.extension));
                    fs::write(&saved, &self.text.content).unwrap();
                    format!("{fault}, asked at {range} of {}", saved.display())
                });
            }
        }
    }

    /// Sends a few notifications in a row, each with a few changes.
    fn edit(&mut self, random: &mut Rng) {
        for _ in 0..random.usize(1..3) {
            let changes = Vec::from_iter((0..random.usize(1..3)).map(|_| self.damage(random)));
            self.client.version += 1;
            let file = json!({ "uri": self.client.uri, "version": self.client.version });
            self.client.notify("textDocument/didChange", json!({ "textDocument": file, "contentChanges": changes }));
        }
    }

    /// Changes our text, and returns the event that says so.
    fn damage(&mut self, random: &mut Rng) -> Value {
        let (content, start) = (&self.text.content, self.position(random));
        let reach = |from: usize, length: usize| content.floor_char_boundary(from + length);
        let end = match random.u8(..16) {
            0 => self.position(random),
            1..8 => self.text.position(reach(self.text.offset(&start), random.usize(..24))),
            _ => start.clone(),
        };
        let source = reach(0, random.usize(..=content.len()));
        let inserted = match random.u8(..4) {
            0 => "",
            1 => &content[source..reach(source, random.usize(..120))],
            _ => random.choice(Vec::from_iter(self.language.scraps.split('|'))).unwrap(),
        };
        let [from, to] = [&start, &end].map(|position| self.text.offset(position));
        let changed = [&content[..from.min(to)], inserted, &content[from.max(to)..]].concat();
        let event = match random.u8(..20) {
            0 => json!({ "text": changed }),
            _ => json!({ "range": { "start": start, "end": end }, "text": inserted }),
        };
        self.set_text(changed);
        event
    }

    /// Most often on a name. Now and then inside a character, or past the end of a line or of the text.
    fn position(&self, random: &mut Rng) -> Value {
        let content = &self.text.content;
        let anywhere = content.floor_char_boundary(random.usize(..=content.len()));
        let next = |is_wanted: fn(char) -> bool| anywhere + content[anywhere..].find(is_wanted).unwrap_or(0);
        let (offset, field, excess) = match random.u8(..20) {
            0 => (content.len(), "line", random.u64(..3)),
            1 => (anywhere, "character", i32::MAX as u64 / 2),
            2..4 => (next(|it| !it.is_ascii()), "character", 1),
            4..14 => (next(|it| "%^@#!".contains(it)), "character", random.u64(..3)),
            _ => (anywhere, "character", 0),
        };
        let mut position = self.text.position(offset);
        position[field] = (position[field].as_u64().unwrap() + excess).into();
        position
    }

    fn set_text(&mut self, content: String) {
        self.text = Text::new(content, self.text.counts_bytes);
    }

    /// The last tokens, with the edits that the server gives, must be the tokens of the whole text.
    fn check_token_delta(&mut self) -> Result<(), String> {
        let start = self.text.position(0);
        let params = json!({
            "textDocument": { "uri": self.client.uri },
            "previousResultId": self.tokens["resultId"].as_str().unwrap_or_default(),
            "range": { "start": start, "end": self.text.position(self.text.content.len()) },
        });
        let [delta, whole] =
            ["full/delta", "range"].map(|name| self.result(&format!("semanticTokens/{name}"), &params));
        let mut data = delta["data"].as_array().or(self.tokens["data"].as_array()).cloned().unwrap_or_default();
        for edit in delta["edits"].as_array().into_iter().flatten().rev() {
            let [start, deleted] = ["start", "deleteCount"].map(|key| edit[key].as_u64().unwrap() as usize);
            data.splice(start..start + deleted, edit["data"].as_array().unwrap().clone());
        }
        rules::require(whole["data"] == Value::from(data), "other tokens than a full request", &delta)
    }

    /// Checks what the server sent unasked about this version, once the `edits` that it promised have come.
    fn check_messages(&mut self, edits: usize) -> Result<(), String> {
        let mut messages =
            Vec::from_iter((0..edits).map(|_| self.client.wait_for(|it| it["method"] == "workspace/applyEdit")));
        let is_current = |it: &Value| it["params"]["version"] == self.client.version;
        let unread = std::mem::take(&mut self.client.unread);
        messages.extend(unread.into_iter().filter(is_current));
        self.tokens = self.result("semanticTokens/full", &json!({ "textDocument": { "uri": self.client.uri } }));
        rules::check_places(&self.text, &messages.into())
    }

    fn check_against_fresh_copy(&mut self) -> Result<(), String> {
        let uris = [self.client.uri.clone(), self.folder.uri(&format!("b.{}", self.language.extension))];
        self.client.open_file(&uris[1], &self.text.content);
        let verdicts = ["diagnostic", "documentSymbol", "foldingRange"].map(|method| {
            let [edited, fresh] = uris.each_ref().map(|uri| {
                let mut result = self.result(method, &json!({ "textDocument": { "uri": uri } }));
                drop_hints_beside_errors(&mut result);
                result.to_string().replace(uri, "")
            });
            let same = edited.bytes().zip(fresh.bytes()).take_while(|(a, b)| a == b).count().saturating_sub(80);
            let rests = [&edited, &fresh].map(|it| format!("{:.180}", &it[it.floor_char_boundary(same)..]));
            rules::require(edited == fresh, &format!("another {method} than a fresh copy"), &json!(rests))
        });
        self.client.notify("textDocument/didClose", json!({ "textDocument": { "uri": uris[1] } }));
        verdicts.into_iter().collect()
    }

    fn result(&mut self, method: &str, params: &Value) -> Value {
        let id = self.client.ask(&format!("textDocument/{method}"), params.clone());
        self.client.response(id)["result"].take()
    }
}

/// While typing has left an error, the hints are those of the last clean version, which a fresh copy does not have.
fn drop_hints_beside_errors(report: &mut Value) {
    let is_hint = |item: &Value| item["severity"].as_u64() > Some(2);
    if let Some(Value::Array(items)) = report.get_mut("items")
        && !items.iter().all(is_hint)
    {
        items.retain(|item| !is_hint(item));
    }
}

/// `None` if no folder is named, or if it has no file in the language.
fn given_samples(language: &Language) -> Option<Vec<String>> {
    let walk =
        ignore::WalkBuilder::new(std::env::var_os("IR_ANALYZER_DAMAGE_FILES")?).sort_by_file_name(Ord::cmp).build();
    let paths = walk.map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == language.extension));
    let samples = Vec::from_iter(paths.map(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()));
    (!samples.is_empty()).then_some(samples)
}

fn rounds() -> Range<u64> {
    let Ok(wanted) = std::env::var("IR_ANALYZER_DAMAGE_ROUNDS") else { return 0..QUICK_ROUNDS };
    let (start, end) = wanted.split_once("..").unwrap_or(("0", &wanted));
    start.parse().unwrap()..end.parse().unwrap()
}

/// It starts after an empty line, and one in four has Windows line ends.
fn excerpt(sample: &str, random: &mut Rng) -> String {
    let near = sample.floor_char_boundary(random.usize(..=sample.len().saturating_sub(MAX_SAMPLE_BYTES)));
    let rest = &sample[sample[..near].rfind("\n\n").unwrap_or(0)..];
    let lines = &rest[..rest.floor_char_boundary(MAX_SAMPLE_BYTES)];
    lines.replace('\n', if random.u8(..4) == 0 { "\r\n" } else { "\n" })
}
