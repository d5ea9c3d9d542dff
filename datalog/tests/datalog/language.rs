//! What programs mean, with the rows written out.

use datalog::{Literal, Options};

use crate::session::{Session, compile};

const PRICES: &str = r#"
    .decl price(shop: symbol, item: symbol, cents: number)
    price("north", "tea", 3). price("north", "rice", 3). price("north", "oil", -1). price("south", "tea", 5).
    .decl shop(name: symbol)
    shop("north"). shop("south"). shop("west").
"#;

#[track_caller]
fn assert_rows(columns: &str, rules: &str, expected: &str) {
    let mut session = Session::new(&format!("{PRICES} .decl out({columns}) {rules}"), &Options::default());
    assert_eq!(session.commit("").replace("+out", ""), expected, "{rules}");
}

#[test]
fn functions() {
    for (call, expected) in [
        (r#"cat("a", "b", to_string(-7))"#, "ab-7"),
        (r#"substr("héllo", 1, 3)"#, "éll"),
        (r#"substr("abc", 2, 9)"#, "c"),
        (r#"lower("AbÉ")"#, "abé"),
        (r#"after_last("a.b.C", ".")"#, "C"),
        (r#"after_last("C", ".")"#, "C"),
        (r#"before_last("a.b.C", ".")"#, "a.b"),
        (r#"before_last("C", ".")"#, ""),
        (r#"to_string(strlen("héllo"))"#, "5"),
        (r#"to_string(edit_distance("kitten", "sitting"))"#, "3"),
        ("to_string(10 - 2 - 3 * -(1 + 1) % 4)", "10"),
        ("to_string(-2147483648 / -1)", "-2147483648"),
    ] {
        assert_rows("x: symbol", &format!("out({call})."), &format!("({expected})"));
    }
    assert_rows("x: number", "out(6 / (c - 3)) :- price(_, _, c).", "(-1) (3)");
}

#[test]
fn tests_and_their_negations() {
    for (test, holds) in [
        (r#"contains("b", "abc")"#, true),
        (r#"contains("abc", "b")"#, false),
        (r#"starts_with("ab", "abc")"#, true),
        (r#"ends_with("ab", "abc")"#, false),
        (r#"glob("a.*Dao", "a.UserDao")"#, true),
        (r#"glob("a.*Dao", "a.b.UserDao")"#, false),
        (r#"glob("a.**Dao", "a.b.UserDao")"#, true),
        (r#"glob(":feature:*", ":feature:a:impl")"#, false),
        (r#"glob("a.b", "axb")"#, false),
        (r#"match("a|\\w+c", "abc")"#, true),
        (r#"match("b", "abc")"#, false),
    ] {
        assert_rows("x: number", &format!("out(1) :- {test}. out(0) :- !{test}."), if holds { "(1)" } else { "(0)" });
    }
}

#[test]
fn comparisons_order_numbers_by_sign_and_symbols_by_text() {
    assert_rows("x: symbol", "out(i) :- price(_, i, c), c < 0.", "(oil)");
    assert_rows("x: symbol", "out(i) :- price(_, i, c), c >= 5.", "(tea)");
    assert_rows("x: symbol", r#"out(i) :- price(_, i, _), i <= "rice"."#, "(oil) (rice)");
    assert_rows("x: symbol", r#"out(i) :- price(_, i, _), i > "rice"."#, "(tea)");
    assert_rows("x: symbol", r#"out(s) :- s != "west", shop(s)."#, "(north) (south)");
}

#[test]
fn conditions_wait_for_their_variables() {
    assert_rows("x: symbol", "out(s) :- !price(s, _, _), shop(s).", "(west)");
    assert_rows("x: number", "out(z) :- z = y + 1, c * 2 = y, price(_, _, c), c > 3.", "(11)");
    assert_rows("x: symbol", "out(s) :- price(s, i, c + 2), price(_, i, c).", "(south)");
    assert_rows("x: symbol", "out(s) :- price(s, i, c), !price(_, i, c + 2), c > 3.", "(south)");
}

#[test]
fn aggregates() {
    let per_shop = |aggregate: &str| format!("out(s, n) :- shop(s), n = {aggregate} : {{ price(s, _, c), c != 0 }}.");
    assert_rows("s: symbol, n: number", &per_shop("count"), "(north, 3) (south, 1) (west, 0)");
    assert_rows("s: symbol, n: number", &per_shop("sum c"), "(north, 5) (south, 5) (west, 0)");
    assert_rows("s: symbol, n: number", &per_shop("min c"), "(north, -1) (south, 5)");
    assert_rows("s: symbol, n: number", &per_shop("max c * 2"), "(north, 6) (south, 10)");
    assert_rows("i: symbol", "out(m) :- m = min i : { price(_, i, _) }.", "(oil)");
    assert_rows("i: symbol", "out(i) :- price(s, i, c), c = min d : { price(s, _, d) }.", "(oil) (tea)");
    let rank = "out(s, n) :- shop(s), n = count : { shop(t), t < s }.";
    assert_rows("s: symbol, n: number", rank, "(north, 0) (south, 1) (west, 2)");
    let of_projection =
        ".decl item(i: symbol, k: number) item(i, 0) :- price(_, i, _). out(n) :- n = count : item(_, _).";
    assert_rows("n: number", of_projection, "(3)");
}

#[test]
fn cycles_follow_changed_edges() {
    let text = ".decl e(g: number, a: symbol, b: symbol) .input e .decl out(g: number, n: symbol, c: symbol) .operator out = cycles(e)";
    let mut session = Session::new(text, &Options::default());
    assert_eq!(
        session.commit("+e 1 c b, +e 1 b c, +e 1 c a, +e 2 a c, +e 2 d d"),
        "+out(1, b, b) +out(1, c, b) +out(2, d, d)"
    );
    assert_eq!(session.commit("+e 1 a b"), "+out(1, a, a) +out(1, b, a) +out(1, c, a) -out(1, b, b) -out(1, c, b)");
    assert_eq!(session.commit("-e 1 b c, -e 2 d d"), "-out(1, a, a) -out(1, b, a) -out(1, c, a) -out(2, d, d)");
}

#[test]
fn preorder_walks_children_by_position_then_text() {
    let text = ".decl e(g: symbol, a: symbol, b: symbol, p: number) .input e .decl out(g: symbol, n: symbol, o: number) .operator out = preorder(e)";
    let mut session = Session::new(text, &Options::default());
    let walk = session.commit("+e r r z -1, +e r r c 2, +e r r b 2, +e r z c 0, +e r c r 0, +e r x y 0");
    assert_eq!(walk, "+out(r, b, 3) +out(r, c, 2) +out(r, r, 0) +out(r, z, 1)");
    assert_eq!(session.commit("-e r z c 0"), "+out(r, b, 2) +out(r, c, 3) -out(r, b, 3) -out(r, c, 2)");
}

#[test]
fn declarations_keep_their_docs_and_attributes() {
    let text = "\u{feff}/// One.\r\n@public\r\n/// Two.\r\n@check(\"a\\\"b\", limit = -3, at = x)\r\n.decl r(x: number) /* r(1). */";
    let program = compile(text);
    let relation = program.relation(program.find("r").unwrap());
    assert_eq!(relation.doc, "One.\nTwo.");
    assert_eq!(&text[relation.attributes[0].span.range()], "@public");
    let arguments: Vec<_> =
        relation.attributes[1].arguments.iter().map(|a| (a.name.as_deref(), a.value.clone())).collect();
    let expected = [
        (None, Literal::Text("a\"b".into())),
        (Some("limit"), Literal::Number(-3)),
        (Some("at"), Literal::Identifier("x".into())),
    ];
    assert_eq!(arguments, expected);
}

#[test]
fn constants_stand_for_their_values() {
    let rules =
        r#".const SHOP = "north" .const LEAST = 3 out(item, $LEAST) :- price($SHOP, item, cents), cents >= $LEAST."#;
    assert_rows("item: symbol, least: number", rules, "(rice, 3) (tea, 3)");
}
