//! How the cost grows with definitions, variants and applications.

use anyhow::Result;

use super::Bench;
use crate::generated::{Build, Shape, Style};
use crate::stopwatch::Cost;
use crate::table::{Figure, Goal, print_row};

const MANY: usize = 40;
const KINDS: [(Style, Shape); 6] = [
    (Style::Lambda, Shape::Wide),
    (Style::Constructor, Shape::Wide),
    (Style::Plugin, Shape::Wide),
    (Style::Annotated, Shape::Wide),
    (Style::Constructor, Shape::Deep),
    (Style::Constructor, Shape::Cyclic),
];

impl Bench {
    pub(super) fn growth(&self) -> Result<()> {
        for (style, shape) in KINDS {
            let builds =
                [self.largest, self.largest / 10].map(|size| Build { style, shape, needs: 3, ..Build::of(size) });
            let [large, small] = self.check_both(builds)?;
            let figures = [
                Figure(large.times(small), "× the time", Goal::AtMost(12.0)),
                Figure(large.megabytes(), " MB", Goal::AtMost(700.0)),
            ];
            print_row(builds[0], large, format!("a tenth of them: {small}"), &figures);
        }
        Ok(())
    }

    pub(super) fn variants(&self) -> Result<()> {
        let single = Build::of(self.largest / 10);
        let variants = (Build { variants: MANY, ..single }, Goal::AtMost(2.0));
        for (build, goal) in [variants, (Build { applications: MANY, ..single }, Goal::AtMost(4.0))] {
            let [many, one] = self.check_both([build, single])?;
            print_row(build, many, format!("one: {one}"), &[Figure(many.times(one), "× the time", goal)]);
        }
        Ok(())
    }

    fn check_both(&self, [first, second]: [Build; 2]) -> Result<[Cost; 2]> {
        let subjects = [self.generate(first)?, self.generate(second)?];
        self.side_by_side(subjects.each_ref().map(|subject| self.command(&["check"], subject)))
    }
}
