//! Lists the operations whose custom form is read by shape, and why. Arguments name the dialects; without any, all.

use ir_analyzer_dialects::Registry;

fn main() {
    let registry = Registry::builtin();
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for dialect in registry.dialect_names() {
        if !wanted.is_empty() && !wanted.iter().any(|name| name == dialect) {
            continue;
        }
        registry.problems(dialect).iter().for_each(|problem| println!("{problem}"));
        let defs = registry.operation_names(dialect).into_iter().filter_map(|name| registry.operation(name));
        for def in defs.filter(|def| def.is_described && !def.is_generic_only) {
            if let Err(why) = def.format() {
                println!("{}: {why}", def.name);
            }
        }
    }
}
