//! Reports, diagrams and help. `web/tests` gives the same formats to the programs that read them.

use serde_json::{Value, json};

use crate::project::{CHECKOUT, Project, Run};

#[test]
fn one_run_writes_several_reports() {
    let project = Project::sample();
    let reports = ["sarif:out/a.sarif", "checkstyle:a.xml", "gitlab:a.json", "html:a.html", "human:a.txt"];
    let flags = reports.iter().flat_map(|report| ["--report", report]);
    let run = project.run(&["check", "--format", "github"].into_iter().chain(flags).collect::<Vec<_>>());
    assert!(run.status == 1 && run.stdout.starts_with(&format!("::error file={CHECKOUT},line=14,")), "{}", run.stdout);

    let [sarif, gitlab] =
        ["out/a.sarif", "a.json"].map(|file| serde_json::from_str::<Value>(&project.read(file)).unwrap());
    let (result, fingerprint) = (&sarif["runs"][0]["results"][0], &project.verdict()["findings"][0]["fingerprint"]);
    assert_eq!([&result["partialFingerprints"]["koinlint/v1"], &gitlab[0]["fingerprint"]], [fingerprint; 2]);
    assert!(!result["relatedLocations"].as_array().unwrap().is_empty());
    let rule = &sarif["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert!(rule["help"]["markdown"].as_str().unwrap().starts_with("# missing-binding"));
    assert!(project.read("a.xml").contains("<error line=\"14\" column=\"23\" severity=\"error\""));
    assert!(project.read("a.html").contains("Checkout(<mark>get"));
    assert!(project.read("a.txt").starts_with("error[missing-binding]"));
    project.run(&["check", "--report", "a.sarif"]).assert_refused("write FORMAT:FILE");
}

#[test]
fn an_annotation_is_one_line_with_a_path_from_the_working_folder() {
    let project = Project::sample();
    project.replace(CHECKOUT, "get()", "get(org.koin.core.qualifier.named(\"%0A\\n::stop-commands::x\"))");
    project.rename(CHECKOUT, "checkout/src/main/kotlin/a,b.kt");
    let mut command = project.command(&["check", "--format", "github", "my café"]);
    let run = Run::of(command.current_dir(project.folder.parent().unwrap()));
    assert_eq!(run.stdout.lines().count(), 1);
    assert!(run.stdout.starts_with("::error file=my café/checkout/src/main/kotlin/a%2Cb.kt,"), "{}", run.stdout);
    assert!(run.stdout.contains("@%250A%0A::stop-commands::x"), "{}", run.stdout);
}

fn edges(project: &Project, flags: &[&str]) -> Vec<String> {
    let run = project.run(&[&["graph", "--format", "json"], flags].concat());
    let graph: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let label = |end: &Value| graph["nodes"][end.as_u64().unwrap() as usize]["label"].as_str().unwrap();
    let arrow = |edge: &Value| if edge["lazy"] == json!(true) { "⇢" } else { "→" };
    let edge = |edge: &Value| format!("{} {} {}", label(&edge["from"]), arrow(edge), label(&edge["to"]));
    graph["edges"].as_array().unwrap().iter().map(edge).collect()
}

#[test]
fn the_graph_is_drawn_at_each_grain_and_around_a_type() {
    let project = Project::whole_sample();
    let [first, second, third, fourth, fifth] = [
        "CartScreen ⇢ CartPresenter",
        "Checkout → Prices",
        "CartPresenter → Basket",
        "CartPresenter → Checkout",
        "Prices → Taxes",
    ];
    assert_eq!(edges(&project, &[]), [first, second, third, fourth, fifth]);
    assert_eq!(edges(&project, &["--around", "Checkout", "--depth", "1"]), [second, fourth]);
    assert_eq!(edges(&project, &["--by", "module"]), [":app ⇢ checkoutModule", "checkoutModule → pricingModule"]);
    assert_eq!(edges(&project, &["--by", "project", "--app", ":app"]), [":app ⇢ :checkout", ":checkout → :pricing"]);
    project.run(&["graph", "--around", "Chekout"]).assert_refused("did you mean `Checkout`?");
}

#[test]
fn each_command_has_examples_that_it_accepts() {
    let project = Project::empty();
    let help = project.run(&["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|it| *it != "help").collect();
    assert!(commands.contains(&"graph"));
    for command in commands {
        let help = project.run(&[command, "--help"]).stdout;
        let examples: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  koinlint ")).collect();
        assert!(!examples.is_empty(), "`{command}` has no example");
        for example in examples.into_iter().filter(|example| !example.contains('\'')) {
            let words = example.split_whitespace().take_while(|word| !["#", ">", "|"].contains(word));
            assert_eq!(project.run(&words.chain(["--help"]).collect::<Vec<_>>()).status, 0, "{example}");
        }
    }
    assert!(project.run(&["completions", "zsh"]).stdout.contains("--around"));
}

#[test]
fn pages_cut_long_lines_between_characters_and_keep_markup_as_text() {
    let project = Project::sample();
    let tail = format!("Checkout(get()) }} // </script>{}END", "é".repeat(300));
    project.write(CHECKOUT, project.read(CHECKOUT).replace("Checkout(get()) }", &tail));
    for command in ["check", "graph"] {
        let page = project.run(&[command, "--format", "html"]).stdout;
        assert!(page.contains(&"é".repeat(150)) && !page.contains("éEND"), "{command}");
        assert!(!page.contains("</script>é"), "{command}");
    }
}
