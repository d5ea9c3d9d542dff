//! An `if` or a `when` that the system property `arm` decides.

use super::Draft;

const FLAGS: [(&str, &str); 4] = [
    ("debug", r#"val debug = System.getProperty("arm") == "0""#),
    ("isDebug()", r#"fun isDebug() = System.getProperty("arm") == "0""#),
    ("!Settings.live", r#"object Settings { val live = System.getProperty("arm") != "0" }"#),
    ("level > 0", r#"val level = System.getProperty("arm").toInt()"#),
];
const STAGES: &str = r#"enum class Stage { TRIAL, STAGING, LIVE }
val stage = Stage.entries[System.getProperty("arm").toInt()]"#;

#[derive(Clone, Copy)]
pub enum Condition {
    If(&'static str),
    /// The last of its three arms has this label.
    When(&'static str),
}

/// For each arm of a condition, whether something is in it.
pub type Arms = Vec<bool>;

impl Draft<'_> {
    pub(super) fn condition(&mut self) -> Condition {
        if self.percent(40) {
            self.declare(STAGES);
            return Condition::When(self.pick(&["Stage.LIVE", "else"]));
        }
        let (test, declaration) = self.pick(&FLAGS);
        self.declare(declaration);
        Condition::If(test)
    }

    /// At least one arm, and sometimes all.
    pub(super) fn some_arms(&mut self, condition: Condition) -> Arms {
        let count = if matches!(condition, Condition::If(_)) { 2 } else { 3 };
        let certain = self.dice.usize(..count);
        (0..count).map(|arm| arm == certain || self.percent(25)).collect()
    }
}

impl Condition {
    /// An expression that is `inside` in these arms, and `outside` in the others.
    pub fn choose(self, arms: &Arms, inside: &str, outside: &str) -> String {
        let arm = |number: usize| if arms[number] { inside } else { outside };
        match self {
            Self::If(test) => format!("if ({test}) {} else {}", arm(0), arm(1)),
            Self::When(last) => {
                format!(
                    "when (stage) {{ Stage.TRIAL -> {}; Stage.STAGING -> {}; {last} -> {} }}",
                    arm(0),
                    arm(1),
                    arm(2)
                )
            }
        }
    }

    /// A statement that runs only in these arms.
    pub fn only_in(self, arms: &Arms, statement: &str) -> String {
        let text = self.choose(arms, &format!("{{ {statement} }}"), "{}");
        text.trim_end_matches(" else {}").into()
    }
}
