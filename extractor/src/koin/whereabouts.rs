//! Facts that only custom checks and queries read. They are stated only under [`crate::Options::details`].

use crate::link::{Linker, Type};
use crate::{FileId, Name, fact};

impl<'a> Linker<'a> {
    /// States the file of everything that has a place.
    pub(super) fn write_whereabouts(&mut self) {
        // Facts here alone would make a unit of a file that says nothing.
        if !self.sources.traits.details || self.drafts.facts.is_empty() {
            return;
        }
        let mut placed: Vec<_> = self.drafts.descriptions.iter().map(|it| (it.place.file, it.id)).collect();
        placed.sort_unstable();
        for things in placed.chunk_by(|a, b| a.0 == b.0) {
            let path = self.describe_file(things[0].0);
            self.drafts.facts.extend(things.iter().map(|&(_, id)| fact!(WrittenIn, id, path)));
        }
    }

    /// States the file and the annotations of a class of the repository.
    pub(super) fn describe_class(&mut self, ty: &Type<'a>) {
        let (Some(class), Some(name), true) = (ty.symbol(), ty.name(), self.sources.traits.details) else { return };
        let path = self.describe_file(class.file().id);
        self.drafts.facts.push(fact!(WrittenIn, name, path));
        let env = self.header_env(class);
        for annotation in &class.declaration().annotations {
            let annotation = self.annotation_class(annotation, &env).name();
            self.drafts.facts.extend(annotation.map(|annotation| fact!(ClassAnnotation, name, annotation)));
        }
    }

    fn describe_file(&mut self, id: FileId) -> Name {
        let file = self.sources.file(id);
        let path = Name::new(&file.path);
        if let Some(set) = file.source_set.map(|set| &self.sources.layout.source_sets[set.0 as usize]) {
            let project = self.sources.project(set.project).name;
            self.drafts.facts.push(fact!(SourceFile, path, project, set.name, file.source.package));
        }
        path
    }
}
