//! The relations of `builtins.dl`. Each takes its bound columns and gives the others.

use smallvec::SmallVec;

use crate::cell::{self, TEXT};
pub(crate) use crate::member_order::linearised;
use crate::{Database, Term};

/// `CONSTANTS` starts with "", "instance", "static", "c3" and "depth".
const INSTANCE: u32 = TEXT + 1;
const NO_FRAMES: u32 = 0;
const MAX_FRAMES: usize = 10;
const MAX_OUTSIDE_DEPTH: u32 = 6;

#[inline]
pub(crate) fn type_parts(database: &Database<'_>, [of]: [u32; 1]) -> Option<[u32; 3]> {
    match database.term(of) {
        Some(Term::Type { head, side, frames }) => Some([head, side, frames]),
        _ => Some([of, INSTANCE, NO_FRAMES]),
    }
}

/// A plain instance is its head, so most types need no term.
#[inline]
pub(crate) fn make_type(database: &Database<'_>, [head, side, frames]: [u32; 3]) -> Option<[u32; 1]> {
    let is_plain = side == INSTANCE && frames == NO_FRAMES;
    Some([if is_plain { head } else { database.intern(Term::Type { head, side, frames }) }])
}

/// Each frame's binder and generic, and the frames outside it.
fn frames_in(database: &Database<'_>, mut frames: u32) -> impl Iterator<Item = [u32; 3]> {
    std::iter::from_fn(move || {
        let Term::Frame { binder, generic, rest } = database.term(frames)? else { return None };
        frames = rest;
        Some([binder, generic, rest])
    })
}

fn prepend(database: &Database<'_>, inner: impl Iterator<Item = [u32; 3]>, mut outer: u32) -> Option<[u32; 1]> {
    let mut list: SmallVec<[[u32; 3]; MAX_FRAMES]> = inner.collect();
    let room = MAX_FRAMES - list.len();
    if frames_in(database, outer).nth(room).is_some() {
        list.extend(frames_in(database, outer).take(room));
        outer = NO_FRAMES;
    }
    Some([list
        .iter()
        .rev()
        .fold(outer, |rest, &[binder, generic, _]| database.intern(Term::Frame { binder, generic, rest }))])
}

pub(crate) fn push_frame(database: &Database<'_>, [binder, generic, outer]: [u32; 3]) -> Option<[u32; 1]> {
    prepend(database, std::iter::once([binder, generic, outer]), outer)
}

pub(crate) fn join_frames(database: &Database<'_>, [inner, outer]: [u32; 2]) -> Option<[u32; 1]> {
    match (inner, outer) {
        (frames, NO_FRAMES) | (NO_FRAMES, frames) => Some([frames]),
        _ => prepend(database, frames_in(database, inner), outer),
    }
}

pub(crate) fn frame_of(database: &Database<'_>, [frames, wanted]: [u32; 2]) -> Option<[u32; 2]> {
    frames_in(database, frames).find(|[_, generic, _]| *generic == wanted).map(|[binder, _, rest]| [binder, rest])
}

pub(crate) fn make_slot(database: &Database<'_>, [purpose, node, key]: [u32; 3]) -> Option<[u32; 1]> {
    Some([database.intern(Term::Slot { purpose, node, key })])
}

#[inline]
pub(crate) fn slot_parts(database: &Database<'_>, [slot]: [u32; 1]) -> Option<[u32; 3]> {
    let Term::Slot { purpose, node, key } = database.term(slot)? else { return None };
    Some([purpose, node, key])
}

pub(crate) fn outside_package(database: &Database<'_>, [name]: [u32; 1]) -> Option<[u32; 1]> {
    Some([database.intern(Term::Package { name })])
}

pub(crate) fn outside_member(database: &Database<'_>, [parent, key]: [u32; 2]) -> Option<[u32; 1]> {
    let depth = match database.term(parent) {
        Some(Term::Outside { depth, .. }) => depth + 1,
        _ => 1,
    };
    (depth <= MAX_OUTSIDE_DEPTH).then(|| [database.intern(Term::Outside { parent, key, depth })])
}

#[inline]
pub(crate) fn is_outside(database: &Database<'_>, [thing]: [u32; 1]) -> Option<[u32; 0]> {
    matches!(database.term(thing)?, Term::Package { .. } | Term::Outside { .. }).then_some([])
}

#[inline]
pub(crate) fn is_node(_: &Database<'_>, [thing]: [u32; 1]) -> Option<[u32; 0]> {
    cell::is_node(thing).then_some([])
}
