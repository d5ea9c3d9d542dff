//! The examples at the end of each `--help`.

/// The arguments after `koinlint`, and what they do.
const EXAMPLES: [(&str, &str); 26] = [
    ("check", "Check the repository in this folder"),
    ("check --app release", "Only the release variants"),
    ("check --format github --report sarif:koinlint.sarif", "Annotations, and a file"),
    ("check --diff", "Show what --fix would change"),
    ("diff main", "What this branch does to the graph"),
    ("diff origin/main --format markdown > comment.md", "For a pull request"),
    ("baseline", "Accept what is reported today"),
    ("baseline --prune", "Forget what has been fixed"),
    ("watch", "Check again at each save"),
    ("lsp", "For an editor to run"),
    ("why Basket", "Who provides a type, and who needs it"),
    ("graph --format html > graph.html", "Explore the graph in a browser"),
    ("graph --by module | dot -Tsvg > modules.svg", "Draw the modules with Graphviz"),
    ("graph --format mermaid --around Basket", "One type's neighbours, for Markdown"),
    ("query 'created_at_start(graph, single)'", "List the eager singles"),
    ("rule new no-legacy", "Start a custom check"),
    ("rule test", "Run the custom checks' tests"),
    ("apps --all", "Every project and source set"),
    ("explain missing-binding", "Read about a check"),
    ("facts --out facts", "One file for each relation"),
    ("hints --out koinlint-hints.json", "Export what a library provides and needs"),
    ("generate --out build/generated/koin", "Write the module bodies"),
    ("rewrite", "Show the rewrites as a diff"),
    ("rewrite --write", "Apply them"),
    ("completions bash > ~/.local/share/bash-completion/completions/koinlint", "For Bash"),
    ("completions fish > ~/.config/fish/completions/koinlint.fish", "For fish"),
];

/// The commands whose first example the general help shows.
const FIRST_STEPS: [&str; 4] = ["check", "baseline", "why", "graph"];

pub fn add_to(command: clap::Command) -> clap::Command {
    let of = |name: &str| EXAMPLES.into_iter().filter(|it| it.0.split(' ').next() == Some(name)).collect::<Vec<_>>();
    let first_steps: Vec<_> = FIRST_STEPS.iter().map(|name| of(name)[0]).collect();
    with_examples(command, &first_steps).mut_subcommands(|subcommand| {
        let examples = of(subcommand.get_name());
        with_examples(subcommand, &examples)
    })
}

fn with_examples(command: clap::Command, examples: &[(&str, &str)]) -> clap::Command {
    let Some(width) = examples.iter().map(|example| example.0.len()).max() else { return command };
    let heading = command.get_styles().get_header();
    let lines: String =
        examples.iter().map(|(words, effect)| format!("\n  koinlint {words:width$}  # {effect}")).collect();
    let rest = command.get_after_help().map(|text| format!("\n\n{text}")).unwrap_or_default();
    let text = format!("{heading}Examples:{heading:#}{lines}{rest}");
    command.after_help(text)
}
