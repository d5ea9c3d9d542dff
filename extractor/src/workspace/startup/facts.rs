//! States when each entry gets to its start, and what its compilation does about starts, workers and fragments.

use kotlin::index::{Read, Trace, View};
use kotlin::semantics::{DeclarationKey, Symbol, Type};
use kotlin::syntax::{DeclarationKind, Expr, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::call_context::{CallContext, nested_start, start_function};
use super::trace::{TracedCall, Tracer};
use super::workers::{EnqueuedWorker, enqueued_workers};
use crate::build::{Compilation, CompilationId, Origin, Platform, SourceSetId};
use crate::usages::{Usages, mentions_in};
use crate::workspace::entry_facts::{Stated, manifest_classes, marks};
use crate::workspace::roots::library_ancestors;
use crate::workspace::start_paths::StartPath;
use crate::{FileId, Name, fact, koin, name};

const FRAGMENT_SETUP: &str = "setupKoinFragmentFactory";
/// The names that rules ask about through `uses_name`.
const NAMES: &str = "startKoin stopKoin lazyModules waitAllStartJobs awaitAllStartJobs setWorkerFactory workManagerFactory \
                     setupKoinFragmentFactory FragmentFactory KoinFragmentFactory KoinContext KoinIsolatedContext \
                     LocalKoinApplication LocalKoinScope";
/// The base classes of what Android creates before the `Application`'s `onCreate`, and the function that it calls.
const EARLY_COMPONENTS: &[(&str, &str)] = &[("ContentProvider", "onCreate"), ("Initializer", "create")];

/// One start of one path, run in one holder.
pub(in crate::workspace) struct EntryParts<'a, 'b> {
    pub id: Name,
    pub path: &'b StartPath<'a>,
    pub holder: &'b Symbol<'a>,
    pub start: Name,
    /// Among the starts of the run.
    pub index: u32,
    pub call: Span,
    pub is_global: bool,
    /// The start loads some module only under a condition.
    pub has_conditions: bool,
}

/// What each trace read, and its result. Variants that agree on the former share the latter.
type Traces = Vec<(Trace, Vec<TracedCall>)>;
/// Entries, each after the offsets of its calls from the outermost function inwards.
type Calls = Vec<(Vec<u32>, Name)>;

pub(in crate::workspace) struct Startup<'a, 'b> {
    usages: &'b mut Usages<'a>,
    views: &'a [View],
    /// The source sets and files that use each of [`NAMES`].
    names: FxHashMap<&'static str, Vec<(SourceSetId, FileId)>>,
    workers: Vec<EnqueuedWorker<'a>>,
    fragment_setups: Vec<(Symbol<'a>, Span)>,
    /// By the start, and by the chain, the holder and the components that were traced.
    traces: FxHashMap<(Name, Vec<DeclarationKey>), Traces>,
    /// By the outermost function and its holder.
    order: FxHashMap<(CompilationId, [DeclarationKey; 2]), Calls>,
    pub reads: FxHashSet<Read>,
    pub files: FxHashSet<FileId>,
}

impl<'a, 'b> Startup<'a, 'b> {
    pub fn new(usages: &'b mut Usages<'a>, views: &'a [View]) -> Self {
        let users = |name| {
            let files = usages.files_with(&[name]).into_iter().filter(|file| {
                let is_aliased = file.source.imports.iter().any(|it| it.alias.and(it.name) == Some(Name::new(name)));
                is_aliased || file.source.outlines().iter().any(|outline| file.mentions(outline.span, name))
            });
            (name, files.filter_map(|file| Some((file.source_set?, file.id))).collect())
        };
        Self {
            names: NAMES.split_ascii_whitespace().map(users).collect(),
            workers: enqueued_workers(usages),
            fragment_setups: fragment_setups(usages),
            usages,
            views,
            traces: FxHashMap::default(),
            order: FxHashMap::default(),
            reads: FxHashSet::default(),
            files: FxHashSet::default(),
        }
    }

    pub fn usages(&mut self) -> &mut Usages<'a> {
        self.usages
    }

    pub fn add_compilation(&mut self, id: CompilationId, compilation: Name, stated: &mut Stated) {
        let (sources, view) = (self.usages.sources, &self.views[id.0 as usize]);
        let used = self.names.keys().filter(|name| self.uses(view, name));
        stated.facts.extend(used.map(|name| fact!(UsesName { compilation, name: Name::new(name) })));
        if self.compilation(id).platform != Platform::Android {
            return;
        }
        let is_seen = |symbol: &Symbol| symbol.file().source_set.is_some_and(|set| view.sees(set));
        for worker in self.workers.iter().filter(|it| is_seen(&it.class) && is_seen(&it.requester)) {
            let [class, requester] = [&worker.class, &worker.requester].map(|it| stated.describe_symbol(it, sources));
            let r#type = worker.class.qualified();
            stated.facts.push(fact!(EnqueuedWorker { compilation, r#type, class, requester }));
        }
        for (user, span) in self.fragment_setups.iter().filter(|(user, _)| is_seen(user)) {
            let call = Name::new(&format!("{}/{FRAGMENT_SETUP}", user.id(sources)));
            stated.describe(call, user.file().place(*span), user.name());
            stated.facts.push(fact!(FragmentFactorySetup { compilation, call }));
        }
        stated.facts.push(fact!(ManifestApplication { compilation, kind: self.application_kind(id) }));
    }

    /// Gives the calls that run before the entry's start or straight after it.
    pub fn add_entry(&mut self, parts: &EntryParts<'a, '_>, stated: &mut Stated) -> Vec<TracedCall> {
        let EntryParts { id: entry, path, holder, start, call, is_global, .. } = *parts;
        let (sources, view) = (self.usages.sources, &self.views[path.compilation.0 as usize]);
        let starter = &path.chain[0];
        stated.facts.push(fact!(StartFunction { start, name: start_function(starter, call) }));
        if !is_global {
            return Vec::new();
        }
        if let Some(span) = nested_start(starter, call) {
            let call = Name::new(&format!("{start}/startKoin"));
            stated.describe(call, starter.file().place(span), starter.name());
            stated.facts.push(fact!(NestedStart { start, call }));
        }

        let context = CallContext::of(&path.chain, call);
        let is_stopper = |symbol: &Symbol| self.names["stopKoin"].iter().any(|(_, file)| *file == symbol.file().id);
        let stops = path.chain.iter().chain([holder]).any(is_stopper);
        let CallContext { is_guarded, is_deferred, is_recomposed, .. } = context;
        let marks = marks([
            (is_guarded, "guarded"),
            (is_deferred, "deferred"),
            (is_recomposed, "recomposed"),
            (stops, "stops"),
        ]);
        stated.facts.extend(marks.map(|mark| fact!(EntryMark { entry, mark })));
        // A start also runs once for each object that its receiver may be, and those runs are alternatives.
        let repetition = context.is_repeated.then_some(parts.index);
        let offsets = context.calls.iter().rev().map(|call| call.start).chain(repetition).collect();
        self.order.entry((path.compilation, [path.function().key(), holder.key()])).or_default().push((offsets, entry));

        let mut resolver = koin::resolver(sources, view);
        let holder_id = Name::new(holder.id(sources));
        let ancestors = library_ancestors(&mut resolver, holder, sources);
        stated.facts.extend(ancestors.map(|name| fact!(LibraryAncestor { holder: holder_id, name: Name::new(&name) })));
        self.reads.extend(resolver.trace.reads);
        if is_guarded || is_deferred || stops { Vec::new() } else { self.trace(parts, &context) }
    }

    pub fn add_order(&self, stated: &mut Stated) {
        for group in self.order.values() {
            for (offsets, entry) in group {
                let position = group.iter().filter(|(other, _)| other < offsets).count() as i32;
                stated.facts.push(fact!(EntryOrder { entry: *entry, position }));
            }
        }
    }

    fn compilation(&self, id: CompilationId) -> &'a Compilation {
        &self.usages.sources.layout.compilations[id.0 as usize]
    }

    fn uses(&self, view: &View, name: &str) -> bool {
        self.names[name].iter().any(|(set, _)| view.sees(*set))
    }

    fn application_kind(&mut self, id: CompilationId) -> Name {
        let (sources, compilation) = (self.usages.sources, self.compilation(id));
        let mut own = compilation.source_sets.iter().map(|set| &sources.layout.source_sets[set.0 as usize]);
        let Some(class) = manifest_classes(&sources.layout, compilation).0 else {
            let has_manifest = own.any(|set| set.project == compilation.project && set.manifest.is_some());
            return if has_manifest { name!("none") } else { name!("unknown") };
        };
        let (package, simple) = class.as_str().rsplit_once('.').unwrap_or(("", class.as_str()));
        let (package, simple) = (Name::new(package), Name::new(simple));
        let mut resolver = koin::resolver(sources, &self.views[id.0 as usize]);
        let is_own = |class: &Symbol| sources.project_of(class.file()).origin == Origin::Sources;
        let mut declared = sources.declarations(package, simple).map(|(file, index)| Symbol::top_level(file, index));
        let is_unrelated = declared.any(|class| {
            is_own(&class) && !resolver.direct_supertypes(&class).iter().filter_map(Type::symbol).any(is_own)
        });
        self.reads.extend(resolver.trace.reads.into_iter().chain([Read::header(package, simple)]));
        if is_unrelated { name!("unrelated") } else { name!("unknown") }
    }

    fn trace(&mut self, parts: &EntryParts<'a, '_>, context: &CallContext) -> Vec<TracedCall> {
        let EntryParts { path, holder, .. } = *parts;
        let (sources, view) = (self.usages.sources, &self.views[path.compilation.0 as usize]);
        let (application, components) = manifest_classes(&sources.layout, self.compilation(path.compilation));
        let is_late = application == Some(holder.qualified()) && path.function().name() == name!("onCreate");
        let early = if is_late { self.early_components(&components.collect(), view) } else { Vec::new() };
        let symbols = path.chain.iter().chain([holder]).chain(early.iter().map(|(class, _)| class));
        let key = (parts.start, symbols.map(Symbol::key).collect());
        let agrees = |trace: &Trace| trace.visibility.iter().all(|(&set, &is_seen)| view.sees(set) == is_seen);
        if let Some((_, calls)) = self.traces.get(&key).into_iter().flatten().find(|(trace, _)| agrees(trace)) {
            return calls.clone();
        }

        let mut tracer = Tracer::new(koin::resolver(sources, view), name!("before"));
        run_preamble(&mut tracer, path.function(), holder, is_late);
        path.chain.iter().zip(&context.calls).rev().for_each(|(it, call)| tracer.run_around(it, holder, *call, true));
        tracer.time = name!("provider");
        early.iter().for_each(|(class, hook)| tracer.run_object(class, *hook));
        if parts.has_conditions || self.uses(view, "lazyModules") {
            tracer.time = name!("after");
            path.chain.iter().zip(&context.calls).for_each(|(it, call)| tracer.run_around(it, holder, *call, false));
        }

        self.files.extend(tracer.files);
        self.reads.extend(tracer.resolver.trace.reads.drain());
        self.traces.entry(key).or_default().push((tracer.resolver.trace, tracer.calls.clone()));
        tracer.calls
    }

    fn early_components(&mut self, listed: &FxHashSet<Name>, view: &View) -> Vec<(Symbol<'a>, Name)> {
        let mut found = Vec::new();
        for &(base, hook) in EARLY_COMPONENTS {
            let mut files = self.usages.files_with(&[base]);
            files.retain(|file| file.source_set.is_some_and(|set| view.sees(set)));
            let users = files.into_iter().flat_map(|file| mentions_in(file, &[base])).map(|usage| usage.user);
            found.extend(users.filter(|user| listed.contains(&user.qualified())).map(|class| (class, Name::new(hook))));
        }
        found
    }
}

/// What has run by the time that the outermost function is called.
fn run_preamble<'a>(tracer: &mut Tracer<'a>, function: &Symbol<'a>, holder: &Symbol<'a>, is_late: bool) {
    if function.kind() != DeclarationKind::Function {
        return;
    }
    if function.parent().is_some() {
        tracer.run_object(holder, if is_late { name!("attachBaseContext") } else { name!("") });
    } else if function.name() == name!("main") {
        let all = (0..function.file().source.outlines().len()).map(|index| Symbol::top_level(function.file(), index));
        all.filter(|it| it.kind() == DeclarationKind::Property).for_each(|property| tracer.run_initializer(&property));
    }
}

fn fragment_setups<'a>(usages: &mut Usages<'a>) -> Vec<(Symbol<'a>, Span)> {
    let is_setup =
        |expr: &Expr| expr.as_call().is_some_and(|it| it.name.as_str() == FRAGMENT_SETUP && it.arguments.is_empty());
    let mentions =
        usages.files_with(&[FRAGMENT_SETUP]).into_iter().flat_map(|file| mentions_in(file, &[FRAGMENT_SETUP]));
    let first_call = |user: Symbol<'a>| {
        let mut paths = user.declaration().codes().flat_map(|code| user.file().source.parse(code).paths_to(&is_setup));
        let span = paths.next()?.last()?.span;
        Some((user.clone(), span))
    };
    mentions.map(|usage| usage.user).filter_map(first_call).collect()
}
