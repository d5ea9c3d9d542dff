//! Runs the Kotlin under `programs/`, where a comment such as `// ^ type: Prices` says what the code above it means.
//!
//! `type`, `value` and `supertypes` point at the name of a declaration, and `effect` at a call of `record()`.

use std::collections::BTreeMap;

use kotlin::eval::{self, Access, CallSite, CallTarget, Domain, Event, Interpreter};
use kotlin::index::{Codebase, File, FileId, Home, Index, Models, ProjectId, SourceSetId, View};
use kotlin::resolve::Framework;
use kotlin::semantics::{Callee, Content, Env, Invocation, Location, Symbol, Timing, Type, Value};
use kotlin::syntax::{DeclarationKind, Language, SourceFile};
use kotlin::{Name, name};

const MAIN: SourceSetId = SourceSetId(0);

/// One project, with no class path.
struct Program(Index, Models);

impl Codebase for Program {
    fn index(&self) -> &Index {
        &self.0
    }

    fn home_of(&self, _: &File) -> Home<'_> {
        let (project_name, source_set_name) = (name!(":"), name!("main"));
        Home { project: Some(ProjectId(0)), project_name, source_set_name, sees: &[], is_compiled: false }
    }

    fn has_package(&self, package: Name) -> bool {
        self.0.source_sets_with(package).next().is_some()
    }

    fn models(&self) -> &Models {
        &self.1
    }

    fn has_class_path(&self) -> bool {
        false
    }

    fn class_stub(&self, _: Name) -> Option<&File> {
        None
    }

    fn facade_stubs(&self, _: Name, _: Name) -> Vec<&File> {
        Vec::new()
    }
}

/// A framework with one function, `record()`. Holds the circumstances of each call, by its offset.
#[derive(Default)]
struct Recorder(BTreeMap<u32, Vec<String>>);

impl<'a> Domain<'a> for Recorder {
    const FRAMEWORK: &'static Framework = &Framework {
        package: "recorder.",
        classes: &[],
        supertypes: &[],
        expand_alias: |_, _| None,
        is_final: |_| false,
        is_collected: |_| false,
        is_callable: |_| false,
        has_state: |_| false,
        is_guard: |_, _, _| true,
    };

    fn call(cx: &mut Interpreter<'a, Self>, target: CallTarget<'a, '_>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        (matches!(target, CallTarget::Imported(None)) && site.name == name!("record")).then(|| {
            cx.effect(|cx| {
                let timing = match cx.execution.timing {
                    Timing::Now => "now",
                    Timing::Unknown => "sometime",
                    Timing::Later => "later",
                };
                let marks =
                    [(true, timing), (cx.execution.conditional, "conditional"), (cx.execution.guarded, "guarded")];
                let marks: Vec<_> = marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| *mark).collect();
                cx.domain.0.entry(site.span.start).or_default().push(marks.join(" "));
            });
            Value::text(Some("recorded"))
        })
    }

    fn invoke(
        _: &mut Interpreter<'a, Self>,
        _: &Value<'a>,
        _: Option<&Value<'a>>,
        _: &Location<'a>,
    ) -> Option<Value<'a>> {
        None
    }

    fn read(_: &mut Interpreter<'a, Self>, _: Access<'a, '_>, _: &Env<'a>) -> Option<Value<'a>> {
        None
    }

    fn unbound(ty: Type<'a>, _: Option<&Symbol<'a>>) -> Value<'a> {
        Value::opaque(ty)
    }

    fn is_acted_on(_: &Value<'a>) -> bool {
        false
    }

    fn is_helper(_: &Symbol<'a>) -> bool {
        false
    }

    fn is_wrapper(_: &mut Interpreter<'a, Self>, _: &Symbol<'a>, _: &Invocation<'a>) -> bool {
        false
    }

    fn observe(_: &mut Interpreter<'a, Self>, _: Event<'a, '_>) {}
}

fn spell_type(ty: &Type) -> String {
    let Some(name) = ty.name() else { return "unknown".to_owned() };
    let arguments: Vec<_> = ty.arguments().iter().map(spell_type).collect();
    let arguments = if arguments.is_empty() { String::new() } else { format!("<{}>", arguments.join(", ")) };
    let marks = [if ty.is_nullable() { "?" } else { "" }, if ty.is_guessed() { " (guessed)" } else { "" }];
    format!("{name}{arguments}{}", marks.concat())
}

