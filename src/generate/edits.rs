//! What replaces each piece of code that only the compiler plugin understands.

use std::collections::BTreeMap;

use extractor::syntax::Span;
use extractor::{FileId, Name};

use super::context::Context;
use super::definitions::{Construction, defining_call, qualifier};
use super::kotlin::{mention, string};
use super::references::ModuleClass;

#[derive(PartialEq)]
pub struct Edit {
    pub span: Span,
    /// `None` takes an import or an annotation away.
    pub code: Option<String>,
}

/// Sorted, and apart from one another.
pub fn by_file(context: &Context) -> BTreeMap<FileId, Vec<Edit>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for row in context.db.edit().iter() {
        let (id, form) = (row.edit, row.form.as_str());
        let Some(place) = context.place(id).filter(|it| context.analysis.workspace.is_own(it.file)) else {
            continue;
        };
        context.report_obstacles(id);
        let code = (form != "remove").then(|| replacement(context, id, form, row.subject, row.text.as_str()));
        found.entry(place.file).or_default().push((form, id, Edit { span: place.span, code }));
    }
    for edits in found.values_mut() {
        edits.sort_unstable_by_key(|(form, id, edit)| (edit.span, *form, id.as_str()));
        edits.dedup_by(|(.., later), (.., earlier)| later == earlier);
        for [(form, _, earlier), (later_form, id, later)] in edits.array_windows() {
            if later.span.start < earlier.span.end || (form, earlier.span) == (later_form, later.span) {
                context.refuse(*id, "this means different things in different variants, or for different callers");
            }
        }
    }
    let found: BTreeMap<_, Vec<_>> =
        found.into_iter().map(|(file, edits)| (file, edits.into_iter().map(|(.., edit)| edit).collect())).collect();
    report_leftovers(context, &found);
    found
}

fn report_leftovers(context: &Context, edits: &BTreeMap<FileId, Vec<Edit>>) {
    for row in context.db.plugin_use().iter() {
        let Some(place) = context.place(row.r#use).filter(|it| context.analysis.workspace.is_own(it.file)) else {
            continue;
        };
        let edits = edits.get(&place.file).map_or(&[][..], Vec::as_slice);
        let next = edits.get(edits.partition_point(|edit| edit.span.end <= place.span.start));
        if next.is_none_or(|edit| edit.span.start >= place.span.end) {
            context.refuse(row.r#use, "this needs the compiler plugin, and cannot be followed; write it out by hand");
        }
    }
}

fn replacement(context: &Context, edit: Name, form: &str, subject: Name, text: &str) -> String {
    let construction = |has_parameters| Construction::new(context, subject, has_parameters);
    let qualifier = || qualifier(context, subject).unwrap_or_default();
    match form {
        "define" => {
            let types = format!("<{}>", context.spelling(subject, "written-type").unwrap_or_default());
            let call = defining_call(context, subject, text, &types, false);
            format!("{call} {}", construction(true).lambda_on_one_line())
        }
        "create" => construction(false).on_one_line(),
        "create-on" => format!("run {}", construction(false).lambda_on_one_line()),
        "qualify-call" => format!("({})", qualifier()),
        "qualify-argument" => format!("qualifier = {}, ", qualifier()),
        "module" => module_call(context, edit, subject),
        "load-module" => format!("modules({})", module_call(context, edit, subject)),
        "trace-open" | "trace-close" => trace(context, subject, form == "trace-open", text),
        "trace-label" => "traced".to_owned(),
        "refused" => String::new(),
        _ => start(context, form, subject, text),
    }
}

fn module_call(context: &Context, edit: Name, module: Name) -> String {
    let Some((class, home)) = ModuleClass::of_module(context, module, None).zip(context.home(edit)) else {
        context.refuse(edit, "this class is not a `@Module`");
        return String::new();
    };
    class.call(context, edit, home.project)
}

/// A piece of a typed start. A start loads its modules before its block runs, and a configuration after.
fn start(context: &Context, form: &str, list: Name, function: &str) -> String {
    let list = ModuleClass::of_module(context, list, None).map(|class| class.list_call()).unwrap_or_default();
    let (callee, is_first) = match function {
        "startKoin" => (mention("org.koin.core.context.startKoin"), true),
        "koinApplication" => (mention("org.koin.dsl.koinApplication"), true),
        "koinConfiguration" => (mention("org.koin.dsl.koinConfiguration"), false),
        _ => ("run".to_owned(), false),
    };
    let (first, last) = match is_first {
        true => (format!(" modules({list});"), String::new()),
        false => (String::new(), format!("; modules({list}) ")),
    };
    match form {
        "start" => format!("{callee} {{ modules({list}) }}"),
        "start-name" => callee,
        "block-first" => first,
        "block-last" => last,
        "start-open" => format!("{callee} {{{first} {}(", mention("org.koin.dsl.includes")),
        _ => format!("){} }}", last.trim_end()),
    }
}

/// What goes before or after a traced body. A body that returns becomes a local function, so its returns stay right.
fn trace(context: &Context, function: Name, is_opening: bool, shape: &str) -> String {
    let (modifier, method) = if context.is(function, "suspend") { ("suspend ", "suspendTrace") } else { ("", "trace") };
    let label = string(context.spelling(function, "label").unwrap_or_default());
    let call = format!("{}.getDefaultInstance().{method}({label}, false)", mention("io.kotzilla.sdk.KotzillaCore"));
    let result = context.spelling(function, "written-type").map(|written| format!(": {written}")).unwrap_or_default();
    match (shape, is_opening) {
        ("expression", true) => format!("{call} {{ "),
        ("expression", false) => " }".to_owned(),
        ("block", true) => format!("{{ {modifier}fun traced(){result} "),
        ("block", false) => format!("; return {call} {{ traced() }} }}"),
        (_, true) => format!("run {{ {modifier}fun traced(){result} {{ return "),
        (_, false) => format!(" }}; {call} {{ traced() }} }}"),
    }
}
