//! How much of a resource is surely in use at each time.

use super::Window;

/// The load throughout `from..to`. No compulsory part begins or ends inside a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub from: i64,
    pub to: i64,
    pub load: i64,
}

/// The sum of the compulsory parts.
#[derive(Default)]
pub(crate) struct Profile {
    /// In order of time, without those of no load.
    pub steps: Vec<Step>,
    changes: Vec<(i64, i64)>,
}

impl Profile {
    pub fn rebuild(&mut self, windows: &[Window]) {
        self.changes.clear();
        for window in windows.iter().filter(|window| window.has_compulsory_part()) {
            self.changes.push((window.latest_start, window.demand));
            self.changes.push((window.earliest_end, -window.demand));
        }
        self.changes.sort_unstable_by_key(|change| change.0);
        self.steps.clear();
        let mut load = 0;
        for pair in self.changes.windows(2) {
            let ((from, change), (to, _)) = (pair[0], pair[1]);
            load += change;
            if from < to && load > 0 {
                self.steps.push(Step { from, to, load });
            }
        }
    }

    /// Turns it into the profile of the mirrored tasks.
    pub fn mirror(&mut self) {
        self.steps.reverse();
        self.steps.iter_mut().for_each(|step| (step.from, step.to) = (-step.to, -step.from));
    }

    /// The steps that end after this time.
    #[inline]
    pub fn after(&self, time: i64) -> &[Step] {
        &self.steps[self.steps.partition_point(|step| step.to <= time)..]
    }
}
