//! Fits a dump to a number of tokens: the most relevant files whole, the next in outline, the rest left out.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::content::Omission;
use super::{BYTES_PER_TOKEN, Dump, description};
use crate::modules::ancestors;
use crate::threads;

/// Whole files stop when they would leave outlines less than this share of the budget.
const OUTLINE_SHARE: usize = 3;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("a dump's heading alone takes {0} tokens")]
#[diagnostic(help("raise --max-tokens"))]
pub struct BudgetTooSmall(usize);

/// The bytes that a file's content takes in each form. One that is only listed takes none.
struct Sizes {
    whole: usize,
    outline: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Whole,
    Outline,
    LeftOut,
}

impl Dump<'_> {
    /// Cuts the dump down until all of it, tree included, fits. Its parts must be in order of relevance.
    pub fn fit(&mut self, tokens: usize) -> Result<(), BudgetTooSmall> {
        let (format, count) = (self.options.format, self.parts.len());
        let frame = format.opening(&self.heading, &description(count, count), &[]).len() + format.between("", "").len();
        let room = tokens.saturating_mul(BYTES_PER_TOKEN).checked_sub(frame);
        let forms = self.choose(room.ok_or(BudgetTooSmall(frame.div_ceil(BYTES_PER_TOKEN)))?);
        for (mut part, form) in std::mem::take(&mut self.parts).into_iter().zip(forms) {
            if form == Form::LeftOut {
                self.left_out.push(part.entry.path);
                continue;
            }
            self.shortened += usize::from(form == Form::Outline);
            part.is_outline |= form == Form::Outline;
            self.parts.push(part);
        }
        Ok(())
    }

    fn choose(&self, budget: usize) -> Vec<Form> {
        let sizes = self.measure();
        let mut outlines_to_come: usize = sizes.iter().filter_map(|sizes| sizes.outline).sum();
        let (mut room, mut forms, mut listed, mut takes_whole) = (budget, Vec::new(), FxHashSet::default(), true);
        for (part, sizes) in self.parts.iter().zip(&sizes) {
            let path = self.path(part);
            let nodes =
                [path].into_iter().chain(ancestors(path)).filter(|node| !node.is_empty() && !listed.contains(node));
            let nodes: Vec<_> = nodes.collect();
            let overhead = |node: &&str| {
                self.options.format.overhead(node.rsplit('/').next().unwrap_or(node), node.matches('/').count())
            };
            let listing: usize = nodes.iter().map(overhead).sum();

            outlines_to_come -= sizes.outline.unwrap_or(0);
            let reserve = if forms.is_empty() { 0 } else { outlines_to_come.min(budget / OUTLINE_SHARE) };
            let fits = |size: usize| listing + size <= room;
            let (form, size) = match sizes.outline {
                _ if takes_whole && fits(sizes.whole + reserve) => (Form::Whole, sizes.whole),
                Some(outline) if fits(outline) => (Form::Outline, outline),
                None if fits(sizes.whole + reserve) => (Form::Whole, sizes.whole),
                _ => (Form::LeftOut, 0),
            };
            takes_whole &= form != Form::Outline;
            if form != Form::LeftOut {
                room -= listing + size;
                listed.extend(nodes);
            }
            forms.push(form);
        }
        // What room is left makes outlines whole again.
        for (form, sizes) in forms.iter_mut().zip(&sizes).filter(|(form, _)| **form == Form::Outline) {
            if let Some(rest) = room.checked_sub(sizes.whole - sizes.outline.unwrap_or(0)) {
                (*form, room) = (Form::Whole, rest);
            }
        }
        forms
    }

    fn measure(&self) -> Vec<Sizes> {
        let size = |rendered: Result<super::Rendered, Omission>| rendered.ok().map(|rendered| rendered.text.len());
        let sizes = self.parts.par_iter().map(|part| {
            let whole = size(self.render(part, part.is_outline)).unwrap_or(0);
            let outline = if part.is_outline { None } else { size(self.render(part, true)) };
            Sizes { whole, outline: outline.filter(|outline| *outline < whole) }
        });
        threads::run(|| sizes.collect())
    }
}
