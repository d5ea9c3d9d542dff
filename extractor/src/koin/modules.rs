//! Modules as values: making them, naming them, and including them.

use std::cell::OnceCell;
use std::rc::Rc;

use kotlin::eval;
use kotlin::eval::CallSite;
use kotlin::semantics::{Binding, Content, Env, Execution, Expected, Location, Purpose, Symbol, Timing, Type, Value};
use kotlin::syntax::{DeclarationKind, Expr, ExprKind};
use rustc_hash::FxHashSet;

use super::api::{Api, Role};
use super::conditions::ConditionalInclude;
use super::domain::Extractor;
use super::drafts::{ModuleDraft, ModuleIndex, ModuleKind};
use super::values::{AsKoin, Builder, KoinValue, ModuleValue, Slot, hole_reach, root_scope, unknown};
use super::{annotations, api, definitions, ids, scopes, wrappers};
use crate::{Name, Place, fact, name};

pub(super) fn named_module<'a>(name: Name, instance: Name) -> Value<'a> {
    KoinValue::Module(ModuleValue::Named { name, instance }).into_value(name!(api::MODULE))
}

fn fresh_module<'a>(name: Name) -> Value<'a> {
    KoinValue::Module(ModuleValue::Fresh { name, instance: OnceCell::new() }).into_value(name!(api::MODULE))
}

/// `module { }`.
pub(super) fn module_call<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
    let (body, at) = (site.last_argument()?, site.location());
    let eager = site.argument(&["createdAtStart"], 0).filter(|_| site.arguments.len() > 1);
    let eager = eager.is_some_and(|eager| is_true(cx, eager, site.env));
    let name = Name::new(&ids::location_id(cx, &at));
    let frame = site.env.frame();
    let is_recorded = !wrappers::is_wrapper(cx, &frame.symbol);
    let is_closed = is_recorded && is_closed(cx, body, site.env);
    let record = |cx: &mut Extractor<'a>| {
        let module = add_module(cx, name, if is_closed { ModuleKind::Closed } else { ModuleKind::Template }, eager);
        name_module(cx, module, frame.symbol.qualified(), at.place());
        write_marks(cx, name, site);
        let body = cx.argument_value(site, body, &Expected::default());
        fill_module(cx, module, &body, &at);
    };
    if frame.purpose == Purpose::Walk && !cx.domain.is_taken(name) && cx.effect(record).is_some() {
        return Some(named_module(name, name));
    }
    if is_closed {
        return Some(closed_module(cx, name, &at));
    }
    let body = cx.speculate(|cx| cx.argument_value(site, body, &Expected::default()));
    let block = Slot::add(&mut cx.domain.objects.blocks, (body, at));
    let open = ModuleValue::Open { block, original: is_recorded.then_some(name), eager, copy: OnceCell::new() };
    Some(KoinValue::Module(open).into_value(name!(api::MODULE)))
}

/// `Module()`, which later calls on it fill.
pub(super) fn empty_module<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
    let (at, frame) = (site.location(), site.env.frame());
    let name = Name::new(&ids::location_id(cx, &at));
    if frame.purpose == Purpose::Walk && !cx.domain.is_taken(name) {
        cx.effect(|cx| {
            let module = add_module(cx, name, ModuleKind::Closed, false);
            name_module(cx, module, frame.symbol.qualified(), at.place());
        });
    }
    named_module(name, name)
}

fn write_marks<'a>(cx: &mut Extractor<'a>, name: Name, site: &CallSite<'a, '_>) {
    if site.env.receivers().any(|receiver| api::role_of(&receiver.ty) == Some(Role::Application)) {
        cx.domain.add(fact!(InlineModule { name }));
    }
    let overrides = site.argument(&["override"], 1).filter(|it| !matches!(it.kind, ExprKind::Lambda(_)));
    if overrides.is_some_and(|it| !matches!(it.kind, ExprKind::Boolean(false))) {
        cx.domain.add(fact!(OverridingModule { name }));
    }
}

