//! The facts that come straight from the build files: programs, unread projects and options.

use std::collections::BTreeSet;

use extractor::Name;
use extractor::build::{Layout, Program};

use super::Derivation;
use crate::rows::{self, TypedRow, file_id};

/// Makes the inputs of `rules/report/build.dl` agree with a layout. Tells whether any differed.
pub(super) fn update(layout: &Layout, derivation: &mut Derivation) -> bool {
    let project = |id: extractor::build::ProjectId| &layout.projects[id.0 as usize];
    let (mut programs, mut dependencies) = (Vec::new(), BTreeSet::new());
    for Program { project: owner, file, compilations } in &layout.programs {
        let (program, owner) = (file_id(file), project(*owner));
        for compilation in compilations.iter().filter(|_| !owner.supports_tests) {
            let compilation = &layout.compilations[compilation.0 as usize];
            programs.push(rows::Program { program, project: owner.name, variant: Name::new(&compilation.variant) });
            let sets = compilation.source_sets.iter().map(|set| &layout.source_sets[set.0 as usize]);
            dependencies.extend(sets.map(|set| (owner.name, project(set.project).name)));
        }
    }
    let dependencies = dependencies.into_iter().map(|(project, other)| rows::RunsWith { project, other });
    let unread = layout.unread_projects.iter().map(|unread| rows::UnreadProject {
        settings: file_id(&unread.included_by),
        project: project(unread.project).name,
        folder: Name::new(&project(unread.project).folder),
    });
    let options = layout.projects.iter().flat_map(|project| {
        let row = |(name, value): &(String, String)| rows::ProjectOption {
            project: project.name,
            name: Name::new(name),
            value: Name::new(value),
        };
        project.koin.options.iter().map(row)
    });
    replace(derivation, options)
        | replace(derivation, programs)
        | replace(derivation, dependencies)
        | replace(derivation, unread)
}

fn replace<R: TypedRow>(derivation: &mut Derivation, rows: impl IntoIterator<Item = R>) -> bool {
    let table = derivation.db().table::<R>();
    let (id, old) = (table.id(), table.iter().map(R::encode).collect::<BTreeSet<_>>());
    let new: BTreeSet<_> = rows.into_iter().map(R::encode).collect();
    old.difference(&new).for_each(|row| derivation.engine.remove(id, row));
    new.difference(&old).for_each(|row| derivation.engine.insert(id, row));
    old != new
}
