//! A small abstract interpreter. It gives each expression a type and, where it can, a value.
//!
//! One [`Linker`] links one file or one entry point under one view, and records all that it read to do so.

mod arguments;
mod builtins;
mod calls;
mod classes;
mod closures;
mod collections;
mod compiled;
mod control;
mod conventions;
mod entry;
mod env;
mod expressions;
mod hierarchy;
mod inlining;
mod library;
mod members;
mod names;
mod objects;
mod overloads;
mod relevance;
mod remnant;
mod sources;
mod standard;
mod symbol;
mod thunks;
mod types;
mod value;
mod view;
mod walk;
mod wrappers;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(crate) use arguments::CallSite;
pub(crate) use env::{Binding, Env, Expected, Frame, Location, Purpose};
pub(crate) use overloads::Callee;
pub(crate) use relevance::{Carriers, Relevance};
pub(crate) use remnant::Remnant;
pub(crate) use sources::{File, Sources, Traits};
pub(crate) use symbol::{DeclarationKey, Symbol, codes_of, written_name};
pub(crate) use types::{FunctionShape, Gap, Type};
pub(crate) use value::{Closure, Content, Item, Reference, Value};
pub(crate) use view::{Read, Trace, View};
pub(crate) use wrappers::is_helper;

use crate::Name;
use crate::koin::Drafts;

pub(crate) struct Linker<'a> {
    pub sources: &'a Sources,
    view: &'a View,
    pub trace: Trace,
    pub ambient: Ambient,
    pub drafts: Drafts<'a>,
    /// The functions between an entry point and its start, which are stepped into whatever they take, and whether
    /// each has been.
    chain: FxHashMap<DeclarationKey, bool>,
    /// The names of those that override another, and so may be called by way of it.
    chain_overrides: Vec<Name>,
    /// Functions and lambdas being evaluated, innermost last.
    exits: Vec<control::Exit<'a>>,
    /// Lambdas that nothing has called so far.
    uncalled: Vec<Rc<Closure<'a>>>,
    /// The one of them that is being walked.
    walked: Option<Rc<Closure<'a>>>,
    /// The code being walked keeps a lambda or a function in a local, so any later statement may call it.
    has_local_code: bool,
    inlined_calls: u32,
    /// The declaration whose code was entered last.
    entered: Option<Symbol<'a>>,
    has_given_up: bool,
    memo: Memo<'a>,
}

/// When code runs, relative to the definition or constructor that holds it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timing {
    #[default]
    Now,
    Unknown,
    Later,
}

/// The circumstances of the code being evaluated.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ambient {
    pub timing: Timing,
    /// Inside `try` or `runCatching`.
    pub guarded: bool,
    pub conditional: bool,
    /// Evaluated for its value alone. Its effects are recorded where it is written.
    pub quiet: bool,
}

#[derive(Default)]
struct Memo<'a> {
    header_envs: FxHashMap<DeclarationKey, Env<'a>>,
    ancestries: FxHashMap<DeclarationKey, Rc<[Type<'a>]>>,
    /// By the property and the class of the object that holds it.
    properties: FxHashMap<(DeclarationKey, Option<DeclarationKey>), Value<'a>>,
    /// By the lambda and the address of its frame, which the scope keeps alive.
    lambda_results: FxHashMap<(crate::syntax::Span, usize), (Env<'a>, Type<'a>)>,
    word_offsets: FxHashMap<(DeclarationKey, &'a str), Vec<u32>>,
    members: FxHashMap<DeclarationKey, Rc<FxHashMap<Name, Vec<usize>>>>,
    /// `None` while the alias is being expanded.
    alias_targets: FxHashMap<DeclarationKey, Option<Type<'a>>>,
}

impl<'a> Linker<'a> {
    pub fn new(sources: &'a Sources, view: &'a View, drafts: Drafts<'a>) -> Self {
        Self {
            sources,
            view,
            trace: Trace::default(),
            ambient: Ambient::default(),
            drafts,
            chain: FxHashMap::default(),
            chain_overrides: Vec::new(),
            exits: Vec::new(),
            uncalled: Vec::new(),
            walked: None,
            has_local_code: false,
            inlined_calls: 0,
            entered: None,
            has_given_up: false,
            memo: Memo::default(),
        }
    }

    /// Runs `body` under other circumstances.
    pub fn under<T>(&mut self, ambient: Ambient, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.ambient, ambient);
        let result = body(self);
        self.ambient = outer;
        result
    }

    pub fn quietly<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.under(Ambient { quiet: true, ..Ambient::default() }, body)
    }

    pub fn conditionally<T>(&mut self, conditional: bool, body: impl FnOnce(&mut Self) -> T) -> T {
        self.under(Ambient { conditional: self.ambient.conditional || conditional, ..self.ambient }, body)
    }

    pub fn at_time<T>(&mut self, timing: Timing, body: impl FnOnce(&mut Self) -> T) -> T {
        self.under(Ambient { timing: self.ambient.timing.max(timing), ..self.ambient }, body)
    }
}
