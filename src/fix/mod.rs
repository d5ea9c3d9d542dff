//! Edits that fix a missing binding, each proven on the graph. See `docs/fixes.md`.

mod bind;
mod code;
mod define;
mod fault;
mod load;
mod names;
mod proof;
mod qualify;

use std::collections::BTreeMap;

use extractor::FileChange;
use fault::Fault;
use proof::{Judgement, Snapshot, Target};
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::generate::RewrittenFile;
use crate::verdict::{Finding, Fixable, Role, Verdict};

pub struct Fix {
    pub title: String,
    pub files: Vec<RewrittenFile>,
    /// Why it is unsafe, if it is.
    pub risk: Option<&'static str>,
}

/// What [`fix_all`] did to the analysis. No file is written.
#[derive(Default)]
pub struct Applied {
    /// The place and title of each fix.
    pub titles: Vec<String>,
    pub files: Vec<RewrittenFile>,
    /// The place, title and risk of each unsafe fix that was left out.
    pub withheld: Vec<String>,
}

impl Fix {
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
        analysis.update(fix.changes(|file| &file.after))?;
        let judgement = before.judge(analysis, &target);
        analysis.update(fix.changes(|file| &file.before))?;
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

/// Applies every safe fix to the analysis, and then the unsafe ones if they are wanted.
pub fn fix_all(analysis: &mut Analysis, with_unsafe: bool) -> anyhow::Result<Applied> {
    let (mut applied, mut files) = (Applied::default(), BTreeMap::<String, RewrittenFile>::new());
    // One fix can clear the way for another. Each leaves fewer lookups missing, so this ends.
    for takes_unsafe in [false, true].into_iter().filter(|&takes_unsafe| with_unsafe || !takes_unsafe) {
        while apply_round(analysis, takes_unsafe, &mut applied, &mut files)? {}
    }
    Ok(Applied { files: files.into_values().collect(), ..applied })
}

/// Tries each finding once. Tells whether any was fixed.
fn apply_round(
    analysis: &mut Analysis,
    takes_unsafe: bool,
    applied: &mut Applied,
    files: &mut BTreeMap<String, RewrittenFile>,
) -> anyhow::Result<bool> {
    let (mut verdict, mut tried, earlier) = (Verdict::of(analysis)?, FxHashSet::default(), applied.titles.len());
    applied.withheld.clear();
    while let Some(finding) = verdict.findings.iter().find(|finding| !tried.contains(&finding.fingerprint)) {
        tried.insert(finding.fingerprint.clone());
        let Some(fix) = propose(analysis, finding)?.into_iter().next() else { continue };
        let title = format!("{}:{}: {}", finding.location.file, finding.location.line, fix.title);
        if let Some(risk) = fix.risk.filter(|_| !takes_unsafe) {
            applied.withheld.push(format!("{title} ({risk})"));
            continue;
        }

        analysis.update(fix.changes(|file| &file.after))?;
        applied.titles.push(title);
        for file in fix.files {
            let before = files.remove(&file.path).map_or(file.before, |earlier| earlier.before);
            files.insert(file.path.clone(), RewrittenFile { before, path: file.path, after: file.after });
        }
        verdict = Verdict::of(analysis)?;
    }
    Ok(applied.titles.len() > earlier)
}
