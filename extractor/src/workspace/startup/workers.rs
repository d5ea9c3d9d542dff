//! The workers that code hands to WorkManager, and that WorkManager cannot build by itself.

use kotlin::semantics::{Symbol, written_name};
use kotlin::syntax::{DeclarationKind, Modifiers, Parameter};

use crate::usages::{Usages, mentions_in};

const PARAMETERS: &str = "WorkerParameters";
/// What makes a request for work from a worker's class.
const REQUESTS: &[&str] =
    &["OneTimeWorkRequestBuilder", "PeriodicWorkRequestBuilder", "OneTimeWorkRequest", "PeriodicWorkRequest"];

pub(super) struct EnqueuedWorker<'a> {
    pub class: Symbol<'a>,
    /// A declaration that names the class and makes a request.
    pub requester: Symbol<'a>,
}

pub(super) fn enqueued_workers<'a>(usages: &mut Usages<'a>) -> Vec<EnqueuedWorker<'a>> {
    let mentions = usages.files_with(&[PARAMETERS]).into_iter().flat_map(|file| mentions_in(file, &[PARAMETERS]));
    let constructors = mentions.map(|usage| usage.user).filter(|user| user.kind() == DeclarationKind::Constructor);
    let mut found = Vec::new();
    for class in constructors.filter_map(|constructor| constructor.parent().cloned()).filter(needs_factory) {
        let users = usages.of(&class).into_iter().map(|usage| usage.user);
        let requesters = users.filter(|user| !user.is_class() && requests(user, &class));
        found.extend(requesters.map(|requester| EnqueuedWorker { class: class.clone(), requester }));
    }
    found
}

/// WorkManager looks for a constructor that takes a `Context` and the `WorkerParameters`, and nothing else.
fn needs_factory(class: &Symbol) -> bool {
    let is_plain = |constructor: &Symbol| {
        let declaration = constructor.declaration();
        let mut annotations = declaration.annotations.iter().filter_map(|annotation| annotation.path.last());
        let has_overloads = annotations.any(|name| name.as_str() == "JvmOverloads");
        let is_parameters = |it: &Parameter| it.declared_type.as_ref().is_some_and(|it| written_name(it) == PARAMETERS);
        matches!(&declaration.parameters[..], [_, second, rest @ ..]
            if is_parameters(second) && rest.iter().all(|it| has_overloads && it.default.is_some()))
    };
    let mut constructors = class.members().filter(|member| member.kind() == DeclarationKind::Constructor);
    !class.has(Modifiers::ABSTRACT)
        && !class.declaration().supertypes.is_empty()
        && !constructors.any(|constructor| is_plain(&constructor))
}

/// `OneTimeWorkRequestBuilder<Upload>()` or `OneTimeWorkRequest.Builder(Upload::class.java)`.
fn requests(user: &Symbol, class: &Symbol) -> bool {
    let words: Vec<_> = user.file().source.words(user.declaration().span).collect();
    words
        .split(|word| REQUESTS.contains(word))
        .skip(1)
        .any(|after| after.iter().find(|word| !matches!(**word, "Builder" | "from")) == Some(&class.name().as_str()))
}
