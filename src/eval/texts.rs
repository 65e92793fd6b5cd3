//! The source's interned text, extended by the text that a query brings or makes.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Source, Value};

type Chunk = Box<[OnceCell<Rc<str>>]>;

pub struct Texts<'a> {
    source: &'a dyn Source,
    first_own: u32,
    ids: RefCell<FxHashMap<Rc<str>, u32>>,
    /// Chunk `n` holds `2^n` texts and never moves, so a text can stay borrowed while another is added.
    chunks: [OnceCell<Chunk>; 32],
    bytes: Cell<usize>,
}

impl<'a> Texts<'a> {
    pub fn new(source: &'a dyn Source) -> Texts<'a> {
        let first_own = source.text_count();
        Texts { source, first_own, ids: RefCell::default(), chunks: Default::default(), bytes: Cell::new(0) }
    }

    pub fn intern(&self, text: &str) -> Value {
        let mut ids = self.ids.borrow_mut();
        if let Some(id) = ids.get(text).copied().or_else(|| self.source.find_text(text)) {
            return Value::Text(id);
        }
        let id = self.first_own + ids.len() as u32;
        ids.insert(self.cell(id).get_or_init(|| text.into()).clone(), id);
        self.bytes.set(self.bytes.get() + text.len() + 80);
        Value::Text(id)
    }

    pub fn get(&self, id: u32) -> &str {
        if id < self.first_own { self.source.text(id) } else { self.cell(id).get().map_or("", |text| text) }
    }

    pub fn of(&self, value: Value) -> Option<&str> {
        match value {
            Value::Text(id) => Some(self.get(id)),
            _ => None,
        }
    }

    /// Whether the value is text that the source has never seen, and so is in none of its rows.
    pub fn is_own(&self, value: Value) -> bool {
        matches!(value, Value::Text(id) if id >= self.first_own)
    }

    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    fn cell(&self, id: u32) -> &OnceCell<Rc<str>> {
        let position = (id - self.first_own) as usize + 1;
        let chunk = position.ilog2() as usize;
        &self.chunks[chunk].get_or_init(|| vec![OnceCell::new(); 1 << chunk].into())[position - (1 << chunk)]
    }
}
