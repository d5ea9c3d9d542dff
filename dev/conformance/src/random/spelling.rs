//! Writes a program as Kotlin, picking at random among the ways to say each thing.

use fastrand::Rng;

use super::program::{Lookup, Program, Qualifier, Request, Type, VALUES, Way};

pub(super) const IMPORTS: &str = "\
import org.koin.core.Koin
import org.koin.core.KoinApplication
import org.koin.core.component.*
import org.koin.core.context.*
import org.koin.core.module.dsl.*
import org.koin.core.parameter.parametersOf
import org.koin.core.qualifier.*
import org.koin.core.scope.Scope
import org.koin.dsl.*
";

pub struct Speller<'a> {
    pub(super) dice: &'a mut Rng,
    pub(super) program: &'a Program,
    pub(super) package: &'a str,
    /// The compiler plugin is there, so a module may be a `@Module`.
    pub(super) annotations: bool,
    /// Declarations that the spellings picked so far rely on.
    pub(super) support: Vec<String>,
    /// The expression that leads to each module written so far.
    pub(super) modules: Vec<String>,
}

impl<'a> Speller<'a> {
    pub fn spell(program: &'a Program, package: &'a str, annotations: bool, dice: &'a mut Rng) -> String {
        let mut speller = Self { dice, program, package, annotations, support: Vec::new(), modules: Vec::new() };
        let modules: String = (0..program.includes.len()).map(|module| speller.module(module)).collect();
        let requests: String = program.requests.iter().enumerate().map(|(n, one)| speller.request(n, one)).collect();
        let (start, scopes) = (speller.start(), speller.open_scopes());
        let imports = if annotations { super::annotated::IMPORTS } else { "" };
        let (types, support) = (speller.types(), speller.support.join("\n"));
        format!("package {package}\n\n{IMPORTS}{imports}\n{types}{support}\n\n{modules}\n{start}\n{scopes}\n{requests}")
    }

    pub(super) fn pick<const N: usize>(&mut self, spellings: [String; N]) -> String {
        self.dice.choice(spellings).unwrap_or_default()
    }

    /// Returns the spelling, and sees to it that the declaration is in the file.
    pub(super) fn relying_on(&mut self, declaration: impl Into<String>, spelling: impl Into<String>) -> String {
        let declaration = declaration.into();
        if !self.support.contains(&declaration) {
            self.support.push(declaration);
        }
        spelling.into()
    }

    fn types(&self) -> String {
        let mut text: String = (0..VALUES).map(|number| format!("class {}\n", Type::Value(number))).collect();
        for (number, part) in self.program.parts.iter().enumerate() {
            if part.role == Some(Type::Role(number)) {
                text += &format!("interface {}\n", Type::Role(number));
            }
            let needs = part.needs.iter().enumerate().map(|(n, need)| format!("val need{n}: {}", need.kotlin_type()));
            let role = part.role.map(|role| format!(" : {role}")).unwrap_or_default();
            text += &format!("class {}({}){role}\n", Type::Part(number), listed(needs));
        }
        text
    }

    pub(super) fn qualifier_text(&mut self, qualifier: Qualifier) -> String {
        match qualifier {
            Qualifier::Red if self.dice.bool() => self.relying_on("const val RED = \"red\"", "RED"),
            Qualifier::Red => "\"red\"".into(),
            Qualifier::Blue if self.dice.bool() => {
                self.relying_on("object Keys { const val BLUE = \"blue\" }", "Keys.BLUE")
            }
            Qualifier::Blue => "\"blue\"".into(),
            Qualifier::Marker => format!("\"{}.Marker\"", self.package),
        }
    }

    pub(super) fn qualifier(&mut self, qualifier: Qualifier) -> String {
        match (qualifier, self.dice.u8(..6)) {
            (Qualifier::Marker, 0..5) => self.relying_on("class Marker", "named<Marker>()"),
            (Qualifier::Red, 0) => self.relying_on("enum class Shade { RED }", "named(Shade.RED)"),
            (Qualifier::Blue, 0) => self.relying_on("val blue = named(\"blue\")", "blue"),
            (_, 1) => format!("StringQualifier({})", self.qualifier_text(qualifier)),
            (_, 2) => format!("qualifier({})", self.qualifier_text(qualifier)),
            _ => format!("named({})", self.qualifier_text(qualifier)),
        }
    }

    /// Even scopes are told by a class, and odd ones by a name.
    pub(super) fn scope_qualifier(&mut self, scope: usize) -> String {
        match self.scope_class(scope) {
            Some(class) => format!("named<{class}>()"),
            None => format!("named(\"area{scope}\")"),
        }
    }

    pub(super) fn scope_class(&mut self, scope: usize) -> Option<String> {
        scope.is_multiple_of(2).then(|| self.relying_on(format!("class Area{scope}"), format!("Area{scope}")))
    }

