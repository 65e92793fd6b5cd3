//! `count`, `sum`, `min` and `max` over the distinct rows of a completed subquery.

use ark_grammar::ast::{Aggregation, Tier};

use super::budget::Flow;
use super::engine::Engine;
use super::rows::{Row, RowSet};
use super::table::Demand;
use super::{Error, Value};

impl Engine<'_> {
    /// A count or a sum rests on all its rows, and a least or greatest value on its own. Each also claims that no row
    /// is missing, so it is no better than `cap`, and is a candidate if any row is.
    pub fn derive_aggregate(&mut self, demand: Demand, function: Aggregation, cap: Tier) -> Flow {
        let (plans, mut row) = (self.plans(demand.index())?, Row::from_slice(self.key(demand)));
        let rows = self.collect(&plans, &row, plans[0].results.len())?;
        let weakest = rows.iter().map(|(_, tier)| tier).max().unwrap_or(Tier::Exact);
        let values = || rows.iter().filter_map(|(row, tier)| Some((*row.first()?, tier)));
        let folded = match function {
            Aggregation::Count => Some((Value::Integer(rows.len() as i64), weakest)),
            Aggregation::Sum => {
                let overflow = |_| Error::new("this sum does not fit in 64 bits", &plans[0].clause.span);
                Some((Value::Integer(sum(&rows).try_into().map_err(overflow)?), weakest))
            }
            Aggregation::Min => values().min_by(|a, b| self.ordering(a.0, b.0).then(a.1.cmp(&b.1))),
            Aggregation::Max => values().min_by(|a, b| self.ordering(b.0, a.0).then(a.1.cmp(&b.1))),
        };
        self.recycle(rows);
        let Some((value, tier)) = folded else { return Ok(()) };
        row.push(value);
        let tier = if weakest == Tier::Candidate { weakest } else { tier.max(cap) };
        self.add(self.indexes[demand.index()].relation, &row, tier)
    }
}

fn sum(rows: &RowSet) -> i128 {
    rows.iter().map(|(row, _)| if let Some(&Value::Integer(value)) = row.first() { value.into() } else { 0i128 }).sum()
}
