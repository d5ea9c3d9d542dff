//! Which findings are new, and which are fixed.

use super::matching::Pairing;
use super::snapshot::Snapshot;
use crate::verdict::{Finding, readable_key};

/// The new findings, and the fixed ones.
pub(super) fn compare(base: &Snapshot, head: &Snapshot) -> (Vec<Finding>, Vec<Finding>) {
    let (old, new) = (&base.verdict.findings, &head.verdict.findings);
    let mut pairing = Pairing::new(old.len(), new.len());
    pairing.pair_by(|it| &old[it].fingerprint, |it| &new[it].fingerprint);
    // A fingerprint changes when its code moves to another package, source set or project.
    pairing.pair_by(|it| wording(&old[it]), |it| wording(&new[it]));

    let has_grown = |old: &Finding, new: &Finding| {
        let is_further = |name: &String| !old.applications.contains(name) && base.graphs.contains_key(name.as_str());
        new.severity > old.severity || new.applications.iter().any(is_further)
    };
    let is_new = |&it: &usize| {
        head.is_shown[it] && pairing.predecessors[it].is_none_or(|known| has_grown(&old[known], &new[it]))
    };
    let is_fixed = |&it: &usize| base.is_shown[it] && pairing.successors[it].is_none();
    let came = (0..new.len()).filter(is_new).map(|it| new[it].clone());
    (came.collect(), (0..old.len()).filter(is_fixed).map(|it| old[it].clone()).collect())
}

/// What a finding says, and of whom.
fn wording(finding: &Finding) -> impl Eq + std::hash::Hash {
    let consumer = finding.chain.as_ref().and_then(|chain| chain.names.iter().nth_back(1));
    let label = finding.label.as_ref().filter(|_| finding.type_name.is_some());
    (&finding.check, &finding.message, finding.type_name.as_deref().map(readable_key), label, consumer)
}
