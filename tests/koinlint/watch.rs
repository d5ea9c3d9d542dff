//! `watch` under what editors, builds and git do to files.

use std::fs;

use serde_json::Value;

use crate::attributes::NO_FACTORIES;
use crate::project::{PRICING, Project, findings};
use crate::running::{Running, Stream, lines};

const MISSING_TAXES: &str = "missing-binding shop.pricing.Taxes";

struct Watch {
    project: Project,
    out: Stream<String>,
    log: Stream<String>,
    process: Running,
}

impl Watch {
    fn start(project: Project, format: &str) -> Self {
        Self::with(project, &["watch", "--format", format])
    }

    fn with(project: Project, arguments: &[&str]) -> Self {
        let mut process = Running::start(&mut project.command(arguments));
        Self { project, out: lines(process.0.stdout.take()), log: lines(process.0.stderr.take()), process }
    }

    fn whole_sample() -> Self {
        let watch = Self::start(Project::whole_sample(), "json");
        assert!(watch.settle().is_empty());
        watch
    }

    /// Waits for the verdict that a cold run gives, and gives its findings.
    #[track_caller]
    fn settle(&self) -> Vec<String> {
        let cold = self.project.verdict();
        self.out.until(|line| serde_json::from_str::<Value>(line).unwrap() == cold);
        findings(&cold)
    }

    fn without_taxes(&self) -> String {
        self.project.read(PRICING).replace("single { Taxes() }", "")
    }
}

#[test]
fn each_way_to_save_gets_a_verdict() {
    let watch = Watch::whole_sample();
    let (project, whole, broken) = (&watch.project, watch.project.read(PRICING), watch.without_taxes());
    project.write(PRICING, &broken);
    assert_eq!(watch.settle(), [MISSING_TAXES]);

    project.write(&format!("{PRICING}.tmp"), &whole);
    project.rename(&format!("{PRICING}.tmp"), PRICING);
    assert!(watch.settle().is_empty());

    project.rename(PRICING, &format!("{PRICING}~"));
    project.write(PRICING, &broken);
    assert_eq!(watch.settle(), [MISSING_TAXES]);
}

#[test]
fn folders_are_followed_as_they_come_move_and_go() {
    let watch = Watch::whole_sample();
    let (project, broken) = (&watch.project, watch.without_taxes());
    project.rename(PRICING, "pricing/src/main/kotlin/new/deep/Pricing.kt");
    project.write("pricing/src/main/kotlin/new/Other.kt", "class Other");
    assert!(watch.settle().is_empty());

    project.rename("pricing/src/main/kotlin/new", "pricing/src/main/kotlin/build");
    project.write("pricing/src/main/kotlin/build/deep/Pricing.kt", &broken);
    assert_eq!(watch.settle(), [MISSING_TAXES]);

    fs::remove_dir_all(project.path("pricing/src")).unwrap();
    assert!(!watch.settle().contains(&MISSING_TAXES.to_owned()));
    project.write("pricing/src/main/kotlin/build/deep/Pricing.kt", &broken);
    assert_eq!(watch.settle(), [MISSING_TAXES]);
}

#[test]
fn a_build_at_work_causes_no_verdict() {
    let watch = Watch::whole_sample();
    for number in 0..50 {
        watch.project.write(&format!("app/build/generated/{number}/Made.kt"), "class Made");
        watch.project.write(&format!(".gradle/{number}/Cached.kt"), "class Cached");
    }
    fs::write(watch.project.path("next.tmp"), watch.without_taxes()).unwrap();
    watch.project.rename("next.tmp", PRICING);
    assert_eq!(serde_json::from_str::<Value>(&watch.out.next()).unwrap(), watch.project.verdict());
}

#[test]
fn a_half_typed_file_does_not_flood_the_screen() {
    let watch = Watch::whole_sample();
    watch.project.replace(PRICING, "single { Taxes() }", "single { Taxes(\"");
    let findings = watch.settle();
    assert!(findings.contains(&"unreadable-source -".to_owned()), "{findings:?}");
    assert!(!findings.iter().any(|finding| finding.starts_with("missing-binding")), "{findings:?}");
}

#[test]
fn a_changed_build_script_takes_effect() {
    let watch = Watch::start(Project::sample(), "json");
    watch.settle();
    watch.project.replace("app/build.gradle.kts", "implementation(project(\":checkout\"))", "");
    watch.project.replace("settings.gradle.kts", "\":checkout\", ", "");
    fs::remove_dir_all(watch.project.path("checkout")).unwrap();
    assert!(!watch.settle().contains(&"missing-binding shop.pricing.Prices".to_owned()));
}

#[test]
fn a_broken_rule_is_reported_and_the_last_good_ones_stay() {
    let watch = Watch::whole_sample();
    let (rule, custom) = (".koinlint/rules/no-factories.dl", "no-factories shop.checkout.CartPresenter");
    watch.project.write(rule, NO_FACTORIES);
    assert_eq!(watch.settle(), [custom]);

    watch.project.replace(rule, "provides(", "provide(");
    watch.log.until(|line| line.contains("unknown relation `provide`"));
    watch.project.write(PRICING, watch.without_taxes());
    watch.out.until(|line| findings(&serde_json::from_str(line).unwrap()) == [custom, MISSING_TAXES]);

    fs::remove_dir_all(watch.project.path(".koinlint")).unwrap();
    assert_eq!(watch.settle(), [MISSING_TAXES]);
}

