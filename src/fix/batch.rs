//! Applies all fixes. Each proof analyses the edit, so where there are many, they are proven together.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::fault::{Fault, Remedy};
use super::proof::{self, Judgement, Snapshot, Target};
use super::{Fix, propose};
use crate::analysis::Analysis;
use crate::generate::RewrittenFile;
use crate::verdict::{Finding, Verdict};

/// Fewer fixes are proven one by one, since one may make another needless.
const SMALLEST_BATCH: usize = 16;

/// What [`fix_all`] did to the analysis. No file is written.
#[derive(Default)]
pub struct Applied {
    /// The place and title of each fix.
    pub titles: Vec<String>,
    /// By path.
    pub files: BTreeMap<String, RewrittenFile>,
    /// The place, title and risk of each unsafe fix that was left out.
    pub withheld: Vec<String>,
}

/// A proven fix, and the findings that it is for, each with the fix's title.
struct Batch<'a> {
    fix: Fix,
    members: Vec<(&'a Finding, String)>,
}

/// Applies every safe fix to the analysis, and then the unsafe ones if they are wanted.
pub fn fix_all(analysis: &mut Analysis, with_unsafe: bool) -> anyhow::Result<Applied> {
    let mut applied = Applied::default();
    // One fix can clear the way for another. Each leaves fewer lookups missing, so this ends.
    for takes_unsafe in [false, true].into_iter().filter(|&takes_unsafe| with_unsafe || !takes_unsafe) {
        while applied.round(analysis, takes_unsafe)? {}
    }
    Ok(applied)
}

impl Applied {
    /// Tries each finding once. Tells whether any was fixed.
    fn round(&mut self, analysis: &mut Analysis, takes_unsafe: bool) -> anyhow::Result<bool> {
        let (mut verdict, mut tried, earlier) = (Verdict::of(analysis)?, FxHashSet::default(), self.titles.len());
        let mut size = verdict.findings.len();
        self.withheld.clear();
        loop {
            let untried: Vec<_> = verdict.findings.iter().filter(|it| !tried.contains(&it.fingerprint)).collect();
            let Some(&first) = untried.first() else { return Ok(self.titles.len() > earlier) };
            let batch = match largest_batch(analysis, &untried, &mut size)? {
                Some(batch) => Some(batch),
                None => {
                    tried.insert(first.fingerprint.clone());
                    let fix = propose(analysis, first)?.into_iter().next();
                    fix.map(|fix| Batch { members: vec![(first, fix.title.clone())], fix })
                }
            };
            let Some(Batch { fix, members }) = batch else { continue };
            tried.extend(members.iter().map(|(finding, _)| finding.fingerprint.clone()));

            let titles =
                members.iter().map(|(it, title)| format!("{}:{}: {title}", it.location.file, it.location.line));
            if let Some(risk) = fix.risk.filter(|_| !takes_unsafe) {
                self.withheld.extend(titles.map(|title| format!("{title} ({risk})")));
                continue;
            }
            self.titles.extend(titles);
            self.apply(analysis, fix)?;
            verdict = Verdict::of(analysis)?;
        }
    }

    fn apply(&mut self, analysis: &mut Analysis, fix: Fix) -> anyhow::Result<()> {
        analysis.update(fix.changes(|file| &file.after))?;
        for file in fix.files {
            let before = self.files.remove(&file.path).map_or(file.before, |earlier| earlier.before);
            self.files.insert(file.path.clone(), RewrittenFile { before, path: file.path, after: file.after });
        }
        Ok(())
    }
}

/// Halves `size` until the fixes of that many findings hold together, and then doubles it for the next batch.
fn largest_batch<'a>(
    analysis: &mut Analysis,
    findings: &[&'a Finding],
    size: &mut usize,
) -> anyhow::Result<Option<Batch<'a>>> {
    *size = (*size).max(SMALLEST_BATCH).min(findings.len());
    while *size >= SMALLEST_BATCH {
        if let Some(batch) = prove_together(analysis, &findings[..*size])? {
            *size *= 2;
            return Ok(Some(batch));
        }
        *size /= 2;
    }
    Ok(None)
}

/// The best remedy of each finding, for those with the same risk as the first.
fn prove_together<'a>(analysis: &mut Analysis, findings: &[&'a Finding]) -> anyhow::Result<Option<Batch<'a>>> {
    let (mut members, mut target, mut all) = (Vec::new(), Target::default(), None::<Remedy>);
    let (mut keys, mut edits) = (FxHashSet::default(), FxHashSet::default());
    for &finding in findings {
        let Some(fault) = Fault::of(analysis, finding).filter(|fault| keys.insert(fault.key)) else { continue };
        let Some(remedy) = fault.remedies().into_iter().next() else { continue };
        let all = all.get_or_insert(Remedy { title: String::new(), edits: Vec::new(), choice: remedy.choice });
        if remedy.choice == all.choice && remedy.edits.iter().all(|edit| edits.insert(edit.clone())) {
            all.edits.extend(remedy.edits);
            target.add(&Target::of(&fault));
            members.push((finding, remedy.title));
        }
    }
    let all = all.filter(|_| members.len() >= SMALLEST_BATCH / 2);
    let Some(fix) = all.and_then(|all| all.into_fix(analysis)) else { return Ok(None) };

    proof::derive_evidence(analysis)?;
    let before = Snapshot::of(analysis);
    Ok(match fix.try_out(analysis, &before, &target)? {
        Judgement::Safe => Some(Batch { fix, members }),
        Judgement::Unsafe(_) if fix.risk.is_some() => Some(Batch { fix, members }),
        Judgement::Unsafe(_) | Judgement::Wrong => None,
    })
}
