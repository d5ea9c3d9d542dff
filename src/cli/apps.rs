//! `koinlint apps`.

use std::io::{self, Write};

use extractor::build::{Layout, Processor, Project, ProjectId, Version};
use extractor::{Application, Workspace};
use serde_json::{Value, json};

use super::{Outcome, Target, print};
use crate::analysis::Derive;
use crate::report::{counted, printable};
use crate::rows::Relation;
use crate::verdict::{self, ApplicationSummary, Places};

/// Show the applications and the build as they were understood, and why
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// Also list each application's source sets, and every project
    #[arg(long)]
    all: bool,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    /// One object with every application and project
    Json,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let analysis = arguments.target.analyse(|settings| {
        settings.derive =
            Derive::Only(vec![Relation::GraphSize.name().into(), Relation::ApplicationReason.name().into()])
    })?;
    let (applications, layout) = (analysis.workspace.applications(), analysis.workspace.layout());
    let summaries = verdict::applications(&Places::new(&analysis));
    if arguments.format == Format::Json {
        print(|out| writeln!(out, "{}", as_json(&analysis.workspace, &summaries)))?;
        return Ok(Outcome::Passed);
    }
    let project_of = |application: &Application| layout.compilations[application.compilation.0 as usize].project;
    let starts_koin = |index| applications.iter().any(|application| project_of(application).0 == index);
    print(|out| {
        for (application, summary) in applications.iter().zip(&summaries) {
            let reason =
                analysis.db().application_reason().with_name(application.name).map(|row| row.text.as_str()).min();
            write_application(application, reason.unwrap_or_default(), summary, layout, arguments.all, out)?;
        }
        for name in analysis.workspace.test_starters() {
            let why =
                "only tests or previews seem to run it; name it in `expected-applications` to check it".to_owned();
            write_section(&format!("Not checked: {name}"), &[why], out)?;
        }
        for (project, index) in layout.projects.iter().zip(0..) {
            if arguments.all || starts_koin(index) || !project.absent_dependencies.is_empty() {
                write_project(project, out)?;
            }
        }
        let hint = if arguments.all { "" } else { " (--all shows each)" };
        writeln!(
            out,
            "{} in {}{hint}",
            counted(applications.len(), "application"),
            counted(layout.projects.len(), "project")
        )
    })?;
    Ok(Outcome::Passed)
}

fn as_json(workspace: &Workspace, summaries: &[ApplicationSummary]) -> Value {
    let layout = workspace.layout();
    let project_name = |id: ProjectId| layout.projects[id.0 as usize].name.as_str();
    let applications = workspace.applications().iter().zip(summaries).map(|(application, summary)| {
        let compilation = &layout.compilations[application.compilation.0 as usize];
        let sets = compilation.source_sets.iter().map(|id| &layout.source_sets[id.0 as usize]);
        json!({
            "name": summary.name, "file": summary.file, "line": summary.line,
            "modules": summary.modules, "definitions": summary.definitions,
            "project": project_name(compilation.project), "variant": compilation.variant, "platform": compilation.platform,
            "callers": Vec::from_iter(application.callers.iter().map(|caller| caller.as_str())),
            "source_sets": Vec::from_iter(sets.map(|set| json!({"project": project_name(set.project), "name": set.name.as_str()}))),
        })
    });
    let projects = layout.projects.iter().map(|project| {
        let version = project.koin.version.map(|Version(major, minor, patch)| format!("{major}.{minor}.{patch}"));
        json!({
            "name": project.name.as_str(), "folder": project.folder, "koin_version": version,
            "supports_tests": project.supports_tests, "absent_dependencies": project.absent_dependencies,
        })
    });
    let not_checked = Vec::from_iter(workspace.test_starters().iter().map(|name| name.as_str()));
    json!({"applications": Vec::from_iter(applications), "not_checked": not_checked, "projects": Vec::from_iter(projects)})
}

fn write_application(
    application: &Application,
    reason: &str,
    summary: &ApplicationSummary,
    layout: &Layout,
    all: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let compilation = &layout.compilations[application.compilation.0 as usize];
    let callers: Vec<_> = application.callers.iter().map(|caller| caller.as_str()).collect();
    let (modules, definitions) = (summary.modules as usize, summary.definitions as usize);
    let mut lines = vec![
        format!("starts Koin at {}:{}", summary.file, summary.line),
        format!("through {}", callers.join(" → ")),
        format!("is an application because {reason}"),
        format!("loads {} with {}", counted(modules, "module"), counted(definitions, "definition")),
        format!("compiles {} for {:?}", counted(compilation.source_sets.len(), "source set"), compilation.platform),
    ];
    let source_sets = compilation.source_sets.iter().filter(|_| all).map(|id| &layout.source_sets[id.0 as usize]);
    lines.extend(source_sets.map(|set| format!("  {} {}", layout.projects[set.project.0 as usize].name, set.name)));
    write_section(&format!("Application {}", summary.name), &lines, out)
}

fn write_project(project: &Project, out: &mut dyn Write) -> io::Result<()> {
    let number = |version: Option<Version>| {
        version.map_or("of an unknown version".to_owned(), |Version(major, minor, patch)| {
            format!("{major}.{minor}.{patch}")
        })
    };
    let mut lines = vec![format!("in {}/", if project.folder.is_empty() { "." } else { &project.folder })];
    lines.push(format!("Koin {}", number(project.koin.version)));
    lines.extend(project.koin.processor.map(|processor| match processor {
        Processor::Ksp(version) => format!("KSP annotations {}", number(version)),
        Processor::CompilerPlugin(version) => format!("compiler plugin {}", number(version)),
    }));
    lines.extend(project.supports_tests.then(|| "only supports tests".to_owned()));
    lines.extend(
        project.absent_dependencies.iter().map(|absent| format!("depends on {absent}, whose sources are absent")),
    );
    lines.extend(project.evidence.iter().cloned());
    write_section(&format!("Project {}", project.name), &lines, out)
}

fn write_section(title: &str, lines: &[String], out: &mut dyn Write) -> io::Result<()> {
    let bold = anstyle::Style::new().bold();
    writeln!(out, "{bold}{}{bold:#}", printable(title))?;
    lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    writeln!(out)
}