fn closed_module<'a>(cx: &mut Extractor<'a>, name: Name, at: &Location<'a>) -> Value<'a> {
    let frame = at.env.frame();
    if let Some(call) = &frame.called_from {
        let instance = Name::new(&ids::call_path(cx, at));
        cx.domain.describe(instance, call.place(), frame.symbol.name());
        return named_module(name, instance);
    }
    if frame.symbol.declaration().getter.is_some() { fresh_module(name) } else { named_module(name, name) }
}

fn is_true<'a>(cx: &mut Extractor<'a>, expression: &'a Expr, env: &Env<'a>) -> bool {
    let value = cx.value_of(expression, env);
    matches!(cx.force(&value).content, Content::Boolean(true))
}

/// Whether a module's lambda means the same wherever its declaration is called from.
fn is_closed<'a>(cx: &mut Extractor<'a>, body: &'a Expr, env: &Env<'a>) -> bool {
    let symbol = &env.frame().symbol;
    let ExprKind::Lambda(lambda) = &body.kind else { return false };
    if symbol.declaration().receiver.is_some() || lambda.statements.iter().any(sets_up_application) {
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
                let owners = cx.resolver.supertypes(&Type::of(class)).into_iter().filter_map(|ty| ty.symbol().cloned());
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

/// A call such as `androidContext(this)`, which in a module is one on the application around it.
fn sets_up_application(statement: &Expr) -> bool {
    statement.as_call().is_some_and(|call| {
        let means = |role| api::meaning(call.name.as_str(), role).is_some();
        call.receiver.is_none() && means(Role::Application) && !means(Role::Builder) && !means(Role::Imported)
    })
}

pub(super) fn add_module<'a>(cx: &mut Extractor<'a>, name: Name, kind: ModuleKind, eager: bool) -> ModuleIndex {
    add_module_part(cx, name, name.as_str(), kind, eager)
}

/// Adds one of the bodies of a module.
pub(super) fn add_module_part<'a>(
    cx: &mut Extractor<'a>,
    name: Name,
    stem: &str,
    kind: ModuleKind,
    eager: bool,
) -> ModuleIndex {
    let stem = cx.domain.unique(stem);
    let body = cx.domain.versioned(stem, matches!(kind, ModuleKind::Copy | ModuleKind::Orphan));
    cx.domain.modules.push(ModuleDraft { name, stem, body, kind, eager, includes: 0, definitions: 0 });
    if kind != ModuleKind::Orphan {
        cx.domain.add(fact!(Module { body, name, unit: cx.domain.unit }));
    }
    ModuleIndex(cx.domain.modules.len() - 1)
}

/// Adds a module that only this extraction knows of, such as a call that loads others.
pub(super) fn add_own_module<'a>(cx: &mut Extractor<'a>, stem: &str, place: Place, label: Name) -> ModuleIndex {
    let stem = cx.domain.unique(&format!("{stem}()"));
    let name = cx.domain.versioned(stem, true);
    cx.domain.describe(name, place, label);
    add_module_part(cx, name, &format!("{stem}."), ModuleKind::Copy, false)
}

pub(super) fn name_module<'a>(cx: &mut Extractor<'a>, module: ModuleIndex, kotlin_name: Name, place: Place) {
    let project = cx.domain.sources.project_of(cx.domain.sources.file(place.file)).name;
    let &mut ModuleDraft { name, body, .. } = cx.domain.module(module);
    cx.domain.add(fact!(WrittenModule { name, kotlin_name, project }));
    let label = Name::new(kotlin_name.simple_name());
    cx.domain.describe(name, place, label);
    if body != name {
        cx.domain.describe(body, place, label);
    }
}

