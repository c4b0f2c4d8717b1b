//! Prints the errors of each file named on the command line.

use ir_analyzer_ir::Document;

fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1) {
        let document = Document::parse(&String::from_utf8_lossy(&std::fs::read(&path)?));
        for diagnostic in document.diagnostics() {
            let line = document.text().byte_to_line(diagnostic.span.start as usize);
            let column = diagnostic.span.start as usize - document.text().line_to_byte(line);
            println!("{path}:{}:{}: {}: {}", line + 1, column + 1, diagnostic.code.name(), diagnostic.message);
        }
    }
    Ok(())
}
