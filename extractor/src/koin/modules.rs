//! Modules as values: making them, naming them, and including them.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::api::{self, Api};
use super::drafts::{ModuleDraft, ModuleIndex, ModuleKind};
use super::values::{Builder, KoinValue, ModuleValue, hole_reach, root_scope, unknown};
use crate::link::{
    Ambient, Binding, CallSite, Content, Env, Expected, Linker, Location, Purpose, Symbol, Timing, Type, Value,
};
use crate::syntax::{DeclarationKind, Expr, ExprKind};
use crate::{Name, Place, fact, name};

pub(super) fn named_module<'a>(name: Name, instance: Name) -> Value<'a> {
    KoinValue::Module(Rc::new(ModuleValue::Named { name, instance })).into_value(name!(api::MODULE))
}

fn fresh_module<'a>(name: Name) -> Value<'a> {
    KoinValue::Module(Rc::new(ModuleValue::Fresh { name, instance: OnceCell::new() })).into_value(name!(api::MODULE))
}

impl<'a> Linker<'a> {
    /// `module { }`.
    pub(super) fn module_call(&mut self, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        let (body, at) = (site.last_argument()?, site.location());
        let eager = site.argument(&["createdAtStart"], 0).filter(|_| site.arguments.len() > 1);
        let eager = eager.is_some_and(|eager| self.is_true(eager, site.env));
        let name = Name::new(&self.location_id(&at));
        let frame = site.env.frame();
        let is_recorded = !self.is_wrapper(&frame.symbol);
        let is_closed = is_recorded && self.is_closed(body, site.env);
        if frame.purpose == Purpose::Walk && !self.ambient.quiet && !self.drafts.is_taken(name) {
            let module =
                self.add_module(name, if is_closed { ModuleKind::Closed } else { ModuleKind::Template }, eager);
            self.name_module(module, frame.symbol.qualified(), at.place());
            let body = self.argument_value(site, body, &Expected::default());
            self.fill_module(module, &body, &at);
            return Some(named_module(name, name));
        }
        if is_closed {
            return Some(self.closed_module(name, &at));
        }
        let body = self.quietly(|linker| linker.argument_value(site, body, &Expected::default()));
        let open = ModuleValue::Open { body, original: is_recorded.then_some(name), eager, at, copy: OnceCell::new() };
        Some(KoinValue::Module(Rc::new(open)).into_value(name!(api::MODULE)))
    }

