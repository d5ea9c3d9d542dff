//! The language server as an editor sees it.

use std::io::{BufRead, BufReader, Read, Write};

use lsp_server::{Message, Notification, Request, RequestId, ResponseError};
use serde_json::{Value, json};

use crate::project::{CHECKOUT, PRICING, Project, SHOP};
use crate::running::{Running, Stream};

struct Editor {
    project: Project,
    process: Running,
    messages: Stream<Message>,
}

/// `lsp_server` has no null id, so that becomes 0.
fn read_message(out: &mut impl BufRead) -> Option<Message> {
    let header = out.lines().next()?.ok()?;
    let length: u64 = header.strip_prefix("Content-Length: ")?.parse().ok()?;
    let mut message: Value = serde_json::from_reader(out.take(length + 2)).unwrap();
    message.get_mut("id").filter(|id| id.is_null()).into_iter().for_each(|id| *id = json!(0));
    Some(serde_json::from_value(message).unwrap())
}

impl Editor {
    fn send_bytes(&mut self, bytes: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", bytes.len());
        self.process.0.stdin.as_mut().unwrap().write_all(&[header.as_bytes(), bytes].concat()).unwrap();
    }

    fn change_folder(&mut self, change: &str, folder: &str) {
        let mut event = json!({"added": [], "removed": []});
        event[change] = json!([{"uri": folder, "name": "other"}]);
        self.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    }

    fn start(project: Project) -> Self {
        Self::with_capabilities(project, json!({}))
    }

    fn with_capabilities(project: Project, capabilities: Value) -> Self {
        let mut command = project.command(&["lsp", "--stdio", "--clientProcessId=1"]);
        let mut process = Running::start(command.current_dir(std::env::temp_dir()));
        let mut out = BufReader::new(process.0.stdout.take().unwrap());
        let messages = Stream::new(std::iter::from_fn(move || read_message(&mut out)));
        let mut editor = Self { project, process, messages };
        assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32002);
        let root = editor.uri("");
        let result =
            editor.request("initialize", json!({"rootUri": root.trim_end_matches('/'), "capabilities": capabilities}));
        assert_eq!(result.unwrap()["capabilities"]["definitionProvider"], true);
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, file: &str) -> String {
        format!("file://{}/{file}", self.project.folder.display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.process.0.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.send(Request::new(RequestId::from(1), method.to_owned(), params));
        let Message::Response(response) = self.messages.until(|it| matches!(it, Message::Response(_))) else {
            unreachable!()
        };
        response.response_result
    }

    /// Lines count from 0 here, as in the protocol.
    fn ask(&mut self, about: &str, file: &str, line: u32, character: u32) -> Value {
        let params =
            json!({"textDocument": {"uri": self.uri(file)}, "position": {"line": line, "character": character}});
        self.request(&format!("textDocument/{about}"), params).unwrap()
    }

    fn open(&mut self, file: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": self.uri(file), "version": 1, "text": text}}),
        );
    }

    #[track_caller]
    fn notice(&self, method: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let wanted =
            |it: &Message| matches!(it, Message::Notification(it) if it.method == method && is_wanted(&it.params));
        let Message::Notification(notice) = self.messages.until(wanted) else { unreachable!() };
        notice.params
    }

    /// Waits until a file has this many diagnostics.
    #[track_caller]
    fn diagnostics(&self, file: &str, count: usize) -> Value {
        let is_wanted =
            |it: &Value| it["uri"] == self.uri(file) && it["diagnostics"].as_array().unwrap().len() == count;
        self.notice("textDocument/publishDiagnostics", is_wanted)["diagnostics"].take()
    }

    fn lines(&self, locations: &Value) -> Vec<String> {
        let line = |it: &Value| {
            format!("{}:{}", it["uri"].as_str().unwrap().replace(&self.uri(""), ""), it["range"]["start"]["line"])
        };
        locations.as_array().unwrap().iter().map(line).collect()
    }
}

#[test]
fn diagnostics_follow_unsaved_buffers_in_other_files() {
    let mut editor = Editor::start(Project::sample());
    let diagnostic = &editor.diagnostics(CHECKOUT, 1)[0];
    assert_eq!([&diagnostic["code"], &diagnostic["severity"]], [&json!("missing-binding"), &json!(1)]);
    assert_eq!(diagnostic["relatedInformation"][1]["location"]["uri"], editor.uri(PRICING));

    let (saved, document) = (editor.project.read(PRICING), json!({"uri": editor.uri(PRICING)}));
    editor.open(PRICING, &saved);
    let changes = json!([{"text": saved.replace("(named(\"eu\"))", "")}]);
    editor.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
    editor.diagnostics(CHECKOUT, 0);

    editor.notify("textDocument/didClose", json!({"textDocument": document}));
    editor.diagnostics(CHECKOUT, 1);
    editor.project.replace(PRICING, "(named(\"eu\"))", "");
    editor.diagnostics(CHECKOUT, 0);
}

