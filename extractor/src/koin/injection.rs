//! Parameters that the compiler plugin or KSP injects. The rules decide how, from the marks recorded here.

use kotlin::eval;
use kotlin::eval::CallSite;
use kotlin::semantics::{Callee, Content, Expected, Reference, Symbol, Type, Value, written_name};
use kotlin::syntax::{Modifiers, Parameter};

use super::api::Api;
use super::domain::Extractor;
use super::drafts::{Consumer, DefinitionIndex, LookupDraft, Request};
use super::values::{Provider, Qualifier};
use super::{annotations, api, definitions, generation, lookups};
use crate::{Name, name};

const MARKS: &[(&str, &str)] =
    &[("Property", "property"), ("ScopeId", "scope-id"), ("InjectedParam", "injected"), ("Provided", "provided")];

pub(super) fn injected_constructor<'a>(cx: &mut Extractor<'a>, class: &Symbol<'a>) -> Option<Symbol<'a>> {
    let constructors = cx.resolver.own_members(class, name!("<init>"));
    constructors.into_iter().find(|found| {
        !found.declaration().annotations.is_empty() && annotations::annotations_of(cx, found).has("Inject")
    })
}

/// The `@Inject` constructor, or else the first.
pub(super) fn injectable_constructor<'a>(cx: &mut Extractor<'a>, class: &Type<'a>) -> Option<Callee<'a>> {
    let injected = injected_constructor(cx, &cx.resolver.declaration_of(class)?);
    let all = if class.symbol().is_some() {
        eval::constructors(cx, class.clone())
    } else {
        eval::compiled_constructors(cx, class)
    };
    let mut constructors = all.into_iter().filter(|callee| callee.constructs.is_some());
    let mut callee =
        constructors.find(|callee| injected.as_ref().is_none_or(|injected| injected.key() == callee.symbol.key()))?;
    callee.receivers.bindings = class.bindings();
    Some(callee)
}

/// The compiler plugin's `single<T>()`.
pub(super) fn define_from_class<'a>(
    cx: &mut Extractor<'a>,
    index: DefinitionIndex,
    class: Type<'a>,
    site: &CallSite<'a, '_>,
) {
    if let Some(symbol) = cx.resolver.declaration_of(&class) {
        let annotations = annotations::annotations_of(cx, &symbol);
        let qualifier = annotations::annotated_qualifier(cx, &annotations);
        let draft = cx.domain.definition(index);
        draft.builds = Some(class.clone());
        if qualifier != Qualifier::None {
            draft.qualify(qualifier);
        }
    }
    generation::note_class_call(cx, &class, site);
    match injectable_constructor(cx, &class) {
        Some(constructor) => inject_parameters(cx, index, &constructor, Some(site)),
        None if class.symbol().is_some() => {}
        None => note_unseen_parameters(cx, index, site),
    }
    cx.domain.definition(index).set_type(class);
}

/// The compiler plugin's `create(::T)`.
pub(super) fn create<'a>(
    cx: &mut Extractor<'a>,
    index: DefinitionIndex,
    reference: &Reference<'a>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    let Some((callee, _)) = eval::referenced(cx, reference) else {
        note_unseen_parameters(cx, index, site);
        return Value::opaque(eval::referenced_result(cx, reference).0);
    };
    let annotated = callee.named().clone();
    generation::note_create(cx, index, &callee, &annotated, site);
    let first = cx.domain.lookups.len();
    inject_parameters(cx, index, &callee, Some(site));
    // `create` cannot read the definition's parameters, so an `@InjectedParam` with a default keeps that.
    for lookup in &mut cx.domain.lookups[first..] {
        if let Request::Injected { marks, .. } = &mut lookup.request
            && marks.contains(&"default")
        {
            marks.retain(|mark| *mark != "injected");
        }
    }
    let annotations = annotations::annotations_of(cx, &annotated);
    let qualifier = annotations::annotated_qualifier(cx, &annotations);
    let result = cx.speculate(|cx| eval::result_of(cx, callee, Vec::new(), None));
    let ty = cx.type_of(&result);
    let draft = cx.domain.definition(index);
    draft.crowded_creates.push((site.location().place(), ty.clone()));
    if qualifier != Qualifier::None && draft.qualifier == Qualifier::None {
        draft.qualify(qualifier);
    }
    if matches!(result.content, Content::Object(_)) { result } else { Value::opaque(ty) }
}

