//! Every tool, declared once: its name, what a model is told of it, its parameters and its renderer.

use super::arguments::{Parameter, choice, count, flag, flag_on, number, text, texts};
use super::call::Call;
use super::{Failure, Reply, architecture, context, files, freeform, graph, impact, references, symbols};

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// Listed even under `--tools core`.
    pub is_core: bool,
    pub is_read_only: bool,
    pub(super) parameters: &'static [&'static [Parameter]],
    pub(super) run: Renderer,
}

type Renderer = fn(&Call) -> Result<Reply, Failure>;

const fn tool(
    name: &'static str,
    run: Renderer,
    description: &'static str,
    parameters: &'static [&'static [Parameter]],
) -> Tool {
    Tool { name, description, is_core: false, is_read_only: true, parameters, run }
}

impl Tool {
    const fn core(self) -> Tool {
        Tool { is_core: true, ..self }
    }

    const fn writing(self) -> Tool {
        Tool { is_read_only: false, ..self }
    }
}

const PATH: Parameter = text("path");
const OFFSET: Parameter = number("offset");
const TIER: Parameter = choice("tier", &["inferred", "exact", "candidate"]);
const FORMAT: Parameter = choice("format", &["text", "json"]);
const MASK: Parameter = flag("maskSecrets").hidden();
const GITIGNORE: Parameter = flag("allowGitignore").hidden();
const SYMBOL: Parameter = text("symbol").help("Name, Class.method or file:line");
const PLACED: &[Parameter] = &[PATH, text("filePattern"), text("symbolId").hidden()];
const FILTERS: &[Parameter] =
    &[text("includeExt"), text("excludeExt"), text("excludeDir"), flag("ignoreDotfiles"), GITIGNORE];

const fn page(rows: usize) -> [Parameter; 2] {
    [count("maxResults", rows), OFFSET]
}

/// Paging that is seldom needed, and named by the reply when it is.
const fn rare_page(rows: usize) -> [Parameter; 2] {
    [count("maxResults", rows).hidden(), OFFSET]
}

