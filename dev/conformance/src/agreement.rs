//! When a verdict agrees with what real Koin did.

use crate::koinlint::{Finding, Severity, Verdict};
use crate::run::{Fault, FaultKind, Outcome};

pub struct Comparison {
    pub name: String,
    pub outcome: Outcome,
    pub disagreements: Vec<String>,
}

/// Each exception that has no finding, and each finding that predicts an exception that did not happen.
pub fn disagreements(outcome: &Outcome, verdict: &Verdict) -> Vec<String> {
    compare(outcome, verdict, predicts_exception)
}

/// The same for a program that ran in every arm of its conditions, where a warning of a crash must come true as well.
pub fn disagreements_in_all_arms(outcome: &Outcome, verdict: &Verdict) -> Vec<String> {
    compare(outcome, verdict, |finding| predicts_exception(finding) || predicts_failure_in_some_arm(finding))
}

fn compare(outcome: &Outcome, verdict: &Verdict, must_come_true: fn(&Finding) -> bool) -> Vec<String> {
    let missed = outcome.thrown.iter().filter(|fault| !verdict.findings.iter().any(|finding| explains(finding, fault)));
    let confirmed =
        |finding: &Finding| outcome.thrown.iter().chain(&outcome.swept).any(|fault| explains(finding, fault));
    let invented = verdict.findings.iter().filter(|finding| must_come_true(finding) && !confirmed(finding));
    let missed = missed.map(|fault| format!("missed: {:?} {} {}", fault.kind, fault.subject, fault.qualifier));
    let invented =
        invented.map(|finding| format!("false {}: line {}: {}", finding.check, finding.line, finding.message));
    missed.chain(invented).collect()
}

fn predicts_exception(finding: &Finding) -> bool {
    finding.severity == Severity::Error || finding.check == "missing-property"
}

fn predicts_failure_in_some_arm(finding: &Finding) -> bool {
    let checks = ["conditional-binding", "null-definition", "not-started", "started-twice"];
    checks.contains(&finding.check.as_str()) || finding.message.starts_with("if this passes null")
}

fn explains(finding: &Finding, fault: &Fault) -> bool {
    let is_error = finding.severity == Severity::Error;
    let class = finding.class.as_deref().unwrap_or_default();
    let same_class = fault.subject.split(' ').any(|subject| kotlin_name(subject) == class);
    let same_key = same_class && finding.qualifier.as_deref().unwrap_or_default() == fault.qualifier;
    match (fault.kind, finding.check.as_str()) {
        (FaultKind::Missing, "missing-binding" | "scope-mismatch") => is_error && same_key,
        (FaultKind::Missing, "conditional-binding") => same_key,
        (FaultKind::Missing, "null-definition") => same_key && !finding.message.contains("singleton"),
        (FaultKind::NullSingle, "null-definition") => finding.message.contains("singleton"),
        (FaultKind::NotStarted, "not-started")
        | (FaultKind::StartedTwice, "started-twice")
        | (FaultKind::NoScope, "missing-scope") => true,
        // A null that is read by its position, or a module that is included before it is initialized.
        (FaultKind::NullPointer, "parameter-mismatch" | "not-started") => is_error,
        // The absence is only a warning inside a definition that the program never requests, but the driver does.
        (FaultKind::Parameter, "parameter-mismatch") => {
            same_class && (is_error || finding.message.ends_with("none is passed"))
        }
        (FaultKind::Override, "overridden-definition") => is_error && same_class,
        (FaultKind::Cycle, "dependency-cycle") => is_error && names_a_member(finding, &fault.subject),
        (FaultKind::Property, "missing-property") => finding.message.contains(&fault.subject),
        (FaultKind::Cast, "parameter-mismatch" | "invalid-binding" | "generic-collision") => true,
        // A fixture that gets the wrong instance says so with `check`.
        (
            FaultKind::Other,
            "overridden-definition"
            | "generic-collision"
            | "bypassed-definition"
            | "parameter-mismatch"
            | "ignored-parameters",
        ) => fault.subject.contains("wrong instance"),
        _ => false,
    }
}

/// An overflow in a `main` does not tell its classes.
fn names_a_member(finding: &Finding, members: &str) -> bool {
    let steps = finding.related.iter().map(|related| &related.message).chain([&finding.message]);
    let words: Vec<_> = steps.flat_map(|step| step.split(|letter: char| !letter.is_alphanumeric())).collect();
    members.is_empty() || members.split(' ').any(|member| words.contains(&member.rsplit('.').next().unwrap_or(member)))
}

fn kotlin_name(jvm_class: &str) -> String {
    match jvm_class {
        "java.lang.Integer" | "int" => "kotlin.Int".into(),
        "java.util.List" => "kotlin.collections.List".into(),
        "java.lang.String" | "java.lang.Long" | "java.lang.Boolean" | "java.lang.Double" => {
            jvm_class.replace("java.lang", "kotlin")
        }
        _ => jvm_class.replace('$', "."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn missing(class: &str) -> Outcome {
        let fault = Fault { kind: FaultKind::Missing, subject: class.into(), qualifier: String::new() };
        Outcome { thrown: vec![fault], ..Outcome::default() }
    }

    fn reporting(class: &str, severity: Severity) -> Verdict {
        let (check, class) = ("missing-binding".into(), Some(class.into()));
        let finding = Finding {
            check,
            severity,
            message: String::new(),
            class,
            qualifier: None,
            file: String::new(),
            line: 1,
            related: Vec::new(),
        };
        Verdict { findings: vec![finding], unknown: Vec::new() }
    }

    #[test]
    fn an_error_of_the_same_class_agrees() {
        assert!(disagreements(&missing("shop.Cart$Line"), &reporting("shop.Cart.Line", Severity::Error)).is_empty());
    }

    #[test]
    fn an_error_of_another_class_is_both_a_miss_and_a_false_alarm() {
        assert_eq!(disagreements(&missing("shop.Cart"), &reporting("shop.Till", Severity::Error)).len(), 2);
    }

    #[test]
    fn a_conditional_binding_must_fail_in_some_arm_and_for_its_key() {
        let mut verdict = reporting("shop.Cart", Severity::Warning);
        verdict.findings[0].check = "conditional-binding".into();

        assert!(disagreements_in_all_arms(&missing("shop.Cart"), &verdict).is_empty());
        assert_eq!(disagreements_in_all_arms(&missing("shop.Till"), &verdict).len(), 2);
        assert_eq!(disagreements_in_all_arms(&Outcome::default(), &verdict).len(), 1);
        assert!(disagreements(&Outcome::default(), &verdict).is_empty());
    }

    #[test]
    fn a_warning_does_not_explain_a_crash() {
        assert_eq!(disagreements(&missing("shop.Cart"), &reporting("shop.Cart", Severity::Warning)).len(), 1);
    }
}
