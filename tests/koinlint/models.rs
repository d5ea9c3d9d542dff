//! A repository's own models of libraries.

use crate::project::Project;

const MAIN: &str = "package shop
import org.koin.core.context.startKoin
import org.koin.dsl.module
import org.payments.Terminal

fun main() {
    startKoin { modules(module { single { Terminal(get(), retries = 3) } }) }
}
";

const MODEL: &str =
    "package org.payments\n\nclass Terminal(reader: Reader, vararg unlisted: Any?)\n\ninterface Reader\n";

fn shop() -> Project {
    let project = Project::empty();
    project.write("Main.kt", MAIN);
    project
}

#[test]
fn a_model_gives_a_lookup_its_type() {
    let project = shop();
    assert!(project.run(&["check"]).stdout.contains("1 unknown"));
    project.write(".koinlint/models/payments.kt", MODEL);
    let run = project.run(&["check"]);
    assert!(run.status == 1 && run.stdout.contains("nothing provides `Reader`"), "{}", run.stdout);
}

#[test]
fn a_repositorys_model_outranks_the_built_in_one() {
    let project = shop();
    project.write("Main.kt", MAIN.replace("org.payments.Terminal", "io.ktor.client.HttpClient as Terminal"));
    assert!(project.run(&["check"]).stdout.contains("nothing provides `HttpClientEngine`"));
    let model = "package io.ktor.client\n\nclass HttpClient(wire: Wire, retries: Int)\n";
    project.write(".koinlint/models/ktor.kt", model);
    assert!(project.run(&["check"]).stdout.contains("nothing provides `Wire`"));
}

#[test]
fn a_model_that_does_not_parse_is_refused_with_its_line() {
    let project = shop();
    project.write(".koinlint/models/payments.kt", MODEL.replace("Any?)", "Any?"));
    let run = project.run(&["check"]);
    assert!(run.status == 2 && run.stderr.contains(".koinlint/models/payments.kt:3"), "{}", run.stderr);
}
