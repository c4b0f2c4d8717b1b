use std::fmt::Write;

use ir_analyzer_ir::{Change, Document};
use ir_analyzer_llvm::parse;
use ir_analyzer_syntax::Span;

use crate::outline;

fn program(functions: usize, steps: usize) -> String {
    let mut text = "%t = type { i32, i8 }\n@g = global %t { i32 1, i8 2 }\n".to_owned();
    for function in 0..functions {
        writeln!(text, "define i32 @f{function}(i32 %v0, ptr) #0 {{").unwrap();
        for n in 1..=steps {
            let before = n - 1;
            match n % 5 {
                0 => writeln!(
                    text,
                    "  br label %a{n} ; é\na{n}:\n  br label %b{n}\nb{n}:\n  %v{n} = phi i32 [ %v{before}, %a{n} ]"
                ),
                1 => writeln!(text, "  %v{n} = call i32 @f0(i32 %v{before}, ptr @g) #0, !dbg !{function}"),
                2 => writeln!(text, "  %s{n} = load %t, ptr %0\n  %v{n} = extractvalue %t %s{n}, 0"),
                _ => writeln!(text, "  %v{n} = add nsw i32 %v{before}, {n}"),
            }
            .unwrap();
        }
        writeln!(text, "  ret i32 %v{steps}\n}}").unwrap();
    }
    text += "attributes #0 = { nounwind \"key\"=\"value\" }\n";
    (0..functions + 300).for_each(|n| writeln!(text, "!{n} = !DILocation(line: {n}, scope: !0)").unwrap());
    text
}

/// The outline, every span, and the attributes.
fn everything(document: &Document) -> String {
    let mut text = outline(document);
    for body in document.bodies() {
        writeln!(text, "{:?} {} {:?}", body.span(), body.is_garbled(), body.metadata_span(7)).unwrap();
        for op in body.operations() {
            let uses: Vec<_> = body.operands(op).map(|operand| body.use_span(operand)).collect();
            let attributes = body.signature(op).attributes.iter().map(|&(_, it)| body.interner().print_attr(it));
            writeln!(text, "{:?} {uses:?} {:?}", body.operation_span(op), attributes.collect::<Vec<_>>()).unwrap();
        }
    }
    text
}

#[test]
fn any_series_of_edits_equals_a_fresh_parse() {
    const PIECES: [&str; 31] = [
        "",
        "",
        " ",
        "\n",
        "\r\n",
        "{",
        "}",
        "(",
        ")",
        "[",
        "\"",
        ";",
        "/*",
        "*/",
        ":",
        "=",
        "%v1",
        "%1 = ",
        ", ",
        "!9",
        "é",
        "x",
        "\n%t = type i8\n",
        "\nattributes #0 = { cold }\n",
        "\ndefine void @new() {\n",
        "\n}\n",
        "\n  ret i32 0\n",
        "*",
        "\n; *** IR Dump After P on f ***\n",
        "\n*** IR Dump After P on loop %l in function f ***\n\n; Preheader:\n",
        "\n; ModuleID = 'm'\nsource_filename = \"m\"\n",
    ];
    for seed in 0..std::env::var("EDIT_SEEDS").map_or(12, |seeds| seeds.parse().unwrap()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut document = parse(&[program(30, 12), program(2, 250), program(2, 5)][seed as usize % 3]);
        for round in 0..25 {
            let (mut rope, mut changes) = (document.text().clone(), Vec::new());
            for _ in 0..random.choice([1, 1, 1, 3]).unwrap() {
                let start = random.usize(..=rope.len_chars());
                let end = (start + random.choice([0, 0, 0, 1, 5, 300]).unwrap()).min(rope.len_chars());
                let span = Span::new(rope.char_to_byte(start) as u32, rope.char_to_byte(end) as u32);
                changes.push(Change::apply(&mut rope, span, random.choice(PIECES).unwrap()));
            }
            let edited = document.update(rope, &changes);
            let fresh = parse(&edited.text().to_string());
            assert!(everything(&edited) == everything(&fresh), "seed {seed}, round {round}, {changes:?}");
            if random.u8(..3) == 0 {
                document = edited;
            }
        }
    }
}

#[test]
fn a_file_that_is_read_in_pieces_equals_one_that_is_read_whole() {
    let whole = parse(&program(14, 1500));
    let in_pieces = Document::of_rope(whole.text().clone(), &ir_analyzer_llvm::Llvm, whole.registry().clone());
    assert!(whole.text().len_bytes() > 1 << 20);
    assert!(everything(&in_pieces) == everything(&whole));
}

#[test]
fn an_edit_links_only_its_function_and_one_to_metadata_links_nothing() {
    let text = program(30, 12);
    let typed_after = |context: &str| {
        let offset = (text.find(context).unwrap() + context.len()) as u32;
        parse(&text).edit(Span::empty_at(offset), "1").work().bodies_linked
    };
    assert_eq!([typed_after("%v2, 3"), typed_after("line: 17")], [1, 0]);
}
