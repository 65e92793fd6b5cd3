//! Compiles locators to expressions. They are built as syntax trees, so a locator's text is never read as syntax.

use ark_grammar::ast::{
    Closure, Comparison, Expression, ExpressionKind, FilterValue, Name, NamePattern, Query, Selector, Span,
};

use super::model::{Locator, union};
use super::yaml::Node;
use crate::query::Error;

/// Whose file is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Ark,
    /// Ignores unknown keys, has plainer globs that see only scripts, and knows only exported constants.
    Arcscope,
}

impl Dialect {
    pub fn is_lenient(self) -> bool {
        self == Dialect::Arcscope
    }
}

/// Each kind of locator, and the key that says what it selects.
const KINDS: [(&str, (&str, &str)); 4] = [
    ("symbol", ("symbol", "query")),
    ("path", ("path", "glob")),
    ("import", ("import", "of")),
    ("query", ("query", "query")),
];

pub(super) fn query(node: &Node) -> Result<Query, Error> {
    ark_grammar::parse_query_in(&node.source()?)
}

/// An expression, or a list of them for their union.
pub(super) fn set(node: &Node) -> Result<Expression, Error> {
    let one = |item: &Node| match query(item)? {
        Query::Expression(expression) => Ok(expression),
        Query::Datalog(_) => Err(Error::new("this must be an expression, not Datalog", &item.source()?)
            .with_help("put the rules in .ark/rules/NAME.dl, and write the relation here as `name()`")),
    };
    Ok(union(node.items()?.iter().map(one).collect::<Result<_, _>>()?))
}

/// `locators`, or `stages`, each of which is a locator with a title.
pub(super) fn list(node: &Node, has_titles: bool, dialect: Dialect) -> Result<Vec<Locator>, Error> {
    node.items()?.iter().map(|item| locator(item, has_titles, dialect)).collect()
}

/// An entry point and all that it calls.
pub(super) fn flow(node: &Node, dialect: Dialect) -> Result<Vec<Locator>, Error> {
    let fields = node.fields("`flow`", &["entry", "pathGlob"], dialect.is_lenient())?;
    let span = fields.need("entry")?.source()?;
    let entry = within(symbols(span.text().trim(), None, None, dialect, &span), fields.get("pathGlob"), dialect)?;
    Ok(vec![Locator { stage: None, set: call("callees", Some(Closure::Reflexive), vec![entry], &span) }])
}

fn locator(node: &Node, has_title: bool, dialect: Dialect) -> Result<Locator, Error> {
    if !node.is_map() && !has_title {
        return Ok(Locator { stage: None, set: set(node)? });
    }
    let what = if has_title { "a stage" } else { "a locator" };
    let fields = |keys: &[&str]| node.fields(what, &[&["kind", "in", "title"], keys].concat(), dialect.is_lenient());
    let (kind, key) = fields(&["query", "glob", "of"])?.need("kind")?.choice(&KINDS)?;
    let fields = fields(&[key])?;
    let value = fields.need(key)?;
    let selected = match kind {
        "symbol" => selector(&value.source()?, dialect).map_or_else(|| set(value), Ok)?,
        "path" => files(value, dialect)?,
        "import" => {
            let regex = format!(r"^{}($|[/\\])", regex::escape(value.text()?.trim()));
            files_where("import_specifier", regex, &value.source()?)
        }
        _ => set(value)?,
    };
    let stage = if has_title { Some(fields.need("title")?.text()?.to_owned()) } else { None };
    Ok(Locator { stage, set: within(selected, fields.get("in"), dialect)? })
}

/// arcscope's `<kind> <name glob> [= text]`, whose text needs no quotes.
fn selector(span: &Span, dialect: Dialect) -> Option<Expression> {
    let (head, text) = span.text().split_once('=').map_or((span.text(), ""), |(head, text)| (head, text.trim()));
    let (kind, name) = head.trim().split_once(' ').map(|(kind, name)| (kind, name.trim()))?;
    let kind = match kind {
        "constant" => "const",
        "module" => "namespace",
        kind => ark_grammar::KINDS.iter().find(|known| **known == kind)?,
    };
    let is_name = name.chars().all(|character| character.is_alphanumeric() || "_$*?#.".contains(character));
    let is_quoted = text.starts_with('"') && dialect == Dialect::Ark;
    (is_name && !is_quoted)
        .then(|| symbols(name, Some(kind), Some(text).filter(|text| !text.is_empty()), dialect, span))
}

fn symbols(name: &str, kind: Option<&str>, signature: Option<&str>, dialect: Dialect, span: &Span) -> Expression {
    let is_exported = dialect == Dialect::Arcscope && kind == Some("const");
    let selector = Selector {
        modifiers: Vec::from_iter(is_exported.then(|| "exported".to_owned())),
        kind: kind.map(str::to_owned),
        name: Name { pattern: NamePattern::Segments(name.split('.').map(str::to_owned).collect()), span: span.clone() },
        signature: signature.map(str::to_owned),
    };
    Expression { kind: ExpressionKind::Symbols(selector), span: span.clone() }
}

fn files(globs: &Node, dialect: Dialect) -> Result<Expression, Error> {
    let one = |glob: &Node| {
        let span = glob.source()?;
        let path = span.text().trim().to_owned();
        if dialect == Dialect::Ark {
            return Ok(Expression { kind: ExpressionKind::Path { path, quoted: true, line: None }, span });
        }
        let any_depth = regex::escape(&path).replace(r"\*\*/", ".*").replace(r"\*\*", ".*");
        let regex = format!("^{}$", any_depth.replace(r"\*", "[^/]*").replace(r"\?", "[^/]"));
        Ok(files_where("script_path", regex, &span))
    };
    Ok(union(globs.items()?.iter().map(one).collect::<Result<_, Error>>()?))
}

fn files_where(relation: &str, regex: String, span: &Span) -> Expression {
    let kind = ExpressionKind::Where {
        set: Box::new(call("file", None, Vec::new(), span)),
        relation: relation.to_owned(),
        relation_span: span.clone(),
        operator: Comparison::Matches,
        value: FilterValue::Text(regex),
    };
    Expression { kind, span: span.clone() }
}

fn within(set: Expression, glob: Option<&Node>, dialect: Dialect) -> Result<Expression, Error> {
    let Some(glob) = glob else { return Ok(set) };
    Ok(Expression {
        span: set.span.clone(),
        kind: ExpressionKind::Within(Box::new(set), Box::new(files(glob, dialect)?)),
    })
}

fn call(function: &str, closure: Option<Closure>, arguments: Vec<Expression>, span: &Span) -> Expression {
    let kind = ExpressionKind::Call { function: function.to_owned(), function_span: span.clone(), closure, arguments };
    Expression { kind, span: span.clone() }
}
