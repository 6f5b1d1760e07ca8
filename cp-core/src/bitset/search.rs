//! Depth-first search in every lane at once.
//!
//! A round sweeps all lanes. A lane then *waits* if it has failed, holds a full assignment, or is
//! stuck at a fixpoint. Once enough lanes wait they are all served together: the stuck ones branch,
//! and the others take their next branch, a new instance, or a branch from a busy lane.

use super::board::Board;
use super::job::{Job, Record};
use super::lanes::{LaneSet, Lanes, PART, Part, WithLanes, each};
use super::network::Network;
use super::stack::Stack;
use super::table::Table;
use super::{check, sweep};
use crate::Error;
use crate::batch::KEPT;

const MAX_LANES: usize = LaneSet::BITS as usize;

/// A search of one network, on whichever vectors suit the processor. It keeps its memory between
/// jobs.
pub(super) trait Search: Send {
    /// Works for up to this many rounds, and says whether the job is done.
    fn advance(&mut self, network: &Network, job: &mut Job, rounds: u64) -> Result<bool, Error>;

    /// Gives away the oldest branch of each lane.
    fn donate(&mut self) -> Vec<Part>;

    /// Ends the instances under way, as cut short.
    fn abandon(&mut self, job: &mut Job);
}

impl Network {
    pub(super) fn new_search(&self) -> Box<dyn Search> {
        self.vectors.dispatch(self)
    }
}

impl WithLanes for &Network {
    type Output = Box<dyn Search>;

    fn with<V: Lanes>(self) -> Self::Output {
        Box::new(LaneSearch::<V>::new(self))
    }
}

/// An instance under way.
#[derive(Clone, Copy, Default)]
struct Run {
    instance: usize,
    /// The lanes that work on it.
    lanes: LaneSet,
    solutions: u64,
    failures: u64,
    allowance: u64,
    /// The ranks of the lanes that found the kept solutions, ascending.
    kept: [u128; KEPT],
}

#[derive(Clone, Default)]
struct Lane {
    run: usize,
    stack: Stack,
    /// The lanes of a run have disjoint ranges `rank..rank + room`, in the order in which a lone
    /// search would reach their work. So the solutions kept do not depend on how work was shared.
    rank: u128,
    room: u128,
}

struct LaneSearch<V> {
    board: Board<V>,
    lanes: [Lane; MAX_LANES],
    runs: [Run; MAX_LANES],
    /// The entries of `runs` that are in use.
    running: LaneSet,
    /// The lanes that have work, and those of them that wait, by their reason.
    busy: LaneSet,
    failed: LaneSet,
    full: LaneSet,
    stuck: LaneSet,
    /// Lanes changed from outside since the last census.
    fresh: LaneSet,
    /// Full assignments that the check turned down, which the next sweep must fail.
    rejected: LaneSet,
    total_size: V,
    /// The chooser's table, which begins with each domain's size.
    sizes: Box<Table<V>>,
    row: Vec<Part>,
    solution: Vec<u8>,
}

impl<V: Lanes> Search for LaneSearch<V> {
    fn advance(&mut self, network: &Network, job: &mut Job, rounds: u64) -> Result<bool, Error> {
        for _ in 0..rounds {
            let waiting = self.failed | self.full | self.stuck;
            if 3 * waiting.count_ones() >= self.busy.count_ones() {
                self.serve(network, job)?;
            }
            if self.busy == 0 {
                return Ok(true);
            }
            self.filter(network)?;
            job.effort.sweeps += 1;
        }
        Ok(false)
    }

    fn donate(&mut self) -> Vec<Part> {
        let mut rows = Vec::new();
        for lane in each(self.busy) {
            if !self.lanes[lane].stack.is_empty() {
                rows.extend(self.lanes[lane].stack.take_oldest(self.board.row_len()));
            }
        }
        rows
    }

    fn abandon(&mut self, job: &mut Job) {
        for run in each(self.running) {
            self.cut_short(run, job);
        }
        (self.failed, self.full, self.stuck, self.rejected) = (0, 0, 0, 0);
    }
}

impl<V: Lanes> LaneSearch<V> {
    const ALL: LaneSet = LaneSet::MAX >> (MAX_LANES - V::COUNT);