const QUERY: &str = "Any question about the code, as a set expression or Datalog.
Select: save, Class.method, *Repo, /^use[A-Z]/, class *Service, exported function *, src/ui (a path needs a / or \
quotes), **/*.test.ts, src/a.ts:12, package \"react\", external process.env, @concept.
Combine: a & b, a | b, a - b (with spaces), not a, a in b, a where lines > 80, a where doc ~ /text/.
Functions: callers callees refs users uses imports importers dependencies dependents subtypes supertypes overrides \
overridden_by members owner files symbols decorated impact tests; path(a, b) changed() changed(\"main\") cycles() \
unused() test_files(). f+(a) is transitive, f+(a, 3) to a depth, f(a, b) the edges from a to b.
Examples: callers(User.save) - test_files() ; class * & subtypes+(Repo) ; path(Api.post, Db.write) ; \
tests(changed()) ; imports(src/domain, src/infra)
Datalog, with sets in braces: ?- F in {function *}, N = count(C : calls(C, F)), N > 20.
The query `help` lists all relations.";

pub static TOOLS: &[Tool] = &[
    tool(
        "get_repository_map",
        context::get_repository_map,
        "Start here in unfamiliar code: source folders and their main symbols, ranked by use.",
        &[&[
            PATH,
            choice("detail", &["normal", "minimal", "verbose"]),
            count("maxPackages", 50),
            count("maxSymbols", 10),
            OFFSET,
            FORMAT,
        ]],
    )
    .core(),
    tool(
        "find_symbol",
        symbols::find_symbol,
        "Declarations whose name matches a regex, with signatures.",
        &[&[text("pattern").required(), PATH, text("kind"), text("includeExt")], &page(50)],
    )
    .core(),
    tool(
        "find_def",
        symbols::find_def,
        "Where an exact name or Class.method is declared, with its signature.",
        &[&[text("symbol").required(), text("pathGlob")], &rare_page(50)],
    ),
    tool(
        "get_symbols",
        symbols::get_symbols,
        "A file's outline: each symbol's lines and signature.",
        &[&[PATH.required(), text("lang").hidden()], &rare_page(200)],
    )
    .core(),
    tool(
        "get_symbol",
        symbols::get_symbol,
        "The source of one function, method or class.",
        &[&[text("name").required().help("Name, Class.method or file:line"), PATH, flag_on("includeSource")]],
    ),
    tool(
        "search_code",
        symbols::search_code,
        "Symbols by kind, and by substrings of their name, file, calls or types.",
        &[
            &[PATH, text("kind"), text("namePattern"), text("callsName"), text("usesType"), text("filePattern")],
            &[flag("exported"), text("language"), flag_on("excludeTest"), flag("excludeGenerated"), FORMAT],
            &page(50),
        ],
    ),
    tool(
        "get_context",
        context::get_context,
        "Read before editing a symbol: its source, what it uses and where it is used, within a token budget.",
        &[
            &[SYMBOL.required()],
            PLACED,
            &[count("maxTokens", 8000), count("maxDepth", 2), flag("includeTests"), FORMAT, TIER.hidden()],
        ],
    )
    .core(),
    tool(
        "find_references",
        references::find_references,
        "Every use of a name or Class.method, with source lines. Unresolved namesakes come last, as candidates.",
        &[
            &[
                text("name").required(),
                PATH.help("Where to look for uses"),
                text("kind").help("call, type_use, import, construction, read, write"),
            ],
            &[choice("tier", &["candidate", "inferred", "exact"])],
            &page(100),
        ],
    )
    .core(),
    tool(
        "find_refs",
        references::find_refs,
        "Only the resolved uses of a symbol, through aliases and re-exports.",
        &[&[text("symbol").required(), text("pathGlob"), TIER.hidden()], &rare_page(100)],
    ),
    tool(
        "get_callers",
        references::get_callers,
        "Each call of a function, method or class, with its source line; calls through an interface too. \
         maxDepth 0 is unlimited.",
        &[&[SYMBOL.required()], PLACED, &[count("maxDepth", 1), TIER], &page(50)],
    )
    .core(),
    tool(
        "get_callees",
        references::get_callees,
        "Each call that a symbol makes, and where the callee is declared.",
        &[&[SYMBOL.required()], PLACED, &[count("maxDepth", 1), TIER], &page(50)],
    ),
    tool(
        "get_relations",
        graph::get_relations,
        "A symbol's supertypes, subtypes, overrides, callers, callees and users.",
        &[&[SYMBOL], PLACED, &[TIER.hidden()], &page(50)],
    ),
    tool(
        "analyze_change_impact",
        impact::analyze_change_impact,
        "What changing a symbol affects: its uses, overrides, indirect users, and the tests to run.",
        &[&[SYMBOL.required()], PLACED, &[count("maxDepth", 3), FORMAT, TIER.hidden()], &rare_page(30)],
    )
    .core(),
    tool(
        "dep_graph",
        graph::dep_graph,
        "Imports between files: the hubs, the neighbours of a focus file or folder, or cycles.",
        &[&[text("focus"), count("depth", 1), flag("cycles")], &rare_page(30)],
    ),
    tool(
        "arch_list",
        architecture::arch_list,
        "The architecture concepts and rules that the team declared.",
        &[&[count("maxResults", 100).hidden(), OFFSET.hidden()]],
    ),
    tool(
        "arch_query",
        architecture::arch_query,
        "A concept's members now, and their drift from the baseline.",
        &[
            &[text("concept").required(), flag("reaccept").help("Rewrite its baseline; ask the user first")],
            &rare_page(50),
        ],
    )
    .writing(),
    tool(
        "arch_check",
        architecture::arch_check,
        "Run after editing: new violations of the architecture rules, and drift.",
        &[&[text("for").help("A file: list the rules that bind it instead")], &rare_page(20)],
    ),
    tool(
        "query",
        freeform::query,
        QUERY,
        &[&[text("query").required(), TIER, text("sort").help("A column; -N for largest first")], &page(50)],
    )
    .core(),
    tool(
        "why",
        freeform::why,
        "The proof of what a name at a position resolves to, or why it is unresolved.",
        &[&[text("position").required().help("file:line[:column]"), OFFSET.hidden()]],
    ),
    tool(
        "search_in_files",
        files::search_in_files,
        "Lines that hold a text or regex, in any file.",
        &[&[text("query").required(), PATH, flag("isRegex")], FILTERS, &page(100)],
    ),
    tool(
        "get_file_content",
        files::get_file_content,
        "A file's text, or some lines of it.",
        &[&[
            PATH.required(),
            number("startLine"),
            number("endLine"),
            flag_on("withLineNumbers"),
            flag("deleteComments"),
            MASK,
        ]],
    ),
    tool(
        "get_files_arklite",
        files::get_files_arklite,
        "Several files, compacted: no comments or blank lines.",
        &[&[texts("paths").required(), count("maxFiles", 10), flag("deleteComments").hidden(), MASK, OFFSET.hidden()]],
    ),
    tool(
        "list_files",
        files::list_files,
        "Files at a folder or glob. Lists are comma-separated.",
        &[
            &[PATH, text("patternRegex"), text("excludeFileRegex"), text("excludeDirRegex"), flag("skipNonUTF8")],
            FILTERS,
            &rare_page(300),
        ],
    ),
    tool(
        "get_directory_tree",
        files::get_directory_tree,
        "The tree of files and folders.",
        &[&[PATH, number("maxDepth"), text("excludeDirs"), OFFSET.hidden()]],
    ),
    tool("get_file_info", files::get_file_info, "A file's size, language and counts.", &[&[PATH.required()]]),
    tool(
        "get_project_stats",
        files::get_project_stats,
        "Files, lines and symbols by language, and files that could not be read.",
        &[&[PATH, flag("ignoreDotfiles"), GITIGNORE], &rare_page(30)],
    ),
    tool(
        "get_language_support",
        symbols::get_language_support,
        "The languages understood, and how much is resolved here.",
        &[],
    ),
];
