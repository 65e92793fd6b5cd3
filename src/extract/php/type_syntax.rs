//! Types as they are written: PHP's own, and those of docblocks as PHPStan and Psalm spell them.

use crate::extract::tree::Syntax;

/// A type nested deeper than this is unknown.
const MAX_NESTING: usize = 32;

/// The arms of a union or an intersection; none if the type is absent or unknown.
pub type Type<'t> = Vec<Arm<'t>>;

pub enum Arm<'t> {
    Named {
        name: &'t str,
        start: usize,
        arguments: Vec<Type<'t>>,
    },
    /// `Foo[]`
    List(Type<'t>),
    /// `array{id: int, Foo}`, where a key left out is "".
    Shape(Vec<(&'t str, Type<'t>)>),
    /// `object{id: int}`
    Object(Vec<(&'t str, Type<'t>)>),
    Callable {
        parameters: Vec<Type<'t>>,
        result: Type<'t>,
    },
}

impl<'t> Arm<'t> {
    /// The name of a named type, or else "".
    pub fn name(&self) -> &'t str {
        if let Arm::Named { name, .. } = self { name } else { "" }
    }
}

/// The type declared in code.
pub fn native(syntax: Option<Syntax<'_>>) -> Type<'_> {
    let is_leaf = |part: Syntax<'_>| matches!(part.kind(), "named_type" | "primitive_type" | "bottom_type");
    let parts =
        syntax.into_iter().flat_map(move |whole| std::iter::once(whole).chain(whole.below(move |part| !is_leaf(part))));
    let arm = |leaf| Arm::Named { name: Syntax::text(leaf), start: leaf.start(), arguments: Vec::new() };
    parts.filter(|part| is_leaf(*part)).map(arm).collect()
}

/// Reads the text of a docblock's tag.
#[derive(Clone)]
pub struct Reader<'t> {
    /// The file's text, up to the end of the tag.
    text: &'t str,
    pub at: usize,
    /// How many brackets are open. Inside any, a type may run over several lines.
    nesting: usize,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, at: usize) -> Reader<'t> {
        Reader { text, at, nesting: 0 }
    }

    fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// The rest of the line.
    pub fn line(&self) -> &'t str {
        self.rest().lines().next().unwrap_or_default().trim_end()
    }

    fn skip_while(&mut self, test: impl Fn(u8) -> bool) -> &'t str {
        let rest = self.rest();
        let length = rest.bytes().take_while(|&byte| test(byte)).count();
        self.at += length;
        rest.get(..length).unwrap_or_default()
    }

    fn skip_space(&mut self) {
        self.skip_while(|byte| byte == b' ' || byte == b'\t');
        while self.nesting > 0 && self.rest().starts_with(['\r', '\n']) {
            self.skip_while(|byte| byte.is_ascii_whitespace());
            self.skip_while(|byte| byte == b'*');
            self.skip_while(|byte| byte == b' ' || byte == b'\t');
        }
    }

    /// Takes a token, if it comes next after any space.
    pub fn eat(&mut self, token: &str) -> bool {
        self.skip_space();
        self.eat_adjacent(token)
    }

    fn eat_adjacent(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    /// Takes the next word if it is one of these.
    pub fn eat_word(&mut self, words: &[&str]) -> bool {
        let mut ahead = self.clone();
        let is_next = words.contains(&ahead.word());
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn word(&mut self) -> &'t str {
        self.skip_space();
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_\\-$".contains(&byte))
    }

    /// The variable that comes next, with its `$`.
    pub fn variable(&mut self) -> Option<&'t str> {
        self.eat("&");
        self.eat("...");
        self.skip_space();
        self.rest().starts_with('$').then(|| self.word())
    }

    pub fn read_type(&mut self) -> Type<'t> {
        let mut arms = self.arm();
        loop {
            let mut ahead = self.clone();
            // In `array &$items` the ampersand belongs to the variable.
            let continues = ahead.eat("|") || (ahead.eat("&") && ahead.clone().variable().is_none());
            if !continues {
                return arms;
            }
            *self = ahead;
            arms.append(&mut self.arm());
        }
    }

    fn arm(&mut self) -> Type<'t> {
        if self.nesting > MAX_NESTING {
            return Vec::new();
        }
        self.eat("?");
        let mut arms = if self.eat("(") {
            self.list(")", Self::conditional).into_iter().flatten().collect()
        } else if self.quoted().is_some() {
            Vec::new()
        } else {
            self.named().into_iter().collect()
        };
        for _ in 0..MAX_NESTING {
            if !self.eat_adjacent("[]") {
                break;
            }
            arms = vec![Arm::List(arms)];
        }
        arms
    }

    fn quoted(&mut self) -> Option<&'t str> {
        let quote = ["'", "\""].into_iter().find(|quote| self.eat(quote))?;
        let content = self.skip_while(|byte| byte != quote.as_bytes()[0] && byte != b'\n');
        self.eat_adjacent(quote);
        Some(content)
    }

    fn named(&mut self) -> Option<Arm<'t>> {
        let before = self.at;
        let name = self.word();
        let start = self.at - name.len();
        if name.is_empty() || (name.starts_with('$') && name != "$this") {
            self.at = before;
            return None;
        }
        if self.eat_adjacent("::") {
            self.skip_while(|byte| byte.is_ascii_alphanumeric() || b"_*".contains(&byte));
            return None;
        }
        if self.eat_adjacent("{") {
            let entries = self.list("}", Self::entry);
            return Some(if name == "object" { Arm::Object(entries) } else { Arm::Shape(entries) });
        }
        if (name.ends_with("callable") || name.ends_with("Closure")) && self.eat_adjacent("(") {
            let parameters = self.list(")", Self::read_type);
            self.nesting += 1;
            let result = if self.eat_adjacent(":") { self.arm() } else { Vec::new() };
            self.nesting -= 1;
            return Some(Arm::Callable { parameters, result });
        }
        let arguments = if self.eat_adjacent("<") { self.list(">", Self::type_argument) } else { Vec::new() };
        Some(Arm::Named { name, start, arguments })
    }

    fn type_argument(&mut self) -> Type<'t> {
        self.eat_word(&["covariant", "contravariant"]);
        self.read_type()
    }

    fn entry(&mut self) -> (&'t str, Type<'t>) {
        let mut ahead = self.clone();
        let key = ahead.quoted().unwrap_or_else(|| ahead.word());
        ahead.eat("?");
        if ahead.eat(":") && !ahead.eat_adjacent(":") {
            *self = ahead;
            return (key, self.read_type());
        }
        ("", self.read_type())
    }

    /// `$value is string ? A : B` may be either outcome.
    fn conditional(&mut self) -> Type<'t> {
        let subject = if self.rest().starts_with("$this") { None } else { self.variable() };
        let first = if subject.is_some() { Vec::new() } else { self.read_type() };
        if !self.eat_word(&["is"]) || self.nesting > MAX_NESTING {
            return first;
        }
        self.eat_word(&["not"]);
        self.read_type();
        self.nesting += 1;
        let outcomes = ["?", ":"].map(|token| if self.eat(token) { self.conditional() } else { Vec::new() });
        self.nesting -= 1;
        outcomes.into_iter().flatten().collect()
    }

    /// The items up to a closing bracket. What follows an item, such as a parameter's name, is passed over.
    pub fn list<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        self.nesting += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self));
            self.skip_while(|byte| !b",)>}".contains(&byte));
            if !self.eat(",") {
                self.eat(close);
                break;
            }
        }
        self.nesting -= 1;
        items
    }
}