fn fill_module<'a>(cx: &mut Extractor<'a>, module: ModuleIndex, body: &Value<'a>, at: &Location<'a>) {
    let builder = KoinValue::Builder(Builder { module, scope: root_scope() }).into_value(name!(api::MODULE));
    cx.under(Execution::default(), |cx| {
        let waiting = cx.uncalled_mark();
        eval::call_value(cx, body, Some(builder), Vec::new(), at, &Expected::default());
        eval::walk_uncalled(cx, waiting, Timing::Unknown);
    });
}

/// Where a call on a `Module` or a `ScopeDSL` records what it does.
pub(super) fn builder_of<'a>(cx: &mut Extractor<'a>, receiver: &Value<'a>, at: &Location<'a>) -> Builder {
    let is_walked = at.env.frame().caller.is_some();
    let module = match receiver.as_koin() {
        Some(KoinValue::Builder(builder)) => return *builder,
        Some(KoinValue::Module(module)) if is_walked => {
            let name = instance_of(cx, module, at).0;
            let stem = format!("{}+", ids::location_id(cx, at));
            add_module_part(cx, name, &stem, ModuleKind::Template, false)
        }
        _ => {
            let stem = Name::new(&format!("{}?", ids::location_id(cx, at)));
            add_module(cx, stem, ModuleKind::Orphan, false)
        }
    };
    Builder { module, scope: if receiver.ty.is(name!(api::MODULE)) { root_scope() } else { unknown() } }
}

pub(super) fn builder_call<'a>(
    cx: &mut Extractor<'a>,
    meaning: Api,
    receiver: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let at = site.location();
    let builder = builder_of(cx, receiver, &at);
    match meaning {
        Api::Includes => cx.argument_values(site).iter().for_each(|inner| include(cx, builder.module, inner, &at)),
        Api::ScopeBlock(archetype) => scopes::scope_block(cx, builder, archetype, site)?,
        _ => return Some(definitions::definition_call(cx, meaning, builder, site)),
    }
    Some(Value::unit())
}

/// A module's name and its instance. An open module is evaluated now, once.
fn instance_of<'a>(cx: &mut Extractor<'a>, module: &ModuleValue, used_at: &Location<'a>) -> (Name, Name) {
    match module {
        ModuleValue::Named { name, instance } => (*name, *instance),
        ModuleValue::Fresh { name, instance } => {
            let path = format!("{}>{name}", ids::call_path(cx, used_at));
            (*name, *instance.get_or_init(|| cx.domain.unique(&path)))
        }
        ModuleValue::Open { block, original, eager, copy } => {
            if copy.get().is_none() {
                let (body, at) = &cx.domain.objects.blocks[block.0].clone();
                let path = ids::call_path(cx, at);
                let stem = cx.domain.unique(&format!("{path}'"));
                let name = *copy.get_or_init(|| stem);
                let index = add_module_part(cx, name, &format!("{stem}."), ModuleKind::Copy, *eager);
                cx.domain.facts.extend(original.map(|original| fact!(ModuleCopy { copy: name, original })));
                cx.domain.describe(name, at.place(), at.env.frame().symbol.name());
                cx.deeper(None, |cx| {
                    fill_module(cx, index, body, at);
                    Value::unit()
                });
            }
            copy.get().map_or((unknown(), unknown()), |name| (*name, *name))
        }
    }
}

/// Includes a module, or each of a list of them.
pub(super) fn include<'a>(cx: &mut Extractor<'a>, outer: ModuleIndex, value: &Value<'a>, at: &Location<'a>) {
    let alternatives = cx.alternatives_by_condition(value);
    let several = alternatives.len() > 1;
    for (inner, condition) in alternatives {
        cx.conditionally(several, |cx| cx.given(condition, |cx| include_one(cx, outer, inner, at)));
    }
}

