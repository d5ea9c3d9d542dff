//! Parameters that the compiler plugin or KSP injects. The rules decide how, from the marks recorded here.

use super::api;
use super::drafts::{Consumer, DefinitionIndex, LookupDraft, Request};
use super::values::Qualifier;
use crate::link::{CallSite, Callee, Content, Linker, Reference, Symbol, Type, Value};
use crate::syntax::{Modifiers, Parameter};
use crate::{FilledParameter, name};

const MARKS: &[(&str, &str)] =
    &[("Property", "property"), ("ScopeId", "scope-id"), ("InjectedParam", "injected"), ("Provided", "provided")];

impl<'a> Linker<'a> {
    pub fn parameters_of_callee(&mut self, callee: &Callee<'a>) -> Vec<(Type<'a>, FilledParameter)> {
        let described = callee.parameters().iter().map(|parameter| {
            let ty = self.header_type(&callee.symbol, parameter.declared_type.as_ref()).unwrap_or(Type::UNRESOLVED);
            let ty = ty.substitute(&callee.receivers.bindings);
            let place = callee.symbol.file().place(parameter.name_span);
            let ty = if parameter.vararg { Type::generic(name!("kotlin.Array"), ty) } else { ty };
            (ty, FilledParameter { name: parameter.name, owner: callee.display_name(), place })
        });
        described.collect()
    }

