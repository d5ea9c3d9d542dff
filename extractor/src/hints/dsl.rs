//! The `module { }` properties of a compiled library, written again from the plugin's hints.

use cafebabe::ClassFile;
use cafebabe::attributes::AttributeData;
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::MemberRef;

use super::classes::{self, Stub};
use super::compiled::{Class, Stubs};
use super::omission;
use super::plugin::Hint;
use crate::syntax::spelling::{identifier, string_literal};

const MODULE: &str = "Lorg/koin/core/module/Module;";

const KINDS: &[(&str, &str)] = &[
    ("dsl_single", "single"),
    ("dsl_factory", "factory"),
    ("dsl_scoped", "scoped"),
    ("dsl_viewmodel", "viewModel"),
    ("dsl_worker", "worker"),
];

/// How many calls of each kind a module's body makes.
#[derive(Default, PartialEq)]
struct Calls {
    definitions: usize,
    bindings: usize,
    qualifiers: usize,
    includes: bool,
    /// Calls of which no hint tells.
    others: bool,
}

/// A library repeats the hints of its dependencies, so only the properties of its own classes are looked for.
pub(super) fn add_modules(hints: &[Hint], classes: &[Class], stubs: &mut Stubs) {
    for class in classes.iter().filter(|class| class.mentions(MODULE)) {
        // Without a stub, a module is a hole like that of any other library.
        let Ok(parsed) = classes::parse(&class.bytes, true) else { continue };
        let dotted = parsed.this_class.replace(['/', '$'], ".");
        let is_file = dotted.ends_with("Kt");
        let holder = if is_file { dotted.rsplit_once('.').map_or("", |(package, _)| package) } else { &dotted };
        for property in parsed.fields.iter().filter(|it| it.descriptor.to_string() == MODULE).map(|it| &it.name) {
            let id = if holder.is_empty() { property.to_string() } else { format!("{holder}.{property}") };
            let own = hints.iter().filter(|hint| hint.modules().next().as_ref() == Some(&id));
            let definitions: Vec<_> =
                own.filter_map(|hint| Some((KINDS.iter().find(|(name, _)| *name == hint.name)?.1, hint))).collect();
            let includes_name = format!("dslincludes_{}", id.replace('.', "_"));
            let includes = hints.iter().find(|hint| hint.name == includes_name);
            if definitions.is_empty() && includes.is_none() {
                continue;
            }
            let path = if is_file { class.path.to_owned() } else { format!("{}#{property}", class.path) };
            let stub = stubs.entry(path).or_insert_with(|| Stub::in_package(holder));
            let is_whole = calls_in(&parsed, property) == hinted_calls(&definitions, includes);
            add_module(stub, property, &definitions, includes, is_whole);
        }
    }
}

pub(super) fn add_module(
    stub: &mut Stub,
    property: &str,
    definitions: &[(&str, &Hint)],
    includes: Option<&Hint>,
    is_whole: bool,
) {
    let mut lines: Vec<_> = definitions.iter().filter_map(|(kind, hint)| definition(stub, kind, hint)).collect();
    for included in includes.into_iter().flat_map(Hint::modules) {
        lines.push(format!("includes({})", stub.import(&included)));
    }
    if !is_whole {
        lines.push(format!("includes({}()) // The compiled module has more than its hints tell.", omission::FOREIGN));
    }
    let module = stub.import("org.koin.dsl.module");
    stub.body += &format!("\nval {} = {module} {{\n    {}\n}}\n", identifier(property), lines.join("\n    "));
}

fn definition(stub: &mut Stub, kind: &str, hint: &Hint) -> Option<String> {
    let class = stub.class(hint.subject()?);
    let by_text = hint.string_qualifier().map(|text| format!("({})", string_literal(&text)));
    let by_type = hint.starting("qualifierType").next().map(|(_, class)| format!("<{}>()", stub.class(class)));
    let qualifier = by_text.or(by_type).map(|it| stub.import("org.koin.core.qualifier.named") + &it);
    let made_by = if hint.starting("providerOnly").next().is_some() { omission::VALUE } else { &class };
    let mut line = stub.import(&format!("org.koin.plugin.module.dsl.{kind}")) + &format!("<{class}>");
    line += &match qualifier {
        None if made_by == class => "()".to_owned(),
        _ => {
            let create = stub.import("org.koin.plugin.module.dsl.create");
            format!("({}) {{ {create}(::{made_by}) }}", qualifier.unwrap_or_default())
        }
    };
    for (_, bound) in hint.starting("binding") {
        line += &format!(" {} {}::class", stub.import("org.koin.dsl.bind"), stub.class(bound));
    }
    Some(if kind == "scoped" { format!("scope({}()) {{ {line} }}", omission::VALUE) } else { line })
}

fn hinted_calls(definitions: &[(&str, &Hint)], includes: Option<&Hint>) -> Calls {
    let count = |prefix| definitions.iter().map(|(_, hint)| hint.starting(prefix).count()).sum();
    Calls {
        definitions: definitions.len(),
        bindings: count("binding"),
        qualifiers: count("qualifier"),
        includes: includes.is_some_and(|hint| hint.starting("incomplete_topology").next().is_none()),
        others: false,
    }
}

/// The calls in the lambdas that fill a module and its scopes.
fn calls_in(class: &ClassFile, property: &str) -> Calls {
    let lambda = format!("{property}$lambda");
    let fills_module = |method: &&cafebabe::MethodInfo| {
        let descriptor = method.descriptor.to_string();
        method.name.starts_with(&lambda)
            && (descriptor.contains("/module/Module;)") || descriptor.contains("/ScopeDSL;)"))
    };
    let attributes = class.methods.iter().filter(fills_module).flat_map(|method| &method.attributes);
    let bodies = attributes.filter_map(|attribute| match &attribute.data {
        AttributeData::Code(code) => code.bytecode.as_ref(),
        _ => None,
    });
    let mut calls = Calls::default();
    for (_, opcode) in bodies.flat_map(|body| &body.opcodes) {
        match opcode {
            Opcode::Invokestatic(called) | Opcode::Invokespecial(called) | Opcode::Invokevirtual(called) => {
                calls.add(called)
            }
            Opcode::Invokeinterface(called, _) => calls.add(called),
            _ => {}
        }
    }
    calls
}

impl Calls {
    fn add(&mut self, called: &MemberRef) {
        let (name, descriptor) = (called.name_and_type.name.as_ref(), &called.name_and_type.descriptor);
        let class = called.class_name.strip_prefix("org/koin/");
        match (class, name) {
            (Some(class), _) if class.starts_with("plugin/") => self.definitions += 1,
            (Some("core/definition/BeanDefinition"), "<init>") => self.definitions += 1,
            (Some(_), "bind") => self.bindings += 1,
            (Some(_), "includes") => self.includes = true,
            (Some(_), "binds" | "withOptions" | "onOptions" | "setSecondaryTypes" | "setQualifier") => {
                self.others = true
            }
            (Some("core/qualifier/QualifierKt"), _) => self.qualifiers += 1,
            (Some(_), _) => {}
            (None, _) => self.others |= descriptor.contains("org/koin/"),
        }
    }
}
