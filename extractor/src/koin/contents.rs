//! What a definition's code gives, as far as that tells two definitions apart or can be null.

use std::hash::{Hash, Hasher};

use kotlin::eval::CallSite;
use kotlin::semantics::{Binding, Content, Purpose, Type, Value};
use kotlin::syntax::{DeclarationKind, Expr, ExprKind};
use rustc_hash::FxHasher;

use super::domain::Extractor;
use super::drafts::DefinitionDraft;
use crate::{Name, fact};

/// Two definitions with equal hashes make the same object.
#[derive(Clone, Copy)]
pub(super) struct CodeHash {
    pub code: i32,
    /// Of the parameters and local variables that the code uses.
    pub captured: i32,
}

pub(super) fn hash_code<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> CodeHash {
    let (mut code, mut captured) = (FxHasher::default(), FxHasher::default());
    let frame = site.env.frame();
    let tokens = site.arguments.iter().flat_map(|argument| site.env.file().source.tokens(argument.value.span));
    let locals = site.env.levels().filter_map(|level| match level.binding() {
        Binding::Local(name, value) => Some((name.as_str(), value)),
        _ => None,
    });
    let locals: Vec<_> = locals.collect();
    for (_, token) in tokens {
        token.hash(&mut code);
        let Some((_, local)) = locals.iter().find(|(name, _)| *name == token) else { continue };
        let value = local.borrow().clone();
        let value = if frame.purpose == Purpose::Run { cx.force(&value) } else { value };
        match (constant_text(&value), &frame.called_from) {
            (Some(text), _) => text.hash(&mut captured),
            _ if let Content::Closure(closure) = &value.content => {
                closure.env.file().source.token_hash(closure.span).hash(&mut captured)
            }
            // Calls that are written alike are taken to pass the same values.
            (None, Some(call)) => call.env.file().source.tokens(call.span).for_each(|it| it.1.hash(&mut captured)),
            (None, None) => {}
        }
    }
    // A wrapper's code is the same for all its calls, and their arguments and type arguments make the difference.
    if let Some(call) = &frame.stand_in {
        call.env.file().source.tokens(call.span).for_each(|it| it.1.hash(&mut captured));
        for level in site.env.levels() {
            if let Binding::TypeArgument(_, ty) = level.binding() {
                ty.name().map(Name::as_str).hash(&mut captured);
            }
        }
    }
    CodeHash { code: code.finish() as i32, captured: captured.finish() as i32 }
}

pub(super) fn write(cx: &mut Extractor, draft: &DefinitionDraft, definition: Name) {
    let sources = cx.domain.sources;
    let source_set =
        sources.file(draft.place.file).source_set.map(|set| sources.layout.source_sets[set.0 as usize].name);
    let class = draft.builds.as_ref().and_then(Type::symbol);
    let is_nullable_function = draft.stem.is_some() && draft.kind == "single" && draft.ty.is_nullable();
    let facts = [
        (
            source_set.is_some_and(|set| !matches!(set.as_str(), "main" | "commonMain")),
            fact!(PlatformDefinition { definition }),
        ),
        (class.is_some_and(|class| class.kind() == DeclarationKind::Object), fact!(GivesObject { definition })),
        (draft.may_give_null || is_nullable_function, fact!(MayGiveNull { definition })),
    ];
    cx.domain.facts.extend(facts.into_iter().filter_map(|(holds, fact)| holds.then_some(fact)));
    let code = draft.code.map(|CodeHash { code, captured }| fact!(DefinitionCode { definition, code, captured }));
    cx.domain.facts.extend(code);
}

/// The text of a string, a number, a Boolean, a qualifier, an `object` or an enum entry.
pub(super) fn constant_text(value: &Value) -> Option<String> {
    match &value.content {
        Content::Text(text) => Some(text.to_string()),
        Content::Domain(value) => value.text().map(|text| text.to_string()),
        Content::Boolean(known) => Some(known.to_string()),
        Content::Object(object)
            if matches!(object.class.kind(), DeclarationKind::Object | DeclarationKind::EnumEntry) =>
        {
            Some(object.class.name().to_string())
        }
        _ => None,
    }
}

/// Whether a lambda's result is `null` in some arm, or a safe call if those count.
pub(super) fn may_end_in_null(body: &Value, safe_calls: bool) -> bool {
    fn ends_in_null(expression: &Expr, safe_calls: bool) -> bool {
        let may_be_null = |inner: &Expr| ends_in_null(inner, safe_calls);
        match &expression.kind {
            ExprKind::Null => true,
            ExprKind::Call(call) => call.is_safe && safe_calls,
            ExprKind::Block(statements) => statements.last().is_some_and(may_be_null),
            ExprKind::Choice(choice) => choice.arms.iter().any(|arm| may_be_null(&arm.body)),
            ExprKind::Try { body, catches, .. } => may_be_null(body) || catches.iter().any(|it| may_be_null(&it.body)),
            _ => false,
        }
    }
    matches!(&body.content, Content::Closure(closure) if closure.lambda.statements.last().is_some_and(|last| ends_in_null(last, safe_calls)))
}
