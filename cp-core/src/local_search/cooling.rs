//! The temperature of simulated annealing. The search does not know how long it has, so it cools
//! again and again, each time more slowly.

use crate::rng::Rng;

pub(super) struct Cooling {
    hottest: f64,
    coldest: f64,
    temperature: f64,
    /// What the temperature is multiplied by in each iteration.
    factor: f64,
    iterations: u64,
    ends_at: u64,
    length: u64,
    longest: u64,
}

impl Cooling {
    /// The lengths of the first cooling and of the longest are in iterations.
    pub fn new((hottest, coldest): (f64, f64), first: u64, longest: u64) -> Self {
        let (length, longest) = (first.max(1), longest.max(1));
        let mut this = Self {
            hottest,
            coldest,
            temperature: 0.0,
            factor: 0.0,
            iterations: 0,
            ends_at: 0,
            length,
            longest,
        };
        this.reheat();
        this
    }

    fn reheat(&mut self) {
        (self.temperature, self.ends_at) = (self.hottest, self.iterations + self.length);
        self.factor = (self.coldest / self.hottest).powf(1.0 / self.length as f64);
    }

    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    pub fn temperature(&self) -> f64 {
        self.temperature
    }

    /// By how much the next move may raise the cost: the Metropolis rule.
    #[inline]
    pub fn allowance(&self, rng: &mut Rng) -> f64 {
        -self.temperature * (1.0 - rng.fraction()).ln()
    }

    /// Counts an iteration, and says whether a cooling has ended with it.
    #[inline]
    pub fn advance(&mut self) -> bool {
        self.iterations += 1;
        self.temperature *= self.factor;
        let has_ended = self.iterations >= self.ends_at;
        if has_ended {
            self.length = self.length.saturating_mul(2).min(self.longest);
            self.reheat();
        }
        has_ended
    }
}
