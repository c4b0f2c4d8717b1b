//! The tables that all versions of a document share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use ir_analyzer_dialects::{Form, Registry, Signature};
use ir_analyzer_syntax::{AliasResolver, Interner, Table};

use crate::Language;
use crate::demangled::BriefNames;
use crate::sections::Aliases;
use crate::shape::{Item, Kind, KindData, Shape};
use crate::signature::Meaning;

pub struct Context {
    pub interner: Interner,
    pub registry: Arc<Registry>,
    pub(crate) language: &'static dyn Language,
    pub(crate) brief_names: BriefNames,
    kinds: Table<KindData>,
    shapes: Table<ShapeData>,
}

pub struct ShapeData {
    pub kind: Kind,
    pub form: Form,
    pub items: Box<[Item]>,
    pub has_alias: bool,
    meaning: OnceLock<Box<Meaning>>,
    /// The serial number of the aliases under which it was last resolved, and then the result.
    resolved: AtomicU64,
}

impl Context {
    pub(crate) fn new(language: &'static dyn Language, registry: Arc<Registry>) -> Context {
        let interner = Interner::new(language.notation());
        Context {
            interner,
            registry,
            language,
            brief_names: BriefNames::default(),
            kinds: Table::default(),
            shapes: Table::default(),
        }
    }

    #[inline]
    pub fn kind_named(&self, name: &str) -> Kind {
        let make = || {
            let def = self.registry.operation(name);
            let correction = def.is_none().then(|| self.correction(name)).flatten();
            KindData { name: self.interner.name(name), def, correction }
        };
        Kind::from_u32(self.kinds.intern(name, |known| self.interner.text(known.name) == name, make))
    }

    /// Other versions of MLIR have operations that ours lacks, so only a slip of one letter counts as a misspelling.
    fn correction(&self, name: &str) -> Option<String> {
        let (dialect, _) = name.split_once('.').filter(|(dialect, _)| self.registry.is_complete(dialect))?;
        let letters = |name: &str| name.bytes().filter(u8::is_ascii_alphabetic).collect::<Vec<u8>>();
        let is_slip = |known: &&str| {
            // One slip leaves all but two letters in a common start and end, which is far cheaper to test.
            let start = known.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
            let end = known.bytes().rev().zip(name.bytes().rev()).take_while(|(a, b)| a == b).count();
            start + end + 2 >= known.len().max(name.len())
                && strsim::osa_distance(known, name) == 1
                && letters(known) != letters(name)
        };
        self.registry.operation_names(dialect).into_iter().filter(is_slip).min().map(str::to_owned)
    }

    #[inline]
    pub fn kind(&self, kind: Kind) -> &KindData {
        self.kinds.get(kind.as_u32())
    }

    #[inline]
    pub fn intern_shape(&self, kind: Kind, form: Form, items: &[Item]) -> Shape {
        let make = || {
            let has_alias = items.iter().any(|item| item.has_alias(&self.interner));
            ShapeData {
                kind,
                form,
                items: items.into(),
                has_alias,
                meaning: OnceLock::new(),
                resolved: AtomicU64::new(0),
            }
        };
        Shape::from_u32(self.shapes.intern(
            (kind, form, items),
            |known| (known.kind, known.form, &*known.items) == (kind, form, items),
            make,
        ))
    }

    #[inline]
    pub fn shape(&self, shape: Shape) -> &ShapeData {
        self.shapes.get(shape.as_u32())
    }

    pub fn without_aliases(&self, shape: Shape, aliases: &AliasResolver) -> Shape {
        let data = self.shape(shape);
        let items: Vec<Item> = data.items.iter().map(|item| item.without_aliases(&self.interner, aliases)).collect();
        self.intern_shape(data.kind, data.form, &items)
    }

    /// What `resolve` makes of `shape`, which may depend on nothing else but `aliases`. All bodies share the answer.
    #[inline]
    pub fn resolved_once(&self, shape: Shape, aliases: &Aliases, resolve: impl FnOnce() -> Shape) -> Shape {
        let (slot, serial) = (&self.shape(shape).resolved, u64::from(aliases.serial));
        let known = slot.load(Ordering::Acquire);
        if known >> 32 == serial {
            return Shape::from_u32(known as u32);
        }
        let resolved = resolve();
        slot.store(serial << 32 | u64::from(resolved.as_u32()), Ordering::Release);
        resolved
    }

    /// For a shape whose aliases are resolved.
    #[inline]
    pub fn meaning(&self, shape: Shape) -> &Meaning {
        let data = self.shape(shape);
        data.meaning.get_or_init(|| {
            Box::new(self.language.meaning(&self.interner, self.kind(data.kind), data.form, &data.items))
        })
    }

    #[inline]
    pub fn signature(&self, shape: Shape) -> &Signature {
        &self.meaning(shape).signature
    }

    /// Roughly how much memory the tables hold.
    pub(crate) fn bytes(&self) -> usize {
        self.interner.bytes() + 64 * self.kinds.count() + 512 * self.shapes.count()
    }
}
