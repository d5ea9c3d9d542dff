//! Lists, sets and arrays as values, since that is how code gathers the domain's objects.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arguments::CallSite;
use super::domain::Domain;
use super::interpreter::Interpreter;
use super::{closures, names};
use crate::semantics::{Condition, Content, Execution, Expected, Item, Type, UnknownReason, Value};
use crate::syntax::{DeclarationKind, Modifiers};
use crate::{Name, name};

/// A longer list is unknown, since lists that double each other would fill the memory.
const MAX_ITEMS: usize = 200_000;

const MAX_UNROLLED_RANGE: i64 = 64;

/// The class that a function of the standard library makes from its arguments.
fn collection_class(function: &str) -> Option<Name> {
    Some(match function {
        "listOf" | "mutableListOf" | "listOfNotNull" | "emptyList" | "buildList" => name!("kotlin.collections.List"),
        "setOf" | "mutableSetOf" | "setOfNotNull" | "emptySet" | "buildSet" => name!("kotlin.collections.Set"),
        "mapOf" | "mutableMapOf" | "emptyMap" | "buildMap" => name!("kotlin.collections.Map"),
        "arrayListOf" | "ArrayList" => name!("java.util.ArrayList"),
        "hashMapOf" => name!("java.util.HashMap"),
        "hashSetOf" => name!("java.util.HashSet"),
        "arrayOf" | "emptyArray" => name!("kotlin.Array"),
        "sequenceOf" | "sequence" => name!("kotlin.sequences.Sequence"),
        _ => return None,
    })
}

/// Whether a word names or makes a collection that can be changed.
pub(super) fn makes_mutable(word: &str) -> bool {
    let starts =
        ["Mutable", "mutable", "toMutable", "ArrayList", "arrayListOf", "Hash", "hash", "Linked", "ArrayDeque"];
    starts.iter().any(|start| word.starts_with(start))
}

/// Such a function of a library may put anything into a list that it is given.
pub(super) fn is_named_for_adding(function: &str) -> bool {
    let verbs = ["add", "put", "set", "push", "offer", "compute", "replace", "merge"];
    function.ends_with("To") || verbs.iter().any(|verb| function.starts_with(verb))
}

pub fn is_collection<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, value: &Value<'a>) -> bool {
    matches!(value.content, Content::List(_))
        || cx.type_of(value).name().is_some_and(|name| {
            let name = name.as_str();
            name.starts_with("kotlin.collections.")
                || matches!(name, "kotlin.Array" | "java.util.ArrayList" | "kotlin.sequences.Sequence")
        })
}

/// The elements of a collection. One that cannot be followed gives one unknown element.
pub fn items_of<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, collection: &Value<'a>) -> Vec<Item<'a>> {
    let alternatives = cx.alternatives_by_condition(collection);
    let several = alternatives.len() > 1;
    let mut all = Vec::new();
    for (alternative, condition) in alternatives {
        match &alternative.content {
            Content::List(items) => {
                all.extend(items.borrow().iter().map(|item| only_if(cx, item.clone(), several, condition)));
            }
            Content::Null => {}
            _ => {
                let ty = cx.type_of(&alternative);
                let element = if ty.is_known() { ty.argument(0).unwrap_or_else(Type::from_library) } else { ty };
                all.push(Item::uncertain(alternative.derived(element)));
            }
        }
        if all.len() > MAX_ITEMS {
            return vec![Item::uncertain(Value::UNRESOLVED)];
        }
    }
    if several {
        drop_repeats(cx, &mut all);
    }
    all
}

/// An element that is there only under one more condition.
fn only_if<'a, D>(cx: &mut Interpreter<'a, D>, item: Item<'a>, conditional: bool, condition: Condition) -> Item<'a> {
    let condition = cx.conditions.both(item.condition, condition);
    Item { value: item.value, conditional: item.conditional || conditional, condition }
}

/// The elements of a collection, or the value itself.
fn items_or_self<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, value: &Value<'a>) -> Vec<Item<'a>> {
    if is_collection(cx, value) { items_of(cx, value) } else { vec![Item::certain(value.clone())] }
}

