//! Grows a model step by step, and keeps the list of its solutions up to date by brute force.

use cp_core::{
    BoolVar, Branch, Cond, Constraint, Engine, Expr, IntSet, MAX_VALUE, MIN_VALUE, Model, Options,
    Pick, SearchMode, Strength, ValueOrder, Var,
};

use super::rng::Rng;

const MOST_ROWS: usize = 250;
pub const STRENGTHS: [Strength; 3] = [Strength::Value, Strength::Bounds, Strength::Domain];

/// A value for each variable.
pub type Row = Vec<i64>;

pub struct Maker {
    pub rng: Rng,
    pub model: Model,
    /// Every solution of a small model, or some assignments of a medium one.
    pub rows: Vec<Row>,
    /// Those that new constraints may use.
    pub vars: Vec<Var>,
    pub bools: Vec<BoolVar>,
    /// Kept to be used again, since the compiler treats shared expressions differently.
    pub shared_terms: Vec<Expr>,
    pub shared_conditions: Vec<Cond>,
    /// How deep expressions may nest.
    pub depth: usize,
    /// Whether to use values near the 64-bit limits.
    pub is_extreme: bool,
}

impl Maker {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::new(seed),
            model: Model::new(),
            rows: vec![Row::new()],
            vars: Vec::new(),
            bools: Vec::new(),
            shared_terms: Vec::new(),
            shared_conditions: Vec::new(),
            depth: 0,
            is_extreme: false,
        }
    }

    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.below(choices.len())].clone()
    }

    pub fn many<T>(&mut self, count: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| make(self)).collect()
    }

    /// At most `most` things, and now and then none.
    pub fn some<T>(&mut self, most: usize, make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = self.rng.below(most + 1).max(self.rng.below(most + 1));
        self.many(count, make)
    }

    pub fn constant(&mut self) -> i64 {
        if self.is_extreme && self.rng.chance(0.2) {
            let size = self.one_of(&[MAX_VALUE, MAX_VALUE, 1 << 62, 1 << 61, 1 << 59, 1 << 32]);
            return (size - self.rng.between(0, 2)) * self.one_of(&[1, -1]);
        }
        if self.rng.chance(0.7) { self.rng.between(0, 3) } else { self.rng.between(-4, 7) }
    }

    pub fn set(&mut self) -> IntSet {
        let low = self.constant();
        match self.rng.below(3) {
            0 => (low..=low.saturating_add(self.rng.between(-1, 3))).into(),
            _ => self.some(4, Self::constant).into_iter().collect(),
        }
    }

    fn domain(&mut self) -> IntSet {
        let low = self.constant().min(MAX_VALUE - 4);
        match self.rng.below(8) {
            0..3 => (0..=self.rng.between(1, 4)).into(),
            3..5 => (low..=low + self.rng.between(0, 4)).into(),
            // Wide enough to leave the one-word kind of domain.
            5 if self.rng.chance(0.3) => [low, 1, self.one_of(&[70, -200, 5000, 1 << 20])].into(),
            5 | 6 => self.some(4, Self::constant).into_iter().chain([low]).collect(),
            _ if self.rng.chance(0.005) => IntSet::default(),
            _ => (1..=self.rng.between(2, 8)).into(),
        }
    }

    fn has_room_for(&self, values: u64) -> bool {
        // With no solution left there would be room for any number, and search would thrash.
        self.vars.is_empty()
            || (!self.rows.is_empty() && self.rows.len() * values as usize <= MOST_ROWS)
    }

    fn branch_rows(&mut self, domain: &IntSet) {
        let extend = |row: Row| domain.iter().map(move |value| [&row[..], &[value]].concat());
        self.rows = std::mem::take(&mut self.rows).into_iter().flat_map(extend).collect();
    }

    /// A new variable if brute force can afford one, and else an old one.
    pub fn var_within(&mut self, domain: impl Into<IntSet>) -> Var {
        let domain = domain.into();
        if !self.has_room_for(domain.size()) {
            return self.var();
        }
        self.branch_rows(&domain);
        self.vars.push(self.model.int(domain));
        self.vars[self.vars.len() - 1]
    }

    pub fn add_var(&mut self) {
        if self.rng.chance(0.3) && self.has_room_for(2) {
            self.branch_rows(&(0..=1).into());
            self.add_bool();
        } else {
            let domain = self.domain();
            self.var_within(domain);
        }
    }

    pub fn add_bool(&mut self) -> BoolVar {
        let flag = self.model.bool();
        self.bools.push(flag);
        self.vars.push(flag.into());
        flag
    }

    pub fn var(&mut self) -> Var {
        self.vars[self.rng.below(self.vars.len())]
    }

    /// Its value in each row, unless some row leaves it undefined or beyond a variable's reach.
    pub fn column(&self, term: &Expr) -> Option<Vec<i64>> {
        let fits = |value: &i64| (MIN_VALUE..=MAX_VALUE).contains(value);
        self.rows.iter().map(|row| term.evaluate(row).filter(fits)).collect()
    }

    /// Adds a variable that equals the term, as MiniZinc does. It costs brute force nothing.
    pub fn define(&mut self, term: Expr) -> Option<Var> {
        let column = self.column(&term)?;
        let (low, high) = column.iter().min().zip(column.iter().max())?;
        let margin = self.one_of(&[0, 0, 0, 1, 1, 30, 30, 30, 1000, 1000, 1 << 40, i64::MAX]);
        let var = self.model.int(low.saturating_sub(margin)..=high.saturating_add(margin));
        self.rows.iter_mut().zip(column).for_each(|(row, value)| row.push(value));
        self.model.post(if self.rng.chance(0.5) { var.equals(term) } else { term.equals(var) });
        self.vars.push(var);
        Some(var)
    }

    /// Adds a Boolean that is the condition's truth.
    pub fn reify(&mut self, condition: Cond) -> Cond {
        let Some(column) = self.column(&condition.clone().into()) else { return false.into() };
        let flag = self.add_bool();
        self.rows.iter_mut().zip(column).for_each(|(row, value)| row.push(value));
        self.model.post(flag.iff(condition));
        flag.into()
    }

    /// The rows that satisfy it, unless even 128 bits overflow.
    pub fn satisfying(&self, constraint: &Constraint) -> Option<Vec<bool>> {
        let mut alone = self.model.without_constraints();
        alone.post(constraint.clone());
        self.rows.iter().map(|row| Some(alone.broken_constraints(row).ok()?.is_empty())).collect()
    }

    /// Posts it and says so, unless it would leave no solution, which is allowed only rarely.
    pub fn try_post(&mut self, constraint: impl Into<Constraint>) -> bool {
        let constraint = constraint.into();
        let Some(holds) = self.satisfying(&constraint) else { return false };
        if !holds.contains(&true) && !self.rng.chance(0.03) {
            return false;
        }
        let mut holds = holds.into_iter();
        self.rows.retain(|_| holds.next() == Some(true));
        self.model.post(constraint);
        true
    }

    pub fn add_branch(&mut self) {
        use {Pick as P, ValueOrder as V};
        let by_size = [P::MinDomain, P::MaxDomain, P::MaxDegree, P::DomOverWdeg, P::Activity];
        let by_value = [P::InputOrder, P::SmallestMin, P::LargestMax, P::MaxRegret, P::Random];
        let picks = self.some(2, |this| this.one_of(&[by_size, by_value].concat()));
        let values = [V::Min, V::Max, V::Median, V::Middle, V::Random];
        let others = [V::Split, V::ReverseSplit, V::ExcludeMin, V::ExcludeMax];
        let value = self.one_of(&[&values[..], &others].concat());
        // Listing the values of a wide term one by one would take for ever.
        let is_narrow = |this: &Self, var| this.model.domain(var).size() < 100;
        let terms = self.some(5, |this| match (this.var(), this.rng.below(8)) {
            (_, 0) => this.condition(0).into(),
            (var, _) if !is_narrow(this, var) => 0.into(),
            (var, 1) => 2 - var,
            (var, 2) if !this.is_extreme => 6 / var,
            (var, _) => var.into(),
        });
        self.model.branch(Branch::on(terms).pick(picks).value(value));
    }

    pub fn options(&mut self, engine: Engine) -> Options {
        let search = [SearchMode::Auto, SearchMode::Auto, SearchMode::Free, SearchMode::Model];
        let (search, seed) = (self.one_of(&search), self.rng.next());
        let mut options = Options::new().engine(engine).search(search).seed(seed);
        if self.rng.chance(0.1) {
            options = with_threads(options, &mut Rng::new(seed));
        }
        if self.rng.chance(0.1) {
            options = options.strength(self.one_of(&STRENGTHS));
        }
        if self.rng.chance(0.15) {
            options = options.start(self.some(5, |this| (this.var(), this.constant())));
        }
        options
    }
}

/// Several threads, with steps so short that even a tiny model is split between them.
fn with_threads(options: Options, rng: &mut Rng) -> Options {
    let options = options.threads([2, 2, 3, 4, 8][rng.below(5)]).deterministic(rng.chance(0.5));
    let hurry = [
        "steps_alone=0",
        "min_step=50",
        "work_per_part=0",
        "conflicts_to_split=1",
        "lns_submodels=true",
    ];
    hurry.into_iter().fold(options, |options, param| options.param(param).unwrap())
}