fn spell_value<'a>(cx: &mut Interpreter<'a, Recorder>, value: &Value<'a>) -> String {
    let alternatives = cx.alternatives(value);
    let spell = |value: Value<'a>| match &value.content {
        Content::Null => "null".to_owned(),
        Content::List(_) => {
            let items = eval::items_of(cx, &value);
            let items = items.iter().map(|item| spell_value(cx, &item.value) + if item.conditional { "?" } else { "" });
            format!("[{}]", items.collect::<Vec<_>>().join(", "))
        }
        _ => cx.text_of(&value).map_or("unknown".to_owned(), |text| text.to_string()),
    };
    alternatives.into_iter().map(spell).collect::<Vec<_>>().join(" or ")
}

fn meaning<'a>(cx: &mut Interpreter<'a, Recorder>, symbol: &Symbol<'a>, aspect: &str) -> String {
    let value = match symbol.kind() {
        DeclarationKind::Property => eval::read_property(cx, symbol, None, None, &[]),
        DeclarationKind::Function => eval::result_of(cx, Callee::function(symbol), Vec::new(), None),
        _ => Value::opaque(Type::of(symbol)),
    };
    match aspect {
        "type" => spell_type(&cx.type_of(&value)),
        "value" => spell_value(cx, &value),
        "supertypes" => cx.resolver.supertypes(&value.ty).iter().map(spell_type).collect::<Vec<_>>().join(", "),
        _ => panic!("`{aspect}` is not something that a comment can say"),
    }
}

/// Each comment with a caret: the offset that it points at, its aspect and its text.
fn expectations(text: &str) -> Vec<(u32, &str, &str)> {
    let (mut found, mut offset, mut code_line) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        match line.split_once('^').filter(|(before, _)| before.trim() == "//") {
            Some((before, rest)) => {
                let (aspect, expected) = rest.split_once(':').expect("a colon after the aspect");
                found.push(((code_line + before.len()) as u32, aspect.trim(), expected.trim()));
            }
            None => code_line = offset,
        }
        offset += line.len();
    }
    found
}

/// A line `// FILE: name` begins another file.
fn program(text: &str) -> Program {
    let mut index = Index::default();
    for (number, part) in (0..).zip(text.split("// FILE: ")) {
        let (path, text) = if number == 0 { ("Main.kt", part) } else { part.split_once('\n').expect("a file name") };
        let language = if path.ends_with(".java") { Language::Java } else { Language::Kotlin };
        let mut file = File::new(FileId(number), path.to_owned(), SourceFile::skim(text.to_owned(), language));
        file.source_set = Some(MAIN);
        index.insert(file);
    }
    Program(index, Models::default())
}

fn mismatches(text: &str) -> Vec<String> {
    let (program, view) = (program(text), View::new(&[MAIN]));
    let mut mismatches = Vec::new();
    for file in program.0.files() {
        let mut cx = Interpreter::new(&program, &view, Recorder::default());
        let outlines = 0..file.source.outlines().len();
        let symbols: Vec<_> = outlines.flat_map(|outline| Symbol::top_level(file, outline).descendants()).collect();
        symbols.iter().for_each(|symbol| drop(eval::walk(&mut cx, symbol, None)));
        for (offset, aspect, expected) in expectations(&file.source.text) {
            let is_named = |symbol: &&Symbol| (symbol.place().span.start..symbol.place().span.end).contains(&offset);
            let actual = match aspect {
                "effect" => cx.domain.0.get(&offset).map_or("none".to_owned(), |calls| calls.join(", ")),
                _ => meaning(&mut cx, symbols.iter().find(is_named).expect("a declaration above the caret"), aspect),
            };
            if actual != expected {
                mismatches.push(format!("{}: {aspect} is `{actual}`, not `{expected}`", file.path));
            }
        }
    }
    mismatches
}

#[test]
fn each_program_means_what_its_comments_say() {
    let mut all = Vec::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(!expectations(&text).is_empty(), "{} expects nothing", path.display());
        all.extend(mismatches(&text).into_iter().map(|mismatch| format!("{}: {mismatch}", path.display())));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn a_wrong_comment_is_noticed() {
    assert_eq!(mismatches("val name = 1\n//  ^ type: kotlin.String\n").len(), 1);
}
