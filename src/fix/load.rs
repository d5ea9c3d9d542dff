//! Loads the one module that defines a key, where Koin starts or through the module that needs it.

use extractor::syntax::{
    Annotation, Call, Declaration, DeclarationKind, Expr, ExprKind, Modifiers, SourceFile, TypeShape, WordHash,
};
use extractor::{Declared, Name, Place};

use super::code::{as_path, before_statement, block_of, line_break_before};
use super::fault::{Fault, Remedy, point};
use super::names::{is_koin_call, visible};
use crate::generate::kotlin::{self, identifier, mention};
use crate::rows::{AfterStart, ConditionalInclude, Starts};

const WIDENS: &str = "every application that loads this module gets the other too";

/// The qualified name of the property, function or class that a module is written in.
fn kotlin_name(fault: &Fault, module: Name) -> Option<&'static str> {
    Some(fault.db.written_module().with_name(module).next()?.kotlin_name.as_str())
}

pub(super) fn module(fault: &Fault, module: Name) -> Vec<Option<Remedy>> {
    match [at_start(fault, module), by_include(fault, module)] {
        [None, None] => by_gathering_module(fault, module).into_iter().map(Some).collect(),
        direct => direct.into(),
    }
}

fn at_start(fault: &Fault, module: Name) -> Option<Remedy> {
    let module = kotlin_name(fault, module)?;
    let edits = fault.failures.iter().map(|failure| {
        let (call, place) = last_load(fault, failure.graph)?;
        append(fault, call, place, &reference(fault, module, place)?)
    });
    Some(Remedy {
        title: format!("Load `{}`", kotlin::split(module).1),
        edits: edits.collect::<Option<_>>()?,
        choice: None,
    })
}

/// The last `modules(…)` that runs while Koin starts, whichever way conditions fall.
fn last_load(fault: &Fault, graph: Name) -> Option<(Name, Place)> {
    let calls = fault.db.starts().with_graph(graph).filter_map(|Starts { call, position, .. }| {
        let (place, modules) = (fault.places.place(call)?, loaded_by(fault, call));
        let is_certain = modules.is_empty() || modules.iter().any(|&it| !fault.db.conditional_include().contains(it));
        let is_koins = is_koin_call(fault.workspace, place.file, fault.around(place).call()?.1, "modules");
        (is_koins && is_certain && !fault.db.after_start().contains(AfterStart { call }))
            .then_some((position, call, place))
    });
    calls.max_by_key(|(position, ..)| *position).map(|(_, call, place)| (call, place))
}

/// Each module that a call loads, as the row that would mark it conditional.
fn loaded_by(fault: &Fault, call: Name) -> Vec<ConditionalInclude> {
    let includes = fault.db.module().with_name(call).flat_map(|row| fault.db.includes().with_body(row.body));
    includes.map(|row| ConditionalInclude { body: row.body, inner: row.inner }).collect()
}

/// Code that gives the module at a place: `shop`, `shop()` or `Feature.shop`.
fn reference(fault: &Fault, module: &str, from: Place) -> Option<String> {
    let declared = visible(fault.workspace, module, from).filter(|it| is_plain_module(fault, it))?;
    let package = fault.workspace.source(declared.file).package;
    let members = declared.nesting[1..].iter().filter(|part| !part.modifiers.contains(Modifiers::COMPANION));
    let root = mention(&kotlin::qualified(package.as_str(), declared.nesting[0].name.as_str()));
    let path = members.fold(root, |code, member| format!("{code}.{}", identifier(member.name.as_str())));
    let is_function = declared.declaration().kind == DeclarationKind::Function;
    (!is_initialised_later(fault, &declared, from)).then(|| if is_function { path + "()" } else { path })
}

