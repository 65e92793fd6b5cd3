//! Tree-sitter's memory. A parse makes a great many small nodes that all die together, so they are cut from one block
//! and never freed singly. What does not fit, and all that is made outside [`with_block`], comes from mimalloc.

use std::cell::Cell;
use std::ffi::c_void;
use std::{mem, ptr};

use libmimalloc_sys::{mi_free, mi_malloc, mi_realloc};

/// Each piece is a word that holds its size in words, then that many words.
type Word = u64;

/// Words for each byte of source, and the smallest and largest block. Pages that stay untouched cost nothing.
const BLOCK_WORDS: (usize, usize, usize) = (16, 1 << 18, 1 << 23);

#[derive(Clone, Copy)]
struct Block {
    start: *mut Word,
    next: *mut Word,
    end: *mut Word,
    has_overflowed: bool,
}

const NO_BLOCK: Block =
    Block { start: ptr::null_mut(), next: ptr::null_mut(), end: ptr::null_mut(), has_overflowed: false };

thread_local!(static BLOCK: Cell<Block> = const { Cell::new(NO_BLOCK) });

/// Gives tree-sitter this module's allocator.
///
/// # Safety
/// Call it before anything is parsed, while no other thread runs.
pub unsafe fn install_allocator() {
    // SAFETY: the four functions belong together, and the caller has made nothing with another allocator.
    unsafe { tree_sitter::set_allocator(Some(tree_sitter::Allocator { malloc, calloc, realloc, free })) };
}

/// Runs work that parses this much source.
///
/// # Safety
/// No parser, tree or cursor that the work makes may outlive it or leave its thread, and it may touch no other.
pub unsafe fn with_block<T>(source_bytes: usize, work: impl FnOnce() -> T) -> T {
    struct Restore(Block);
    impl Drop for Restore {
        fn drop(&mut self) {
            BLOCK.set(self.0);
        }
    }
    let (per_byte, smallest, largest) = BLOCK_WORDS;
    let mut words = Vec::<Word>::with_capacity((source_bytes * per_byte).clamp(smallest, largest).next_power_of_two());
    let room = words.spare_capacity_mut().as_mut_ptr_range();
    let (start, end) = (room.start.cast(), room.end.cast());
    let _restore = Restore(BLOCK.replace(Block { start, next: start, end, has_overflowed: false }));
    work()
}

/// Drops a tree, without visiting its nodes if they all go with the block.
pub fn discard(tree: tree_sitter::Tree) {
    let block = BLOCK.get();
    if block.next != block.start && !block.has_overflowed {
        mem::forget(tree);
    }
}

/// The first word of a piece of the block, or `None` for mimalloc's memory.
fn piece_at(memory: *mut c_void) -> Option<*mut Word> {
    let Block { start, end, .. } = BLOCK.get();
    (start..end).contains(&memory.cast()).then(|| memory.cast::<Word>().wrapping_sub(1))
}

/// Makes the piece that starts here the block's last, of this size, if there is room.
fn cut(piece: *mut Word, bytes: usize) -> Option<*mut c_void> {
    let (block, words) = (BLOCK.get(), bytes.div_ceil(size_of::<Word>()).max(1));
    if words >= (block.end.addr() - piece.addr()) / size_of::<Word>() {
        BLOCK.set(Block { has_overflowed: true, ..block });
        return None;
    }
    // SAFETY: the piece was just found to lie within the block.
    unsafe {
        piece.write(words as Word);
        BLOCK.set(Block { next: piece.add(1 + words), ..block });
        Some(piece.add(1).cast())
    }
}

unsafe extern "C" fn malloc(bytes: usize) -> *mut c_void {
    // SAFETY: mimalloc takes any size.
    cut(BLOCK.get().next, bytes).unwrap_or_else(|| unsafe { mi_malloc(bytes) })
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    let bytes = count.saturating_mul(size);
    // SAFETY: memory that is not null has that many bytes.
    unsafe {
        let memory = malloc(bytes);
        if !memory.is_null() {
            memory.write_bytes(0, bytes);
        }
        memory
    }
}

unsafe extern "C" fn realloc(memory: *mut c_void, bytes: usize) -> *mut c_void {
    // SAFETY: tree-sitter passes null or memory from these functions, and a piece starts with its size.
    unsafe {
        let Some(piece) = piece_at(memory) else {
            return if memory.is_null() { malloc(bytes) } else { mi_realloc(memory, bytes) };
        };
        let words = piece.read() as usize;
        let is_last = piece.add(1 + words) == BLOCK.get().next;
        if let Some(memory) = is_last.then(|| cut(piece, bytes)).flatten() {
            return memory;
        }
        let moved = malloc(bytes);
        if !moved.is_null() {
            moved.copy_from_nonoverlapping(memory, bytes.min(words * size_of::<Word>()));
        }
        moved
    }
}

unsafe extern "C" fn free(memory: *mut c_void) {
    if piece_at(memory).is_none() {
        // SAFETY: what is not the block's is null or mimalloc's.
        unsafe { mi_free(memory) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_keeps_its_bytes_as_it_grows_in_place_then_moves_then_leaves_the_block() {
        let work = || unsafe {
            let first = calloc(3, 1);
            first.cast::<u8>().add(1).write(7);
            assert_eq!(realloc(first, 100), first);
            let second = malloc(0);
            assert!(second.addr() >= first.addr() + 100);

            let moved = realloc(first, 200);
            assert!(moved > second && piece_at(moved).is_some() && !BLOCK.get().has_overflowed);
            let outside = realloc(moved, BLOCK_WORDS.1 * size_of::<Word>());
            assert!(piece_at(outside).is_none() && BLOCK.get().has_overflowed);
            assert_eq!(outside.cast::<[u8; 3]>().read(), [0, 7, 0]);
            [second, outside, ptr::null_mut()].into_iter().for_each(|memory| free(memory));
        };
        unsafe { with_block(0, work) };
        assert!(BLOCK.get().start.is_null());
    }
}