fn include_one<'a>(cx: &mut Extractor<'a>, outer: ModuleIndex, inner: Value<'a>, at: &Location<'a>) {
    match &inner.content {
        Content::Null => {}
        _ if let Some(KoinValue::Module(module)) = inner.as_koin() => {
            let (name, instance) = instance_of(cx, module, at);
            add_include(cx, outer, name, instance);
        }
        Content::List(list) if cx.domain.open_lists.contains(&(Rc::as_ptr(list).addr(), outer)) => {}
        Content::List(list) if cx.spend() => {
            cx.domain.open_lists.push((Rc::as_ptr(list).addr(), outer));
            for item in eval::items_of(cx, &inner) {
                cx.conditionally(item.conditional, |cx| {
                    cx.given(item.condition, |cx| include(cx, outer, &item.value, at))
                });
            }
            cx.domain.open_lists.pop();
        }
        Content::Boxed(lazy) => include(cx, outer, lazy, at),
        Content::Closure(_) if cx.spend() => {
            let modules = eval::call_value(cx, &inner, None, Vec::new(), at, &Expected::default());
            include(cx, outer, &modules, at);
        }
        Content::ClassOf(class) => {
            let module = annotated_module(cx, class);
            include(cx, outer, &module, at);
        }
        _ => drop(add_hole(cx, outer, hole_reach(&inner), at.place())),
    }
}

fn add_include<'a>(cx: &mut Extractor<'a>, outer: ModuleIndex, name: Name, instance: Name) {
    let module = cx.domain.module(outer);
    module.includes += 1;
    let (body, position) = (module.body, module.includes);
    cx.domain.add(fact!(Includes { body, inner: instance, position }));
    if instance != name {
        cx.domain.add(fact!(Instance { instance, name }));
    }
    let condition = cx.execution.condition;
    cx.domain.conditional_includes.extend(condition.is_some().then_some(ConditionalInclude {
        body,
        position,
        condition,
    }));
    if cx.execution.conditional {
        cx.domain.add(fact!(ConditionalInclude { body, inner: instance }));
    }
}

pub(super) fn add_hole<'a>(cx: &mut Extractor<'a>, module: ModuleIndex, supplies: &str, place: Place) -> Name {
    let body = cx.domain.module(module).body;
    let hole = cx.domain.unique(&format!("{body}/hole"));
    cx.domain.add(fact!(Hole { body, hole, supplies: Name::new(supplies) }));
    let label = match supplies {
        "repository" => name!("the modules here are chosen in a way that cannot be followed"),
        "anything" => name!("a module here comes from code that is generated or outside the sources"),
        _ => name!("a module here comes from a library, or from sources that are not checked out"),
    };
    cx.domain.describe(hole, place, label);
    hole
}

/// The module of a `@Module` class. Its `expect` and `actual` halves share the name.
pub(super) fn annotated_module_name<'a>(cx: &Extractor<'a>, class: &Symbol<'a>) -> Name {
    Name::new(&format!("{}/{}", cx.domain.sources.project_of(class.file()).name, class.qualified()))
}

pub(super) fn annotated_module<'a>(cx: &mut Extractor<'a>, class: &Type<'a>) -> Value<'a> {
    match class.symbol() {
        Some(symbol) => fresh_module(annotated_module_name(cx, symbol)),
        None if class.is_known() => Value::from_library(Type::from_library()),
        None => Value::UNRESOLVED,
    }
}

/// `M().module` and `M().module()`, which KSP and the compiler plugin generate.
pub(super) fn generated_module<'a>(cx: &mut Extractor<'a>, receiver: &Value<'a>) -> Option<Value<'a>> {
    if !cx.domain.sources.traits.uses_annotations {
        return None;
    }
    let modules = cx.alternatives(receiver).into_iter().map(|object| {
        let class = cx.type_of(&object);
        let symbol = class.symbol()?.clone();
        let twin = cx.resolver.counterpart(&symbol);
        let is_module =
            [Some(symbol), twin].iter().flatten().any(|half| annotations::annotations_of(cx, half).has("Module"));
        is_module.then(|| annotated_module(cx, &class))
    });
    let modules: Option<Vec<_>> = modules.collect();
    Some(Value::either(modules?).typed(Some(Type::named(name!(api::MODULE)))))
}