    fn new(network: &Network) -> Self {
        let board = Board::new(network.vars());
        Self {
            lanes: Default::default(),
            runs: Default::default(),
            running: 0,
            busy: 0,
            failed: 0,
            full: 0,
            stuck: 0,
            fresh: 0,
            rejected: 0,
            total_size: V::zero(),
            sizes: Table::filled(V::zero()),
            row: vec![[1; PART]; board.row_len()],
            solution: vec![0; board.row_len() * PART],
            board,
        }
    }

    /// Sweeps, and notes which lanes wait.
    fn filter(&mut self, network: &Network) -> Result<(), Error> {
        V::enabled(
            #[inline(always)]
            || {
                let failed = sweep::sweep(network, &mut self.board.table, &mut self.sizes);
                let census = self.board.census(&mut self.sizes.0);
                self.failed |= self.busy & (failed | census.has_empty);
                let alive = self.busy & !self.failed;
                let (before, total) = (self.total_size, census.total_size);
                self.full = alive & census.is_full;
                self.stuck = alive & !self.full & !self.fresh & total.equal_lanes(before);
                (self.total_size, self.fresh) = (total, 0);
            },
        );
        if std::mem::take(&mut self.rejected) & self.busy & !self.failed != 0 {
            return Err(Error::Internal("a solution breaks a constraint".into()));
        }
        Ok(())
    }

    /// Moves every waiting lane on, and finds work for the idle ones.
    fn serve(&mut self, network: &Network, job: &mut Job) -> Result<(), Error> {
        let (mut solved, mut choices) = (0, [0; MAX_LANES]);
        if self.full != 0 {
            let values = &self.board.table;
            solved = self.full
                & V::enabled(
                    #[inline(always)]
                    || check::solutions(&network.statement, values),
                );
            self.rejected = self.full & !solved;
        }
        if self.stuck != 0 {
            V::enabled(
                #[inline(always)]
                || {
                    let vars = network.chooser.choose(&mut self.sizes);
                    choices[..V::COUNT].copy_from_slice(vars.parts().as_flattened());
                },
            );
        }
        V::enabled(
            #[inline(always)]
            || {
                self.board.turn();
                job.effort.nodes += u64::from(self.stuck.count_ones());
                job.effort.failures += u64::from(self.failed.count_ones());
                for lane in each(self.stuck) {
                    self.branch(lane, choices[lane].into());
                }
                for lane in each(solved) {
                    // An earlier lane's solution may have ended this one's work.
                    if self.busy >> lane & 1 != 0 {
                        self.record(lane, network, job)?;
                    }
                }
                for lane in each(self.failed | solved) {
                    if self.busy >> lane & 1 != 0 {
                        self.backtrack(lane, job);
                    }
                }
                self.rejected &= self.busy;
                self.fresh = self.stuck | self.failed | solved | !self.busy;
                (self.failed, self.full, self.stuck) = (0, 0, 0);
                self.start_runs(network, job);
                if self.busy != Self::ALL {
                    self.share_work(job);
                }
                self.board.turn();
                Ok(())
            },
        )
    }

    /// Tries the variable's least value, and stacks the rest.
    #[inline(always)]
    fn branch(&mut self, lane: usize, var: usize) {
        let row = self.lanes[lane].stack.push(self.board.row_len());
        self.board.read(lane, row);
        let domain = self.board.domain_mut(lane, var);
        let rest = *domain & (*domain - 1);
        row.as_flattened_mut()[var] = rest;
        *domain &= !rest;
    }

    #[inline(always)]
    fn backtrack(&mut self, lane: usize, job: &mut Job) {
        let Lane { run, ref mut stack, .. } = self.lanes[lane];
        self.runs[run].failures += u64::from(self.failed >> lane & 1);
        if stack.is_empty() {
            self.release(run, 1 << lane, job);
        } else if self.runs[run].failures >= self.runs[run].allowance {
            self.cut_short(run, job);
        } else {
            self.board.write(lane, stack.pop(self.board.row_len()));
        }
    }

