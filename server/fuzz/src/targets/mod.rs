pub mod fix;
pub mod importer;
pub mod incremental;
pub mod lexer;
pub mod parser;