#[test]
fn the_terminal_says_what_was_fixed_and_what_is_new() {
    let watch = Watch::start(Project::sample(), "human");
    watch.out.until(|line| line.starts_with("1 error in 1 application") && line.ends_with(" ms"));
    watch.project.write(PRICING, watch.without_taxes().replace("(named(\"eu\"))", ""));
    assert!(watch.out.until(|line| line.starts_with("fixed: ")).contains("`Prices`"));
    assert!(watch.out.until(|line| line.starts_with("new: ")).contains("`Taxes`"));
}

#[cfg(target_os = "linux")]
impl Watch {
    fn signal(&self, name: &str) {
        let command = format!("kill -{name} {}", self.process.0.id());
        assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }
}

/// The process is stopped while more events come than the kernel's queue holds.
#[cfg(target_os = "linux")]
#[test]
fn lost_events_and_thousands_of_files_end_in_the_right_verdict() {
    let watch = Watch::whole_sample();
    let capacity: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    watch.signal("STOP");
    for number in 0..capacity.min(100_000) {
        watch
            .project
            .write(&format!("app/src/main/kotlin/Branch{}.kt", number % 2000), format!("class Branch{number}"));
    }
    watch.project.write(PRICING, watch.without_taxes());
    watch.signal("CONT");
    assert_eq!(watch.settle(), [MISSING_TAXES]);
}

#[cfg(target_os = "linux")]
#[test]
fn it_sleeps_while_idle_and_leaves_on_an_interrupt() {
    let mut watch = Watch::whole_sample();
    let wake_ups = || {
        let threads = fs::read_dir(format!("/proc/{}/task", watch.process.0.id())).unwrap();
        let statuses =
            threads.map(|thread| fs::read_to_string(thread.unwrap().path().join("status")).unwrap_or_default());
        statuses.flat_map(|status| status.split_once("voluntary_ctxt").map(|it| it.1.to_owned())).collect::<String>()
    };
    let sleeps_a_second = |_| {
        let before = wake_ups();
        std::thread::sleep(std::time::Duration::from_secs(1));
        before == wake_ups()
    };
    assert!((0..10).any(sleeps_a_second), "some thread keeps waking");
    watch.signal("INT");
    assert_eq!(watch.process.0.wait().unwrap().code(), Some(0));
}

#[test]
fn the_config_and_the_baseline_are_followed() {
    let watch = Watch::whole_sample();
    watch.project.write(PRICING, watch.without_taxes());
    assert_eq!(watch.settle(), [MISSING_TAXES]);
    watch.project.write("koinlint.toml", "provided = ['shop.pricing.Taxes']");
    assert!(watch.settle().is_empty());
    watch.project.write("koinlint.toml", "provide = []");
    watch.log.until(|line| line.contains("did you mean `provided`?"));
    fs::remove_file(watch.project.path("koinlint.toml")).unwrap();
    assert_eq!(watch.settle(), [MISSING_TAXES]);
    watch.project.run(&["baseline"]);
    assert!(watch.settle().is_empty());
}

#[test]
fn generated_files_come_back_after_a_clean() {
    let watch = Watch::with(crate::generate::fixture("starts.kt"), &["watch", "--generate", "../build/koin"]);
    let is_writing = |line: &String| line.contains("generated file") && !line.contains(": 0 written");
    watch.log.until(is_writing);
    for round in 0..2 {
        watch.project.rename("../build", &format!("../old{round}"));
        watch.log.until(is_writing);
    }
    // A removal that is slow can meet the new files.
    _ = fs::remove_dir_all(watch.project.path("../build/koin"));
    watch.log.until(is_writing);
}

#[cfg(unix)]
#[test]
fn a_linked_source_follows_its_target() {
    let project = Project::whole_sample();
    project.rename(PRICING, "../shared/Pricing.kt");
    std::os::unix::fs::symlink(project.path("../shared/Pricing.kt"), project.path(PRICING)).unwrap();
    let watch = Watch::start(project, "json");
    assert!(watch.settle().is_empty());
    watch.project.write("../shared/Pricing.kt", watch.without_taxes());
    assert_eq!(watch.settle(), [MISSING_TAXES]);
}

#[test]
fn generating_changes_no_verdict() {
    let project = Project::empty();
    let module = "@Module @ComponentScan class Shop\n@Single class Rate(val tax: Long)";
    let main = "fun main() { org.koin.core.context.startKoin { modules(Shop().module()) } }";
    project
        .write("src/main/kotlin/Shop.kt", format!("package shop\nimport org.koin.core.annotation.*\n{module}\n{main}"));
    let watch = Watch::with(project, &["watch", "--format", "json", "--generate", "."]);
    watch.log.until(|line| line.contains("generated file"));
    assert_eq!(serde_json::from_str::<Value>(&watch.out.next()).unwrap(), watch.project.verdict());
    assert!(findings(&watch.project.verdict()).contains(&"missing-binding kotlin.Long".to_owned()));
}

#[test]
fn a_list_of_class_path_entries_is_followed() {
    let project = Project::whole_sample();
    project.write("build/listing", "");
    let watch = Watch::with(project, &["watch", "--classpath", "@build/listing"]);
    watch.out.next();
    watch.project.write("build/listing", "absent.jar");
    watch.log.until(|line| line.contains("cannot read absent.jar"));
}
