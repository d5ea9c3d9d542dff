//! Orders relations so that what a rule negates or aggregates is complete before the rule runs.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::components::strongly_connected;
use crate::ir::{Definition, Dependency, Reading, Stratum};
use crate::{Diagnostic, Relation, RelationId};

/// The strata, each after those that it reads.
pub fn stratify(relations: &[Relation], definitions: &[Definition], errors: &mut Vec<Diagnostic>) -> Vec<Stratum> {
    let reads: Vec<_> = definitions.iter().map(Definition::dependencies).collect();
    let mut strata = Vec::new();
    let successors = |id: RelationId| reads[id.index()].iter().map(|read| read.relation);
    strongly_connected((0..relations.len() as u32).map(RelationId), successors, |members| {
        let all = members.iter().flat_map(|&id| reads[id.index()].iter().map(move |&read| (id, read)));
        let inner: Vec<_> = all.filter(|(_, read)| members.contains(&read.relation)).collect();
        if let Some(&(reader, read)) = inner.iter().find(|(_, read)| read.reading != Reading::Positive) {
            errors.push(unstratifiable(relations, &shortest_loop(&reads, reader, read)));
        }
        strata.push(Stratum { relations: members.to_vec(), is_recursive: !inner.is_empty() });
    });
    strata
}

/// The readers and their reads on a loop that starts with `first`.
fn shortest_loop(reads: &[Vec<Dependency>], reader: RelationId, first: Dependency) -> Vec<(RelationId, Dependency)> {
    let mut reached_by = FxHashMap::from_iter([(first.relation, (reader, first))]);
    let mut queue = VecDeque::from([first.relation]);
    while let Some(id) = queue.pop_front() {
        for &read in &reads[id.index()] {
            reached_by.entry(read.relation).or_insert_with(|| {
                queue.push_back(read.relation);
                (id, read)
            });
        }
    }
    let before = |step: &(RelationId, Dependency)| (step.0 != reader).then(|| reached_by[&step.0]);
    let mut steps: Vec<_> = std::iter::successors(Some(reached_by[&reader]), before).collect();
    steps.reverse();
    steps
}

fn unstratifiable(relations: &[Relation], steps: &[(RelationId, Dependency)]) -> Diagnostic {
    let name = |id: RelationId| relations[id.index()].name.as_str();
    let (reader, first) = steps[0];
    let what = match first.reading {
        Reading::Positive | Reading::Negated => "negation",
        Reading::Aggregated => "aggregation",
        Reading::Operator => "an operator",
    };
    let path: Vec<_> = steps.iter().map(|(_, read)| name(read.relation)).collect();
    let message = format!("{what} through recursion: {} → {}", name(reader), path.join(" → "));
    let error = Diagnostic::error(first.span, message).with_help(format!(
        "`{}` must be complete first, so it cannot depend on `{}`",
        name(first.relation),
        name(reader)
    ));
    steps[1..].iter().fold(error, |error, (reader, read)| {
        error.with_label(read.span, format!("`{}` depends on `{}` here", name(*reader), name(read.relation)))
    })
}
