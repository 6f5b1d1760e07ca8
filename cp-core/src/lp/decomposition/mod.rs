//! A bound by Dantzig–Wolfe decomposition and column generation.
//!
//! Some parts of a model can be optimised exactly under any linear cost: the routes of a tour, or a
//! block of rows that fits a decision diagram. The *linking* rows are priced into that cost, as in
//! Lagrangian relaxation. The prices are floats, but each set of them is rounded to integers before
//! the parts are optimised, so every iteration gives an exact inequality.

mod blocks;
mod diagram;
mod labelling;
mod master;

use blocks::Block;
use diagram::Diagram;
use labelling::Routes;
use master::Master;

use super::LpParams;
use super::certificate::{Inequality, to_integers};
use crate::constraints::rows::{Column, Program, Row};
use crate::kernel::Domains;

/// With more linking rows, only those that the simplex method priced are kept.
const MOST_LINKING_ROWS: usize = 2_500;
/// All diagrams together have about this many edges at most, which one iteration has to walk.
const MOST_EDGES: usize = 1_000_000;
/// Weights stay below this, so that the cost of a path has room in 64 bits.
const LARGEST_WEIGHT: f64 = (1_u64 << 44) as f64;
/// A decomposition that has not passed the known bound after this many iterations is given up.
const PATIENCE: u32 = 40;

/// One solution of a subproblem: the columns that are not 0, and their values.
type Pattern = Vec<(u32, i64)>;

/// The least cost of a subproblem, and some of its cheapest patterns.
struct Priced {
    least: i128,
    patterns: Vec<Pattern>,
}

enum Subproblem {
    /// A column that belongs to no other subproblem, between its bounds.
    Column(u32, (i64, i64)),
    Diagram(Diagram),
    Routes(Box<Routes>),
}

#[derive(Default)]
pub(super) struct Step {
    /// Bounds the goal better than any before.
    pub inequality: Option<Inequality>,
    pub work: u64,
    pub is_last: bool,
}

pub(super) struct Decomposition {
    /// The simplex method's multipliers, by row.
    multipliers: Vec<f64>,
    /// 1 if column 0 is minimised, and −1 if it is maximised.
    sign: i64,
    /// What is still to be tried, from the last: tours with one of their resources.
    tours: Vec<(usize, usize)>,
    /// The blocks that are still to be compiled, those that have been, and the rows that they imply.
    blocks: Vec<Block>,
    diagrams: Vec<Subproblem>,
    is_implied: Vec<bool>,
    generation: Option<Generation>,
}

impl Decomposition {
    /// Gives `None` unless the model's `rows` have routes or blocks.
    pub fn find(
        program: &Program,
        rows: &[Row],
        duals: Vec<(usize, f64)>,
        sign: i64,
        domains: &Domains,
        params: LpParams,
    ) -> Option<Self> {
        let mut multipliers = vec![0.0; rows.len()];
        let duals = duals.into_iter().filter(|dual| dual.0 < rows.len());
        duals.for_each(|(row, multiplier)| multipliers[row] = multiplier);
        let tours = program.tours.iter().enumerate().filter(|_| params.route_decomposition);
        let tours =
            tours.flat_map(|(at, tour)| (0..tour.resources.len()).map(move |own| (at, own)));
        let tours: Vec<_> = tours.rev().collect();
        let has_blocks = params.block_decomposition && program.tours.is_empty();
        let blocks =
            if has_blocks { blocks::find(&program.columns, rows, domains) } else { Vec::new() };
        let (diagrams, is_implied) = (Vec::new(), vec![false; rows.len()]);
        (!tours.is_empty() || !blocks.is_empty()).then_some(Self {
            multipliers,
            sign,
            tours,
            blocks,
            diagrams,
            is_implied,
            generation: None,
        })
    }

    /// Works for about `budget`. `known` is the bound so far, on `sign` times column 0.
    pub fn step(
        &mut self,
        program: &Program,
        rows: &[Row],
        bounds: &[(i64, i64)],
        known: i64,
        budget: u64,
    ) -> Step {
        let mut step = Step::default();
        while step.work < budget && !step.is_last {
            if let Some(generation) = &mut self.generation {
                if !generation.advance(known, budget, &mut step) {
                    self.generation = None;
                }
            } else if let Some(block) = self.blocks.pop() {
                let most = MOST_EDGES / (1 + self.blocks.len() + self.diagrams.len());
                let Some(diagram) = block.compile(rows, most, &mut self.is_implied, &mut step.work)
                else {
                    step.inequality = Some(Inequality { terms: Vec::new(), limit: -1 });
                    step.is_last = true;
                    break;
                };
                self.diagrams.push(Subproblem::Diagram(diagram));
            } else if !self.diagrams.is_empty() {
                let diagrams = std::mem::take(&mut self.diagrams);
                self.generation = self.start(diagrams, program, rows, bounds, &mut step.work);
            } else if let Some((tour, resource)) = self.tours.pop() {
                let tour = &program.tours[tour];
                let routes = Routes::new(tour, &tour.resources[resource], bounds);
                let mut is_arc: Vec<_> = bounds.iter().map(|(min, max)| min == max).collect();
                routes.columns().for_each(|column| is_arc[column as usize] = true);
                // The rows of the assignment problem, and against short cycles, give way to one
                // visit of each customer.
                let is_degree = |row: &Row| {
                    (row.is_equation() || row.terms.len() == 2)
                        && row.terms.iter().all(|t| t.1.abs() == 1 && is_arc[t.0 as usize])
                };
                self.is_implied = rows.iter().map(is_degree).collect();
                step.work += 20 * tour.arcs.len() as u64;
                let routes = vec![Subproblem::Routes(Box::new(routes))];
                self.generation = self.start(routes, program, rows, bounds, &mut step.work);
            } else {
                step.is_last = true;
            }
        }
        step
    }