pub(super) fn for_each_item<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    collection: &Value<'a>,
    mut body: impl FnMut(&mut Interpreter<'a, D>, Value<'a>) -> Value<'a>,
) -> Vec<Item<'a>> {
    let mut items = items_of(cx, collection);
    let is_empty = items.is_empty();
    if is_empty && !cx.execution.speculative {
        // The body may have effects, and code outside the sources may fill the list.
        let element = cx.type_of(collection).argument(0).unwrap_or(Type::UNRESOLVED);
        items.push(Item::uncertain(Value::null().typed(Some(element))));
    }
    let results = items.into_iter().map(|Item { value, conditional, condition }| {
        let result = cx.spend().then(|| cx.conditionally(conditional, |cx| cx.given(condition, |cx| body(cx, value))));
        Item { value: result.unwrap_or(Value::UNRESOLVED), conditional, condition }
    });
    results.filter(|_| !is_empty).collect()
}

/// The type of a list whose element type is inferred.
pub(super) fn list_type<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, list: &Value<'a>) -> Type<'a> {
    let types = items_of(cx, list).iter().map(|item| cx.type_of(&item.value)).collect();
    Type::list(cx.resolver.common_supertype(types))
}

pub(super) fn concatenate<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    left: &Value<'a>,
    right: &Value<'a>,
) -> Value<'a> {
    let mut items = items_or_self(cx, left);
    items.extend(items_or_self(cx, right));
    drop_repeats(cx, &mut items);
    let ty = if is_collection(cx, left) { cx.type_of(left) } else { Type::list(cx.type_of(left)) };
    Value::list(ty, items)
}

/// The framework takes each of its collected objects once, so a long list need not hold one twice.
fn drop_repeats<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, items: &mut Vec<Item<'a>>) {
    const MAX_EXACT_ITEMS: usize = 256;
    if items.len() <= MAX_EXACT_ITEMS {
        return;
    }
    let (mut positions, mut kept) = (FxHashMap::default(), Vec::<Item>::new());
    for item in items.drain(..) {
        let address = match &item.value.content {
            Content::Thunk(thunk) => Some(Rc::as_ptr(thunk).addr()),
            Content::Domain(value) => Some(Rc::as_ptr(value).addr()),
            _ => None,
        };
        let position = address.map_or(kept.len(), |address| *positions.entry(address).or_insert(kept.len()));
        match kept.get_mut(position).filter(|_| (D::FRAMEWORK.is_collected)(&cx.type_of(&item.value))) {
            Some(first) if first.condition == item.condition => first.conditional &= item.conditional,
            Some(first) => {
                *first = Item { conditional: first.conditional && item.conditional, ..Item::certain(item.value) }
            }
            None => kept.push(item),
        }
    }
    *items = kept;
}

/// Adds to a list in place, and gives the list.
pub(super) fn append<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, list: &Value<'a>, added: &Value<'a>) -> Value<'a> {
    let Execution { conditional, condition, .. } = cx.execution;
    let added = items_or_self(cx, added).into_iter().map(|item| only_if(cx, item, conditional, condition));
    match (&list.content, added.collect::<Vec<_>>()) {
        (Content::List(items), added) if items.borrow().len() < MAX_ITEMS => {
            items.borrow_mut().extend(added);
            list.clone()
        }
        (_, added) => concatenate(cx, list, &Value::list(Type::list(Type::UNRESOLVED), added)),
    }
}

/// If a value is a list, something unknown may be put into it.
pub(super) fn add_unknown_item<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, list: &Value<'a>) {
    if matches!(list.content, Content::List(_)) {
        cx.conditionally(true, |cx| append(cx, list, &Value::UNRESOLVED));
    }
}

/// A collection with any of the elements of another, in any order.
pub(super) fn some_of<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, collection: &Value<'a>) -> Value<'a> {
    let items = items_of(cx, collection).into_iter().map(|item| Item { conditional: true, ..item }).collect();
    Value::list(cx.type_of(collection), items)
}

