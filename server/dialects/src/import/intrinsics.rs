//! Turns the records of LLVM's `Intrinsics.td` into the table that [`crate::Intrinsic`] reads.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::record::Record;
use crate::intrinsics::COMMON;

/// The properties that stand for one attribute each.
const PLAIN_PROPERTIES: [(&str, &str); 5] = [
    ("IntrConvergent", "convergent"),
    ("IntrNoCallback", "nocallback"),
    ("IntrNoFree", "nofree"),
    ("IntrNoReturn", "noreturn"),
    ("IntrNoSync", "nosync"),
];

/// `json` is what `llvm-tblgen --dump-json` prints. The table's first paragraph, a comment, is left to the caller.
pub fn import_intrinsics(json: &str) -> Result<String, String> {
    let all: Value = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let defaults: Vec<Record> =
        Record::instances(&all, "IntrinsicProperty").filter(|it| it.flag("IsDefault")).collect();
    let mut targets = BTreeMap::<&str, BTreeMap<String, (String, bool)>>::new();
    for intrinsic in Record::instances(&all, "Intrinsic") {
        let mut properties: Vec<Record> = intrinsic.records("IntrProperties").collect();
        if !intrinsic.flag("DisableDefaultAttributes") {
            properties.extend(&defaults);
        }
        let is_overloaded =
            intrinsic.records("RetTypes").chain(intrinsic.records("ParamTypes")).any(|ty| ty.flag("isAny"));
        let target = Some(intrinsic.text("TargetPrefix")).filter(|target| !target.is_empty()).unwrap_or(COMMON);
        targets.entry(target).or_default().insert(name(intrinsic), (attributes(&properties), is_overloaded));
    }
    let lists: BTreeSet<&str> = targets.values().flat_map(BTreeMap::values).map(|(list, _)| list.as_str()).collect();
    let numbers: BTreeMap<&str, usize> = lists.into_iter().zip(0..).collect();
    let mut table = String::from("\n");
    numbers.iter().for_each(|(list, number)| table += &format!("{}\n", format!("{number} {list}").trim_end()));
    for (target, intrinsics) in &targets {
        table += &format!("\n{target}\n");
        let mut above = "";
        for (name, (list, is_overloaded)) in intrinsics {
            let shared = name.bytes().zip(above.bytes()).take_while(|(a, b)| a == b).count();
            let mark = if *is_overloaded { "*" } else { "" };
            table += &format!("{shared} {} {}{mark}\n", &name[shared..], numbers[list.as_str()]);
            above = name;
        }
    }
    Ok(table)
}

fn name(intrinsic: Record) -> String {
    let given = intrinsic.text("LLVMName").strip_prefix("llvm.").map(str::to_owned);
    given.unwrap_or_else(|| intrinsic.name().strip_prefix("int_").unwrap_or_default().replace('_', "."))
}

fn attributes(properties: &[Record]) -> String {
    let has = |name: &str| properties.iter().any(|property| property.name() == name);
    let mut words: Vec<String> = memory(has).into_iter().collect();
    words.extend(PLAIN_PROPERTIES.iter().filter(|(property, _)| has(property)).map(|(_, word)| word.to_string()));
    if !has("Throws") {
        words.push("nounwind".into());
    }
    if has("IntrWillReturn") && !has("IntrNoReturn") {
        words.push("willreturn".into());
    }
    let of_result = properties.iter().find(|property| property.is("Range") && property.integer("ArgNo") == Some(0));
    if let Some((lower, upper)) = of_result.and_then(|range| range.integer("Lower").zip(range.integer("Upper"))) {
        words.push(format!("range({lower}, {upper})"));
    }
    words.join(" ")
}

/// `None` if it may read and write anything. A side effect counts as that.
fn memory(has: impl Fn(&str) -> bool) -> Option<String> {
    let access = if has("IntrHasSideEffects") {
        "readwrite"
    } else if has("IntrNoMem") {
        return Some("memory(none)".into());
    } else if has("IntrReadMem") {
        "read"
    } else if has("IntrWriteMem") {
        "write"
    } else {
        "readwrite"
    };
    if has("IntrArgMemOnly") && !has("IntrHasSideEffects") {
        Some(format!("memory(argmem: {access})"))
    } else if has("IntrInaccessibleMemOnly") {
        Some(format!("memory(inaccessiblemem: {access})"))
    } else if has("IntrInaccessibleMemOrArgMemOnly") {
        Some(format!("memory(argmem: {access}, inaccessiblemem: {access})"))
    } else {
        (access != "readwrite").then(|| format!("memory({access})"))
    }
}
