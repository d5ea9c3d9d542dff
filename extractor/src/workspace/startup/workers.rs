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
    let classes: Vec<_> = constructors.filter_map(|it| it.parent().cloned()).filter(needs_factory).collect();
    let makers = if classes.is_empty() { Vec::new() } else { request_makers(usages) };
    let mut found = Vec::new();
    for class in classes {
        let users = usages.of(&class).into_iter().map(|usage| usage.user);
        let requesters = users.filter(|user| !user.is_class() && requests(user, &class, &makers));
        found.extend(requesters.map(|requester| EnqueuedWorker { class: class.clone(), requester }));
    }
    found
}

/// WorkManager's own, and the functions of the repository that take a class and use one of those.
fn request_makers(usages: &mut Usages) -> Vec<&'static str> {
    let takes_class = |function: &Symbol| {
        let declaration = function.declaration();
        !declaration.type_parameters.is_empty()
            || declaration.input_types().any(|it| written_name(it).ends_with("Class"))
    };
    let users = usages.files_with(REQUESTS).into_iter().flat_map(|file| mentions_in(file, REQUESTS)).map(|it| it.user);
    users.filter(takes_class).map(|function| function.name().as_str()).chain(REQUESTS.iter().copied()).collect()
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
fn requests(user: &Symbol, class: &Symbol, makers: &[&str]) -> bool {
    let words: Vec<_> = user.file().source.words(user.declaration().span).collect();
    words
        .split(|word| makers.contains(word))
        .skip(1)
        .any(|after| after.iter().find(|word| !matches!(**word, "Builder" | "from")) == Some(&class.name().as_str()))
}
