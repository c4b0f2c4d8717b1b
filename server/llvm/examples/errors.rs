//! Prints the errors in each file that is named, and how long reading it took.

use std::time::Instant;

fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1) {
        let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        let start = Instant::now();
        let document = ir_analyzer_llvm::parse(&text);
        eprintln!("{path}: {:?}", start.elapsed());
        for error in document.diagnostics() {
            println!("{path}:{}: {}", document.text().byte_to_line(error.span.start as usize) + 1, error.message);
        }
    }
    Ok(())
}
