//! Remedies that are clearly right, each proven by checking again. See `docs/fixes.md`.

mod remedies;

use std::collections::BTreeMap;

use extractor::FileChange;
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::generate::RewrittenFile;
use crate::verdict::{Finding, Verdict};

pub struct Fix {
    pub title: String,
    pub files: Vec<RewrittenFile>,
}

impl Fix {
    fn changes(&self, text: impl Fn(&RewrittenFile) -> &String) -> Vec<FileChange> {
        self.files.iter().map(|file| FileChange { path: file.path.clone(), text: Some(text(file).clone()) }).collect()
    }
}

/// The proven fix for a finding, if it has one. The analysis is left as it was.
pub fn propose(analysis: &mut Analysis, verdict: &Verdict, finding: &Finding) -> anyhow::Result<Option<Fix>> {
    let Some((fix, _)) = attempt(analysis, verdict, finding)? else { return Ok(None) };
    analysis.update(fix.changes(|file| &file.before))?;
    Ok(Some(fix))
}

/// Applies every proven fix to the analysis, and to no file. Gives what each was, and what they add up to.
pub fn fix_all(analysis: &mut Analysis) -> anyhow::Result<(Vec<String>, Vec<RewrittenFile>)> {
    let (mut titles, mut files) = (Vec::new(), BTreeMap::<String, RewrittenFile>::new());
    let (mut verdict, mut tried) = (Verdict::of(analysis)?, FxHashSet::default());
    while let Some(finding) = verdict.findings.iter().find(|finding| !tried.contains(&finding.fingerprint)).cloned() {
        tried.insert(finding.fingerprint.clone());
        let Some((fix, after)) = attempt(analysis, &verdict, &finding)? else { continue };
        titles.push(format!("{}:{}: {}", finding.location.file, finding.location.line, fix.title));
        for file in fix.files {
            let before = files.remove(&file.path).map_or(file.before, |earlier| earlier.before);
            files.insert(file.path.clone(), RewrittenFile { before, path: file.path, after: file.after });
        }
        // What this mended may have stood in the way of another fix. Each leaves fewer findings, so this ends.
        (verdict, tried) = (after, FxHashSet::default());
    }
    Ok((titles, files.into_values().collect()))
}

/// Leaves a fix applied to the analysis if it is proven, and gives the verdict with it.
fn attempt(analysis: &mut Analysis, before: &Verdict, finding: &Finding) -> anyhow::Result<Option<(Fix, Verdict)>> {
    let Some(fix) = remedies::for_finding(analysis, finding) else { return Ok(None) };
    analysis.update(fix.changes(|file| &file.after))?;
    if let Some(after) = Verdict::of(analysis).ok().filter(|after| is_better(before, after, finding)) {
        return Ok(Some((fix, after)));
    }
    analysis.update(fix.changes(|file| &file.before))?;
    Ok(None)
}

/// The fault is gone, no other is new or has spread, and nothing has slipped out of sight.
fn is_better(before: &Verdict, after: &Verdict, mended: &Finding) -> bool {
    let is_old = |finding: &Finding| {
        let mut twins = before.findings.iter().filter(|old| old.fingerprint == finding.fingerprint);
        finding.fingerprint != mended.fingerprint
            && twins.any(|old| {
                old.severity >= finding.severity && finding.applications.iter().all(|it| old.applications.contains(it))
            })
    };
    after.findings.len() < before.findings.len()
        && after.findings.iter().all(is_old)
        && after.summary.missing < before.summary.missing
        && after.summary.unknown <= before.summary.unknown
}