    fn start(
        &self,
        mut subproblems: Vec<Subproblem>,
        program: &Program,
        rows: &[Row],
        bounds: &[(i64, i64)],
        work: &mut u64,
    ) -> Option<Generation> {
        *work += rows.iter().map(|row| 5 * row.terms.len() as u64).sum::<u64>();
        let (is_fixed, mut costs) = self.objective(program, rows, bounds);
        if (costs[0] + self.sign as f64).abs() > 0.01 {
            return None; // The rows do not bound the goal.
        }
        costs[0] = 0.0;
        let with_price = |at: usize| (rows[at].clone(), self.multipliers[at]);
        let mut linking: Vec<_> =
            (0..rows.len()).filter(|&at| !is_fixed[at] && !self.is_implied[at]).collect();
        if linking.len() > MOST_LINKING_ROWS {
            linking.retain(|&at| self.multipliers[at] != 0.0);
        }
        if linking.len() > MOST_LINKING_ROWS {
            return None;
        }
        let mut linking: Vec<_> = linking.into_iter().map(with_price).collect();

        let mut is_free = vec![true; bounds.len()];
        for subproblem in &mut subproblems {
            match subproblem {
                Subproblem::Diagram(diagram) => {
                    diagram.columns().for_each(|c| is_free[c as usize] = false)
                }
                Subproblem::Routes(routes) => {
                    routes.columns().for_each(|column| is_free[column as usize] = false);
                    let replaced = (0..rows.len()).filter(|&at| self.is_implied[at]);
                    let replaced = replaced.map(|at| (&rows[at], self.multipliers[at]));
                    linking.extend(routes.visit_rows(&mut costs, replaced));
                }
                Subproblem::Column(..) => {}
            }
        }
        let mut is_listed: Vec<_> = is_free.iter().map(|is_free| !is_free).collect();
        for &(column, _) in linking.iter().flat_map(|entry| &entry.0.terms) {
            if is_listed.get_mut(column as usize).is_some_and(|old| !std::mem::replace(old, true)) {
                subproblems.push(Subproblem::Column(column, bounds[column as usize]));
            }
        }
        let master = Master::new(&linking, costs, subproblems.iter().map(Subproblem::copies));
        let fixed = (0..rows.len()).filter(|&at| is_fixed[at]).map(with_price);
        let (rows, prices) = linking.into_iter().chain(fixed).unzip();
        Some(Generation {
            scratch: vec![0; master.column_count()],
            master,
            subproblems,
            rows,
            prices,
            is_free,
            bounds: bounds.to_vec(),
            sign: self.sign,
            round: None,
            iterations: 0,
            best: f64::MIN,
        })
    }

    /// The rows that only add up the goal keep the simplex method's multipliers. Gives those rows,
    /// and the costs that they put on the columns.
    fn objective(
        &self,
        program: &Program,
        rows: &[Row],
        bounds: &[(i64, i64)],
    ) -> (Vec<bool>, Vec<f64>) {
        /// A variable with fewer values is more likely a count than a partial sum of costs.
        const WIDE: i64 = 100;
        let (mut is_fixed, mut costs) = (vec![false; rows.len()], vec![0.0_f64; bounds.len()]);
        let is_wide = |&&(at, _): &&(u32, i64)| {
            let (min, max) = bounds[at as usize];
            matches!(program.columns[at as usize], Column::Var(_)) && max - min > WIDE
        };
        for depth in 0..3 {
            for (at, row) in rows.iter().enumerate() {
                let multiplier = self.multipliers[at];
                let mut wide = row.terms.iter().filter(is_wide);
                let mut defines = || match (wide.next(), wide.next()) {
                    (Some(&(column, weight)), None) => {
                        let cost = costs[column as usize];
                        (cost + multiplier * weight as f64).abs() < 1e-3 * cost.abs()
                    }
                    _ => false,
                };
                if !is_fixed[at] && if depth == 0 { row.terms[0].0 == 0 } else { defines() } {
                    is_fixed[at] = true;
                    row.terms.iter().for_each(|t| costs[t.0 as usize] += multiplier * t.1 as f64);
                }
            }
        }
        (is_fixed, costs)
    }
}

