//! The terms take each of `0..n` once, and the costs of their values add up to at most a limit.
//!
//! The prices of a cheapest assignment give the least total. What an arc costs beyond the prices of
//! its row and column would come on top of that. The prices hold for every arc but a few that were
//! ruled out, and those are the explanation.
//!
//! It is only ever redundant, so it may sleep, and does not keep the terms different.

use super::patience::Redundant;
use crate::assignment::{Assignment, BARRED};
use crate::flat::AssignmentCost;
use crate::kernel::{Atom, Cell, Conflict, Context, Past, Rule, Subscriptions};

const CHEAPEST: Rule =
    Rule::new("cheapest-assignment", "even the cheapest choice of arcs costs this much");
const TOO_DEAR: Rule =
    Rule::new("reduced-cost", "the cheapest choice of arcs that has this one costs too much");

pub(crate) struct CheapestAssignment {
    sum: AssignmentCost,
    /// The costs, with the arcs barred that are now ruled out.
    open_costs: Vec<i64>,
    assignment: Assignment,
    /// The row and column prices of each run that inferred something. The cell says how many have
    /// outlived backtracking.
    journal: Vec<[Vec<i64>; 2]>,
    journal_length: Cell,
}

impl CheapestAssignment {
    pub fn new(sum: &AssignmentCost, journal_length: Cell) -> Self {
        Self {
            sum: sum.clone(),
            open_costs: sum.costs.to_vec(),
            assignment: Assignment::new(sum.terms.len()),
            journal: Vec::new(),
            journal_length,
        }
    }

    /// What the costs may add up to when the limit has this value.
    fn allowance(&self, limit: i64) -> i128 {
        i128::from(self.sum.scale) * i128::from(limit) + i128::from(self.sum.constant)
    }

    /// A cue names a run, and a row or else the limit.
    fn cue(&self, row: usize) -> usize {
        self.journal.len() * (self.sum.terms.len() + 1) + row
    }

    fn prune_by_prices(&self, least: i64, cx: &mut Context) -> Result<bool, Conflict> {
        let AssignmentCost { terms, limit, scale, constant, .. } = &self.sum;
        let floor = (least - constant + scale - 1).div_euclid(*scale);
        let mut pruned = floor > cx.min(*limit);
        cx.remove_below(*limit, floor, CHEAPEST.lazily(self.cue(terms.len())))?;
        let slack = self.allowance(cx.max(*limit)) - i128::from(least);
        let slack = slack.min((BARRED / 2).into()) as i64;
        let Assignment { row_prices, column_prices, .. } = &self.assignment;
        for (row, costs) in self.open_costs.chunks_exact(terms.len()).enumerate() {
            for (column, (&cost, price)) in costs.iter().zip(column_prices).enumerate() {
                if cost - row_prices[row] - price > slack && cost != BARRED {
                    cx.remove(terms[row], column as i64, TOO_DEAR.lazily(self.cue(row)))?;
                    pruned = true;
                }
            }
        }
        Ok(pruned)
    }
}

impl Redundant for CheapestAssignment {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.sum.terms.iter().for_each(|&term| on.any_change(term));
        on.max_change(self.sum.limit);
    }

    fn prune(&mut self, cx: &mut Context) -> Result<bool, Conflict> {
        self.journal.truncate(cx.get(self.journal_length) as usize);
        let count = self.sum.terms.len();
        self.open_costs.fill(BARRED);
        for (row, &term) in self.sum.terms.iter().enumerate() {
            for first in (0..count).step_by(64) {
                let mut members = cx.mask(term, first as i64)
                    & u64::MAX >> 64_usize.saturating_sub(count - first);
                while members != 0 {
                    let arc = row * count + first + members.trailing_zeros() as usize;
                    self.open_costs[arc] = self.sum.costs[arc];
                    members &= members - 1;
                }
            }
        }
        let least = self.assignment.solve(&self.open_costs);
        let work = std::mem::take(&mut self.assignment.work);
        cx.spend(work + count * count)?;
        let Some(least) = least else { return Ok(false) };
        let outcome = self.prune_by_prices(least, cx);
        if cx.keeps_reasons() && !matches!(outcome, Ok(false)) {
            let Assignment { row_prices, column_prices, .. } = &self.assignment;
            self.journal.push([row_prices.clone(), column_prices.clone()]);
            cx.set(self.journal_length, self.journal.len() as u64);
        }
        outcome
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let AssignmentCost { terms, costs, limit, .. } = &self.sum;
        let (count, cue) = (terms.len(), cue as usize);
        let ([row_prices, column_prices], own) =
            (&self.journal[cue / (count + 1)], cue % (count + 1));
        let excess = |row: usize, column: usize| {
            costs[row * count + column] - row_prices[row] - column_prices[column]
        };
        let mut least: i64 = row_prices.iter().zip(column_prices).map(|(a, b)| a + b).sum();
        let ceiling = if own == count {
            then.needed_min(*limit) - 1
        } else {
            least += excess(own, then.removed_value(terms[own]) as usize);
            because.push(limit.at_most(then.max(*limit)));
            then.max(*limit)
        };

        // The slack is spent on the rows that could save the least.
        let mut slack = i128::from(least) - self.allowance(ceiling) - 1;
        let saving = |row| (0..count).map(|column| -excess(row, column)).max().unwrap_or(0);
        let mut rows: Vec<_> = (0..count).filter(|&r| r != own).map(|r| (saving(r), r)).collect();
        rows.sort_unstable();
        for (saving, row) in rows {
            if i128::from(saving) <= slack {
                slack -= i128::from(saving.max(0));
                continue;
            }
            let first = because.len();
            let cheaper = (0..count).filter(|&column| excess(row, column) < 0);
            because.extend(cheaper.map(|column| terms[row].differs_from(column as i64)));
            if let Some(value) = then.value(terms[row]).filter(|_| because.len() > first + 1) {
                because.truncate(first);
                because.push(terms[row].equals(value));
            }
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    use super::harness::{self, Values};
    use super::patience::Patience;
    use crate::post::Poster;
    harness::check(|case| {
        case.has_memory = true; // Many sets of prices are optimal.
        let count = 1 + case.up_to(3).max(case.up_to(3));
        let limit = case.view_in(-1..=6);
        let sum = AssignmentCost {
            terms: (0..count).map(|_| case.view_in(0..=count as i64 - 1)).collect(),
            costs: (0..count * count).map(|_| case.between(-2, 6)).collect(),
            scale: case.between(1, 3),
            constant: case.between(-3, 3),
            limit,
        };
        let posted = sum.clone();
        let post = move |post: &mut Poster| {
            post.all_different(&posted.terms, &crate::IntSet::default());
            let mut terms = vec![(-posted.scale, limit)];
            for (arc, &cost) in posted.costs.iter().enumerate() {
                let is_taken = posted.terms[arc / count].equals((arc % count) as i64);
                terms.push((cost, post.indicator(is_taken)));
            }
            post.sum_at_most(terms, posted.constant);
            let cell = post.new_cell(0);
            post.propagator(Patience::new(CheapestAssignment::new(&posted, cell)));
        };
        (post, move |v: &Values| {
            let columns: Vec<_> = sum.terms.iter().map(|&term| v.of(term) as usize).collect();
            let total: i64 = (0..count).map(|row| sum.costs[row * count + columns[row]]).sum();
            (0..count).all(|column| columns.contains(&column))
                && total <= sum.scale * v.of(limit) as i64 + sum.constant
        })
    });
}
