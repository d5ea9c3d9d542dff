//! Which declarations new code may name. That is stricter than resolving the names of code that already compiles.

use kotlin::index::{Codebase, Visibility};
use kotlin::syntax::{Declaration, Modifiers};

use super::Workspace;
use crate::koin::Relevant;
use crate::{FileId, Name};

pub struct Declared<'a> {
    pub file: FileId,
    /// From the top-level declaration to the one that is meant.
    pub nesting: Vec<&'a Declaration>,
}

impl<'a> Declared<'a> {
    pub fn declaration(&self) -> &'a Declaration {
        self.nesting[self.nesting.len() - 1]
    }

    pub fn visibility(&self) -> Visibility {
        Visibility::of(self.nesting.iter().map(|part| part.modifiers))
    }

    /// A private member is seen in its class only, and a public inline function sees nothing that is not public.
    fn is_open_to(&self, enclosing: &[&Declaration]) -> bool {
        let is_private = |member: &Declaration| Visibility::of([member.modifiers]) == Visibility::Private;
        let is_inside = |class: &Declaration| enclosing.iter().any(|it| std::ptr::eq(*it, class));
        let is_public_inline = enclosing.iter().any(|it| it.modifiers.contains(Modifiers::INLINE))
            && Visibility::of(enclosing.iter().map(|it| it.modifiers)) == Visibility::Public;
        self.nesting.array_windows().all(|[class, member]| !is_private(member) || is_inside(class))
            && (!is_public_inline || self.visibility() == Visibility::Public)
    }
}

impl Workspace {
    /// The repository's declarations with a qualified name, in any source set. A companion's name may be left out.
    pub fn declarations(&self, qualified: &str) -> Vec<Declared<'_>> {
        let parts: Vec<_> = qualified.split('.').collect();
        let mut found = Vec::new();
        for at in 0..parts.len() {
            let top_level = self.sources.index.declarations(Name::new(&parts[..at].join(".")), Name::new(parts[at]));
            for (file, outline) in top_level.filter(|(file, _)| self.is_own(file.id)) {
                let outermost = vec![file.source.declaration(&file.source.outlines()[outline])];
                let nesting = parts[at + 1..].iter().copied().try_fold(outermost, with_member);
                found.extend(nesting.map(|nesting| Declared { file: file.id, nesting }));
            }
        }
        found
    }

    /// The top-level declarations of the files that use Koin.
    pub fn koin_declarations(&self) -> impl Iterator<Item = &Declaration> {
        let sources =
            self.sources.production_files().filter(|file| file.relevance().is_some()).map(|file| &file.source);
        sources.flat_map(|source| source.outlines().iter().map(|outline| source.declaration(outline)))
    }

    /// The declaration, if code in a file, inside these declarations, can name it in every compilation of the file.
    pub fn visible(&self, qualified: &str, from: FileId, enclosing: &[&Declaration]) -> Option<Declared<'_>> {
        let (sources, user) = (&self.sources, self.sources.file(from));
        let (own, user_set) = (sources.home_of(user), user.source_set?);
        let mut found = self.declarations(qualified);
        found.retain(|declared| {
            let (file, home) = (sources.file(declared.file), sources.home_of(sources.file(declared.file)));
            // Common code does not see a platform's, even where there is one target. Android's `main` sees a variant's.
            let [user_name, home_name] = [own.source_set_name, home.source_set_name].map(Name::as_str);
            (user_name != "commonMain" || home_name == "commonMain" || !home_name.ends_with("Main"))
                && home.project.is_some_and(|project| own.sees.contains(&project))
                && declared.visibility().reaches(sources, file, user)
                && declared.is_open_to(enclosing)
        });
        let homes: Vec<_> = found.iter().filter_map(|declared| sources.file(declared.file).source_set).collect();
        let mut views = self.views.iter().filter(|view| view.sees(user_set));
        found.into_iter().next().filter(|_| views.all(|view| homes.iter().any(|&home| view.sees(home))))
    }
}

fn with_member<'a>(mut nesting: Vec<&'a Declaration>, name: &str) -> Option<Vec<&'a Declaration>> {
    let members = &nesting.last()?.members;
    let named = members.iter().find(|member| member.name.as_str() == name);
    nesting.push(named.or_else(|| members.iter().find(|it| it.modifiers.contains(Modifiers::COMPANION)))?);
    if named.is_some() { Some(nesting) } else { with_member(nesting, name) }
}