/// `new(::T)` or `create(::T)` outside a definition, where each parameter is a call site.
pub(super) fn request_parameters<'a>(
    cx: &mut Extractor<'a>,
    meaning: Api,
    provider: &Provider,
    reference: Option<&Reference<'a>>,
    site: &CallSite<'a, '_>,
) {
    let Some((callee, _)) = reference.and_then(|reference| eval::referenced(cx, reference)) else {
        let consumer = lookups::consumer_of(provider, &site.location());
        let request = Request::Unreadable("the parameters of the function that it is given are not known");
        consumer.map(|consumer| lookups::push_lookup(cx, consumer, request, Type::UNRESOLVED, &site.location()));
        return;
    };
    for ((ty, fills), parameter) in eval::parameters_of_callee(cx, &callee).into_iter().zip(callee.parameters()) {
        // The compiler plugin has its own ways with these, which only a definition's facts can state.
        let is_special = !parameter.annotations.is_empty()
            || ["kotlin.Lazy", "kotlin.collections.List", api::SCOPE].iter().any(|class| ty.is(Name::new(class)));
        let is_optional = meaning == Api::Create && (parameter.default.is_some() || ty.is_nullable());
        let ty = if meaning == Api::Create && is_special { Type::UNRESOLVED } else { ty };
        let site = CallSite { expected: &Expected { ty: None, parameter: Some(fills) }, ..*site };
        cx.guarded(is_optional, |cx| lookups::fixed_lookup(cx, provider, ty, &site));
    }
}

fn note_unseen_parameters<'a>(cx: &mut Extractor<'a>, index: DefinitionIndex, site: &CallSite<'a, '_>) {
    let request = Request::Unreadable("the parameters are declared in a library");
    definitions::add_generated_lookup(cx, index, request, Type::UNRESOLVED, None, site);
}

/// Records each parameter: at the call that stands for it, or with no call at the parameter itself.
pub(super) fn inject_parameters<'a>(
    cx: &mut Extractor<'a>,
    index: DefinitionIndex,
    callee: &Callee<'a>,
    site: Option<&CallSite<'a, '_>>,
) {
    let mut injected = 0;
    let expected =
        callee.symbol.outermost().has(Modifiers::ACTUAL).then(|| cx.resolver.counterpart(&callee.symbol)).flatten();
    for (position, (ty, fills)) in eval::parameters_of_callee(cx, callee).into_iter().enumerate() {
        let has_default = |function: &Symbol| {
            function.declaration().parameters.get(position).is_some_and(|found| found.default.is_some())
        };
        let has_default = has_default(&callee.symbol) || expected.as_ref().is_some_and(has_default);
        let (request, qualifier) =
            injected_request(cx, &callee.symbol, &callee.parameters()[position], &ty, has_default, &mut injected);
        match site {
            Some(site) => {
                definitions::add_generated_lookup(cx, index, request, ty, Some(fills), site).qualifier = qualifier
            }
            None => {
                let consumer = Consumer::Definition(index);
                cx.domain.lookups.push(LookupDraft {
                    consumer,
                    request,
                    ty,
                    qualifier,
                    place: fills.place,
                    parameter: Some(fills),
                    site: None,
                    used_as: None,
                    fallback_of: Vec::new(),
                });
            }
        }
    }
}

fn injected_request<'a>(
    cx: &mut Extractor<'a>,
    owner: &Symbol<'a>,
    parameter: &'a Parameter,
    ty: &Type<'a>,
    has_default: bool,
    injected: &mut i32,
) -> (Request<'a>, Qualifier) {
    let annotations = annotations::resolve_annotations(cx, &parameter.annotations, owner);
    let qualifier = annotations::annotated_qualifier(cx, &annotations);
    let is_mutable =
        parameter.declared_type.as_ref().is_some_and(|written| written_name(written).starts_with("Mutable"));
    let wrapper = match ty.name().map(Name::as_str) {
        Some("kotlin.Lazy") => Some("lazy"),
        Some("kotlin.collections.List") if !is_mutable => Some("list"),
        _ => None,
    };
    let element = wrapper.map(|wrapper| (wrapper, ty.argument(0).unwrap_or(Type::UNRESOLVED)));
    let wanted = element.as_ref().map_or(ty, |(_, element)| element);
    let is_provided = cx.resolver.declaration_of(wanted).is_some_and(|class| {
        !class.declaration().annotations.is_empty() && annotations::annotations_of(cx, &class).has("Provided")
    });
    let setup = &cx.domain.sources.project_of(owner.file()).koin;
    let traits = [
        (has_default, "default"),
        (qualifier != Qualifier::None, "qualified"),
        (ty.is_nullable(), "nullable"),
        (ty.is(name!(api::SCOPE)), "scope"),
        (is_provided, "provided"),
        (has_default && setup.option("skipDefaultValues") == Some("false"), "keeps-defaults"),
    ];
    let mut marks: Vec<_> = traits.iter().filter(|(holds, _)| *holds).map(|(_, mark)| *mark).collect();
    marks.extend(MARKS.iter().filter(|(annotation, _)| annotations.has(annotation)).map(|(_, mark)| *mark));
    if !marks.is_empty() && annotations::uses_ksp(cx, owner) {
        marks.push("ksp");
    }
    let position = annotations.has("InjectedParam").then_some(*injected);
    *injected += i32::from(position.is_some());
    let property = annotations::annotation_name(cx, &annotations, "Property").filter(|_| !ty.is_nullable());
    let scope_id = annotations::annotation_name(cx, &annotations, "ScopeId");
    (Request::Injected { marks, element, position, property, scope_id }, qualifier)
}
