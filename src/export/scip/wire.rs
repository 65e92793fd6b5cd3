//! The little of the Protocol Buffers encoding that writing SCIP takes.

const VARINT: u64 = 0;
const LENGTH_DELIMITED: u64 = 2;

/// An encoded message, to which fields are added by number.
#[derive(Default)]
pub(super) struct Message(pub(super) Vec<u8>);

impl Message {
    /// An integer, a flag or an enum. Zero is the default, and is not written.
    pub(super) fn number(&mut self, field: u64, value: u64) -> &mut Self {
        if value != 0 {
            self.varint(field << 3 | VARINT).varint(value);
        }
        self
    }

    pub(super) fn text(&mut self, field: u64, text: &str) -> &mut Self {
        if text.is_empty() { self } else { self.bytes(field, text.as_bytes()) }
    }

    pub(super) fn packed(&mut self, field: u64, values: &[u64]) -> &mut Self {
        self.message(field, |packed| values.iter().fold(packed, |packed, value| packed.varint(*value)))
    }

    pub(super) fn message(&mut self, field: u64, fill: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let mut inner = Self::default();
        fill(&mut inner);
        self.bytes(field, &inner.0)
    }

    fn bytes(&mut self, field: u64, bytes: &[u8]) -> &mut Self {
        self.varint(field << 3 | LENGTH_DELIMITED).varint(bytes.len() as u64).0.extend_from_slice(bytes);
        self
    }

    fn varint(&mut self, mut value: u64) -> &mut Self {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
        self
    }
}
