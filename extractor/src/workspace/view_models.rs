//! The view models that code also gets from AndroidX, which builds them without Koin and keeps them in the same store.

use crate::usages::{Usages, mentions_in};
use crate::{Fact, Name, fact};

const PROVIDERS: &[&str] = &["ViewModelProvider", "ViewModelProviders", "viewModels", "activityViewModels"];

/// Those of some classes that a function or a property names beside one of AndroidX's providers.
pub(super) fn stored_view_models(classes: &[Name], mut usages: Usages) -> Vec<Fact> {
    if classes.is_empty() {
        return Vec::new();
    }
    let users = usages.files_with(PROVIDERS).into_iter().flat_map(|file| mentions_in(file, PROVIDERS));
    let users: Vec<_> = users.map(|usage| usage.user).filter(|user| !user.is_class()).collect();
    let is_stored = |class: &&Name| {
        let simple = class.simple_name();
        users.iter().any(|user| user.file().mentions(user.declaration().span, simple))
    };
    classes.iter().filter(is_stored).map(|&r#type| fact!(StoredViewModel { r#type })).collect()
}
