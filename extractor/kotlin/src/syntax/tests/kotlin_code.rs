use super::printer::Printer;
use super::{check_table, kotlin};
use crate::syntax::ExprKind;

#[track_caller]
fn check(table: &str) {
    check_table(table, |statements| {
        let file = kotlin(&format!("fun f() {{ {statements} }}"));
        let block = Printer::new(&file).code(file.declaration(&file.outlines()[0]).body.as_ref().unwrap());
        block[1..block.len() - 1].to_owned()
    });
}

#[test]
fn a_generic_call_binds_tighter_than_any_operator() {
    check(
        "a + get<T>() ⇒ (a Plus get<T>())
        x ?: get<T>() ⇒ (x Elvis get<T>())
        k to get<T>() ⇒ k.to(get<T>())
        !get<T>().on ⇒ (Test get<T>().on)
        single<A> { B() } bind C::class ⇒ single<A>(^λ{B()}).bind(class[C])
        f(a < b, c > d) ⇒ f((a Test b), (c Test d))
        get<Map<A, List<*>>?>() ⇒ get<Map<A, List<*>>?>()
        a < b && c >= d ⇒ ((a Test b) Test (c Test d))",
    );
}

#[test]
fn operators_follow_kotlins_precedence() {
    check(
        "a + b * c - d ⇒ ((a Plus (b Arithmetic c)) Minus d)
        a ?: b to c..d ⇒ (a Elvis b.to((c Range d)))
        a in b ?: c == d ⇒ ((a Test (b Elvis c)) Equal d)
        a || b != c && d !is E ⇒ (a Test ((b NotEqual c) Test (d is E)))
        -a.b as C * d ⇒ (((Arithmetic a.b) as C) Arithmetic d)
        a as? B ?: return ⇒ ((a as B) Elvis return)
        a ?: throw B() ⇒ (a Elvis jump B())
        (a + b).c!!.d++ ⇒ (Arithmetic (a Plus b).c.d)
        a[b, c] += d || e ⇒ (a[b, c] Plus= (d Test e))
        a + if (b) c else d + e ⇒ (a Plus when [b -> c; else -> (d Plus e)])
        query where cond ⇒ query.where(cond)",
    );
}

#[test]
fn calls_take_their_lambdas_and_arguments() {
    check(
        "f(a) { } ⇒ f(a, ^λ{})
        f(a)⏎{ b } ⇒ f(a, ^λ{b})
        a?.f(b = c, *d,) out@{ return@out } ⇒ a.f(b=c, *d, ^out@λ{return@out})
        f()() ⇒ invoke[f()]()
        a.(f)(b) ⇒ invoke[f](a, b)
        f { (a, b: B), c: (D) -> E -> a } ⇒ f(^λ{(a, b: B), c: ((D) -> E) -> a})
        f { -> } ⇒ f(^λ{ -> })
        f(fun(a: A): B { return a }) ⇒ f(<anonymous>@λ{a: A -> return@<anonymous> a})
        f(::A, a.B::c, String?::d, List<A>::e, a::class.java) ⇒ f(::A, a.B::c, String::d, List::e, class[a].java)
        super<A>.f(this@b) ⇒ super.f(this@b)
        `a b`.größe() ⇒ a b.größe()",
    );
}

#[test]
fn a_line_break_ends_a_statement_where_kotlin_says_so() {
    check(
        "a⏎(b).c() ⇒ a; b.c()
        a⏎+ b ⇒ a; (Arithmetic b)
        a +⏎b ⇒ (a Plus b)
        f(a⏎+ b) ⇒ f((a Plus b))
        a⏎?.b()⏎// why⏎?: c ⇒ (a.b() Elvis c)
        a bind⏎b⏎c ⇒ a.bind(b); c
        a⏎::b ⇒ a; ::b
        return⏎a ⇒ return; a
        val a = b⏎get() ⇒ val a = b; get()
        a as List<B>⏎c ⇒ (a as List<B>); c",
    );
}

