//! How the cost grows where there is much to report.

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::{Bench, Subject};
use crate::generated::{Stress, StressBuild};
use crate::live::session::Session;
use crate::sources::Sources;
use crate::stopwatch::{self, percentile, spelled};
use crate::table::{Figure, Goal, print_row};

const GROWTH: Goal = Goal::AtMost(15.0);

impl Bench {
    pub(super) fn stress(&self) -> Result<()> {
        for &kind in Stress::value_variants() {
            let arguments: &[&str] = match kind {
                Stress::ErrorChain => &["check", "--format", "sarif"],
                Stress::Unbound => &["check", "--diff"],
                _ => &["check"],
            };
            let [large, small] = [1, 10].map(|part| StressBuild { kind, size: kind.usual_size() / part });
            let subjects = [self.generate_stress(large)?, self.generate_stress(small)?];
            let [ours, tenth] = self.side_by_side(subjects.each_ref().map(|it| self.command(arguments, it)))?;
            let figures =
                [Figure(ours.times(tenth), "× the time", GROWTH), Figure(ours.megabytes(), " MB", Goal::AtMost(500.0))];
            print_row(format!("`{}`, {large}", arguments.join(" ")), ours, format!("a tenth: {tenth}"), &figures);
        }
        self.saves_with_baseline()
    }

    fn generate_stress(&self, build: StressBuild) -> Result<Subject> {
        let subject = Subject::scratch(build.to_string(), &build.sources())?;
        let findings = self.verdict(&subject)?["findings"].as_array().map_or(0, Vec::len);
        ensure!(findings == build.finding_count(), "{build} has {findings} findings");
        Ok(subject)
    }

    fn saves_with_baseline(&self) -> Result<()> {
        let builds = [15_200, 1_520].map(|size| StressBuild { kind: Stress::Errors, size });
        let save = |build: StressBuild| {
            let subject = self.generate_stress(build)?;
            stopwatch::run(&self.command(&["baseline"], &subject))?;
            let (session, main) = (Session::start(&self.koinlint, &subject.folder)?, &build.sources()["Main.kt"]);
            let comment = |number| Sources::from([("Main.kt".to_owned(), format!("{main}// {number}\n"))]);
            let waits = (0..9).map(|number| session.time(&comment(number))).collect::<Result<_>>()?;
            anyhow::Ok(percentile(waits, 50))
        };
        let [ours, tenth] = [save(builds[0])?, save(builds[1])?];
        let measure = format!("A save in `watch`, {} findings in the baseline", builds[0].finding_count());
        let figure = Figure(ours.div_duration_f64(tenth), "× the time", GROWTH);
        print_row(measure, spelled(ours), format!("a tenth: {}", spelled(tenth)), &[figure]);
        Ok(())
    }
}