    /// Counts a solution that has passed the model's check, once it agrees with the givens too.
    #[inline(always)]
    fn record(&mut self, lane: usize, network: &Network, job: &mut Job) -> Result<(), Error> {
        let Lane { run: at, rank, .. } = self.lanes[lane];
        let (run, vars, ordered) = (&mut self.runs[at], network.vars(), job.ordered());
        if job.has_givens(run.instance) || !matches!(job.record, Record::Nothing) {
            self.board.read(lane, &mut self.row);
            if !job.unload(network, run.instance, self.row.as_flattened(), &mut self.solution) {
                return Err(Error::Internal("a solution breaks a given".into()));
            }
        }
        let solution = &self.solution[..vars];
        match &mut job.record {
            Record::Nothing => {}
            Record::All(solutions) => solutions.extend_from_slice(solution),
            Record::Leftmost(kept) => {
                if let Some(place) = run.kept[..ordered].iter().position(|&other| rank < other) {
                    let kept = &mut kept[(run.instance - job.first) * KEPT * vars..];
                    if run.solutions > place as u64 {
                        kept.copy_within(place * vars..(KEPT - 1) * vars, (place + 1) * vars);
                        run.kept.copy_within(place..KEPT - 1, place + 1);
                    }
                    kept[place * vars..][..vars].copy_from_slice(solution);
                    run.kept[place] = rank;
                }
            }
        }
        job.effort.solutions += 1;
        run.solutions += 1;
        run.allowance = job.limits.allowance(run.solutions);
        if run.solutions >= job.limits.solutions {
            let needless = each(run.lanes).filter(|&lane| !self.may_displace(lane, ordered));
            let needless = needless.fold(0, |set, lane| set | 1 << lane);
            self.release(at, needless, job);
        }
        Ok(())
    }

    /// Whether a solution found by this lane would be among the `ordered` that are kept.
    #[inline(always)]
    fn may_displace(&self, lane: usize, ordered: usize) -> bool {
        let Lane { run, rank, .. } = self.lanes[lane];
        self.runs[run].kept[..ordered].last().is_some_and(|&last| rank < last)
    }

    /// Takes lanes off a run, which ends if they were its last.
    #[inline(always)]
    fn release(&mut self, at: usize, lanes: LaneSet, job: &mut Job) {
        let run = &mut self.runs[at];
        run.lanes &= !lanes;
        self.busy &= !lanes;
        if run.lanes == 0 {
            self.running &= !(1 << at);
            let tally = &mut job.tallies[run.instance - job.first];
            (tally.count, tally.cut_short) = (run.solutions.min(job.limits.solutions), false);
        }
    }

    fn cut_short(&mut self, at: usize, job: &mut Job) {
        let Run { instance, lanes, solutions, .. } = self.runs[at];
        self.release(at, lanes, job);
        job.tallies[instance - job.first].cut_short = solutions < job.limits.solutions;
    }

    /// Gives idle lanes the subtrees and instances that wait.
    #[inline(always)]
    fn start_runs(&mut self, network: &Network, job: &mut Job) {
        for lane in each(Self::ALL & !self.busy) {
            let instance = if let Some(start) = job.adopted.len().checked_sub(self.row.len()) {
                self.board.write(lane, &job.adopted[start..]);
                job.adopted.truncate(start);
                job.first
            } else if let Some(instance) = job.waiting.next() {
                job.load(network, instance, self.row.as_flattened_mut());
                self.board.write(lane, &self.row);
                instance
            } else {
                return;
            };
            let run = self.running.trailing_ones() as usize;
            self.running |= 1 << run;
            let (allowance, kept) = (job.limits.allowance(0), [u128::MAX; KEPT]);
            self.runs[run] = Run { instance, allowance, kept, ..Run::default() };
            self.enlist(lane, run, 0, u128::MAX);
        }
    }

    /// Gives each idle lane the oldest branch of a busy one.
    #[inline(always)]
    fn share_work(&mut self, job: &Job) {
        let mut idle = each(Self::ALL & !self.busy);
        for donor in each(self.busy) {
            let Lane { run, ref stack, rank, room } = self.lanes[donor];
            // With no room left to rank a second lane, share only work whose order is of no account.
            if stack.is_empty() || room == 1 && self.may_displace(donor, job.ordered()) {
                continue;
            }
            let Some(lane) = idle.next() else { return };
            self.board.write(lane, self.lanes[donor].stack.take_oldest(self.board.row_len()));
            self.lanes[donor].room = room.div_ceil(2);
            self.enlist(lane, run, rank + room - (room / 2).max(1), (room / 2).max(1));
        }
    }

    #[inline(always)]
    fn enlist(&mut self, lane: usize, run: usize, rank: u128, room: u128) {
        self.busy |= 1 << lane;
        self.runs[run].lanes |= 1 << lane;
        let lane = &mut self.lanes[lane];
        (lane.run, lane.rank, lane.room) = (run, rank, room);
        lane.stack.clear();
    }
}
