//! What the attributes of a function or of a call guarantee.

use crate::Effects;

bitflags::bitflags! {
    /// What a call is known not to do. Each source of knowledge only adds flags: the call, its callee and the catalog.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Promises: u16 {
        const NO_READ = 1 << 0;
        const NO_WRITE = 1 << 1;
        const NO_UNWIND = 1 << 2;
        const WILL_RETURN = 1 << 3;
        /// Of a call: what its callee promises does not hold for it, as when it carries a state for deoptimization.
        const IGNORES_CALLEE = 1 << 4;
        /// It reads only through the pointers that it is given, if at all.
        const NO_OTHER_READ = 1 << 5;
        const NO_OTHER_WRITE = 1 << 6;
        const NO_FREE = 1 << 7;
        /// It does not communicate with other threads.
        const NO_SYNC = 1 << 8;
        /// It is never entered again before it has returned.
        const NO_RECURSE = 1 << 9;
        /// It runs no function that could lead back to its caller.
        const NO_CALLBACK = 1 << 10;
        /// It returns, unwinds or has an effect in the end.
        const MUST_PROGRESS = 1 << 11;
        /// No promise, but a warning: control may come back to the call from any later one, as it does to `setjmp`.
        const RETURNS_TWICE = 1 << 12;
    }
}

/// The values that an integer has unless it is poison: from `lower` up to but without `upper`, wrapping at its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatedRange {
    /// Which argument of a function it is about. `None` for the result.
    pub argument: Option<u32>,
    pub lower: i128,
    pub upper: i128,
}

impl Promises {
    /// It touches no memory that its caller could see.
    pub const NO_ACCESS: Promises =
        Promises::NO_READ.union(Promises::NO_WRITE).union(Promises::NO_OTHER_READ).union(Promises::NO_OTHER_WRITE);

    /// Those that [`Promises::effects`] rests on.
    pub const OF_EFFECTS: Promises =
        Promises::NO_READ.union(Promises::NO_WRITE).union(Promises::NO_UNWIND).union(Promises::WILL_RETURN);

    /// LLVM's attributes that make just one promise, in the order in which it prints them.
    pub const WORDS: [(&str, Promises); 7] = [
        ("mustprogress", Promises::MUST_PROGRESS),
        ("nocallback", Promises::NO_CALLBACK),
        ("nofree", Promises::NO_FREE),
        ("norecurse", Promises::NO_RECURSE),
        ("nosync", Promises::NO_SYNC),
        ("nounwind", Promises::NO_UNWIND),
        ("willreturn", Promises::WILL_RETURN),
    ];

    /// Those of an attribute of LLVM that has no argument.
    pub fn named(attribute: &str) -> Promises {
        match attribute {
            "returns_twice" => Promises::RETURNS_TWICE,
            "readnone" => Promises::NO_ACCESS,
            "readonly" => Promises::of_access("read", false),
            "writeonly" => Promises::of_access("write", false),
            "argmemonly" => Promises::of_access("readwrite", true),
            _ => Promises::WORDS.iter().find(|(word, _)| *word == attribute).map_or(Promises::empty(), |it| it.1),
        }
    }

    /// What still holds of a function that may do `access`, such as `read`, to one kind of memory.
    pub fn of_access(access: &str, is_through_arguments: bool) -> Promises {
        let never_done = match access {
            "none" => Promises::NO_ACCESS,
            "read" => Promises::NO_WRITE | Promises::NO_OTHER_WRITE,
            "write" => Promises::NO_READ | Promises::NO_OTHER_READ,
            _ => Promises::empty(),
        };
        if is_through_arguments { never_done | Promises::NO_OTHER_READ | Promises::NO_OTHER_WRITE } else { never_done }
    }

    /// All that holds for a call that promises `self`.
    pub fn with_callee(self, callee: Promises) -> Promises {
        if self.contains(Promises::IGNORES_CALLEE) { self } else { self | callee }
    }

    /// A call that may spin or unwind has an effect, even if it touches no memory.
    pub fn effects(self) -> Effects {
        if !self.contains(Promises::NO_WRITE | Promises::NO_UNWIND | Promises::WILL_RETURN) {
            Effects::UNKNOWN
        } else if self.contains(Promises::NO_READ) {
            Effects::empty()
        } else {
            Effects::READ
        }
    }
}
