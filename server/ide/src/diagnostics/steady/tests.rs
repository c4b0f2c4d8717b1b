use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ir::{Change, Document};
use ir_analyzer_syntax::Span;

use super::SteadyHints;
use crate::HintCache;

const TEXT: &str = "func.func private @twice(%n: i8) -> i8 {
  %sum = arith.addi %n, %n : i8
  return %sum : i8
}
func.func @f(%a: i8, %m: memref<i8>) -> i8 {
  %no = arith.constant false
  %six = arith.constant 6 : i8
  %square = arith.muli %six, %six : i8
  %b = arith.subi %a, %square : i8
  %idle = arith.xori %a, %b : i8
  %waste = arith.ori %idle, %a : i8
  %r = func.call @twice(%b) : (i8) -> i8
  scf.if %no {
    memref.store %a, %m[] : memref<i8>
  }
  // here
  return %r : i8
}
func.func @other(%p: i8) -> i8 {
  return %p : i8
}
";

struct Editor {
    document: Document,
    hints: SteadyHints,
    searches: usize,
}

impl Editor {
    fn open(text: &str) -> Editor {
        let mut editor = Editor { document: ir_analyzer_mlir::parse(text), hints: SteadyHints::default(), searches: 0 };
        editor.shown();
        editor
    }

    fn find(&self, needle: &str) -> Span {
        let start = self.document.text().to_string().find(needle).unwrap() as u32;
        Span::new(start, start + needle.len() as u32)
    }

    fn replace(&mut self, span: Span, text: &str) -> Vec<String> {
        self.document = self.document.edit(span, text);
        self.hints.follow(Change { start: span.start, old_end: span.end, new_end: span.start + text.len() as u32 });
        self.shown()
    }

    /// Types `text` over `old`, and gives what was shown after each key.
    fn type_over(&mut self, old: &str, text: &str) -> Vec<Vec<String>> {
        let mut span = self.find(old);
        let keys = text.chars().map(|key| {
            let shown = self.replace(span, &key.to_string());
            span = Span::empty_at(span.start + 1);
            shown
        });
        keys.collect()
    }

    /// Each hint's code and first word.
    fn shown(&mut self) -> Vec<String> {
        let dataflow = Dataflow::of(&self.document);
        let hints = self.hints.choose(&dataflow, || {
            self.searches += 1;
            HintCache::default().nearest(&dataflow, 0, usize::MAX).0
        });
        let word = |span| self.document.slice(span).split(' ').next().unwrap().to_owned();
        hints.iter().map(|hint| format!("{} {}", hint.code, word(hint.span))).collect()
    }
}

#[test]
fn a_new_line_leaves_the_others_alone() {
    let mut editor = Editor::open(TEXT);
    let first = editor.shown();
    assert_eq!(first.len(), 6);
    for mut shown in editor.type_over("// here", "%new = arith.muli %a, %square : i8") {
        shown.retain(|hint| hint != "dead-value %new");
        assert_eq!(shown, first);
    }
    assert_eq!(editor.shown().len(), 7);
}

#[test]
fn keys_that_can_refute_nothing_cause_no_search() {
    let mut editor = Editor::open(TEXT);
    editor.type_over("// here", "%new = arith.muli %a, %a");
    editor.searches = 0;
    let end = editor.find("arith.muli %a, %a").end;
    assert_eq!((editor.replace(Span::empty_at(end), " :").len(), editor.searches), (6, 0));
}

#[test]
fn retyping_a_call_fades_nothing_here_or_in_the_callee() {
    let (mut editor, line) = (Editor::open(TEXT), "%r = func.call @twice(%b) : (i8) -> i8");
    let first = editor.shown();
    for (count, shown) in editor.type_over(line, line).into_iter().enumerate() {
        assert_eq!(shown, first, "after {}", &line[..=count]);
    }
}

#[test]
fn a_new_use_refutes_the_hints_on_all_that_feeds_it() {
    let mut editor = Editor::open(TEXT);
    let shown = editor.type_over("// here", "memref.store %waste, ").pop().unwrap();
    assert_eq!(shown, ["dead-value %m", "foldable %square", "constant-branch scf.if", "unreachable memref.store"]);
}

#[test]
fn a_changed_definition_refutes_the_constants_that_came_from_it() {
    let mut editor = Editor::open(TEXT);
    assert!(!editor.replace(editor.find("6 : i8"), "7 :").contains(&"foldable %square".to_owned()));
}

#[test]
fn a_clean_function_is_brought_up_to_date_beside_an_unfinished_one() {
    let mut editor = Editor::open(TEXT);
    editor.type_over("// here", "%new = ");
    let shown = editor.replace(editor.find("%p: i8"), "%p: i8, %spare: i8");
    assert!(shown.contains(&"dead-value %spare".to_owned()) && shown.contains(&"dead-value %waste".to_owned()));
}

#[test]
fn an_error_that_came_with_the_file_holds_nothing_back() {
    let mut editor = Editor::open(&TEXT.replace("// here", "%odd = arith.addi %a, %a : f32"));
    assert!(
        editor
            .replace(editor.find("%m: memref<i8>"), "%m: memref<i8>, %spare: i8")
            .contains(&"dead-value %spare".to_owned())
    );
}

#[test]
fn a_dead_store_stays_faded_until_a_read_of_its_buffer_is_typed() {
    let text = "func.func @f(%a: i8, %b: i8, %m: memref<i8>) -> i8 {
  memref.store %a, %m[] : memref<i8>
  // here
  memref.store %b, %m[] : memref<i8>
  %r = arith.addi %a, %b : i8
  return %r : i8
}
";
    let is_faded = |shown: &Vec<String>| shown.contains(&"dead-store memref.store".to_owned());
    assert!(Editor::open(text).type_over("addi %a, %b : i8", "muli %b, %a : i8").iter().all(is_faded));
    let shown =
        Editor::open(text).type_over("// here", "%seen = memref.load %m[] : memref<i8>\n  vector.print %seen : i8");
    assert!(is_faded(&shown[0]) && !is_faded(shown.last().unwrap()));
}
