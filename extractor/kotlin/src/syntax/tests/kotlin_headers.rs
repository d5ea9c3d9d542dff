use super::{check_table, kotlin, printed};

#[track_caller]
fn check(table: &str) {
    check_table(table, |source| printed(&kotlin(source)));
}

#[test]
fn classes() {
    check(
        "class A⏎@Inject⏎internal constructor(@Named(\"b\") private var b: B = c, vararg d: D) ⇒ Class A { @Inject internal primary Constructor <init>(@Named('b') b: B = c, *d: D); @Named('b') private mutable primary Property b: B }
        class A<out T, U : V> : B<T>(c = d), E by f where T : G { init { h } } ⇒ Class A<T: G, U: V> : B<T>(c=d), E by f { Initializer <block> = {h} }
        class A { constructor(b: B) : super(b) { } } ⇒ Class A { Constructor <init>(b: B) : super(b) = {} }
        class A { companion object⏎fun b() } ⇒ Class A { companion Object Companion; Function b }
        enum class A { @B C(1) { val d = 2 }, E; fun f() } ⇒ enum Class A { @B EnumEntry C : A(1) { Property d = 2 }; EnumEntry E; Function f }
        fun interface A : suspend () -> B ⇒ fun Interface A : (suspend () -> B)",
    );
}

#[test]
fn functions_and_properties() {
    check(
        "inline fun <reified T : Any> a.B<T>?.c(d: D = { }): T = get() ⇒ inline Function a.B<T>?.c<reified T: Any>(d: D = λ{}): T = get()
        fun (A.() -> B).c() ⇒ Function (A.() -> B).c
        context(a: A, _: B)⏎fun c() ⇒ context(a: A, _: B) Function c
        context(A) fun b() ⇒ context(_: A) Function b
        val <T> A<T>.b: C⏎get() = d ⇒ Property A<T>.b<T>: C get d
        var a = b⏎@C private set⏎val d by e() ⇒ mutable Property a = b⏎Property d by e()
        var a: A; get() { } set(b) { c } ⇒ mutable Property a: A get {} set {c}
        val a: A⏎field = B() ⇒ Property a: A = B()
        val a =⏎value⏎val b = c + data⏎class D ⇒ Property a = value⏎Property b = (c Plus data)⏎Class D
        val a = B::class⏎val c = fun() = d⏎val e =⏎object : F { } ⇒ Property a = class[B]⏎Property c = <anonymous>@λ{ -> d}⏎Property e = Object <anonymous> : F",
    );
}

#[test]
fn annotations_and_types() {
    check(
        "@file:A(b)⏎package c⏎@[D e.F(g)] @get:H ([I::class], j = []) val k = 1 ⇒ @A(b) @D @e.F(g) @H([class[I]], j=[]) Property k = 1
        typealias A<T> = @B suspend C.(d: D, T & Any) -> Map<in E, *>? ⇒ TypeAlias A<T>: (suspend C.(D, T) -> Map<E, *>?)
        fun a(b: @Composable (() -> Unit)?, c: @Composable() () -> Unit) ⇒ Function a(b: (() -> Unit)?, c: (() -> Unit))
        typealias A = @B ((c: C) -> D)⏎@E class F ⇒ TypeAlias A: ((C) -> D)⏎@E Class F",
    );
}

#[test]
fn a_half_typed_header_is_marked_and_its_neighbours_are_not() {
    check(
        "class A(b: , c: C)⏎class D ⇒ broken Class A { primary broken Constructor <init>(b, c: C) }⏎Class D
        fun a(b)⏎class C ⇒ broken Function a(b)⏎Class C
        class A { fun b(:)⏎val c = 1 } ⇒ Class A { broken Function b; Property c = 1 }
        class A { b⏎val c = 1 } ⇒ broken Class A { Property c = 1 }
        val a = b c d e⏎class F ⇒ Property a = ?[b c d e]⏎Class F
        class A⏎b()⏎class C ⇒ broken Class A⏎Class C
        class⏎class A ⇒ broken Class <missing>⏎Class A
        val a = f {⏎  b()⏎⏎@C⏎class D ⇒ broken Property a = f(^λ{b(); ?[]})⏎@C Class D",
    );
}
