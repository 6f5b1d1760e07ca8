//! Every solution, each once.
//!
//! Depth-first search lists solutions fastest, but can be lost for ever in a part of the tree that
//! has none. So while it finds nothing it takes turns with a learning search, which forbids each of
//! its solutions with a blocking clause. Once solutions prove plenty, workers share the tree.

use std::sync::Arc;

use super::{CdclConfig, Cube, DfsTask, Link, Message, Seen, Subsolver, Tree};
use crate::engine::{Dfs, End, Engine, Event, Interruption, Reached, RestartPolicy, Running};
use crate::flat::Image;
use crate::kernel::{Atom, Kernel};

/// After a turn in which depth-first search finds nothing, learning gets this many times the work.
const LEARNING_TURNS: u64 = 3;

pub(crate) struct Enumeration {
    /// It is built when it is first needed.
    dfs: Option<Dfs>,
    task: DfsTask,
    has_cube: bool,
    only_counts: bool,
    /// The outputs of what was listed while the two searches took turns.
    listed: Arc<Seen>,
    turns: Option<Turns>,
    /// The work of a learning search that is gone.
    past_work: u64,
}

struct Turns {
    blocking: Option<(Engine, RestartPolicy)>,
    is_learning: bool,
    length: u64,
    /// The count of all work at which this turn ends.
    end: u64,
    /// What depth-first search has found in all, and had found before this turn.
    found: (u64, u64),
}

impl Enumeration {
    /// Solutions that it `only_counts` need not be sent.
    pub fn depth_first(task: DfsTask, only_counts: bool) -> Self {
        let (has_cube, listed) = (task != DfsTask::Cubes, Arc::default());
        Self { dfs: None, task, has_cube, only_counts, listed, turns: None, past_work: 0 }
    }

    /// Takes turns with a learning search. With no `first_turn`, that one does everything.
    pub fn with_learning(self, first_turn: Option<u64>) -> Self {
        let length = first_turn.unwrap_or(u64::MAX);
        let is_learning = first_turn.is_none();
        let turns = Turns { blocking: None, is_learning, length, end: length, found: (0, 0) };
        Self { turns: Some(turns), ..self }
    }

    fn search(&mut self, link: &mut Link, budget: u64) -> Running {
        let dfs = match &mut self.dfs {
            Some(dfs) => dfs,
            none => {
                let dfs = none.insert(Dfs::new(link.problem, link.query, true, link.monitor)?);
                if self.task != DfsTask::Whole {
                    dfs.prepare_to_share(link.monitor)?;
                }
                dfs
            }
        };
        let until_work = dfs.work() + budget;
        while dfs.work() < until_work {
            if !self.has_cube {
                let Some(cube) = link.take_cube(Tree::Dfs) else { return Ok(()) };
                dfs.enter(cube.subtree);
                (self.has_cube, self.listed) = (true, cube.listed.unwrap_or_default());
            }
            match (dfs.step(link.problem, until_work, link.monitor)?, &mut self.turns) {
                (Reached::Pause, _) => {}
                (Reached::Solution, Some(turns)) => {
                    turns.found.0 += 1;
                    list_once(&dfs.kernel, &mut self.listed, link)?;
                    if turns.found.0 >= link.params().enumeration_plenty {
                        return Ok(());
                    }
                }
                (Reached::Solution, None) => list(dfs, &self.listed, self.only_counts, link)?,
                (Reached::End, _) if self.task == DfsTask::Whole => return Err(link.refute()),
                (Reached::End, _) => {
                    self.has_cube = false;
                    link.finish_cube(Tree::Dfs)?;
                }
            }
        }
        if self.has_cube && self.turns.is_none() {
            let listed = Some(self.listed.clone());
            link.share_cube(Tree::Dfs, || Some(Cube { subtree: dfs.give_away()?, listed }));
        }
        Ok(())
    }

    fn end_turns(&mut self) {
        let blocking = self.turns.take().and_then(|turns| turns.blocking);
        self.past_work = blocking.map_or(0, |(engine, _)| engine.work());
    }
}

