//! The calls that run before a start, or straight after it. Only names with one meaning are followed.

use kotlin::resolve::Resolver;
use kotlin::semantics::{DeclarationKey, Symbol, Type};
use kotlin::syntax::{Call, Code, DeclarationKind, Expr, ExprKind, Modifiers, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::control_flow::{Flow, flow, may_return};
use crate::koin::Relevant;
use crate::{FileId, Name, Place, name};

/// How many calls deep the trace goes, in files that use Koin and in others.
const MAX_DEPTH: usize = 5;
const MAX_DEPTH_WITHOUT_KOIN: usize = 2;

#[derive(Clone, Copy)]
pub(in crate::workspace) struct TracedCall {
    /// The place of the function's name.
    pub place: Place,
    /// As in the relation `traced_lookup`.
    pub time: Name,
    /// No condition or early return lies on the way.
    pub is_certain: bool,
    /// It is in a property's delegate, and the property is read.
    pub is_forced: bool,
}

pub(super) struct Tracer<'a> {
    pub resolver: Resolver<'a>,
    pub calls: Vec<TracedCall>,
    /// The files whose code was read.
    pub files: FxHashSet<FileId>,
    pub time: Name,
    has_started: bool,
    /// The declarations that have run, and the class of their value.
    results: FxHashMap<DeclarationKey, Option<Symbol<'a>>>,
}

#[derive(Clone)]
struct Frame<'a> {
    symbol: Symbol<'a>,
    /// The class of `this`.
    this: Option<Symbol<'a>>,
    /// With the class of their value.
    locals: FxHashMap<Name, Option<Symbol<'a>>>,
    /// Only what ends in this range runs.
    ends: std::ops::RangeInclusive<u32>,
    depth: usize,
    is_certain: bool,
    is_forced: bool,
}

impl<'a> Frame<'a> {
    fn new(symbol: &Symbol<'a>, this: Option<&Symbol<'a>>) -> Self {
        let locals = symbol.declaration().parameters.iter().map(|parameter| (parameter.name, None)).collect();
        let (symbol, this) = (symbol.clone(), this.cloned());
        Self { symbol, this, locals, ends: 0..=u32::MAX, depth: 0, is_certain: true, is_forced: false }
    }
}

impl<'a> Tracer<'a> {
    pub fn new(resolver: Resolver<'a>, time: Name) -> Self {
        Self {
            resolver,
            time,
            has_started: false,
            calls: Vec::new(),
            files: FxHashSet::default(),
            results: FxHashMap::default(),
        }
    }

    /// Runs the part of a function that comes before a call in it, or else after.
    pub fn run_around(&mut self, function: &Symbol<'a>, holder: &Symbol<'a>, call: Span, is_before: bool) {
        let class = function
            .parent()
            .map(|class| if self.lineage(holder).any(|it| it.key() == class.key()) { holder } else { class });
        let ends = if is_before { 0..=call.start } else { call.end + 1..=u32::MAX };
        self.run_code(function.declaration().body.as_ref(), Frame { ends, ..Frame::new(function, class) });
    }

    /// Makes an object as a framework does, and calls its member of this name if it has one.
    pub fn run_object(&mut self, class: &Symbol<'a>, member: Name) {
        let frame = Frame::new(class, Some(class));
        self.enter(class, None, &frame);
        if let Some(member) = self.member(class, member) {
            self.enter(&member, Some(class), &frame);
        }
    }

    /// Runs the initializer of a top-level property.
    pub fn run_initializer(&mut self, property: &Symbol<'a>) {
        self.run_code(property.declaration().body.as_ref(), Frame::new(property, None));
    }

    /// Calls a function, reads a property or makes an object. Gives the class of the result.
    fn enter(&mut self, symbol: &Symbol<'a>, this: Option<&Symbol<'a>>, from: &Frame<'a>) -> Option<Symbol<'a>> {
        let own_class = symbol.is_class().then(|| symbol.clone());
        let limit = if symbol.file().relevance().is_some() { MAX_DEPTH } else { MAX_DEPTH_WITHOUT_KOIN };
        if from.depth >= limit || self.results.contains_key(&symbol.key()) {
            return own_class.or_else(|| self.results.get(&symbol.key()).cloned().flatten());
        }
        self.results.insert(symbol.key(), None);
        let frame = Frame { depth: from.depth + 1, is_certain: from.is_certain, ..Frame::new(symbol, this) };
        if symbol.is_class() {
            self.construct(symbol, &frame);
            return own_class;
        }
        let declaration = symbol.declaration();
        self.run_code(declaration.delegate.as_deref(), Frame { is_forced: true, ..frame.clone() });
        let had_started = self.has_started;
        let result = self.run_code(declaration.getter.as_deref().or(declaration.body.as_ref()), frame);
        self.has_started &= had_started || from.is_certain;
        self.results.insert(symbol.key(), result.clone());
        result
    }

    fn construct(&mut self, class: &Symbol<'a>, from: &Frame<'a>) {
        for member in self.lineage(class).flat_map(|class| class.members().collect::<Vec<_>>()) {
            if matches!(member.kind(), DeclarationKind::Property | DeclarationKind::Initializer) {
                let frame =
                    Frame { depth: from.depth, is_certain: from.is_certain, ..Frame::new(&member, Some(class)) };
                self.run_code(member.declaration().body.as_ref(), frame);
            }
        }
    }

    fn run_code(&mut self, code: Option<&'a Code>, mut frame: Frame<'a>) -> Option<Symbol<'a>> {
        self.files.insert(frame.symbol.file().id);
        self.run(frame.symbol.file().source.parse(code?), &mut frame)
    }

