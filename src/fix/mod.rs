//! Edits that fix a missing binding, each proven on the graph. See `docs/fixes.md`.

mod batch;
mod bind;
mod code;
mod define;
mod fault;
mod load;
mod names;
mod proof;
mod qualify;

pub use batch::{Applied, fix_all};
use extractor::FileChange;
use fault::Fault;
use proof::{Judgement, Snapshot, Target};

use crate::analysis::Analysis;
use crate::generate::RewrittenFile;
use crate::verdict::{Finding, Fixable, Role};

pub struct Fix {
    pub title: String,
    pub files: Vec<RewrittenFile>,
    /// Why it is unsafe, if it is.
    pub risk: Option<&'static str>,
}

impl Fix {
    /// Leaves the analysis as it was.
    fn try_out(&self, analysis: &mut Analysis, before: &Snapshot, target: &Target) -> anyhow::Result<Judgement> {
        analysis.update(self.changes(|file| &file.after))?;
        let judgement = before.judge(analysis, target);
        analysis.update(self.changes(|file| &file.before))?;
        Ok(judgement)
    }

    fn changes(&self, text: impl Fn(&RewrittenFile) -> &String) -> Vec<FileChange> {
        self.files.iter().map(|file| FileChange { path: file.path.clone(), text: Some(text(file).clone()) }).collect()
    }
}

/// The proven fixes for a finding, the safe ones first. The analysis is left as it was.
pub fn propose(analysis: &mut Analysis, finding: &Finding) -> anyhow::Result<Vec<Fix>> {
    let Some(fault) = Fault::of(analysis, finding) else { return Ok(Vec::new()) };
    let (target, candidates) = (Target::of(&fault), fault.candidates());
    if candidates.is_empty() {
        return Ok(candidates);
    }

    proof::derive_evidence(analysis)?;
    let before = Snapshot::of(analysis);
    let mut proven = Vec::new();
    for fix in candidates {
        let judgement = fix.try_out(analysis, &before, &target)?;
        match judgement {
            Judgement::Wrong => {}
            Judgement::Unsafe(risk) => proven.push(Fix { risk: fix.risk.or(Some(risk)), ..fix }),
            Judgement::Safe => proven.push(fix),
        }
    }
    proven.sort_by_key(|fix| fix.risk.is_some());
    Ok(proven)
}

/// Each proof analyses two edits, so a long list of findings is not tried to its end.
pub fn count(analysis: &mut Analysis, findings: &[Finding]) -> anyhow::Result<Fixable> {
    const TRIED: usize = 8;
    let cause =
        |finding: &Finding| finding.related.iter().find(|it| it.role == Role::Cause).map(|it| it.location.clone());
    let (mut fixable, mut tried, work) = (Fixable::default(), 0, analysis.work.clone());
    let mut left: Vec<_> = findings.iter().rev().collect();
    while let Some(finding) = left.pop() {
        if Fault::of(analysis, finding).is_none_or(|fault| fault.candidates().is_empty()) {
            continue;
        }
        tried += 1;
        if tried > TRIED {
            fixable.is_partial = true;
            break;
        }
        let Some(fix) = propose(analysis, finding)?.into_iter().next() else { continue };
        // The findings with the same cause go with this one, whichever of them has the fix.
        let is_sibling = |other: &Finding| cause(finding).is_some() && cause(other) == cause(finding);
        left.retain(|other| !is_sibling(other));
        let fixed = findings.iter().filter(|other| is_sibling(other)).count().max(1);
        *if fix.risk.is_none() { &mut fixable.safely } else { &mut fixable.unsafely } += fixed;
    }
    analysis.work = work;
    Ok(fixable)
}
