//! Gives each function of a log a *key*, by which commands name it. Unlike a symbol's id, it outlasts reading the log again.

use anyhow::bail;
use ir_analyzer_logs::{Function, Log, SymbolId};
use rustc_hash::FxHashMap;

/// How many of the functions that fit a name its error lists.
const MAX_SUGGESTIONS: usize = 3;

/// In the order of the log, each with its key: its path, and for a later one with the same path, a number.
pub struct Functions(pub Vec<(String, Function)>);

impl Functions {
    pub fn of(log: &Log) -> Functions {
        let mut namesakes = FxHashMap::<String, usize>::default();
        let with_key = |function: Function| {
            let number = *namesakes.entry(function.path.clone()).and_modify(|seen| *seen += 1).or_insert(1);
            (if number == 1 { function.path.clone() } else { format!("{} ({number})", function.path) }, function)
        };
        Functions(log.functions().into_iter().map(with_key).collect())
    }

    pub fn key_of(&self, symbol: SymbolId) -> Option<&str> {
        self.0.iter().find(|(_, function)| function.symbol == symbol).map(|(key, _)| key.as_str())
    }

    /// `name` is a key, or anything that `passes --function` takes and that fits only one function.
    pub fn find(&self, log: &Log, name: &str) -> anyhow::Result<SymbolId> {
        if let Some((_, function)) = self.0.iter().find(|(key, _)| key == name) {
            return Ok(function.symbol);
        }
        match log.symbols_named(name)[..] {
            [] => bail!("the log has no function {name}"),
            [symbol] => Ok(symbol),
            ref several => {
                let keys = several.iter().take(MAX_SUGGESTIONS).filter_map(|&symbol| self.key_of(symbol));
                bail!("{} functions have that name, such as {}", several.len(), Vec::from_iter(keys).join(", "))
            }
        }
    }
}
