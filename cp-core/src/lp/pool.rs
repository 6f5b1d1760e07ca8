//! Which cuts are looked for, added and dropped.

use super::program::Row;
use super::{Relaxation, branching, cuts};

const CUTS_PER_ROUND: usize = 40;
/// Below the root, no more are added to this many.
const MOST_CUTS: usize = 300;

impl Relaxation {
    pub(super) fn is_worth_cutting(&self) -> bool {
        !self.program.tours.is_empty() && self.program.rows.len() < self.first_cut + MOST_CUTS
    }

    pub(super) fn cut_subtours(&mut self) -> bool {
        let (values, mut found) = (self.values(), Vec::new());
        for tour in &self.program.tours {
            cuts::subtours(tour, &values, &mut found);
            self.simplex.work +=
                ((2 + found.len()) * tour.arcs.len() + 6 * tour.nodes * tour.nodes) as u64;
        }
        self.add_deepest(found, &values)
    }

    /// At the root, once solved: drops the cuts that are slack, and looks for new ones.
    /// Gives whether it found any, and the work that it took.
    pub fn cut(&mut self, rounds: bool) -> (bool, u64) {
        let work = self.simplex.work;
        let newest = self.program.rows.len().saturating_sub(2 * CUTS_PER_ROUND);
        let kept = self.simplex.drop_slack_rows(self.first_cut, |row| row >= newest && !rounds);
        for (new, old) in (self.first_cut..).zip(kept.iter().copied()) {
            self.program.rows.swap(new, old);
            self.row_scales.swap(new, old);
        }
        self.program.rows.truncate(self.first_cut + kept.len());
        self.row_scales.truncate(self.first_cut + kept.len());
        self.simplex.work += (self.bounds.len() + self.program.rows.len()) as u64 * 4;
        let has_cut = self.cut_subtours() || rounds && self.cut_by_rounding();
        (has_cut, self.simplex.work - work)
    }

    fn cut_by_rounding(&mut self) -> bool {
        let values = self.values();
        let mut fractional: Vec<_> =
            (1..values.len()).filter(|&at| branching::fractionality(values[at]) > 0.05).collect();
        fractional.sort_by(|&a, &b| {
            branching::fractionality(values[b]).total_cmp(&branching::fractionality(values[a]))
        });
        let gomory = fractional.iter().take(CUTS_PER_ROUND).flat_map(|&column| {
            let scale = self.column_scales[column];
            let rows = self.simplex.rows_behind(column).into_iter();
            Some(rows.map(|(row, weight)| (row, weight * scale * self.row_scales[row])).collect())
        });
        let is_knapsack = |&row: &usize| {
            row < self.first_cut && self.program.rows[row].terms.iter().any(|term| term.1.abs() > 1)
        };
        let single = self.simplex.tight_rows().filter(is_knapsack).map(|row| vec![(row, 1.0)]);
        let (rows, root) = (&self.program.rows, &self.root);
        let mut rounding =
            cuts::Rounding { rows, root, values: &values, scratch: &mut self.scratch, work: 0 };
        let mut found: Vec<_> =
            single.chain(gomory).filter_map(|sum: Vec<_>| rounding.cut(&sum)).collect();
        found.retain(|row| row.terms.len() <= 100 + values.len() / 5);
        self.simplex.work += rounding.work as u64;
        self.add_deepest(found, &values)
    }

    fn add_deepest(&mut self, cuts: Vec<Row>, values: &[f64]) -> bool {
        let mut ranked: Vec<_> =
            cuts.into_iter().map(|row| (cuts::efficacy(&row, values), row)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.dedup_by(|a, b| a.1 == b.1);
        let has_cut = !ranked.is_empty();
        ranked.into_iter().take(CUTS_PER_ROUND).for_each(|(_, row)| self.add_row(row));
        has_cut
    }
}