#[test]
fn a_buffer_that_was_never_saved_counts() {
    let mut editor = Editor::start(Project::whole_sample());
    let text =
        "import org.koin.core.component.*\nclass Till\nclass Desk : KoinComponent { val till: Till by inject() }";
    editor.open("app/src/main/kotlin/desk/Desk.kt", text);
    editor.diagnostics("app/src/main/kotlin/desk/Desk.kt", 1);
}

#[test]
fn positions_count_utf16_units_with_crlf() {
    let project = Project::sample();
    let line = "    single { /* é😀 */ Checkout(get()) }";
    project
        .write(CHECKOUT, project.read(CHECKOUT).replace("    single { Checkout(get()) }", line).replace('\n', "\r\n"));
    let mut editor = Editor::start(project);
    let range = json!({"start": {"line": 13, "character": 32}, "end": {"line": 13, "character": 37}});
    assert_eq!(editor.diagnostics(CHECKOUT, 1)[0]["range"], range);
    assert_eq!(editor.ask("hover", CHECKOUT, 13, 32)["range"], range);
    assert_ne!(editor.ask("hover", CHECKOUT, 13, 31)["range"], range);
}

#[test]
fn lookups_and_definitions_lead_to_each_other() {
    let mut editor = Editor::start(Project::whole_sample());
    let providers = editor.ask("definition", CHECKOUT, 13, 23);
    assert_eq!(editor.lines(&providers), [format!("{PRICING}:10")]);
    let consumers = editor.ask("references", CHECKOUT, 15, 6);
    assert_eq!(editor.lines(&consumers), [format!("{SHOP}:10")]);
    let consumers = editor.ask("references", PRICING, 10, 15);
    assert_eq!(editor.lines(&consumers), [format!("{CHECKOUT}:13")]);
    assert_eq!(editor.ask("definition", CHECKOUT, 0, 3), json!(null));
    assert_eq!(editor.ask("hover", CHECKOUT, 900, 900), json!(null));
}

#[test]
fn hover_and_hints_tell_what_a_bare_lookup_gets() {
    let project = Project::sample();
    project.replace(CHECKOUT, "get()", "get(org.koin.core.qualifier.named(\"eu\"))");
    let mut editor = Editor::start(project);
    let hover = editor.ask("hover", CHECKOUT, 13, 23)["contents"]["value"].take();
    for expected in
        ["`shop.pricing.Prices` with the qualifier `eu`", "**single**", "Scope: root", "`pricingModule`", "`:app`"]
    {
        assert!(hover.as_str().unwrap().contains(expected), "`{expected}` is not in {hover}");
    }
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    let hints = editor
        .request("textDocument/inlayHint", json!({"textDocument": {"uri": editor.uri(CHECKOUT)}, "range": range}));
    assert_eq!(hints.unwrap(), json!([{"position": {"line": 13, "character": 25}, "label": "<Prices>", "kind": 1}]));
}

#[test]
fn a_broken_rule_is_shown_and_its_repair_is_noticed() {
    let project = Project::sample();
    project.write(".koinlint/rules/mine.dl", "mine(x) :-");
    let editor = Editor::start(project);
    editor.notice("window/showMessage", |params| params["message"].as_str().unwrap().contains("mine.dl:1:"));
    editor.project.write(".koinlint/rules/mine.dl", crate::attributes::NO_FACTORIES);
    editor.diagnostics(CHECKOUT, 2);
}