    fn run(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<Symbol<'a>> {
        if expr.span.start > *frame.ends.end() {
            return None;
        }
        let first = self.run_parts(expr, frame);
        match &expr.kind {
            ExprKind::Variable(variable) => {
                frame
                    .locals
                    .extend(variable.bindings.iter().map(|it| (it.name, first.clone().filter(|_| !variable.mutable))));
                None
            }
            ExprKind::Declaration(local) => frame.locals.insert(local.name, None).flatten(),
            ExprKind::This(None) => frame.this.clone(),
            _ if !frame.ends.contains(&expr.span.end) => None,
            ExprKind::Name(name) => match frame.locals.get(name) {
                Some(local) => local.clone(),
                None => self.find(*name, frame).and_then(|(found, this)| self.read(&found, this.as_ref(), frame)),
            },
            ExprKind::Member { name, .. } => {
                let member = self.member(first.as_ref()?, *name)?;
                self.read(&member, first.as_ref(), frame)
            }
            ExprKind::Call(call) if !call.is_safe => self.call(call, first, frame),
            _ => None,
        }
    }

    /// Gives the class of the first part's value.
    fn run_parts(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<Symbol<'a>> {
        let was_certain = frame.is_certain;
        let is_read_lazy = frame.is_forced && expr.as_call().is_some_and(|call| call.name == name!("lazy"));
        let is_sequence = matches!(expr.kind, ExprKind::Block(_) | ExprKind::Lambda(_));
        let mut first = None;
        for (index, part) in expr.children().into_iter().enumerate() {
            let is_certain = frame.is_certain;
            match flow(expr, part) {
                // The target of an assignment is not read, and a local delegate waits for its first use.
                _ if matches!(expr.kind, ExprKind::Assign { .. }) && index == 0 => continue,
                _ if matches!(&expr.kind, ExprKind::Variable(variable) if variable.delegated)
                    && self.time != name!("after") =>
                {
                    continue;
                }
                Flow::Always => {}
                Flow::Later if is_read_lazy => {}
                Flow::Sometimes => frame.is_certain = false,
                Flow::Caught | Flow::Later => continue,
            }
            first = first.or(self.run(part, frame).filter(|_| index == 0));
            frame.is_certain = is_certain && !(is_sequence && may_return(part));
        }
        frame.is_certain = was_certain;
        first
    }

    fn call(&mut self, call: &Call, receiver: Option<Symbol<'a>>, frame: &Frame<'a>) -> Option<Symbol<'a>> {
        let (file, is_certain, is_forced) = (frame.symbol.file(), frame.is_certain, frame.is_forced);
        // A call that seems to come before the start may be the very one that leads to it.
        self.has_started |= call.name == name!("startKoin");
        if file.relevance().is_some() && (!self.has_started || self.time == name!("after")) {
            self.calls.push(TracedCall { place: file.place(call.name_span), time: self.time, is_certain, is_forced });
        }
        let (callee, this) = match call.receiver.as_ref().map(|receiver| &receiver.kind) {
            None => self.find(call.name, frame).filter(|_| !frame.locals.contains_key(&call.name))?,
            Some(ExprKind::Super) => {
                let parent = self.lineage(frame.symbol.parent()?).nth(1)?;
                (self.member(&parent, call.name)?, frame.this.clone())
            }
            Some(_) => (self.member(receiver.as_ref()?, call.name)?, receiver),
        };
        // A library's function may have the same name, and other parameters.
        let fits = callee.is_class() || call.arguments.len() <= callee.declaration().parameters.len();
        fits.then(|| self.enter(&callee, this.as_ref(), frame))?
    }

    /// A class's name stands for its companion.
    fn read(&mut self, symbol: &Symbol<'a>, this: Option<&Symbol<'a>>, frame: &Frame<'a>) -> Option<Symbol<'a>> {
        match symbol.kind() {
            DeclarationKind::Property | DeclarationKind::Object => self.enter(symbol, this, frame),
            _ => self.enter(&symbol.companion()?, None, frame),
        }
    }

    /// What a simple name stands for, and the class of the object that it belongs to.
    fn find(&mut self, name: Name, frame: &Frame<'a>) -> Option<(Symbol<'a>, Option<Symbol<'a>>)> {
        let companion = frame.symbol.parent().and_then(Symbol::companion);
        for class in frame.this.iter().chain(&companion) {
            if let Some(member) = self.member(class, name) {
                return Some((member, Some(class.clone())));
            }
        }
        let file = frame.symbol.file();
        let packages = [file.source.package].into_iter().chain(file.star_imports().iter().copied());
        let candidates: Vec<_> = match file.imported(name) {
            [] => packages.map(|package| (package, name)).collect(),
            imports => imports.to_vec(),
        };
        let found = candidates.into_iter().flat_map(|(package, name)| self.resolver.top_level(package, name, file));
        Some((only(found.filter(|it| !it.has(Modifiers::EXPECT)))?, None))
    }

    fn member(&mut self, class: &Symbol<'a>, name: Name) -> Option<Symbol<'a>> {
        let mut declared = self.lineage(class).map(|class| self.resolver.own_members(&class, name));
        only(declared.find(|members| !members.is_empty())?.into_iter())
    }

    /// A class and its supertypes in the repository, nearest first.
    fn lineage(&mut self, class: &Symbol<'a>) -> std::vec::IntoIter<Symbol<'a>> {
        let supertypes = self.resolver.supertypes(&Type::of(class));
        let all: Vec<_> = [class].into_iter().chain(supertypes.iter().filter_map(Type::symbol)).cloned().collect();
        all.into_iter()
    }
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}
