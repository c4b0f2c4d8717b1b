//! Says what each name in the text is. The parser has noted them all, so no text is lexed, and constants cost nothing.

use ir_analyzer_ir::{BodyRef, Definition, Document, NameRoles, PerChunk, StatementKind, Value};
use ir_analyzer_syntax::{MentionKind, Namespace, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NameToken {
    pub span: Span,
    pub kind: NameKind,
    pub is_definition: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Operation,
    Result,
    Argument,
    Block,
    Symbol,
    TypeAlias,
    AttributeAlias,
}

/// The tokens of each chunk, in whatever form the caller keeps them.
pub struct TokenCache<T> {
    document: Option<Document>,
    chunks: PerChunk<Option<(NameRoles, T)>>,
}

impl<T> Default for TokenCache<T> {
    fn default() -> TokenCache<T> {
        TokenCache { document: None, chunks: PerChunk::default() }
    }
}

impl<T: Clone> TokenCache<T> {
    /// Where each chunk starts, and what `convert` made of that and of its tokens. That must stay true when the chunk moves,
    /// since `convert` is called only for the chunks whose text or whose names' roles have changed.
    pub fn follow(&mut self, document: &Document, mut convert: impl FnMut(u32, &[NameToken]) -> T) -> Vec<(u32, T)> {
        let roles = document.name_roles(self.document.replace(document.clone()).as_ref());
        let chunks = self.chunks.follow(document).zip(roles).map(|((chunk, kept), roles)| {
            kept.take_if(|(old, _)| roles == NameRoles::Unknown || roles != NameRoles::Kept && roles != *old);
            let find = || (roles, convert(chunk.span.start, &semantic_tokens(document, chunk.span)));
            (chunk.span.start, kept.get_or_insert_with(find).1.clone())
        });
        chunks.collect()
    }
}

/// Those that overlap `range`, in order. None overlaps another or spans lines.
pub fn semantic_tokens(document: &Document, range: Span) -> Vec<NameToken> {
    let mut tokens = Vec::from_iter(document.statements_in(range).filter_map(|statement| {
        // A broken statement with no name is its own name.
        let spans_lines =
            |name: &Span| name.start == statement.span.start && document.slice(*name).contains(['\n', '\r']);
        let span = statement.name.filter(|name| !spans_lines(name))?;
        let kind = match statement.kind {
            StatementKind::Operation => NameKind::Operation,
            StatementKind::Label => NameKind::Block,
            StatementKind::Metadata => return None,
            _ => kind_of(document.mentions_in(span).find(|mention| mention.span == span)?.kind),
        };
        Some(NameToken { span, kind, is_definition: kind != NameKind::Operation })
    }));
    document.bodies_near(range).for_each(|body| linked_names(body, range, &mut tokens));
    // Within a dialect's type or attribute, what looks like an alias may be none.
    // The number of a metadata node needs no token, since its spelling tells what it is.
    let is_marked = |kind: MentionKind| !kind.is_uncertain_alias() && kind.namespace() != Namespace::Metadata;
    tokens.extend(document.mentions_in(range).filter(|it| is_marked(it.kind)).map(|mention| NameToken {
        span: mention.span,
        kind: kind_of(mention.kind),
        is_definition: matches!(mention.kind, MentionKind::Result { .. } | MentionKind::Argument(_)),
    }));
    tokens.retain(|token| !token.span.is_empty() && token.span.start < range.end && range.start < token.span.end);
    // The sort is stable, so what the linker knows outranks the bare mention.
    tokens.sort_by_key(|token| token.span.start);
    tokens.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    tokens
}

fn kind_of(mention: MentionKind) -> NameKind {
    match mention {
        MentionKind::Result { .. } | MentionKind::Operand { .. } | MentionKind::Literal { .. } => NameKind::Result,
        MentionKind::Argument(_) | MentionKind::UnnamedArgument => NameKind::Argument,
        MentionKind::Block => NameKind::Block,
        MentionKind::Symbol { .. } => NameKind::Symbol,
        MentionKind::TypeAlias { .. } => NameKind::TypeAlias,
        MentionKind::AttributeAlias { .. } | MentionKind::Metadata { .. } => NameKind::AttributeAlias,
    }
}

/// It may tell no more than [`NameRoles`] covers.
fn linked_names(body: BodyRef, range: Span, tokens: &mut Vec<NameToken>) {
    let mut add = |span: Span, kind, is_definition| tokens.push(NameToken { span, kind, is_definition });
    let kind_of = |value: Value| match body[value].definition {
        Definition::Argument(_) if !body.has_own_statement(value) => NameKind::Argument,
        _ => NameKind::Result,
    };
    // What a branch passes to a `phi` is written in that, wherever the branch is.
    let before = |offset: u32| body.arrivals().partition_point(|it| body.mention_span(it.value_place).end <= offset);
    let arrivals = body.arrivals()[before(range.start)..].iter().take(before(range.end) + 1 - before(range.start));
    let mut operands = Vec::from_iter(arrivals.filter_map(|arrival| arrival.operand));
    for op in body.operations_overlapping(range) {
        if body.symbol_name(op).is_some() {
            add(body.symbol_name_span(op), NameKind::Symbol, true);
        }
        operands.extend(body.operands(op));
    }
    for operand in operands {
        match body.used_value(operand) {
            Some(literal) if body.defining_operation(literal).is_some_and(|op| body[op].is_implied) => {}
            value => add(body.use_span(operand), value.map_or(NameKind::Result, kind_of), false),
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::fixture;

    const TEXT: &str = "!t = i8\nfunc.func @f(%a: !t) {\n  %b = acme.use %a, @f // %no\n  %c = arith.addi %b, ,\n  cf.br ^x\n^x:\n  return\n}";

    #[test]
    fn no_token_of_llvm_ir_spans_lines() {
        for text in ["@a = global i8 0\n} 3)\n,", "define <2 x i8> @f() {\n  ret <2 x i8> <i8 1,\n    i8 2>\n}"] {
            let tokens = semantic_tokens(&ir_analyzer_llvm::parse(text), Span::new(0, text.len() as u32));
            assert!(!tokens.is_empty() && tokens.iter().all(|token| !text[token.span.range()].contains('\n')));
        }
    }

    #[test]
    fn names_in_a_broken_file_and_none_in_its_comment() {
        let show = |token: &NameToken| {
            format!("{} {:?}{}\n", &TEXT[token.span.range()], token.kind, if token.is_definition { "!" } else { "" })
        };
        let tokens = semantic_tokens(&ir_analyzer_mlir::parse(TEXT), Span::new(0, TEXT.len() as u32));
        expect![[r#"
            !t TypeAlias!
            func.func Operation
            @f Symbol!
            %a Argument!
            !t TypeAlias
            %b Result!
            acme.use Operation
            %a Argument
            @f Symbol
            %c Result!
            arith.addi Operation
            %b Result
            cf.br Operation
            ^x Block
            ^x Block!
            return Operation
        "#]]
        .assert_eq(&tokens.iter().map(show).collect::<String>());
    }

    #[test]
    fn a_range_agrees_with_the_whole() {
        let (document, end) = (ir_analyzer_mlir::parse(TEXT), TEXT.len() as u32);
        for range in (0..end).map(|start| Span::new(start, end.min(start + 9))) {
            let mut all = semantic_tokens(&document, Span::new(0, end));
            all.retain(|token| token.span.start < range.end && range.start < token.span.end);
            assert_eq!(semantic_tokens(&document, range), all, "{range:?}");
        }
    }

    /// The tokens, and for how many chunks they were looked for.
    fn cached(cache: &mut TokenCache<Vec<NameToken>>, document: &Document) -> (Vec<NameToken>, usize) {
        let mut searched = 0;
        let chunks = cache.follow(document, |start, tokens| {
            searched += 1;
            tokens.iter().map(|token| NameToken { span: token.span.minus(start), ..*token }).collect()
        });
        let placed = |(start, tokens): (u32, Vec<NameToken>)| {
            tokens.into_iter().map(move |token| NameToken { span: token.span.plus(start), ..token })
        };
        (chunks.into_iter().flat_map(placed).collect(), searched)
    }

    fn fresh(document: &Document) -> Vec<NameToken> {
        semantic_tokens(&fixture::parsed_afresh(document), ir_analyzer_ir::lines::whole_span(document))
    }

    #[test]
    fn the_cache_agrees_with_a_fresh_start() {
        let uses = "  acme.use %a, %b\n".repeat(300);
        let small =
            "acme.global @gN\nfunc.func @fN(%a: i8) {\n  acme.r (%a : i8) {\n    acme.use %a, @f\n  }\n  return\n}\n";
        for unit in [small, &format!("func.func @fN(%a: i8) {{\n{uses}  return\n}}\n")] {
            let mut cache = TokenCache::default();
            fixture::after_random_edits(unit, |document| assert_eq!(cached(&mut cache, document).0, fresh(document)));
        }
    }

    #[test]
    fn an_edit_in_a_giant_function_searches_few_chunks() {
        let (mut cache, [before, after]) =
            (TokenCache::default(), fixture::giant_function_and_edit(5000, "  acme.use %a\n"));
        assert!(cached(&mut cache, &before).1 > 15);
        assert!((1..=4).contains(&cached(&mut cache, &after).1));
        assert_eq!(cached(&mut cache, &after).1, 0);
    }

    #[test]
    fn a_distant_use_follows_its_definition() {
        let text = format!("func.func @f() {{\n  cf.br ^x\n^x:\n{}  return\n}}", "  acme.use %b\n".repeat(2000));
        let (mut cache, before) = (TokenCache::default(), ir_analyzer_mlir::parse(&text));
        let after = before.edit(Span::empty_at(text.find(':').unwrap() as u32), "(%b: i8)");
        assert!(cached(&mut cache, &before).0.iter().all(|token| token.kind != NameKind::Argument));
        assert_eq!(cached(&mut cache, &after).0, fresh(&after));
    }

    #[test]
    fn llvm_has_none_for_literals_and_a_phi_has_a_result() {
        let text = "%T = type {}
define ptr @f(i8 %a, i8) #0 {
  br label %x
x:
  %p = phi i8 [ %a, %1 ], [ 7, %x ]
  store i8 %p, ptr getelementptr (%T, ptr @f, i8 1), !tbaa !0
  br label %x
}
attributes #0 = { cold }
!0 = !{}";
        let document = ir_analyzer_llvm::parse(text);
        let all = semantic_tokens(&document, Span::new(0, text.len() as u32));
        let show = |token: &NameToken| {
            format!("{} {:?}{}\n", &text[token.span.range()], token.kind, if token.is_definition { "!" } else { "" })
        };
        expect![[r#"
            %T TypeAlias!
            define Operation
            @f Symbol!
            %a Argument!
            #0 AttributeAlias
            br Operation
            %x Block
            x Block!
            %p Result!
            phi Operation
            %a Argument
            %1 Block
            %x Block
            store Operation
            %p Result
            %T TypeAlias
            @f Symbol
            br Operation
            %x Block
            #0 AttributeAlias!
        "#]]
        .assert_eq(&String::from_iter(all.iter().map(show)));
        all.iter().for_each(|token| assert_eq!(semantic_tokens(&document, token.span), [*token]));
    }
}