impl Subsolver for Enumeration {
    fn step(&mut self, link: &mut Link, budget: u64) -> Running<bool> {
        match self.turns.as_mut().filter(|turns| turns.is_learning) {
            Some(turns) => match turns.learn(&mut self.listed, link, budget) {
                Err(Interruption::TrailFull) => self.end_turns(),
                outcome => outcome?,
            },
            None => self.search(link, budget)?,
        }
        let work = self.work();
        match &mut self.turns {
            Some(turns) if turns.found.0 >= link.params().enumeration_plenty => self.end_turns(),
            Some(turns) if work >= turns.end => turns.begin_next(work),
            _ => {}
        }
        Ok(false)
    }

    fn work(&self) -> u64 {
        let blocking = self.turns.as_ref().and_then(|turns| turns.blocking.as_ref());
        let learning = blocking.map_or(self.past_work, |(engine, _)| engine.work());
        learning + self.dfs.as_ref().map_or(0, Dfs::work)
    }

    fn size(&self) -> u64 {
        self.dfs.as_ref().map_or(0, |dfs| dfs.kernel.size())
    }

    fn needs_cube(&self) -> bool {
        !self.has_cube
    }

    fn learns(&self) -> bool {
        self.turns.as_ref().is_some_and(|turns| turns.is_learning)
    }
}

impl Turns {
    fn begin_next(&mut self, work: u64) {
        if self.is_learning {
            self.length += self.length / 2;
        }
        self.is_learning = !self.is_learning && self.found.0 == self.found.1;
        self.found.1 = self.found.0;
        self.end = work + self.length * if self.is_learning { LEARNING_TURNS } else { 1 };
    }

    fn learn(&mut self, listed: &mut Arc<Seen>, link: &mut Link, budget: u64) -> Running {
        let (engine, restarts) = match &mut self.blocking {
            Some(blocking) => blocking,
            none => {
                let engine = Engine::new(link.problem, link.query, link.seed(), link.monitor)?;
                none.insert((engine, CdclConfig::MAIN.restarts(link)))
            }
        };
        let until_work = engine.work() + budget;
        loop {
            link.restart(engine)?;
            let run = restarts.next(engine);
            // A run is not cut short, since the next step would lose its place.
            match engine.step(link.problem, run, link.monitor)? {
                End::Refuted => return Err(link.refute()),
                End::Solution => {
                    list_once(&engine.kernel, listed, link)?;
                    let clause = blocking_clause(&link.problem.flat.outputs, &engine.kernel);
                    engine.backtrack(0);
                    link.monitor.show(Event::Backtrack, &engine.kernel);
                    engine.add_blocking(&clause);
                }
                _ => {}
            }
            if engine.work() >= until_work {
                return Ok(());
            }
        }
    }
}

fn list_once(kernel: &Kernel, listed: &mut Arc<Seen>, link: &mut Link) -> Running {
    if Arc::make_mut(listed).insert(link.problem.outputs(kernel)) {
        send(kernel, None, link)?;
    }
    Ok(())
}

#[inline]
fn list(dfs: &Dfs, listed: &Seen, only_counts: bool, link: &mut Link) -> Running {
    let outputs = (dfs.may_repeat || !listed.is_empty()).then(|| link.problem.outputs(&dfs.kernel));
    if outputs.as_ref().is_some_and(|outputs| listed.contains(outputs)) {
        return Ok(());
    }
    if dfs.may_repeat || !only_counts {
        return send(&dfs.kernel, outputs.filter(|_| dfs.may_repeat), link);
    }
    link.check(&dfs.kernel)?;
    link.monitor.effort.solutions += 1;
    Ok(())
}

fn send(kernel: &Kernel, outputs: Option<Box<[i64]>>, link: &mut Link) -> Running {
    let solution = link.check(kernel)?;
    let is_traced = link.monitor.observer.is_some();
    let (shown, before) = (is_traced.then(|| solution.clone()), link.mailbox.solutions);
    link.send(Message::Listed(solution, outputs));
    let outcome = link.exchange();
    // Only the portfolio knows whether it was a repeat.
    if let Some(solution) = shown.filter(|_| link.mailbox.solutions > before) {
        link.monitor.show(Event::Solution(&solution), kernel);
    }
    outcome
}

/// A clause that just the solutions with other outputs satisfy.
fn blocking_clause(outputs: &[Image], kernel: &Kernel) -> Vec<Atom> {
    let differs = |&output: &Image| match output {
        Image::View(view) => view.differs_from(kernel.cx.min(view)),
        Image::Truth(atom) if kernel.cx.is_true(atom) => !atom,
        Image::Truth(atom) => atom,
    };
    outputs.iter().map(differs).collect()
}
