//! What no argument can make a tool do: leave the root, show a secret, or change a query.

use serde_json::{Value, json};

use super::{Agent, calls};
use crate::support::{Project, assert_contains};

fn outcome(agent: &Agent, tool: &str, arguments: Value) -> String {
    agent.call(tool, arguments).map_or_else(|failure| failure.to_string(), |reply| json!(reply).to_string())
}

#[test]
fn no_path_leaves_the_root_or_reaches_an_ignored_file() {
    let project = Project::new(&[("a.ts", "function f() {}\n"), (".gitignore", ".env\nbuild/\n")]);
    for path in ["../outside/x.ts", ".env", "build/x.ts", ".git/config"] {
        project.write(path, "function hidden() { hidden(); }\n");
    }
    let outside = project.root().with_file_name("outside");
    #[cfg(unix)]
    for (link, target) in [("out", outside.clone()), ("out.ts", outside.join("x.ts")), ("env.ts", ".env".into())] {
        std::os::unix::fs::symlink(target, project.root().join(link)).unwrap();
    }
    let (agent, absolute) = (Agent::on(&project), outside.join("x.ts").display().to_string());
    let relative =
        ["../outside/x.ts", "a/../../outside/x.ts", "../**", "out/x.ts", "out.ts", "env.ts", ".env", "**", "."];
    for path in relative.into_iter().chain(["build/x.ts", "build", ".git/config", &absolute]) {
        for (tool, arguments) in [
            ("get_file_content", json!({"path": path})),
            ("get_files_arklite", json!({"paths": [path]})),
            ("search_in_files", json!({"path": path, "query": "function", "allowGitignore": false})),
            ("get_symbols", json!({"path": path})),
            ("get_symbol", json!({"name": format!("{path}:1")})),
            ("why", json!({"position": format!("{path}:1")})),
            ("query", json!({"query": format!("symbols({path:?})")})),
        ] {
            let text = outcome(&agent, tool, arguments);
            assert!(!text.contains("hidden"), "{tool} {path}: {text}");
        }
    }
    assert_contains(&outcome(&agent, "list_files", json!({"path": ".."})), "outside the project");
    assert_contains(&agent.text("get_file_content", json!({"path": "b/../a.ts"})), "function f()");
}

#[test]
fn no_reply_holds_a_secret_or_tells_of_one() {
    let secret = ["ghp", "R8mZq2LkT7vXb4NcW9yHd3JfP6sGa1UeK5oV"].join("_");
    let source = format!(
        "export const token = \"{secret}\";\n/** Try {secret} */\nexport function f(key = \"{secret}\") {{ g(\"{secret}\"); }}\n\
         export function g(key: string) {{ f(token); }}\n\
         import {{ h }} from \"https://bob:{secret}@host.example/h.js\";\nexport class K {{ \"{secret}\" = h(); }}\n"
    );
    let vocabulary = "concepts:\n  all: symbols(\"a.ts\")\nrules:\n  none:\n    empty: '?- signature(X, S).'\n";
    let project = Project::new(&[("a.ts", &source), (".ark/vocab.yaml", vocabulary)]);
    let agent = Agent::on(&project);
    for (tool, arguments) in [
        ("get_file_content", json!({"path": "a.ts", "maskSecrets": false})),
        ("get_files_arklite", json!({"paths": ["a.ts"], "maskSecrets": false})),
        ("search_in_files", json!({"query": "export"})),
        ("get_symbols", json!({"path": "a.ts"})),
        ("get_symbol", json!({"name": "f"})),
        ("get_symbol", json!({"name": "f", "includeSource": false})),
        ("get_context", json!({"symbol": "g"})),
        ("get_callers", json!({"symbol": "g"})),
        ("find_references", json!({"name": "g"})),
        ("get_repository_map", json!({"detail": "verbose"})),
        ("why", json!({"position": "a.ts:3"})),
        ("arch_query", json!({"concept": "all"})),
        ("arch_check", json!({})),
        ("why", json!({"position": "a.ts:6"})),
        ("dep_graph", json!({"focus": "a.ts"})),
        ("query", json!({"query": "?- name(X, N)."})),
        ("query", json!({"query": "?- signature(X, S)."})),
        ("query", json!({"query": "?- doc(X, D)."})),
        ("query", json!({"query": "?- argument(X, A)."})),
    ] {
        let text = outcome(&agent, tool, arguments);
        assert!(text.contains("MASKED") && !text.contains(&secret[4..12]), "{tool}: {text}");
    }
    let guess = &secret[..8];
    for (tool, query) in [
        ("search_in_files", guess.to_owned()),
        ("query", format!("* where signature ~ /{guess}/")),
        ("query", format!("?- imports(_, P), P ~ {guess:?}.")),
        ("query", format!("?- argument(X, {secret:?}).")),
    ] {
        assert_eq!(agent.call(tool, json!({"query": query})).unwrap().sections[0].total, 0, "{query}");
    }
    let revealed = project.ark(&["invoke", "get_symbol", r#"{"name": "token"}"#, "--mask-secrets", "off"]);
    assert_contains(&revealed.stdout, &secret);
}

#[test]
fn arguments_are_values_and_never_query_text() {
    let odd = "a\"), x(\"{b} | c.ts";
    let project = Project::new(&[("plain.ts", "export function unasked() { unasked(); }\n")]);
    #[cfg(unix)]
    {
        project.write(odd, "export function odd() { \"\u{1b}[2J\"; }\n");
        let text = Agent::on(&project).text("get_context", json!({"path": odd, "symbol": "odd"}));
        assert!(text.contains(r"\u{1b}[2J") && !text.contains('\u{1b}'), "{text}");
    }
    let agent = Agent::on(&project);
    for call in calls().iter().filter(|call| call["tool"] != "query") {
        let given = call["arguments"].as_object().unwrap();
        for name in given.keys().filter(|name| given[*name].is_string() && *name != "lang") {
            for text in [odd, "x) | callers(*", "x\". ?- name(_, N). //", "x<N>", "x} | {*", "\\", "\0", "..", "(", " "]
            {
                let mut arguments = call["arguments"].clone();
                arguments[name] = text.into();
                let reply = outcome(&agent, call["tool"].as_str().unwrap(), arguments);
                let is_root = text == " " || name == "excludeDirs";
                assert!(is_root || !reply.contains("unasked"), "{} {name}={text}: {reply}", call["tool"]);
            }
        }
    }
}
