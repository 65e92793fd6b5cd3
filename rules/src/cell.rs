//! A cell of a table is a `u32` whose top three bits say what the rest numbers.

const TAG_SHIFT: u32 = 29;

pub const INTEGER: u32 = 0;
pub const TEXT: u32 = 1 << TAG_SHIFT;
pub const SITE: u32 = 2 << TAG_SHIFT;
/// A node that other files can reach. Symbols are among these.
pub const LINK_NODE: u32 = 4 << TAG_SHIFT;
/// A node that matters only within its file.
pub const BODY_NODE: u32 = 5 << TAG_SHIFT;
/// A [`Term`](crate::Term) made while linking.
pub const LINK_TERM: u32 = 6 << TAG_SHIFT;
/// A [`Term`](crate::Term) made while resolving one file.
pub const BODY_TERM: u32 = 7 << TAG_SHIFT;

pub const MAX_INTEGER: u32 = TEXT - 1;

#[inline]
pub const fn tag(cell: u32) -> u32 {
    cell & !MAX_INTEGER
}

#[inline]
pub const fn ordinal(cell: u32) -> usize {
    (cell & MAX_INTEGER) as usize
}

#[inline]
pub const fn is_node(cell: u32) -> bool {
    matches!(tag(cell), LINK_NODE | BODY_NODE)
}

/// The cell cannot be in the linked tables.
#[inline]
pub const fn is_body(cell: u32) -> bool {
    cell & BODY_NODE == BODY_NODE
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Text(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site(pub u32);

/// Something that holds names or code: a declaration's node, or a text such as a file's path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope(pub u32);

impl From<Node> for Scope {
    fn from(node: Node) -> Scope {
        Scope(node.0)
    }
}

impl From<Text> for Scope {
    fn from(text: Text) -> Scope {
        Scope(text.0)
    }
}