/// Leaves out the items that the predicate is known to refuse.
fn filter<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    list: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let predicate = cx.argument_value(site, site.last_argument()?, &Expected::default());
    let mut kept = Vec::new();
    for item in items_of(cx, list) {
        let (at, element) = (site.location(), vec![item.value.clone()]);
        let verdict =
            cx.conditionally(true, |cx| closures::call_value(cx, &predicate, None, element, &at, &Expected::default()));
        match cx.truth(&verdict, site.env) {
            Some(holds) => kept.extend((holds == (site.name == name!("filter"))).then_some(item)),
            None => kept.push(Item { conditional: true, ..item }),
        }
    }
    Some(Value::list(cx.type_of(list), kept))
}

/// The `values` of a map that is written out as pairs.
pub(super) fn map_values<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, map: &Value<'a>) -> Option<Value<'a>> {
    let value_of = |item: Item<'a>| match &item.value.content {
        Content::Pair(pair) => Some(Item { value: pair.1.clone(), ..item }),
        _ => None,
    };
    let items = items_of(cx, map).into_iter().map(value_of).collect::<Option<_>>()?;
    Some(Value::list(Type::Unknown(UnknownReason::Pending), items))
}

pub(super) fn range_of<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    from: &Value<'a>,
    to: &Value<'a>,
    inclusive: bool,
) -> Value<'a> {
    let int = Type::named(name!("kotlin.Int"));
    let ty = Type::generic(name!("kotlin.ranges.IntRange"), int.clone());
    let mut bound = |value| cx.peek(value).content.as_text()?.parse::<i32>().ok().map(i64::from);
    let bounds = bound(from).zip(bound(to)).filter(|(from, to)| to - from <= MAX_UNROLLED_RANGE);
    let Some((from, to)) = bounds else { return Value::opaque(ty) };
    let number = |number: i64| Item::certain(Value::text(Some(&number.to_string())).typed(Some(int.clone())));
    Value::list(ty, (from..to + i64::from(inclusive)).map(number).collect())
}

pub(super) fn enum_entries<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, class: &Type<'a>) -> Option<Value<'a>> {
    let symbol = class.symbol().filter(|symbol| symbol.has(Modifiers::ENUM))?;
    let entries = symbol.members().filter(|member| member.kind() == DeclarationKind::EnumEntry);
    let items = entries.map(|entry| Item::certain(names::class_value(cx, Type::of(&entry)))).collect();
    Some(Value::list(Type::list(class.clone()), items))
}

/// `listOf(…)`, `buildList { }` and their relatives.
pub(super) fn collection_literal<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let function = site.name.as_str();
    let class = collection_class(function)?;
    let mut arguments: Vec<_> =
        (0..site.type_arguments.len()).filter_map(|index| cx.type_argument(site, index)).collect();
    if arguments.is_empty() {
        arguments = site.expected.known().map(|ty| ty.arguments().to_vec()).unwrap_or_default();
    }
    let element = match &arguments[..] {
        [element] => Some(element.clone()),
        [key, value] => Some(Type::class(name!("kotlin.Pair"), None, vec![key.clone(), value.clone()])),
        _ => site.expected.ty.clone().filter(|ty| !ty.is_known()),
    };
    let is_inferred = arguments.is_empty() && class == name!("kotlin.collections.List");
    let ty = Type::class(class, None, arguments);
    let list = Value::list(ty.clone(), Vec::new());
    if function.starts_with("build") || function == "sequence" {
        let builder = cx.argument_value(site, site.last_argument()?, &Expected::default());
        closures::call_value(cx, &builder, Some(list.clone()), Vec::new(), &site.location(), &Expected::default());
    } else {
        let expected = Expected { ty: element, parameter: site.expected.parameter };
        let mut items = Vec::new();
        for argument in site.arguments {
            let value = cx.argument_value(site, &argument.value, &expected);
            let is_spread = argument.spread || function == "ArrayList";
            items.extend(if is_spread { items_of(cx, &value) } else { vec![Item::certain(value)] });
        }
        return Some(Value::list(if is_inferred { Type::Unknown(UnknownReason::Pending) } else { ty }, items));
    }
    Some(list)
}

