//! What `@check`, `@detail` and `@chain` declare.

use std::path::Path;

use datalog::{Attribute, Diagnostic, Program, Relation, RelationId, SourceId};

use super::arguments::{Arguments, Read, symbol_column_named};
use super::{Template, closest};
use crate::finding::Severity;

const ATTRIBUTES: [&str; 3] = ["check", "detail", "chain"];

/// All that one file declares.
#[derive(Debug)]
pub struct Check {
    pub name: String,
    pub source: SourceId,
    /// The comment on its first `@check` relation.
    pub summary: String,
    pub severity: Severity,
    pub on_by_default: bool,
    pub reporters: Vec<Reporter>,
}

/// A relation whose rows are findings. Numbers are columns.
#[derive(Debug)]
pub struct Reporter {
    pub relation: RelationId,
    pub at: usize,
    pub graph: Option<usize>,
    pub key: Option<usize>,
    pub own_severity: Option<usize>,
    /// `None` is `off`.
    pub severity: Option<Severity>,
    pub message: Template,
    pub label: Option<Template>,
    pub help: Option<Template>,
    pub details: Vec<Detail>,
    pub chains: Vec<Chain>,
}

/// How the rows of a relation belong to a finding.
#[derive(Debug)]
pub struct Join {
    pub relation: RelationId,
    /// Each column of the relation that must equal a column of the finding, with that column.
    pub equal: Vec<(usize, usize)>,
}

#[derive(Debug)]
pub struct Detail {
    pub join: Join,
    pub related: Option<(usize, Template)>,
    /// The place is one cause of many findings.
    pub is_cause: bool,
    pub because: Option<Template>,
    pub note: Option<Template>,
    pub help: Option<Template>,
    pub limit: Option<usize>,
}

#[derive(Debug)]
pub struct Chain {
    pub join: Join,
    pub title: String,
    /// A column of the finding.
    pub start: usize,
    pub from: usize,
    pub via: usize,
    pub to: usize,
}

impl Check {
    /// The relations that its findings are made of.
    pub fn relations(&self) -> impl Iterator<Item = RelationId> {
        self.reporters.iter().flat_map(|reporter| {
            let details = reporter.details.iter().map(|detail| detail.join.relation);
            details.chain(reporter.chains.iter().map(|chain| chain.join.relation)).chain([reporter.relation])
        })
    }
}

pub(super) fn read(program: &Program) -> Read<Vec<Check>> {
    let attributes = program.relations().flat_map(|(id, relation)| relation.attributes.iter().map(move |at| (id, at)));
    let (reporting, others): (Vec<_>, Vec<_>) = attributes.partition(|(_, attribute)| attribute.name == "check");
    let mut checks = Vec::new();
    for (id, attribute) in reporting {
        add_reporter(program, id, attribute, &mut checks)?;
    }
    for (id, attribute) in others {
        if ATTRIBUTES.contains(&attribute.name.as_str()) {
            attach(program, id, attribute, &mut checks)?;
        } else if attribute.name != "public" {
            let message = match closest(&attribute.name, ATTRIBUTES.into_iter().chain(["public"])) {
                Some(meant) => format!("did you mean `@{meant}`?"),
                None => "the attributes are `@check`, `@detail`, `@chain` and `@public`".to_owned(),
            };
            return Err(Diagnostic::error(attribute.span, message).into());
        }
    }
    checks.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(checks)
}