/// It needs no instance and no argument, and its type is `Module`: no list, no `lazyModule`, nothing nullable.
fn is_plain_module(fault: &Fault, declared: &Declared) -> bool {
    let (declaration, source) = (declared.declaration(), fault.workspace.source(declared.file));
    let is_static = declared
        .nesting
        .array_windows()
        .all(|[owner, member]| owner.kind == DeclarationKind::Object || member.kind == DeclarationKind::Object);
    let needs_nothing = declaration.receiver.is_none()
        && declaration.context_parameters.is_empty()
        && declaration.type_parameters.is_empty()
        && declaration.parameters.is_empty()
        && !declaration.modifiers.contains(Modifiers::SUSPEND)
        && declaration.annotations.iter().all(|it| it.path.last().is_none_or(|name| name.as_str() != "Composable"));
    let is_module = match &declaration.declared_type {
        Some(written) => {
            let is_named =
                matches!(&written.shape, TypeShape::Named { path, .. } if path.last() == Some(&Name::new("Module")));
            is_named && !written.nullable
        }
        None => initial_value(source, declaration)
            .and_then(Expr::as_call)
            .is_some_and(|call| call.name.as_str() == "module"),
    };
    is_static && needs_nothing && is_module
}

fn initial_value<'a>(source: &'a SourceFile, declaration: &'a Declaration) -> Option<&'a Expr> {
    match declaration.delegate.as_deref() {
        Some(delegate) => block_of(source.parse(delegate).as_call().filter(|it| it.name.as_str() == "lazy")?)?.last(),
        None => Some(source.parse(declaration.body.as_ref().or(declaration.getter.as_deref())?)),
    }
}

/// A property's initializer reads null from a property further down its file, or from a file that is waiting for it.
fn is_initialised_later(fault: &Fault, module: &Declared, from: Place) -> bool {
    let is_stored = |it: &Declaration| it.kind == DeclarationKind::Property && it.getter.is_none();
    if !fault.around(from).declarations.iter().any(|it| is_stored(it) && it.delegate.is_none()) {
        return false;
    }
    if module.file == from.file {
        return is_stored(module.declaration()) && module.declaration().span.start > from.span.start;
    }
    let mut properties = fault.source(from).outlines().iter().filter(|it| it.kind == DeclarationKind::Property);
    properties.any(|property| fault.workspace.source(module.file).may_mention(WordHash::of(property.name.as_str())))
}

/// Adds to the arguments where they are certainly modules, and else adds a second call.
fn append(fault: &Fault, id: Name, place: Place, module: &str) -> Option<(Place, String)> {
    let (source, around) = (fault.source(place), fault.around(place));
    let (depth, call) = around.call()?;
    if let Some(list) = open_list(fault, id, place, call) {
        let last = *source.call_at(list.name_span.start)?.arguments.last()?;
        let separator = line_break_before(source, last.start).unwrap_or(" ");
        return Some((point(place, last.end), format!(",{separator}{module}")));
    }
    let end = around.expressions[depth].span.end;
    let own_line = line_break_before(source, call.name_span.start)
        .filter(|_| call.receiver.is_none() && around.is_discarded(depth));
    // After a safe call, a plain dot would not compile.
    let dot =
        if source.slice(around.expressions[depth].span).contains("?.") && call.receiver.is_some() { "?." } else { "." };
    Some((point(place, end), format!("{}modules({module})", own_line.unwrap_or(dot))))
}

/// The call itself, or the `listOf` in it, if one more positional `Module` can follow its arguments.
fn open_list<'a>(fault: &Fault, id: Name, place: Place, call: &'a Call) -> Option<&'a Call> {
    let is_included_module = |argument: &Expr| {
        let included = loaded_by(fault, id).into_iter();
        included.filter_map(|row| kotlin_name(fault, row.inner)).any(|module| {
            as_path(argument).is_some_and(|path| path.last() == Some(&kotlin::split(module).1))
                && visible(fault.workspace, module, place).is_some_and(|it| is_plain_module(fault, &it))
        })
    };
    let list = match &call.arguments[..] {
        [only] if only.spread || is_included_module(&only.value) => call,
        [only] => only.value.as_call().filter(|it| it.name.as_str() == "listOf" && it.receiver.is_none())?,
        _ => call,
    };
    let is_open =
        list.arguments.iter().all(|it| it.name.is_none() && !matches!(it.value.kind, ExprKind::ClassLiteral(_)));
    (is_open && !list.arguments.is_empty()).then_some(list)
}

fn by_include(fault: &Fault, module: Name) -> Option<Remedy> {
    let (name, consumer) = (kotlin_name(fault, module)?, fault.consumer()?);
    let edit = match is_annotated(fault, module) {
        true => include_class(fault, consumer, name)?,
        false => include_value(fault, fault.places.place(consumer)?, name)?,
    };
    let choice = Some(WIDENS);
    Some(Remedy { title: format!("Include `{}`", kotlin::split(name).1), edits: vec![edit], choice })
}