pub(super) fn collection_call<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    list: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let function = site.name.as_str();
    Some(match function {
        "add" | "addAll" | "plus" | "put" | "yield" | "yieldAll" => {
            let expected = Expected::of(Some(cx.type_of(list)));
            let expected = if function == "add" { expected.element() } else { Expected::default() };
            let added = cx.argument_value(site, site.last_argument()?, &expected);
            site.arguments.iter().rev().skip(1).for_each(|argument| drop(cx.value_of(&argument.value, site.env)));
            if function == "plus" {
                return Some(concatenate(cx, list, &added));
            }
            append(cx, list, &added);
            Value::boolean(None)
        }
        "map" | "mapNotNull" | "flatMap" | "forEach" | "onEach" | "forEachIndexed" | "mapIndexed" => {
            return transform(cx, list, site);
        }
        "toList" | "toMutableList" | "asList" | "distinct" | "filterNotNull" | "orEmpty" | "asSequence" | "flatten"
        | "toSet" | "toMutableSet" | "toTypedArray" | "reversed" | "asReversed" => convert(cx, list, function),
        "filter" | "filterNot" => filter(cx, list, site)?,
        "sortedBy" | "sorted" | "sortedByDescending" | "shuffled" | "take" | "drop" | "minus" | "distinctBy" => {
            visit_with(cx, list, site);
            some_of(cx, list)
        }
        "first" | "last" | "single" | "firstOrNull" | "lastOrNull" | "singleOrNull" | "find" | "get" | "getValue"
        | "random" => {
            visit_with(cx, list, site);
            let ty = cx.type_of(list);
            match ty.arguments() {
                [_, value] => list.derived(value.clone()),
                _ if ty.is(name!("kotlin.collections.Map")) => Value::UNRESOLVED,
                _ => Value::either(
                    items_of(cx, list).into_iter().map(|item| item.value).chain([Value::null()]).collect(),
                )
                .typed(ty.argument(0)),
            }
        }
        _ => return None,
    })
}

/// Evaluates the arguments of a call whose lambda, if it has one, is given each element.
fn visit_with<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, list: &Value<'a>, site: &CallSite<'a, '_>) {
    for argument in cx.argument_values(site) {
        if matches!(argument.content, Content::Closure(_)) && !cx.execution.speculative {
            let element = Value::opaque(cx.type_of(list).argument(0).unwrap_or(Type::UNRESOLVED));
            cx.conditionally(true, |cx| {
                closures::call_value(cx, &argument, None, vec![element], &site.location(), &Expected::default())
            });
        }
    }
}

fn convert<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, list: &Value<'a>, function: &str) -> Value<'a> {
    let mut items = items_of(cx, list);
    let mut element = cx.type_of(list).argument(0);
    match function {
        "reversed" | "asReversed" => items.reverse(),
        "flatten" => {
            items = flattened(cx, items);
            element = element.and_then(|inner| inner.argument(0));
        }
        _ => {}
    }
    let class = match function {
        "toSet" | "toMutableSet" => name!("kotlin.collections.Set"),
        "toTypedArray" => name!("kotlin.Array"),
        _ => name!("kotlin.collections.List"),
    };
    Value::list(Type::class(class, None, element.into_iter().collect()), items)
}

fn flattened<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, lists: Vec<Item<'a>>) -> Vec<Item<'a>> {
    let inner = |Item { value, conditional, condition }| {
        Vec::from_iter(items_of(cx, &value).into_iter().map(|item| only_if(cx, item, conditional, condition)))
    };
    lists.into_iter().flat_map(inner).take(MAX_ITEMS + 1).collect()
}

fn transform<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    list: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let name = site.name.as_str();
    let function = cx.argument_value(site, site.last_argument()?, &Expected::default());
    let expected = if name.starts_with("map") { site.expected.element() } else { Expected::default() };
    let results = for_each_item(cx, list, |cx, element| {
        let index = name.ends_with("Indexed").then(|| Value::opaque(Type::named(name!("kotlin.Int"))));
        closures::call_value(
            cx,
            &function,
            None,
            index.into_iter().chain([element]).collect(),
            &site.location(),
            &expected,
        )
    });
    Some(match name {
        "forEach" | "forEachIndexed" => Value::unit(),
        "onEach" => list.clone(),
        "flatMap" => Value::list(Type::Unknown(UnknownReason::Pending), flattened(cx, results)),
        _ => Value::list(Type::Unknown(UnknownReason::Pending), results),
    })
}
