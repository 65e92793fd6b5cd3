//! The values in an answer. They own their text, so an answer outlives its index.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use crate::eval::{Evaluator, Value};

/// Cells sort by what they show, never by identity.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    Integer(i64),
    File(Arc<str>),
    Symbol(Arc<Entity>),
    Site(Arc<Entity>),
    Package(Arc<str>),
    Text(Arc<str>),
}

/// A symbol, or a use of a name.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entity {
    pub place: Place,
    /// A symbol's kind, or a site's role.
    pub kind: Arc<str>,
    /// A symbol's qualified name, or a site's name as written.
    pub name: Arc<str>,
    /// The qualified name of the symbol around a site.
    pub within: Option<Arc<str>>,
    /// The dotted name that a site means outside the workspace.
    pub outside: Option<Arc<str>>,
    /// Holds only for the index that gave it.
    pub id: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: Arc<str>,
    pub line: i64,
    pub column: i64,
}

impl Cell {
    pub fn text(text: &str) -> Cell {
        Cell::Text(text.into())
    }

    /// The text of a file, package or text cell.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Cell::File(text) | Cell::Package(text) | Cell::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<i64> {
        match self {
            Cell::Integer(value) => Some(*value),
            _ => None,
        }
    }

    pub fn entity(&self) -> Option<&Entity> {
        match self {
            Cell::Symbol(entity) | Cell::Site(entity) => Some(entity),
            _ => None,
        }
    }

    /// Where an editor should go for it.
    pub fn place(&self) -> Option<Place> {
        match self {
            Cell::File(file) => Some(Place { file: file.clone(), line: 1, column: 1 }),
            _ => self.entity().map(|entity| entity.place.clone()),
        }
    }

    /// A symbol's kind, a site's role, or else what the cell is.
    pub fn kind(&self) -> &str {
        match self {
            Cell::Symbol(entity) | Cell::Site(entity) => &entity.kind,
            Cell::Integer(_) => "integer",
            Cell::File(_) => "file",
            Cell::Package(_) => "package",
            Cell::Text(_) => "text",
        }
    }

    /// Orders by place, so that a file comes just before what is in it.
    pub(super) fn reading_order(&self, other: &Cell) -> Ordering {
        match (self, other) {
            (Cell::File(file), Cell::Symbol(entity) | Cell::Site(entity)) => {
                file.cmp(&entity.place.file).then(Ordering::Less)
            }
            (Cell::Symbol(_) | Cell::Site(_), Cell::File(_)) => other.reading_order(self).reverse(),
            (Cell::Symbol(left) | Cell::Site(left), Cell::Symbol(right) | Cell::Site(right)) => left.cmp(right),
            _ => self.cmp(other),
        }
    }

    pub(super) fn value(&self, evaluator: &Evaluator) -> Value {
        match self {
            Cell::Integer(value) => Value::Integer(*value),
            Cell::File(text) | Cell::Package(text) | Cell::Text(text) => evaluator.intern(text),
            Cell::Symbol(entity) | Cell::Site(entity) => Value::Opaque(entity.id),
        }
    }
}

/// A symbol shows as its qualified name, and a site as its place. Nothing is escaped.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Cell::Integer(value) => write!(f, "{value}"),
            Cell::File(text) | Cell::Package(text) | Cell::Text(text) => f.write_str(text),
            Cell::Symbol(symbol) => f.write_str(&symbol.name),
            Cell::Site(site) => write!(f, "{}", site.place),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