#[test]
fn the_exit_status_tells_whether_a_shutdown_came_first() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let mut editor = Editor::start(Project::sample());
        assert_eq!(editor.request("textDocument/rename", json!({})).unwrap_err().code, -32601);
        if shuts_down {
            assert_eq!(editor.request("shutdown", Value::Null).unwrap(), Value::Null);
        }
        editor.notify("exit", Value::Null);
        assert_eq!(editor.process.0.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn a_quick_fix_is_offered_and_leaves_the_analysis_as_it_was() {
    let mut editor = Editor::start(Project::sample());
    let range = editor.diagnostics(CHECKOUT, 1)[0]["range"].take();
    let params = json!({"textDocument": {"uri": editor.uri(CHECKOUT)}, "range": range, "context": {"diagnostics": []}});
    let actions = editor.request("textDocument/codeAction", params.clone()).unwrap();
    assert_eq!(editor.request("textDocument/codeAction", params).unwrap(), actions);
    assert_eq!(actions[0]["title"], "Ask for the qualifier `eu`");
    assert_eq!(actions[0]["isPreferred"], false);

    let mut lines: Vec<_> = editor.project.read(CHECKOUT).split_inclusive('\n').map(str::to_owned).collect();
    for edit in actions[0]["edit"]["changes"][editor.uri(CHECKOUT)].as_array().unwrap().iter().rev() {
        let [start, end] = ["start", "end"].map(|end| edit["range"][end]["line"].as_u64().unwrap() as usize);
        lines.splice(start..end, [edit["newText"].as_str().unwrap().to_owned()]);
    }
    editor.open(CHECKOUT, &lines.concat());
    editor.diagnostics(CHECKOUT, 0);
}

#[test]
fn the_config_the_baseline_and_unsaved_suppressions_hold() {
    let mut editor = Editor::start(Project::sample());
    editor.diagnostics(CHECKOUT, 1);
    editor.project.write("koinlint.toml", "checks.missing-binding = 'warning'");
    assert_eq!(editor.diagnostics(CHECKOUT, 1)[0]["severity"], 2);
    editor.project.run(&["baseline"]);
    editor.diagnostics(CHECKOUT, 0);
    editor.project.write("koinlint.toml", "");
    editor.diagnostics(CHECKOUT, 1);
    editor.open(CHECKOUT, &format!("@file:Suppress(\"missing-binding\")\n{}", editor.project.read(CHECKOUT)));
    editor.diagnostics(CHECKOUT, 0);
}

#[test]
fn a_malformed_message_gets_an_error_and_the_session_goes_on() {
    let mut editor = Editor::start(Project::whole_sample());
    for (bytes, code) in [(&b"{\"id\": 7, "[..], -32700), (b"\xff", -32700), (b"[1]", -32600)] {
        editor.send_bytes(bytes);
        let has_code = |it: &Result<_, ResponseError>| it.as_ref().is_err_and(|error| error.code == code);
        editor.messages.until(|it| matches!(it, Message::Response(it) if has_code(&it.response_result)));
    }
    editor.notify("textDocument/didOpen", json!({"textDocument": 3}));
    assert_eq!(editor.request("textDocument/hover", json!({"position": "here"})).unwrap_err().code, -32602);
    assert!(editor.ask("hover", CHECKOUT, 13, 23).is_object());
}

#[test]
fn a_buffer_may_have_lone_surrogates_and_lone_crs() {
    let mut editor = Editor::start(Project::sample());
    editor.diagnostics(CHECKOUT, 1);
    let text = editor.project.read(CHECKOUT).replace("{ Checkout(", "{ /*HALF*/Checkout(").replace('\n', "\r");
    let params = json!({"textDocument": {"uri": editor.uri(CHECKOUT), "text": text}});
    let message = json!({"method": "textDocument/didOpen", "params": params}).to_string();
    editor.send_bytes(message.replace("HALF", r"\ud83d \ud83d\ude00 \\ud83d").as_bytes());
    assert_eq!(editor.diagnostics(CHECKOUT, 1)[0]["range"]["start"], json!({"line": 13, "character": 22 + 15}));
}

#[test]
fn workspace_folders_come_and_go() {
    let (mut editor, other) = (Editor::start(Project::whole_sample()), Project::sample());
    let folder = format!("file://{}", other.folder.display()).replace(' ', "%20").replace('é', "%C3%A9");
    let has = |count| {
        let uri = format!("{folder}/{CHECKOUT}");
        move |it: &Value| it["uri"] == uri && it["diagnostics"].as_array().unwrap().len() == count
    };
    editor.change_folder("added", &folder);
    editor.notice("textDocument/publishDiagnostics", has(1));
    let at =
        json!({"textDocument": {"uri": format!("{folder}/{CHECKOUT}")}, "position": {"line": 13, "character": 23}});
    assert!(editor.request("textDocument/hover", at).unwrap().is_object());
    editor.change_folder("removed", &folder);
    editor.notice("textDocument/publishDiagnostics", has(0));
    editor.change_folder("added", &editor.uri("absent"));
    editor.notice("window/showMessage", |params| params["message"].as_str().unwrap().contains("cannot read"));
}

#[test]
fn the_editor_gets_only_the_formats_and_actions_that_it_asks_for() {
    let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["plaintext", "markdown"]}}});
    let mut editor = Editor::with_capabilities(Project::sample(), capabilities);
    let range = editor.diagnostics(CHECKOUT, 1)[0]["range"].take();
    let hover = editor.ask("hover", CHECKOUT, 13, 6)["contents"].take();
    assert_eq!(hover["kind"], "plaintext");
    assert!(hover["value"].as_str().unwrap().starts_with("single Checkout\n- Provides: shop.checkout.Checkout\n"));
    for (kind, offers) in [("quickfix", true), ("source.organizeImports", false)] {
        let params =
            json!({"textDocument": {"uri": editor.uri(CHECKOUT)}, "range": range, "context": {"only": [kind]}});
        assert_eq!(editor.request("textDocument/codeAction", params).unwrap() != json!([]), offers);
    }
}

#[test]
fn a_lens_says_who_needs_a_definition() {
    let mut editor = Editor::start(Project::whole_sample());
    let lenses =
        editor.request("textDocument/codeLens", json!({"textDocument": {"uri": editor.uri(PRICING)}})).unwrap();
    let titles: Vec<_> = lenses.as_array().unwrap().iter().map(|lens| &lens["command"]["title"]).collect();
    assert_eq!(titles, ["Needed by Prices", "Needed by Checkout"]);
    assert_eq!(editor.lines(&lenses[1]["command"]["arguments"][2]), [format!("{CHECKOUT}:13")]);
}