    fn closed_module(&mut self, name: Name, at: &Location<'a>) -> Value<'a> {
        let frame = at.env.frame();
        if let Some(call) = &frame.called_from {
            let instance = Name::new(&self.call_path(at));
            self.drafts.describe(instance, call.place(), frame.symbol.name());
            return named_module(name, instance);
        }
        if frame.symbol.declaration().getter.is_some() { fresh_module(name) } else { named_module(name, name) }
    }

    pub(super) fn is_true(&mut self, expression: &'a Expr, env: &Env<'a>) -> bool {
        let value = self.value_of(expression, env);
        matches!(self.force(&value).content, Content::Boolean(true))
    }

    /// Names a place by the calls that led to it.
    pub(super) fn call_path(&mut self, at: &Location<'a>) -> String {
        let own = self.location_id(at);
        match &at.env.frame().called_from {
            Some(caller) => format!("{}>{own}", self.call_path(caller)),
            None => own,
        }
    }

    /// Whether a module's lambda means the same wherever its declaration is called from.
    fn is_closed(&mut self, body: &'a Expr, env: &Env<'a>) -> bool {
        let symbol = &env.frame().symbol;
        if !matches!(body.kind, ExprKind::Lambda(_)) || symbol.declaration().receiver.is_some() {
            return false;
        }
        let mut surrounding = FxHashSet::default();
        for level in env.levels() {
            match level.binding() {
                Binding::Local(name, _) | Binding::TypeArgument(name, _) => drop(surrounding.insert(name.as_str())),
                Binding::Declared(local) => drop(surrounding.insert(local.name.as_str())),
                Binding::Class(class)
                    if class.kind() != DeclarationKind::Object
                        && symbol.parent().is_some_and(|parent| parent.key() == class.key()) =>
                {
                    let owners = self.supertypes(&Type::of(class)).into_iter().filter_map(|ty| ty.symbol().cloned());
                    for owner in owners.chain([class.clone()]) {
                        surrounding.extend(owner.declaration().members.iter().map(|member| member.name.as_str()));
                    }
                }
                _ => {}
            }
        }
        // A lambda has an `it` only if it is called with one, which a walk cannot know.
        surrounding.remove("it");
        surrounding.is_empty() || !env.file().source.words(body.span).any(|word| surrounding.contains(word))
    }

    pub(super) fn add_module(&mut self, name: Name, kind: ModuleKind, eager: bool) -> ModuleIndex {
        self.add_module_part(name, name.as_str(), kind, eager)
    }

    /// Adds one of the bodies of a module.
    pub(super) fn add_module_part(&mut self, name: Name, stem: &str, kind: ModuleKind, eager: bool) -> ModuleIndex {
        let stem = self.drafts.unique(stem);
        let body = self.drafts.versioned(stem, matches!(kind, ModuleKind::Copy | ModuleKind::Orphan));
        self.drafts.modules.push(ModuleDraft { name, stem, body, kind, eager, includes: 0, definitions: 0 });
        if kind != ModuleKind::Orphan {
            self.drafts.facts.push(fact!(Module, body, name, self.drafts.unit));
        }
        ModuleIndex(self.drafts.modules.len() - 1)
    }

    /// Adds a module that only this link knows of, such as a call that loads others.
    pub(super) fn add_own_module(&mut self, stem: &str, place: Place, label: Name) -> ModuleIndex {
        let stem = self.drafts.unique(&format!("{stem}()"));
        let name = self.drafts.versioned(stem, true);
        self.drafts.describe(name, place, label);
        self.add_module_part(name, &format!("{stem}."), ModuleKind::Copy, false)
    }

    pub(super) fn name_module(&mut self, module: ModuleIndex, kotlin_name: Name, place: Place) {
        let project = self.sources.project_of(self.sources.file(place.file)).name;
        let &mut ModuleDraft { name, body, .. } = self.drafts.module(module);
        self.drafts.facts.push(fact!(WrittenModule, name, kotlin_name, project));
        let label = Name::new(kotlin_name.as_str().rsplit('.').next().unwrap_or_default());
        self.drafts.describe(name, place, label);
        if body != name {
            self.drafts.describe(body, place, label);
        }
    }

    fn fill_module(&mut self, module: ModuleIndex, body: &Value<'a>, at: &Location<'a>) {
        let builder = KoinValue::Builder(Builder { module, scope: root_scope() }).into_value(name!(api::MODULE));
        self.under(Ambient::default(), |linker| {
            let waiting = linker.uncalled_mark();
            linker.call_value(body, Some(builder), Vec::new(), at, &Expected::default());
            linker.walk_uncalled(waiting, Timing::Unknown);
        });
    }

    /// Where a call on a `Module` or a `ScopeDSL` records what it does.
    pub(super) fn builder_of(&mut self, receiver: &Value<'a>, at: &Location<'a>) -> Option<Builder> {
        if self.ambient.quiet {
            return None;
        }
        let is_walked = at.env.frame().caller.is_some();
        let module = match receiver.as_koin() {
            Some(KoinValue::Builder(builder)) => return Some(*builder),
            Some(KoinValue::Module(module)) if is_walked => {
                let name = self.instance_of(module, at).0;
                let stem = format!("{}+", self.location_id(at));
                self.add_module_part(name, &stem, ModuleKind::Template, false)
            }
            _ => {
                let stem = Name::new(&format!("{}?", self.location_id(at)));
                self.add_module(stem, ModuleKind::Orphan, false)
            }
        };
        Some(Builder { module, scope: if receiver.ty.is(name!(api::MODULE)) { root_scope() } else { unknown() } })
    }

    pub(super) fn builder_call(
        &mut self,
        meaning: Api,
        receiver: &Value<'a>,
        site: &CallSite<'a, '_>,
    ) -> Option<Value<'a>> {
        let at = site.location();
        let Some(builder) = self.builder_of(receiver, &at) else {
            return Some(Value::opaque(Type::named(name!(api::DEFINITION))));
        };
        match meaning {
            Api::Includes => {
                self.argument_values(site).iter().for_each(|inner| self.include(builder.module, inner, &at))
            }
            Api::ScopeBlock(archetype) => self.scope_block(builder, archetype, site)?,
            _ => return Some(self.definition_call(meaning, builder, site)),
        }
        Some(Value::unit())
    }