    pub(super) fn injected_constructor(&mut self, class: &Symbol<'a>) -> Option<Symbol<'a>> {
        let constructors = self.own_members(class, name!("<init>"));
        constructors
            .into_iter()
            .find(|found| !found.declaration().annotations.is_empty() && self.annotations_of(found).has("Inject"))
    }

    /// The `@Inject` constructor, or else the first.
    pub(super) fn injectable_constructor(&mut self, class: &Type<'a>) -> Option<Callee<'a>> {
        let injected = self.injected_constructor(&self.declaration_of(class)?);
        let all =
            if class.symbol().is_some() { self.constructors(class.clone()) } else { self.compiled_constructors(class) };
        let mut constructors = all.into_iter().filter(|callee| callee.constructs.is_some());
        let mut callee = constructors
            .find(|callee| injected.as_ref().is_none_or(|injected| injected.key() == callee.symbol.key()))?;
        callee.receivers.bindings = class.bindings();
        Some(callee)
    }

    /// The compiler plugin's `single<T>()`.
    pub(super) fn define_from_class(&mut self, index: DefinitionIndex, class: Type<'a>, site: &CallSite<'a, '_>) {
        if let Some(symbol) = self.declaration_of(&class) {
            let annotations = self.annotations_of(&symbol);
            let qualifier = self.annotated_qualifier(&annotations);
            let draft = self.drafts.definition(index);
            draft.builds = Some(class.clone());
            if qualifier != Qualifier::None {
                draft.qualify(qualifier);
            }
        }
        self.note_class_call(&class, site);
        match self.injectable_constructor(&class) {
            Some(constructor) => self.inject_parameters(index, &constructor, Some(site)),
            None if class.symbol().is_some() => {}
            None => self.note_unseen_parameters(index, site),
        }
        self.drafts.definition(index).set_type(class);
    }

    /// The compiler plugin's `create(::T)`.
    pub(super) fn create(
        &mut self,
        index: DefinitionIndex,
        reference: &Reference<'a>,
        site: &CallSite<'a, '_>,
    ) -> Value<'a> {
        let Some((callee, _)) = self.referenced(reference) else {
            self.note_unseen_parameters(index, site);
            return Value::opaque(self.referenced_result(reference).0);
        };
        let annotated = callee.named().clone();
        self.note_create(index, &callee, &annotated, site);
        let first = self.drafts.lookups.len();
        self.inject_parameters(index, &callee, Some(site));
        // `create` cannot read the definition's parameters, so an `@InjectedParam` with a default keeps that.
        for lookup in &mut self.drafts.lookups[first..] {
            if let Request::Injected { marks, .. } = &mut lookup.request
                && marks.contains(&"default")
            {
                marks.retain(|mark| *mark != "injected");
            }
        }
        let annotations = self.annotations_of(&annotated);
        let qualifier = self.annotated_qualifier(&annotations);
        let result = self.quietly(|linker| linker.result_of(callee, Vec::new(), None));
        let ty = self.type_of(&result);
        let draft = self.drafts.definition(index);
        draft.crowded_creates.push((site.location().place(), ty.clone()));
        if qualifier != Qualifier::None && draft.qualifier == Qualifier::None {
            draft.qualify(qualifier);
        }
        if matches!(result.content, Content::Object(_)) { result } else { Value::opaque(ty) }
    }

    fn note_unseen_parameters(&mut self, index: DefinitionIndex, site: &CallSite<'a, '_>) {
        let request = Request::Unreadable("the parameters are declared in a library");
        self.add_generated_lookup(index, request, Type::UNRESOLVED, None, site);
    }

    /// Records each parameter: at the call that stands for it, or with no call at the parameter itself.
    pub(super) fn inject_parameters(
        &mut self,
        index: DefinitionIndex,
        callee: &Callee<'a>,
        site: Option<&CallSite<'a, '_>>,
    ) {
        let mut injected = 0;
        let expected =
            callee.symbol.outermost().has(Modifiers::ACTUAL).then(|| self.counterpart(&callee.symbol)).flatten();
        for (position, (ty, fills)) in self.parameters_of_callee(callee).into_iter().enumerate() {
            let has_default = |function: &Symbol| {
                function.declaration().parameters.get(position).is_some_and(|found| found.default.is_some())
            };
            let has_default = has_default(&callee.symbol) || expected.as_ref().is_some_and(has_default);
            let (request, qualifier) =
                self.injected_request(&callee.symbol, &callee.parameters()[position], &ty, has_default, &mut injected);
            match site {
                Some(site) => self.add_generated_lookup(index, request, ty, Some(fills), site).qualifier = qualifier,
                None => {
                    let consumer = Consumer::Definition(index);
                    self.drafts.lookups.push(LookupDraft {
                        consumer,
                        request,
                        ty,
                        qualifier,
                        place: fills.place,
                        parameter: Some(fills),
                        site: None,
                    });
                }
            }
        }
    }

    fn injected_request(
        &mut self,
        owner: &Symbol<'a>,
        parameter: &'a Parameter,
        ty: &Type<'a>,
        has_default: bool,
        injected: &mut i32,
    ) -> (Request<'a>, Qualifier) {
        let annotations = self.resolve_annotations(&parameter.annotations, owner);
        let qualifier = self.annotated_qualifier(&annotations);
        let is_mutable = parameter
            .declared_type
            .as_ref()
            .is_some_and(|written| owner.file().source.slice(written.span).starts_with("Mutable"));
        let wrapper = match ty.name().map(crate::Name::as_str) {
            Some("kotlin.Lazy") => Some("lazy"),
            Some("kotlin.collections.List") if !is_mutable => Some("list"),
            _ => None,
        };
        let element = wrapper.map(|wrapper| (wrapper, ty.argument(0).unwrap_or(Type::UNRESOLVED)));
        let wanted = element.as_ref().map_or(ty, |(_, element)| element);
        let is_provided = self.declaration_of(wanted).is_some_and(|class| {
            !class.declaration().annotations.is_empty() && self.annotations_of(&class).has("Provided")
        });
        let setup = &self.sources.project_of(owner.file()).koin;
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
        if !marks.is_empty() && self.uses_ksp(owner) {
            marks.push("ksp");
        }
        let position = annotations.has("InjectedParam").then_some(*injected);
        *injected += i32::from(position.is_some());
        let property = self.annotation_name(&annotations, "Property").filter(|_| !ty.is_nullable());
        (Request::Injected { marks, element, position, property }, qualifier)
    }
}