impl Subproblem {
    /// How many patterns add up to one solution of it.
    fn copies(&self) -> usize {
        if let Self::Routes(routes) = self { routes.count() } else { 1 }
    }
}

/// Column generation over one set of subproblems.
struct Generation {
    master: Master,
    subproblems: Vec<Subproblem>,
    /// The linking rows and then those of the objective, and their multipliers.
    rows: Vec<Row>,
    prices: Vec<f64>,
    /// By column: whether it stays in the inequality.
    is_free: Vec<bool>,
    bounds: Vec<(i64, i64)>,
    sign: i64,
    /// The pricing that is under way.
    round: Option<Round>,
    scratch: Vec<i64>,
    iterations: u32,
    best: f64,
}

struct Round {
    /// The sum of the rows, and the same by column.
    sum: Inequality,
    weights: Vec<i64>,
    factor: f64,
    priced: Vec<Priced>,
}

impl Generation {
    /// Gives `false` when it has converged, or is given up.
    fn advance(&mut self, known: i64, budget: u64, step: &mut Step) -> bool {
        let Some(round) = &mut self.round else {
            match self.master.propose(&mut self.prices, budget, &mut step.work) {
                master::Proposal::Ready => self.begin_round(step),
                master::Proposal::Unfinished => {}
                master::Proposal::Failed => return false,
            }
            return true;
        };
        while let Some(subproblem) = self.subproblems.get_mut(round.priced.len()) {
            let weights = &round.weights;
            round.priced.push(match subproblem {
                &mut Subproblem::Column(column, (min, max)) => {
                    let cost = |value| i128::from(weights[column as usize]) * i128::from(value);
                    let patterns = vec![vec![(column, min)], vec![(column, max)]];
                    step.work += 50;
                    Priced { least: cost(min).min(cost(max)), patterns }
                }
                Subproblem::Diagram(diagram) => diagram.shortest_path(weights, &mut step.work),
                Subproblem::Routes(routes) => match routes.price(weights, budget, &mut step.work) {
                    labelling::Pricing::Done(priced) => priced,
                    labelling::Pricing::Unfinished => return true,
                    labelling::Pricing::Failed => return false,
                },
            });
        }
        self.round.take().is_some_and(|round| self.end_round(round, known, step))
    }

    fn begin_round(&mut self, step: &mut Step) {
        let prices: Vec<_> = self.prices.iter().copied().enumerate().collect();
        let (multipliers, factor) = to_integers(&self.rows, &prices, LARGEST_WEIGHT);
        let sum = Inequality::combine(&self.rows, &multipliers, &mut self.scratch);
        let mut weights = vec![0; self.scratch.len()];
        sum.terms.iter().for_each(|&(column, weight)| weights[column as usize] = weight);
        step.work += self.rows.iter().map(|row| 4 * row.terms.len() as u64).sum::<u64>();
        self.round = Some(Round { sum, weights, factor, priced: Vec::new() });
    }

    fn end_round(&mut self, round: Round, known: i64, step: &mut Step) -> bool {
        let Round { mut sum, weights, factor, priced } = round;
        sum.terms.retain(|term| self.is_free.get(term.0 as usize) == Some(&true));
        for (subproblem, priced) in self.subproblems.iter().zip(&priced) {
            if !matches!(subproblem, Subproblem::Column(..)) {
                sum.limit -= priced.least;
            }
        }
        let least = |&(column, weight): &(u32, i64)| {
            let (min, max) = self.bounds[column as usize];
            i128::from(weight) * i128::from(if weight > 0 { min } else { max })
        };
        let excess =
            sum.terms.iter().filter(|term| term.0 != 0).map(least).sum::<i128>() - sum.limit;
        let scale = (-self.sign * weights[0]) as f64;
        if scale < 0.5 * factor {
            return false; // The numbers are too large to round.
        }
        let bound = excess as f64 / scale;
        if bound > self.best {
            (self.best, step.inequality) = (bound, Some(sum));
        }
        self.iterations += 1;
        let patterns = priced.into_iter().map(|priced| priced.patterns);
        let ceiling = self.master.learn(bound, patterns, &mut step.work);
        // The goal is a whole number, and the last thousandth of a large one is not worth the wait.
        let wanted =
            (self.best.max(known as f64) - 1e-3).ceil().max(self.best + 1e-3 * self.best.abs());
        let has_converged = ceiling.is_some_and(|ceiling| ceiling <= wanted + 1e-3);
        if self.iterations >= PATIENCE && self.best + 1.0 < known as f64 - 0.02 * self.best.abs() {
            return false;
        }
        if has_converged && let Subproblem::Routes(routes) = &mut self.subproblems[0] {
            let is_stricter = self.best + 1.0 >= known as f64 && routes.remember_more();
            if is_stricter {
                self.master.restart();
            }
            return is_stricter;
        }
        !has_converged
    }
}