#[test]
fn branches_and_loops_keep_their_parts() {
    check(
        "if (a) b.c = d else e.f = g ⇒ when [a -> (b.c = d); else -> (e.f = g)]
        if (a)⏎b⏎else if (c) { d }⏎e ⇒ when [a -> b; else -> when [c -> {d}]]; e
        if (a) if (b) c else d ⇒ when [a -> when [b -> c; else -> d]]
        if (a) { b } else { c }.d() ⇒ when [a -> {b}; else -> {c}].d()
        if (a) { b -> c } else null ⇒ when [a -> λ{b -> c}; else -> null]
        when (val a = b) { is C if d -> e⏎!in f, g, -> { h }⏎else if i -> j } ⇒ when val a = b [(null is C) if d -> e; (Test f), g -> {h}; else if i -> j]
        when { a -> if (b) c⏎else -> d } ⇒ when [a -> when [b -> c]; else -> d]
        try { a }⏎catch (e: E) { b } finally { c } ⇒ try {a} catch e: E {b} finally {c}
        all@ for ((a, b) in c) continue@all ⇒ for (a, b) in c jump
        while (a); do b() while (c) ⇒ while a {}; while c b()",
    );
}

#[test]
fn local_declarations_are_read_like_any_other() {
    check(
        "val (a, _) = b; var c: C by d() ⇒ val (a, _) = b; var c: C by d()
        fun A.b() = c⏎data class D(val e: E) ⇒ Function A.b = c; data Class D { primary Constructor <init>(e: E); primary Property e: E }
        f(object : A(b), C by d { val e = get() }) ⇒ f(Object <anonymous> : A(b), C by d { Property e = get() })
        @Suppress(\"a\")⏎single { } ⇒ @Suppress('a') single(^λ{})
        value⏎data.open ⇒ value; data.open",
    );
}

#[test]
fn literals_have_their_class_and_value() {
    check(
        r#"f(1, 0xFF, 1L, 3_000_000_000, 1f, 1e-3, .5, 1u, 1uL, '\'') ⇒ f(1, 0xFF, 1L:Long, 3_000_000_000:Long, 1f:Float, 1e-3:Double, .5:Double, 1u:UInt, 1uL:ULong, '\'':Char)
        1..2.inc() ⇒ (1 Range 2.inc())
        "a\"\u00e9\$b $c.d ${e("}")} $ $1" ⇒ 'a"é$b «c».d «e('}')» $ $1'
        """a⏎\$b"""" ⇒ 'a⏎\«b»"'
        """\$""" ⇒ '\$'
        $$"$a $$b $$${c}" ⇒ '$a «b» $«c»'
        "// /* $this" ⇒ '// /* «this»'"#,
    );
}

#[test]
fn what_does_not_parse_is_small_and_never_dropped() {
    check(
        "a()⏎b # c⏎d() ⇒ a(); ?[b # c]; d()
        f(a, b +, c) ⇒ f(a, ?[b +], c)
        f { a. }⏎b() ⇒ f(^λ{?[a.]}); b()
        val a =⏎val b = c ⇒ val a = ?[]; val b = c
        f { g(a }⏎b() ⇒ f(^λ{g(a, ?[])}); b()
        f(\"a⏎) ⇒ f('a«?[]»')
        when { else⏎c -> d } ⇒ when [?[else] -> ?[else]; c -> d]",
    );
}

#[test]
fn spans_are_bytes_of_the_original_text() {
    let file = kotlin("\u{feff}/* é */ val a = b /* c */ .get<D>(\r\n  e)");
    let value = file.parse(file.declaration(&file.outlines()[0]).body.as_ref().unwrap());
    let ExprKind::Call(call) = &value.kind else { panic!("{value:?}") };
    assert_eq!(file.slice(value.span), "b /* c */ .get<D>(\r\n  e)");
    assert_eq!(file.slice(call.name_span), "get");
    assert_eq!(file.slice(call.type_arguments[0].span), "D");
    assert_eq!(file.slice(call.arguments[0].value.span), "e");
}