/// For a module that neither the start nor its consumer can see: modules that gather others, and may be loaded. One
/// whose file still imports it comes first, since that is what a deleted `includes` leaves.
fn by_gathering_module(fault: &Fault, module: Name) -> Vec<Remedy> {
    const TRIED: usize = 3;
    let Some(name) = kotlin_name(fault, module) else { return Vec::new() };
    let mut holders = Vec::new();
    for holder in fault.db.written_module().iter().filter(|holder| holder.name != module) {
        let Some(place) = fault.places.place(holder.name) else { continue };
        let mut imports = fault.source(place).imports.iter();
        let is_imported = imports
            .any(|it| it.name.is_some_and(|simple| (it.parent.as_str(), simple.as_str()) == kotlin::split(name)));
        let gathered = loaded_by(fault, holder.name).len();
        let order = (!is_imported, std::cmp::Reverse(gathered), holder.kotlin_name.as_str(), holder.name.as_str());
        holders.extend((is_imported || gathered > 0).then_some((order, place)));
    }
    holders.sort_by_key(|(order, _)| *order);
    let remedy = |((_, _, holder, _), place): ((_, _, &str, _), Place)| {
        let title = format!("Include `{}` in `{}`", kotlin::split(name).1, kotlin::split(holder).1);
        Some(Remedy { title, edits: vec![include_value(fault, place, name)?], choice: Some(WIDENS) })
    };
    holders.into_iter().filter_map(remedy).take(TRIED).collect()
}

/// `includes(other)` as the first statement of the `module { }` at or around a place.
fn include_value(fault: &Fault, consumer: Place, module: &str) -> Option<(Place, String)> {
    let mut calls = fault.around(consumer).expressions.into_iter().rev().filter_map(Expr::as_call);
    let holder = calls.find(|call| is_koin_call(fault.workspace, consumer.file, call, "module"))?;
    let statement = format!("includes({})", reference(fault, module, consumer)?);
    let (offset, code) = before_statement(fault.source(consumer), block_of(holder)?.first()?, &statement)?;
    Some((point(consumer, offset), code))
}

/// `includes = [Other::class]` on the `@Module` class that declares or scans the consumer.
fn include_class(fault: &Fault, consumer: Name, module: &str) -> Option<(Place, String)> {
    let bodies: Vec<_> = match fault.db.annotated().with_definition(consumer).next() {
        Some(row) => {
            let scans = fault.db.scans().with_project(row.project);
            scans.filter(|scan| row.package.as_str().starts_with(scan.pattern.as_str())).map(|scan| scan.body).collect()
        }
        None => fault.db.declares().with_definition(consumer).map(|row| row.body).collect(),
    };
    let holder =
        fault.the_same(bodies.into_iter().flat_map(|it| fault.db.module().with_body(it)).map(|row| row.name))?;
    let place = fault.places.place(holder).filter(|_| is_annotated(fault, holder))?;
    visible(fault.workspace, module, place)?;

    let is_module = |annotation: &&Annotation| annotation.path.last().is_some_and(|name| name.as_str() == "Module");
    let annotation = fault.around(place).declarations.last()?.annotations.iter().find(is_module)?;
    let (source, class) = (fault.source(place), format!("{}::class", mention(module)));
    let listed = annotation.arguments.iter().find(|it| it.name.is_none_or(|name| name.as_str() == "includes"));
    let (offset, code) = match (listed.map(|it| source.parse(&it.value)), annotation.arguments.last()) {
        (Some(Expr { kind: ExprKind::Array(items), span }), _) => match items.last() {
            Some(last) => (last.span.end, format!(", {class}")),
            None => (span.start + 1, class),
        },
        (Some(_), _) => return None,
        (None, Some(last)) => (last.value.span.end, format!(", includes = [{class}]")),
        (None, None) if source.slice(annotation.span).ends_with(')') => {
            (annotation.span.end - 1, format!("includes = [{class}]"))
        }
        (None, None) => (annotation.span.end, format!("(includes = [{class}])")),
    };
    Some((point(place, offset), code))
}

fn is_annotated(fault: &Fault, module: Name) -> bool {
    fault.db.annotated_module().with_name(module).next().is_some()
}
