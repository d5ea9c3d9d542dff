//! Starting a container, and what its block does to it.

use std::rc::Rc;

use super::api::{self, Api};
use super::drafts::{DefinitionDraft, IfRunning, ModuleIndex, StartDraft, StartIndex};
use super::values::{KoinValue, Resolver, is_configuration, root_scope};
use crate::build::{Processor, Version};
use crate::link::{Ambient, CallSite, Content, Env, Expected, Linker, Location, Symbol, Timing, Type, Value};
use crate::syntax::ExprKind;
use crate::{Name, fact, name};

const ANDROID_TYPES: &[&str] = &[api::ANDROID_CONTEXT, api::ANDROID_APPLICATION];

fn start_of(application: &Value) -> Option<StartIndex> {
    match application.as_koin() {
        Some(KoinValue::Application { start, .. }) => *start,
        _ => None,
    }
}

impl<'a> Linker<'a> {
    pub(super) fn start_call_of(
        &mut self,
        meaning: Api,
        receiver: Option<&Value<'a>>,
        site: &CallSite<'a, '_>,
    ) -> Option<Value<'a>> {
        let at = site.location();
        if meaning == Api::Option {
            let start = site.env.receivers().find_map(start_of)?;
            self.drafts.starts[start.0].options.push(site.name);
            return Some(Value::unit());
        }
        // Some start blocks call `KoinApplication.init()`, and drop the empty application that it makes.
        if site.name == name!("init")
            && site.env.receivers().any(|it| api::role_of(&it.ty) == Some(api::Role::Application))
        {
            return Some(Value::opaque(Type::named(name!(api::APPLICATION))));
        }
        // KSP generates `App.startKoin()`, and the compiler plugin has `startKoin<App>()`.
        let annotated = receiver
            .map(|receiver| self.type_of(receiver))
            .filter(|ty| ty.symbol().is_some_and(|class| self.annotations_of(class).has("KoinApplication")));
        let annotated = self.type_argument(site, 0).or(annotated);
        let waiting = self.uncalled_mark();
        let mut blocks = self.argument_values(site);
        let application = match meaning {
            Api::Configuration => {
                return Some(
                    KoinValue::Configuration(Rc::new((annotated, blocks))).into_value(name!(api::CONFIGURATION)),
                );
            }
            Api::ComposeStart => {
                blocks.truncate(1);
                let application = self.start(true, IfRunning::Reuses, &at);
                self.supply(&application, ANDROID_TYPES, &at);
                application
            }
            _ if blocks.first().is_some_and(|given| self.type_of(given).is(name!(api::APPLICATION))) => {
                return blocks.pop();
            }
            _ if site.name == name!("koin") => self.start(true, IfRunning::AddsModules, &at),
            _ => self.start(meaning == Api::Start { is_global: true }, IfRunning::Fails, &at),
        };
        blocks.retain(|block| !block.ty.is(name!("kotlin.Boolean")));
        self.configure(&application, annotated.as_ref(), &blocks, &at);
        self.walk_uncalled(waiting, Timing::Unknown);
        Some(application)
    }

    /// Ktor's `install(Koin) { }`.
    pub(super) fn install(&mut self, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        let (package, plugin) = match &site.arguments.first()?.value.kind {
            ExprKind::Name(plugin) => self.koin_import(*plugin, site.env.file())?,
            ExprKind::Member { receiver, name } => {
                match self.quietly(|linker| linker.value_of(receiver, site.env)).content {
                    Content::Package(package) => (package, *name),
                    _ => return None,
                }
            }
            _ => return None,
        };
        if !package.as_str().starts_with("org.koin.ktor") || !matches!(plugin.as_str(), "Koin" | "KoinIsolated") {
            return None;
        }
        let blocks = self.argument_values(site);
        let application = self.start(true, IfRunning::Fails, &site.location());
        self.configure(&application, None, &blocks[1..], &site.location());
        Some(application)
    }

    /// With androidx.startup, Koin starts with what `onKoinStartup()` returns.
    pub fn start_from_result(&mut self, entry: &Symbol<'a>, result: &Value<'a>, env: &Env<'a>) {
        if entry.name() == name!("onKoinStartup")
            && (is_configuration(result) || matches!(result.content, Content::Closure(_)))
        {
            let at = env.at(entry.declaration().name_span);
            let application = self.start(true, IfRunning::Fails, &at);
            self.configure(&application, None, std::slice::from_ref(result), &at);
        }
    }

    fn start(&mut self, is_global: bool, if_running: IfRunning, at: &Location<'a>) -> Value<'a> {
        let id = Name::new(&self.location_id(at));
        let container = if is_global { name!("global") } else { id };
        let start = (self.drafts.is_entry && !self.ambient.quiet).then(|| {
            let symbol = &at.env.frame().symbol;
            self.drafts.describe(id, at.place(), symbol.name());
            self.drafts.starts.push(StartDraft {
                id,
                container,
                starter: symbol.key(),
                calls: Vec::new(),
                options: Vec::new(),
                is_strict: false,
                if_running,
                is_running: false,
            });
            StartIndex(self.drafts.starts.len() - 1)
        });
        let is_running = self.ambient.quiet || (start.is_none() && if_running == IfRunning::AddsModules);
        KoinValue::Application { start, container, is_running }.into_value(name!(api::APPLICATION))
    }

    /// Applies an annotated application class and then blocks to an application that has just been made.
    fn configure(
        &mut self,
        application: &Value<'a>,
        annotated: Option<&Type<'a>>,
        blocks: &[Value<'a>],
        at: &Location<'a>,
    ) {
        if !self.ambient.quiet {
            self.under(Ambient::default(), |linker| {
                // Only the compiler plugin's own starts load their modules before the block runs.
                let is_early = annotated.and_then(Type::symbol).is_none_or(|class| !linker.uses_ksp(class));
                linker.reconfigure(application, annotated.filter(|_| is_early), &[], at);
                linker.reconfigure(application, annotated.filter(|_| !is_early), blocks, at);
            });
            if let Some(start) = start_of(application) {
                self.drafts.starts[start.0].is_running = true;
            }
        }
    }

    /// Runs blocks, and then loads the modules of an annotated class.
    fn reconfigure(
        &mut self,
        application: &Value<'a>,
        annotated: Option<&Type<'a>>,
        blocks: &[Value<'a>],
        at: &Location<'a>,
    ) {
        for block in blocks {
            self.call_value(block, Some(application.clone()), Vec::new(), at, &Expected::default());
        }
        if let Some((class, call)) = annotated.and_then(|class| Some((class, self.add_load_call(application, at)?))) {
            self.load_annotated(call, class, at);
        }
    }

    /// Applies a `KoinConfiguration`, if `target` is one.
    pub fn configure_with(
        &mut self,
        target: &Value<'a>,
        application: Option<&Value<'a>>,
        at: &Location<'a>,
    ) -> Option<Value<'a>> {
        let KoinValue::Configuration(configuration) = target.as_koin()? else { return None };
        match application {
            Some(application) if self.spend() => {
                self.reconfigure(application, configuration.0.as_ref(), &configuration.1, at)
            }
            // `configuration()` gives the block.
            _ => return Some(target.clone()),
        }
        Some(Value::unit())
    }

    /// The modules of `@KoinApplication`: those with its labels, and then those that it lists.
    pub(super) fn load_annotated(&mut self, call: ModuleIndex, class: &Type<'a>, at: &Location<'a>) {
        let Some(class) = class.symbol() else {
            self.add_hole(call, "anything", at.place());
            return;
        };
        let annotations = self.annotations_of(class);
        let mut labels = self.annotation_texts(&annotations, "KoinApplication", "configurations", Some(0));
        if labels.is_empty() {
            labels.push(name!("default"));
        }
        let body = self.drafts.module(call).body;
        for project in [class.file(), at.env.file()].map(|file| self.sources.project_of(file).name) {
            self.drafts.facts.extend(labels.iter().map(|&label| fact!(Discovers, body, label, project)));
        }
        let home = self.sources.project_of(at.env.file());
        // Before 1.1.0 the plugin takes each module of the project being compiled to have the default label.
        if matches!(home.koin.processor, Some(Processor::CompilerPlugin(Some(version))) if version < Version(1, 1, 0))
            && labels.contains(&name!("default"))
        {
            self.drafts.facts.push(fact!(DiscoversUnlabelled, body, home.name));
        }
        let setup = &self.sources.project_of(class.file()).koin;
        let option = setup.option("KOIN_DEFAULT_MODULE").map(|value| value == "true");
        if let Some(Processor::Ksp(version)) = setup.processor
            && option.unwrap_or(version.is_some_and(|version| version < Version(2, 2, 0)))
        {
            let default = self.default_module(&at.env);
            self.include(call, &default, at);
        }
        for module in self.annotation_classes(&annotations, "KoinApplication", "modules", Some(1)).unwrap_or_default() {
            let module = self.annotated_module(&module);
            self.include(call, &module, at);
        }
    }

    pub(super) fn application_call(
        &mut self,
        meaning: Api,
        application: &Value<'a>,
        site: &CallSite<'a, '_>,
    ) -> Option<Value<'a>> {
        let at = site.location();
        match meaning {
            Api::AnnotatedModule => {
                let class = self.type_argument(site, 0)?;
                let module = self.annotated_module(&class);
                self.load(application, &[module], &at);
            }
            Api::SetProperties => drop(self.set_properties(site)),
            Api::Supply(classes) if site.name != name!("androidContext") || !site.arguments.is_empty() => {
                self.argument_values(site);
                self.supply(application, classes, &at);
            }
            Api::Supply(_) => return None,
            _ => {
                let arguments = self.argument_values(site);
                self.change_application(meaning, application, &arguments, site);
            }
        }
        Some(application.clone())
    }

    fn change_application(
        &mut self,
        meaning: Api,
        application: &Value<'a>,
        arguments: &[Value<'a>],
        site: &CallSite<'a, '_>,
    ) {
        let at = site.location();
        match (meaning, start_of(application)) {
            (Api::Configure | Api::WithConfiguration, _) => {
                let annotated = self.type_argument(site, 0);
                self.reconfigure(application, annotated.as_ref(), arguments, &at);
            }
            (Api::Modules, _) => {
                let is_module =
                    |(argument, _): &(&crate::syntax::Argument, _)| argument.name != Some(name!("dispatcher"));
                let modules: Vec<_> =
                    site.arguments.iter().zip(arguments).filter(is_module).map(|(_, value)| value.clone()).collect();
                self.load(application, &modules, &at);
            }
            (Api::DefaultModule, Some(_)) => {
                let default = self.default_module(site.env);
                self.load(application, &[default], &at);
            }
            (Api::AllowOverride, Some(start)) => {
                let is_off = arguments.first().is_none_or(|allowed| self.truth(allowed, site.env) == Some(false));
                self.drafts.starts[start.0].is_strict = is_off && !self.ambient.conditional;
            }
            (Api::Bridge, Some(_)) => drop(self.note_escape(application, Some(&at), "anything")),
            _ => {}
        }
    }

    /// Adds a call that loads modules, if the application's calls are being recorded.
    pub(super) fn add_load_call(&mut self, application: &Value<'a>, at: &Location<'a>) -> Option<ModuleIndex> {
        let start = start_of(application).filter(|_| !self.ambient.quiet)?;
        let call = self.add_start_call(start, at);
        if self.drafts.starts[start.0].is_strict {
            let name = self.drafts.module(call).name;
            self.drafts.facts.push(fact!(Strict, name));
        }
        Some(call)
    }

    fn add_start_call(&mut self, start: StartIndex, at: &Location<'a>) -> ModuleIndex {
        let stem = self.location_id(at);
        let call = self.add_own_module(&stem, at.place(), at.env.frame().symbol.name());
        let name = self.drafts.module(call).name;
        self.drafts.starts[start.0].calls.push(name);
        call
    }

    pub(super) fn load(&mut self, application: &Value<'a>, modules: &[Value<'a>], at: &Location<'a>) {
        if let Some(call) = self.add_load_call(application, at) {
            modules.iter().for_each(|module| self.include(call, module, at));
        } else if !matches!(application.as_koin(), Some(KoinValue::Application { is_running: false, .. })) {
            // A function's own walk takes an application that it is given for one being set up, so its caller tells.
            let mut callers = std::iter::successors(Some(at), |at| at.env.frame().called_from.as_ref());
            let walked = callers.find(|at| at.env.frame().caller.is_some()).unwrap_or(at);
            let container = self.container_of(application);
            self.load_later(&container, modules, walked);
        }
    }

    /// The container of a `KoinApplication`, if it can be only one.
    pub(super) fn container_of(&mut self, application: &Value<'a>) -> Resolver<'a> {
        let mut containers: Vec<_> = (self.alternatives(application).iter())
            .filter_map(|alternative| match alternative.as_koin() {
                Some(KoinValue::Application { container, .. }) => Some(*container),
                _ => None,
            })
            .collect();
        containers.dedup();
        if let [only] = containers[..] { Resolver::root(only) } else { Resolver::any() }
    }

    fn supply(&mut self, application: &Value<'a>, classes: &[&str], at: &Location<'a>) {
        let Some(call) = self.add_load_call(application, at) else { return };
        for class in classes {
            let mut draft = DefinitionDraft::new("framework", self.drafts.next_in(call), at.place(), root_scope());
            draft.set_type(Type::named(Name::new(class)));
            draft.conditional = true;
            self.drafts.add_definition(draft);
        }
    }

    /// Adds a call that happens at some time after the start, if this is where it is recorded.
    pub(super) fn later_call(&mut self, resolver: &Resolver<'a>, at: &Location<'a>) -> Option<ModuleIndex> {
        at.env.frame().caller.as_ref().filter(|_| !self.ambient.quiet)?;
        let stem = self.location_id(at);
        let call = self.add_own_module(&stem, at.place(), at.env.frame().symbol.name());
        let name = self.drafts.module(call).name;
        self.drafts.facts.push(fact!(LoadsLater, name, self.drafts.unit, resolver.container));
        Some(call)
    }

    /// `loadKoinModules(…)`. Straight after a start in the entry point, its place in the order is known too.
    pub(super) fn load_later(&mut self, resolver: &Resolver<'a>, modules: &[Value<'a>], at: &Location<'a>) {
        let is_certain = !self.ambient.quiet && !self.ambient.conditional && self.ambient.timing == Timing::Now;
        let started =
            self.drafts.starts.iter().rposition(|start| start.container == resolver.container).filter(|_| is_certain);
        let call = match started {
            Some(start) => {
                let call = self.add_start_call(StartIndex(start), at);
                let name = self.drafts.module(call).name;
                self.drafts.facts.extend(self.drafts.starts[start].is_running.then(|| fact!(AfterStart, name)));
                Some(call)
            }
            None => self.later_call(resolver, &at.reported()),
        };
        if let Some(call) = call {
            modules.iter().for_each(|module| self.include(call, module, at));
        }
    }
}