    /// A call such as `get<Part1>(named("red")) { parametersOf(Value0()) }`.
    pub(super) fn lookup(&mut self, lookup: &Lookup, typed: bool) -> String {
        let function = match lookup.way {
            Way::Get => "get",
            Way::OrNull => "getOrNull",
            Way::Lazy => "inject",
            Way::All => "getAll",
        };
        let class = if typed { format!("<{}>", lookup.key.class) } else { String::new() };
        let label = self.pick(["".into(), "".into(), "qualifier = ".into()]);
        let qualifier = lookup.key.qualifier.map(|qualifier| label + &self.qualifier(qualifier));
        if lookup.passes.is_empty() {
            return format!("{function}{class}({})", qualifier.unwrap_or_default());
        }
        let values = format!("{{ parametersOf({}) }}", listed(lookup.passes.iter().map(|value| format!("{value}()"))));
        let trailing = format!("{function}{class}({}) {values}", qualifier.clone().unwrap_or_default());
        let named =
            format!("{function}{class}({})", listed(qualifier.into_iter().chain([format!("parameters = {values}")])));
        self.pick([trailing.clone(), trailing, named])
    }

    fn request(&mut self, number: usize, request: &Request) -> String {
        let (lookup, typed) = (&request.lookup, self.dice.bool());
        let (call, result) = (self.lookup(lookup, typed), lookup.result_type());
        let receiver = match (request.scope, self.dice.u8(..5)) {
            (Some(scope), 0) => {
                let opening = format!("getOrCreateScope(\"id{scope}\", {})", self.scope_qualifier(scope));
                self.relying_on(format!("fun Koin.area{scope}() = {opening}"), format!("koin.area{scope}()"))
            }
            (Some(scope), _) => format!("koin.getOrCreateScope(\"id{scope}\", {})", self.scope_qualifier(scope)),
            (None, 0) if matches!(lookup.way, Way::Get | Way::Lazy) => {
                let component = format!("class Screen{number} : KoinComponent {{ fun open(): {result} = {call} }}");
                return format!(
                    "{component}\nfun request{number}(koin: Koin) = Screen{number}().open(){}\n",
                    forcing(lookup)
                );
            }
            (None, 1) => "GlobalContext.get()".into(),
            (None, _) => "koin".into(),
        };
        match lookup.way {
            Way::Lazy => format!(
                "fun request{number}(koin: Koin): Any {{ val it: {} by {receiver}.{call}; return it }}\n",
                lookup.key.class
            ),
            _ => format!("fun request{number}(koin: Koin): {result} = {receiver}.{call}\n"),
        }
    }

    fn start(&mut self) -> String {
        let policy = if self.program.strict { " allowOverride(false) " } else { "" };
        let mut calls: Vec<_> =
            self.program.loads.iter().map(|call| format!("modules({})", self.module_list(call))).collect();
        if !self.program.properties.is_empty() {
            let pairs = self.program.properties.iter().map(|name| format!("\"{name}\" to \"set\""));
            calls.push(format!("properties(mapOf({}))", listed(pairs)));
        }
        let calls = calls.join("\n    ");
        format!(
            "fun KoinApplication.policy() {{{policy}}}\nfun KoinApplication.load() {{\n    {calls}\n}}\n\
             fun main() {{\n    openScopes(startKoin {{ policy(); load() }}.koin)\n}}\n"
        )
    }

    pub(super) fn module_list(&mut self, modules: &[usize]) -> String {
        let names: Vec<_> = modules.iter().map(|module| self.modules[*module].clone()).collect();
        let plain = names.join(", ");
        let sum = format!("listOf({}) + listOf({})", names[0], names[1..].join(", "));
        let built = format!(
            "buildList {{ {} }}",
            names.iter().map(|name| format!("add({name})")).collect::<Vec<_>>().join("; ")
        );
        let last = if names.len() > 1 { sum } else { plain.clone() };
        self.pick([plain.clone(), plain.clone(), format!("listOf({plain})"), built, last])
    }

    fn open_scopes(&mut self) -> String {
        let mut text = "fun openScopes(koin: Koin) {\n".to_string();
        for (number, scope) in self.program.scopes.iter().enumerate() {
            let source = scope.source.map(|source| format!(", source = {source}()")).unwrap_or_default();
            let creation = match self.scope_class(number).filter(|_| self.dice.bool()) {
                Some(class) => format!("createScope<{class}>(\"id{number}\"{source})"),
                None => format!("createScope(\"id{number}\", {}{source})", self.scope_qualifier(number)),
            };
            text += &format!("    val scope{number} = koin.{creation}\n");
            text.extend(scope.declared.map(|value| format!("    scope{number}.declare({value}())\n")));
            text.extend(scope.link.map(|other| format!("    scope{number}.linkTo(scope{other})\n")));
        }
        text + "}\n"
    }
}

fn forcing(lookup: &Lookup) -> &'static str {
    if lookup.way == Way::Lazy { ".value" } else { "" }
}

pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