fn add_reporter(program: &Program, id: RelationId, attribute: &Attribute, checks: &mut Vec<Check>) -> Read<()> {
    let (relation, source) = (program.relation(id), attribute.span.source);
    let arguments = Arguments::new(attribute, relation, &["at", "message", "severity", "label", "help"])?;
    let reporter = reporter(id, &arguments)?;
    let name = Path::new(&program.source(source).name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    match checks.iter_mut().find(|check| check.name == name) {
        Some(check) if check.source == source => check.reporters.push(reporter),
        Some(check) => {
            let other = &program.source(check.source).name;
            return Err(arguments.mistake(format!("{other} already declares a check `{name}`; rename this file")));
        }
        None => checks.push(Check {
            name,
            source,
            summary: relation.doc.trim().to_owned(),
            severity: reporter.severity.unwrap_or(Severity::Warning),
            on_by_default: reporter.severity.is_some(),
            reporters: vec![reporter],
        }),
    }
    Ok(())
}

fn reporter(id: RelationId, arguments: &Arguments) -> Read<Reporter> {
    let relation = arguments.relation;
    let special = |name| {
        let column = relation.column(name).map(|_| symbol_column_named(relation, name));
        column.transpose().map_err(|message| arguments.mistake(message))
    };
    let severity = arguments.optional("severity", |text| match Severity::named(text) {
        None if text != "off" => Err("a severity is `error`, `warning`, `note` or `off`".to_owned()),
        severity => Ok(severity),
    })?;
    Ok(Reporter {
        relation: id,
        at: arguments.required("at", Arguments::id_column)?,
        graph: special("graph")?,
        key: special("key")?.or(special("type")?),
        own_severity: special("severity")?,
        severity: severity.unwrap_or(Some(Severity::Warning)),
        message: arguments.required("message", Arguments::template)?,
        label: arguments.template("label")?,
        help: arguments.template("help")?,
        details: Vec::new(),
        chains: Vec::new(),
    })
}

/// Adds a `@detail` or `@chain` to the reporters of its file.
fn attach(program: &Program, id: RelationId, attribute: &Attribute, checks: &mut [Check]) -> Read<()> {
    let is_detail = attribute.name == "detail";
    let known: &[&str] = match is_detail {
        true => &["at", "label", "because", "note", "help", "limit", "role", "of"],
        false => &["start", "from", "via", "to", "title", "of"],
    };
    let arguments = Arguments::new(attribute, program.relation(id), known)?;
    let only = arguments.optional("of", Ok)?;
    let in_file = checks.iter_mut().filter(|check| check.source == attribute.span.source);
    let mut reporters: Vec<_> = in_file.flat_map(|check| &mut check.reporters).collect();
    reporters.retain(|reporter| only.is_none_or(|name| program.relation(reporter.relation).name == name));
    if reporters.is_empty() {
        let name = only.map(|name| format!(" `{name}`")).unwrap_or_default();
        return Err(arguments.mistake(format!("this file has no `@check` relation{name}")));
    }
    for reporter in reporters {
        let finding = program.relation(reporter.relation);
        let join = join(id, &arguments, finding)?;
        match is_detail {
            true => reporter.details.push(detail(join, &arguments)?),
            false => reporter.chains.push(chain(join, &arguments, finding)?),
        }
    }
    Ok(())
}

fn join(id: RelationId, arguments: &Arguments, finding: &Relation) -> Read<Join> {
    let columns = arguments.relation.columns.iter().enumerate();
    let equal: Vec<_> = columns.filter_map(|(own, column)| Some((own, finding.column(&column.name)?))).collect();
    if equal.is_empty() {
        let message = format!("no column here has the name of one in `{}`; say `of = …` or share one", finding.name);
        return Err(arguments.mistake(message));
    }
    Ok(Join { relation: id, equal })
}

fn detail(join: Join, arguments: &Arguments) -> Read<Detail> {
    let related = match arguments.id_column("at")? {
        Some(at) => Some((at, arguments.required("label", Arguments::template)?)),
        None => None,
    };
    let role = arguments
        .optional("role", |role| (role == "cause").then_some(()).ok_or("the only role is `cause`".to_owned()))?;
    Ok(Detail {
        join,
        related,
        is_cause: role.is_some(),
        because: arguments.template("because")?,
        note: arguments.template("note")?,
        help: arguments.template("help")?,
        limit: arguments.count("limit")?,
    })
}

fn chain(mut join: Join, arguments: &Arguments, finding: &Relation) -> Read<Chain> {
    let column = |name| arguments.required(name, Arguments::id_column);
    let (from, via, to) = (column("from")?, column("via")?, column("to")?);
    join.equal.retain(|(own, _)| ![from, via, to].contains(own));
    let start = arguments
        .required("start", |arguments, name| arguments.optional(name, |column| symbol_column_named(finding, column)))?;
    let title = arguments.optional("title", Ok)?.unwrap_or("Needed by").to_owned();
    Ok(Chain { join, title, start, from, via, to })
}
