//! The augmented Lagrangian of a coupling.
//!
//! A row that sees only the true cost never leaves a shift that it covers, though another row could
//! cover it more cheaply. So each sum has a price, which drifts towards the slope of its cost, and
//! rows pay that price plus a quadratic penalty. The stiffer the penalty, the truer the cost.

pub(super) struct Price {
    pub sum: usize,
    /// By the sum: what one more costs.
    slopes: Vec<f64>,
    multiplier: f64,
}

impl Price {
    /// There are at least two costs.
    pub fn new(costs: &[f64]) -> Self {
        Self {
            sum: 0,
            slopes: costs.windows(2).map(|pair| pair[1] - pair[0]).collect(),
            multiplier: 0.0,
        }
    }

    pub fn steepest(&self) -> f64 {
        self.slopes.iter().fold(0.0, |most, slope| slope.abs().max(most))
    }

    /// The slope of the Moreau envelope of the cost, at a point: the `m` that is a slope of the cost
    /// at `point + (multiplier − m) / stiffness`.
    fn slope_at(&self, point: f64, stiffness: f64) -> f64 {
        let pull = |place: usize| self.multiplier + stiffness * (point - place as f64);
        let mut place = (point as usize).min(self.slopes.len());
        while place < self.slopes.len() && pull(place + 1) >= self.slopes[place] {
            place += 1;
        }
        while place > 0 && pull(place) < self.slopes[place - 1] {
            place -= 1;
        }
        self.slopes.get(place).map_or(pull(place), |&slope| slope.min(pull(place)))
    }

    /// What a row pays to add this much to the sum.
    #[inline]
    pub fn of(&self, amount: usize, stiffness: f64) -> f64 {
        amount as f64 * self.slope_at(self.sum as f64 + amount as f64 / 2.0, stiffness)
    }

    /// Moves the price this share of the way to the present slope.
    pub fn adapt(&mut self, stiffness: f64, share: f64) {
        self.multiplier += share * (self.slope_at(self.sum as f64, stiffness) - self.multiplier);
    }
}
