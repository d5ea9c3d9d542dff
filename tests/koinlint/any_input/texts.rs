//! Hostile Kotlin, by name. Each text declares the module or modules `odd`. Some define `Far` at their far end.

const LONG: usize = 5_000;
const FAR: &str = "module { single { Far() } }";

pub type Texts = Vec<(&'static str, String)>;

pub fn each(count: usize, text: impl FnMut(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

fn in_definition(code: String) -> String {
    format!("class Part\nval odd = module {{ single<Any> {{\n{code}\n}} }}\n")
}

fn qualified_by(name: &str, declarations: String) -> String {
    format!("{declarations}\nclass Part\nval odd = module {{ single(named({name})) {{ Part() }} }}\n")
}

fn bound(class: &str, declarations: String) -> String {
    format!(
        "{declarations}\nclass User(val a: {class})\nval odd = module {{ single {{ {class}() }}; singleOf(::User) }}\n"
    )
}

pub fn brackets(depth: usize) -> Texts {
    let code = |open, inner, close| in_definition(nested(open, inner, close, depth));
    vec![
        ("parentheses", code("(", "1", ")")),
        ("calls", code("listOf(", "1", ")")),
        ("indexes", code("a[", "1", "]")),
        ("lambdas", code("run {", "1", "}")),
        ("scope functions", code("Part().apply {", "1", "}")),
        ("conditions", code("if (a) 1 else {", "1", "}")),
        ("templates", in_definition(nested("\"${", "1", "}\"", depth / 2))),
        ("raw templates", in_definition(nested("\"\"\"${", "1", "}\"\"\"", depth / 2))),
        ("modules", format!("val odd = {}", nested("module { includes(", FAR, ") }", depth / 2))),
        ("annotations", format!("@{}\nval odd = module {{}}", nested("A(", "1", ")", depth))),
    ]
}

pub fn nesting_without_brackets() -> Texts {
    let (depth, generic) = (20_000, nested("List<", "Int", ">", 20_000));
    vec![
        ("comments", in_definition(nested("/*", "", "*/", depth) + "1")),
        ("type arguments", in_definition(format!("emptyList<{generic}>()"))),
        ("a parameter's type", format!("class User(val a: {generic}?)\nval odd = module {{ singleOf(::User) }}")),
        (
            "function types",
            format!("class User(val a: {}Unit)\nval odd = module {{ singleOf(::User) }}", "() -> ".repeat(depth)),
        ),
        ("negations", in_definition("!".repeat(depth) + "true")),
        ("a sum", in_definition("1 + ".repeat(depth) + "1")),
        ("a chain of calls", in_definition("Part()".to_owned() + &".f()".repeat(depth))),
        ("else branches", in_definition("if (a) 1 else\n".repeat(depth) + "1")),
        ("comparisons", in_definition("a < ".repeat(depth) + "a")),
        ("labels", in_definition("a@ ".repeat(depth) + "1")),
        ("modifiers", "private ".repeat(depth) + "val odd = module {}"),
        ("a package", format!("import {}A\nval odd = module {{}}", "a.".repeat(depth))),
    ]
}

pub fn unfinished() -> Texts {
    let open = |text: &str| format!("val odd = module {{\n{text}\n single {{ Far() }}\n}}\n");
    vec![
        ("a comment", open("/* to do")),
        ("a string", open("val a = \"to do")),
        ("a raw string", open("val a = \"\"\"to do")),
        ("a template", open("val a = \"${to")),
        ("a character", open("val a = '")),
        ("a quoted name", open("val `a = 1")),
        ("a brace", open("single {")),
        ("a closing brace", open("})]")),
        ("many comments", open(&"/*\n".repeat(30_000))),
        ("many strings", open(&"\"\n".repeat(30_000))),
        ("many closing braces", open(&"}\n".repeat(30_000))),
    ]
}

pub fn loops() -> Texts {
    let text = str::to_owned;
    vec![
        ("aliases", bound("A", text("typealias A = B\ntypealias B = A"))),
        ("a growing alias", bound("A", text("typealias A = Map<A, A>"))),
        ("supertypes", bound("A", text("open class A : B()\nopen class B : A()"))),
        ("a growing supertype", bound("B", text("open class A<T> : A<A<T>>()\nclass B : A<B>()"))),
        ("a nested supertype", bound("A", text("class A : A.B.C() { class B : A.D() }"))),
        ("bounds", bound("A", text("class A<T : U, U : T>(val t: T? = null)"))),
        ("constants", qualified_by("A", text("const val A = B + B\nconst val B = A + A"))),
        (
            "includes",
            text("val odd: Module = module { includes(other) }\nval other: Module = module { includes(odd) }"),
        ),
        ("properties", text("val odd = other\nval other = odd")),
        ("lists", text("val odd: List<Module> = listOf(module {}) + odd + odd")),
        ("functions", text("fun f(): Module = module { includes(f(), f(), f()) }\nval odd = f()")),
        (
            "extension properties",
            in_definition(text("Any().side"))
                + "val Any.side get() = listOf(this).side\nval List<*>.side get() = Any().side",
        ),
        ("a list in itself", text("val odd = listOf(odd, odd, module {})")),
        ("lambdas", text("val f: Module.() -> Unit = { f(); f() }\nval odd = module { f() }")),
        (
            "kept lambdas",
            in_definition(text("f(this)")) + "val f: (Scope) -> Unit = { s -> val a = { f(s) }; val b = { f(s) } }",
        ),
        ("local functions", text("val f = { fun g() { koinApplication { modules(f) } } }\nval odd = module {}")),
        ("constructors", bound("A", text("class A { constructor() : this(1)\nconstructor(a: Int) : this() }"))),
        ("default values", in_definition(text("f()")) + "fun Scope.f(a: Any = f(), b: Any = f()): Any = a"),
        ("an endless loop", text("val odd = module { while (true) { includes(module {}) } }")),
        ("a long loop", text("val odd = module { for (i in 0..2000000000) single(named(\"$i\")) { i } }")),
    ]
}

pub fn chains() -> Texts {
    let chain = |link: &dyn Fn(usize, usize) -> String| each(LONG, |at| link(at, at + 1) + "\n");
    let modules = |link| chain(link) + &format!("val m{LONG} = {FAR}\nval odd = m0");
    let classes = chain(&|at, next| format!("class C{at}(val next: C{next})"));
    let definitions = each(LONG + 1, |at| format!("factoryOf(::C{at})\n"));
    vec![
        ("dependencies", format!("{classes}class C{LONG}\nval odd = module {{\n{definitions}}}")),
        ("includes", modules(&|at, next| format!("val m{at} = module {{ includes(m{next}) }}"))),
        ("lists", modules(&|at, next| format!("val m{at} = listOf(module {{}}) + m{next}"))),
        ("properties", modules(&|at, next| format!("val m{at} = m{next}"))),
        (
            "functions",
            chain(&|at, next| format!("fun f{at}() = f{next}()")) + &format!("fun f{LONG}() = {FAR}\nval odd = f0()"),
        ),
        (
            "extensions",
            chain(&|at, next| format!("fun Module.f{at}() {{ f{next}() }}"))
                + &format!("fun Module.f{LONG}() {{ single {{ Far() }} }}\nval odd = module {{ f0() }}"),
        ),
        (
            "constants",
            qualified_by(
                "C0",
                chain(&|at, next| format!("const val C{at} = C{next}")) + &format!("const val C{LONG} = \"a\""),
            ),
        ),
        ("aliases", bound("A0", chain(&|at, next| format!("typealias A{at} = A{next}")) + &format!("class A{LONG}"))),
        (
            "supertypes",
            bound("A0", chain(&|at, next| format!("open class A{at} : A{next}()")) + &format!("open class A{LONG}")),
        ),
        ("overrides", format!("class Part\nval odd = module {{\n{}}}", "single { Part() }\n".repeat(LONG))),
        (
            "parameters",
            format!(
                "class Part\nclass User({})\nval odd = module {{ single {{ Part() }}; single {{ User({}) }} }}",
                chain(&|at, _| format!("a{at}: Part,")),
                "get(),\n".repeat(LONG)
            ),
        ),
    ]
}

/// Each starts Koin in over 500 ways.
pub fn starts() -> Texts {
    let callers = |level: usize| {
        let calls = each(10, |at| format!("f{level}_{at}();"));
        each(10, |at| format!("fun f{}_{at}() {{ {calls} }}\n", level + 1))
    };
    let start = "org.koin.core.context.startKoin { }";
    vec![
        ("containers", format!("fun main() {{\n{}}}", "koinApplication { }\n".repeat(LONG))),
        ("callers", format!("fun f0_0() {{ {start} }}\n{}", each(8, callers))),
        (
            "subclasses",
            format!(
                "abstract class Base {{ fun go() {{ {start} }} }}\n{}",
                each(LONG, |at| format!("class S{at} : Base()\n"))
            ),
        ),
    ]
}

pub fn doublings() -> Texts {
    let twice = |first: &str, step: &dyn Fn(usize, usize) -> String| {
        format!("{first}\n{}", each(60, |at| step(at + 1, at) + "\n"))
    };
    let odd = |first, step, last: &str| twice(first, step) + "val odd = " + last;
    let overloads = each(2, |at| format!("class T{at}\nfun Scope.f(a: T{at}) = a\n"));
    vec![
        (
            "lists",
            odd(
                "val m0 = listOf(module { single { Far() } })",
                &|at, last| format!("val m{at} = m{last} + m{last}"),
                "m60",
            ),
        ),
        (
            "nested lists",
            odd(
                "val m0 = module { single { Far() } }",
                &|at, last| format!("val m{at} = listOf(m{last}, m{last})"),
                "m60.flatten()",
            ),
        ),
        (
            "includes",
            odd(
                "val m0 = module { single { Far() } }",
                &|at, last| format!("val m{at} = module {{ includes(m{last}, m{last}) }}"),
                "m60",
            ),
        ),
        (
            "instances",
            odd(
                "fun f0() = module { single { 1 } }",
                &|at, last| format!("fun f{at}() = module {{ includes(f{last}(), f{last}()) }}"),
                "f60() + far()\nfun far() = module { single { Far() } }",
            ),
        ),
        (
            "extensions",
            odd(
                "fun Module.f0() { single { 1 } }",
                &|at, last| format!("fun Module.f{at}() {{ f{last}(); f{last}() }}"),
                "module { f60(); far() }\nfun Module.far() { single { Far() } }",
            ),
        ),
        (
            "choices",
            odd(
                "val m0 = listOf(module { single { Far() } })",
                &|at, last| format!("val m{at} = if (a) m{last} + module {{}} else m{last}"),
                "m60",
            ),
        ),
        (
            "strings",
            qualified_by(
                "C60",
                twice("const val C0 = \"a\"", &|at, last| format!("const val C{at} = \"$C{last}\" + C{last}")),
            ),
        ),
        (
            "uncertain strings",
            qualified_by(
                "c60",
                twice("val c0 = \"a\"", &|at, last| format!("val c{at} = if (a) c{last} + \"x\" else c{last} + \"y\"")),
            ),
        ),
        ("aliases", bound("A60", twice("class A0", &|at, last| format!("typealias A{at} = Pair<A{last}, A{last}>")))),
        (
            "types",
            in_definition("v60".into())
                + &twice("val v0 = 1", &|at, last| format!("val v{at} = Pair(v{last}, v{last})")),
        ),
        (
            "supertypes",
            bound(
                "A",
                twice("class A : I60, J60\ninterface I0\ninterface J0", &|at, last| {
                    format!("interface I{at} : I{last}, J{last}\ninterface J{at} : I{last}, J{last}")
                }),
            ),
        ),
        ("overloads", in_definition(nested("f(", "get()", ")", 60)) + &overloads),
        (
            "overloaded lambdas",
            in_definition(nested("g { ", "get()", "}", 60))
                + "fun <T> g(a: () -> T) = a()\nfun <T> g(a: (Int) -> T) = a(1)",
        ),
        (
            "loops",
            format!("val odd = module {{ {} }}", nested("for (i in 1..9) {", "single(named(\"$i\")) { i }", "}", 30)),
        ),
        (
            "callers",
            twice("fun f0(m: Module) { koinApplication { modules(m) } }", &|at, last| {
                format!("fun f{at}(m: Module) {{ f{last}(m); f{last}(module {{}}) }}")
            }) + "val odd = module {}",
        ),
    ]
}

/// Additions to a build script.
pub fn scripts() -> Texts {
    let twice = |step: &dyn Fn(usize, usize) -> String| each(60, |at| step(at + 1, at) + "\n");
    vec![
        ("parentheses", nested("(", "1", ")", 100_000)),
        ("blocks", nested("run {", "1", "}", 100_000)),
        ("templates", nested("\"${", "1", "}\"", 100_000)),
        ("a sum", "val a = ".to_owned() + &"1 + ".repeat(20_000) + "1"),
        ("a chain of calls", "a".to_owned() + &".f()".repeat(20_000)),
        ("a long line", "a;".repeat(1 << 18)),
        ("open comments", "/*\n".repeat(30_000)),
        ("open strings", "\"\n".repeat(30_000)),
        ("binary data", "\0\u{1}\u{fffd}".repeat(1000)),
        ("applying itself", "apply(from = \"build.gradle.kts\")\n".repeat(3)),
        ("recursion", "fun f() { f(); f() }\nf()".to_owned()),
        (
            "doubling strings",
            "val a0 = \"a\"\n".to_owned() + &twice(&|at, last| format!("val a{at} = a{last} + \"$a{last}\"")),
        ),
        (
            "doubling lists",
            "val a0 = listOf(1)\n".to_owned() + &twice(&|at, last| format!("val a{at} = a{last} + a{last}")),
        ),
        (
            "nested lists",
            "val a0 = \"a\"\n".to_owned()
                + &twice(&|at, last| format!("val a{at} = listOf(a{last}, a{last})"))
                + "dependencies { implementation(a60) }\nprintln(\"$a60\" == a60)",
        ),
        ("a loop of projects", "dependencies { api(project(\":app\")); api(project(\":checkout\")) }".to_owned()),
    ]
}

/// Custom checks.
pub fn rules() -> Texts {
    let check = |rest: &str| format!("@check(at = d, message = \"odd\")\n.decl odd(d: Definition)\n{rest}\n");
    let counting =
        |rule: &str| check(&format!(".decl n(x: number)\nn(0).\n{rule}\nodd(d) :- definition(d, _), n(-1)."));
    vec![
        ("parentheses", counting(&format!("n({}).", nested("(", "1", ")", 100_000)))),
        ("a sum", counting(&format!("n({}1).", "1 + ".repeat(100_000)))),
        ("an open comment", check("/* to do")),
        ("an open string", check("odd(d) :- definition(d, \"single).")),
        ("binary data", "\0\u{1}\u{fffd}".repeat(1000)),
        ("endless doubling", counting("n(x * 2 + 1) :- n(x).\nn(x * 2 + 2) :- n(x).")),
        ("endless counting", counting("n(x + 1) :- n(x).")),
        (
            "a product",
            counting(
                "n(x + 1) :- n(x), x < 999.\n.decl p(a: number, b: number, c: number)\np(a, b, c) :- n(a), n(b), n(c).\nodd(d) :- definition(d, _), p(a, b, c), a + b < c.",
            ),
        ),
        (
            "growing text",
            check(".decl t(x: symbol)\nt(\"a\").\nt(cat(x, x)) :- t(x).\nodd(d) :- definition(d, kind), t(kind)."),
        ),
    ]
}
