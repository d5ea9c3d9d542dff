//! Small programs that are judged by their `main`: how they start, what they load under a condition, and their nulls.
//!
//! One exception hides the next, so each has at most one mistake. `driver/Arms.kt` runs it once for each arm.

mod condition;
mod conditional;
mod nulls;
mod starts;

use fastrand::Rng;

use super::spelling::IMPORTS;

/// `Part0` is what may fail, and each later class needs the one before.
const PARTS: &str = "class Part0\nclass Part1(val need: Part0?)\nclass Part2(val need: Part1)";

struct Draft<'a> {
    dice: &'a mut Rng,
    declarations: Vec<String>,
    main: Vec<String>,
}

pub fn spell(package: &str, dice: &mut Rng) -> String {
    let mut draft = Draft { dice, declarations: Vec::new(), main: Vec::new() };
    match draft.dice.u8(..6) {
        0 | 1 => draft.starts(),
        2 | 3 => draft.conditional_binding(),
        4 => draft.null_definition(),
        _ => draft.null_parameter(),
    }

    let (declarations, main) = (draft.declarations.join("\n"), block(&draft.main));
    format!("package {package}\n\n{IMPORTS}import org.koin.mp.KoinPlatform\n\n{declarations}\n\nfun main() {main}\n")
}

impl Draft<'_> {
    fn percent(&mut self, chance: u8) -> bool {
        self.dice.u8(..100) < chance
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.dice.usize(..choices.len())].clone()
    }

    fn declare(&mut self, declaration: impl Into<String>) {
        let declaration = declaration.into();
        if !self.declarations.contains(&declaration) {
            self.declarations.push(declaration);
        }
    }

    fn definition(&mut self, body: &str) -> String {
        format!("{} {{ {body} }}", self.pick(&["single", "factory"]))
    }

    /// Declares `val name = module { … }`, with the statements in any order.
    fn module(&mut self, name: &str, mut statements: Vec<String>) {
        self.dice.shuffle(&mut statements);
        self.declare(format!("val {name} = module {}", block(&statements)));
    }
}

fn block(statements: &[String]) -> String {
    format!("{{\n{}}}", statements.iter().map(|statement| format!("    {statement}\n")).collect::<String>())
}