    /// A module's name and its instance. An open module is evaluated now, once.
    fn instance_of(&mut self, module: &ModuleValue<'a>, used_at: &Location<'a>) -> (Name, Name) {
        match module {
            ModuleValue::Named { name, instance } => (*name, *instance),
            ModuleValue::Fresh { name, instance } => {
                let path = format!("{}>{name}", self.call_path(used_at));
                (*name, *instance.get_or_init(|| self.drafts.unique(&path)))
            }
            ModuleValue::Open { body, original, eager, at, copy } => {
                if copy.get().is_none() {
                    let path = self.call_path(at);
                    let stem = self.drafts.unique(&format!("{path}'"));
                    let name = *copy.get_or_init(|| stem);
                    let index = self.add_module_part(name, &format!("{stem}."), ModuleKind::Copy, *eager);
                    self.drafts.facts.extend(original.map(|original| fact!(ModuleCopy, name, original)));
                    self.drafts.describe(name, at.place(), at.env.frame().symbol.name());
                    self.deeper(None, |linker| {
                        linker.fill_module(index, body, at);
                        Value::unit()
                    });
                }
                copy.get().map_or((unknown(), unknown()), |name| (*name, *name))
            }
        }
    }

    /// Includes a module, or each of a list of them.
    pub(super) fn include(&mut self, outer: ModuleIndex, value: &Value<'a>, at: &Location<'a>) {
        let alternatives = self.alternatives(value);
        let several = alternatives.len() > 1;
        for inner in alternatives {
            self.conditionally(several, |linker| match &inner.content {
                Content::Null => {}
                Content::Koin(KoinValue::Module(module)) => {
                    let (name, instance) = linker.instance_of(module, at);
                    linker.add_include(outer, name, instance);
                }
                Content::List(list) if linker.drafts.open_lists.contains(&(Rc::as_ptr(list).addr(), outer)) => {}
                Content::List(list) if linker.spend() => {
                    linker.drafts.open_lists.push((Rc::as_ptr(list).addr(), outer));
                    for item in linker.items(&inner) {
                        linker.conditionally(item.conditional, |linker| linker.include(outer, &item.value, at));
                    }
                    linker.drafts.open_lists.pop();
                }
                Content::Boxed(lazy) => linker.include(outer, lazy, at),
                Content::Closure(_) if linker.spend() => {
                    let modules = linker.call_value(&inner, None, Vec::new(), at, &Expected::default());
                    linker.include(outer, &modules, at);
                }
                Content::ClassOf(class) => {
                    let module = linker.annotated_module(class);
                    linker.include(outer, &module, at);
                }
                _ => drop(linker.add_hole(outer, hole_reach(&inner), at.place())),
            });
        }
    }

    fn add_include(&mut self, outer: ModuleIndex, name: Name, instance: Name) {
        let module = self.drafts.module(outer);
        module.includes += 1;
        let (body, position) = (module.body, module.includes);
        self.drafts.facts.push(fact!(Includes, body, instance, position));
        if instance != name {
            self.drafts.facts.push(fact!(Instance, instance, name));
        }
        if self.ambient.conditional {
            self.drafts.facts.push(fact!(ConditionalInclude, body, instance));
        }
    }

    pub(super) fn add_hole(&mut self, module: ModuleIndex, supplies: &str, place: Place) -> Name {
        let body = self.drafts.module(module).body;
        let hole = self.drafts.unique(&format!("{body}/hole"));
        self.drafts.facts.push(fact!(Hole, body, hole, Name::new(supplies)));
        let label = match supplies {
            "repository" => name!("the modules here are chosen in a way that cannot be followed"),
            "anything" => name!("a module here comes from code that is generated or not in sight"),
            _ => name!("a module here comes from a library, or from sources that are not checked out"),
        };
        self.drafts.describe(hole, place, label);
        hole
    }

    /// The module of a `@Module` class. Its `expect` and `actual` halves share the name.
    pub(super) fn annotated_module_name(&self, class: &Symbol<'a>) -> Name {
        Name::new(&format!("{}/{}", self.sources.project_of(class.file()).name, class.qualified()))
    }

    pub(super) fn annotated_module(&mut self, class: &Type<'a>) -> Value<'a> {
        match class.symbol() {
            Some(symbol) => fresh_module(self.annotated_module_name(symbol)),
            None if class.is_known() => Value::foreign(Type::from_library()),
            None => Value::UNRESOLVED,
        }
    }

    /// `M().module` and `M().module()`, which KSP and the compiler plugin generate.
    pub(super) fn generated_module(&mut self, receiver: &Value<'a>) -> Option<Value<'a>> {
        if !self.sources.traits.uses_annotations {
            return None;
        }
        let modules = self.alternatives(receiver).into_iter().map(|object| {
            let class = self.type_of(&object);
            let symbol = class.symbol()?.clone();
            let twin = self.counterpart(&symbol);
            let is_module = [Some(symbol), twin].iter().flatten().any(|half| self.annotations_of(half).has("Module"));
            is_module.then(|| self.annotated_module(&class))
        });
        let modules: Option<Vec<_>> = modules.collect();
        Some(Value::either(modules?).typed(Some(Type::named(name!(api::MODULE)))))
    }
}
