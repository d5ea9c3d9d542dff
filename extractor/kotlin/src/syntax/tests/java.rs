use super::printer::Printer;
use super::{check_table, printed};
use crate::syntax::{Language, SourceFile};

fn java(text: &str) -> SourceFile {
    SourceFile::skim(text.to_owned(), Language::Java)
}

#[track_caller]
fn check_statements(table: &str) {
    check_table(table, |statements| {
        let file = java(&format!("class A {{ void f() {{ {statements} }} }}"));
        let block = Printer::new(&file).code(file.declaration(&file.outlines()[0]).members[0].body.as_ref().unwrap());
        block[1..block.len() - 1].to_owned()
    });
}

#[test]
fn static_imports_are_ordinary_imports() {
    let file = java("/* /* */ package a.b; import static c.D.e; import f.*; class G { }");
    let imports: Vec<_> = file.imports.iter().map(|import| format!("{} {:?}", import.parent, import.name)).collect();
    assert_eq!(imports, ["c.D Some(\"e\")", "f None"]);
    assert_eq!((file.package.as_str(), file.flaw()), ("a.b", None));
}

#[test]
fn headers() {
    check_table(
        "@B(c = {D.class}) public final class A<T extends E & F> extends G<? extends T> implements H<?> { } ⇒ @B(c=[class[D].java]) Class A<T: E> : G<T>, H<*>
        class A { A(@B final int[] c, D... e) throws F { super(g()); h(); } } ⇒ open Class A { Constructor <init>(@B c: kotlin.IntArray, *e: D) : super(g()) = {h()} }
        class A { final B<C, D> e = new B<C, D>(), f; static { } } ⇒ open Class A { Property e: B<C, D> = B<C, D>(); Property f: B<C, D>; static Initializer <block> = {} }
        interface A { @Override <T> B[] c(); default void d() { } } ⇒ Interface A { @Override abstract open override Function c<T>: kotlin.Array<B>; open Function d: kotlin.Unit = {} }
        enum A { B(1), C { }; } record D(E f) { } ⇒ enum Class A { EnumEntry B : A(1); EnumEntry C }⏎data Class D { primary Constructor <init>(f: E); primary Property f: E }
        @interface A { int b() default 1; } ⇒ annotation Class A { open Function b: kotlin.Int = 1 }
        class A { # b;⏎final C d; } ⇒ open broken Class A { Property d: C }",
        |source| printed(&java(source)),
    );
}

#[test]
fn expressions() {
    check_statements(
        r#"Lazy<B> b = Locator.<B>inject(c.B.class, named("$d\n")); ⇒ var b: Lazy<B> = Locator.inject<B>(class[c.B].java, named('$d⏎'))
        f(a -> get(a), (B b) -> { return c; }); ⇒ f(<anonymous>@λ{a -> get(a)}, <anonymous>@λ{b: B -> return@<anonymous> c})
        f(new a.B(c), new D(e) { void g() { h(); } }); ⇒ f(a.B(c), Object <anonymous> : D(e) { open Function g: kotlin.Unit = {h()} })
        f(A::new, b::c, A.this, new int[] { 1 }, 2L); ⇒ f(::A, b::c, this@A, [1], 2L:Long)
        a += b instanceof C ? (D) e : -(f[0]); ⇒ (a Plus= when [(b is C) -> (e as D); else -> (Arithmetic f[0])])
        f("""⏎    a⏎      b⏎    """); ⇒ f('a⏎  b⏎')"#,
    );
}

#[test]
fn statements() {
    check_statements(
        "for (int i = a(); b(); c()) d(); ⇒ {var i: kotlin.Int = a(); while b() {d(); c()}}
        for (var a : b) { if (c) break; else ; } ⇒ for a in b {when [c -> jump; else -> {}]}
        try (A a = b()) { c(); } catch (D e) { } finally { f(); } ⇒ try {var a: A = b(); c()} catch e: D {} finally {f()}
        switch (a) { case 1: b(); default: throw c; } ⇒ when a [1 -> {b()}; else -> {jump c}]
        switch (a) { case B b when c -> d(); } ⇒ when a [(null is B) if c -> {d()}]
        final class B { } synchronized (c) { d(); } ⇒ Class B; {c; {d()}}
        a(); b(+); c(); ⇒ a(); ?[b(+);]; c()",
    );
}
