//! Shortening a nogood: dropping the atoms that the others imply. This is recursive clause
//! minimisation (Sörensson and Biere).

use super::Kernel;
use super::analysis::{Analysis, Status};
use super::explain::Cause;
use super::trail::{Change, Position, Reason};

/// How far back to follow reasons. Deeper proofs are rare, and would cost stack.
const DEPTH: usize = 30;

impl Analysis {
    pub(super) fn minimize(&mut self, kernel: &mut Kernel, uip: Position) {
        let mut nogood = std::mem::take(&mut self.nogood);
        let trail = &kernel.cx.trail;
        self.stamp_levels(nogood.iter().map(|&at| trail[at].level));
        self.note_strongest(kernel, &nogood);
        let mut work = 0;
        let blamed = nogood.len();
        for index in 0..blamed {
            let at = nogood[index];
            if !self.follows(kernel, self.cause(at), DEPTH, &mut work) {
                nogood.push(at);
            }
        }
        self.clear_strongest(kernel, &nogood[..blamed]);
        nogood.drain(..blamed);

        // Of two bounds on one side of a variable, the stronger says it all.
        nogood.push(uip);
        self.note_strongest(kernel, &nogood);
        nogood.retain(|&at| {
            let event = &trail[at];
            event.change != Change::Bound || self.strongest[event.signed.index()] == at
        });
        self.clear_strongest(kernel, &nogood);
        nogood.pop();
        self.nogood = nogood;
        kernel.cx.work += work;
    }

    fn note_strongest(&mut self, kernel: &Kernel, nogood: &[Position]) {
        for &at in nogood {
            let event = &kernel.cx.trail[at];
            if event.change == Change::Bound {
                let strongest = &mut self.strongest[event.signed.index()];
                *strongest = at.max(*strongest);
            }
        }
    }

    fn clear_strongest(&mut self, kernel: &Kernel, nogood: &[Position]) {
        for &at in nogood {
            self.strongest[kernel.cx.trail[at].signed.index()] = Position::ROOT;
        }
    }

    /// Whether every cause of `of` is in the nogood, or follows from it in turn. Each step leads
    /// to an earlier event, so no atom can come to justify itself.
    fn follows(&mut self, kernel: &Kernel, of: Cause, depth: usize, work: &mut u64) -> bool {
        if kernel.cx.trail[of.at].reason == Reason::Decision {
            return false;
        }
        let start = self.causes.len();
        kernel.antecedents(of, &mut self.atoms, &mut self.causes);
        let end = self.causes.len();
        *work += 2 * (end - start) as u64 + 4;
        let all = (start..end)
            .all(|index| self.is_covered(kernel, self.causes[index], of.at, depth, work));
        self.causes.truncate(start);
        all
    }

    #[inline]
    fn is_covered(
        &mut self,
        kernel: &Kernel,
        cause: Cause,
        user: Position,
        depth: usize,
        work: &mut u64,
    ) -> bool {
        let (at, status) = (cause.at, self.statuses[cause.at.index()]);
        if matches!(status, Status::Blamed | Status::Redundant)
            && self.needs[at.index()] >= cause.need
        {
            return true;
        }
        let event = &kernel.cx.trail[at];
        if event.change == Change::Bound {
            let strongest = self.strongest[event.signed.index()];
            if at < strongest && strongest < user {
                return true;
            }
        }
        if status != Status::Unseen
            || depth == 0
            || self.level_stamps[event.level as usize] != self.stamp
        {
            return false;
        }
        let follows = self.follows(kernel, cause, depth - 1, work);
        self.statuses[at.index()] = if follows { Status::Redundant } else { Status::Needed };
        self.needs[at.index()] = cause.need;
        self.touched.push(at);
        follows
    }
}
