//! Global constraints: drop the arguments that can no longer matter.

use super::Presolver;
use super::revise::Revised;
use crate::IntSet;
use crate::compile::Halt;
use crate::flat::{Atom, FlatTask, Primitive, VarId, View};

impl Presolver<'_> {
    pub(super) fn revise_all_different(&mut self, mut terms: Vec<View>, except: IntSet) -> Revised {
        let fixed = terms.extract_if(.., |term| term.var() == VarId::ZERO).map(|term| term.offset);
        let taken: Vec<i64> = fixed.filter(|&value| !except.contains(value)).collect();
        if !taken.is_empty() {
            let distinct: IntSet = taken.iter().copied().collect();
            if distinct.size() < taken.len() as u64 {
                return Err(Halt::Infeasible);
            }
            let free = IntSet::unbounded().difference(&distinct);
            for &term in &terms {
                self.pace.spend(free.ranges().len())?;
                self.restrict(term, &free)?;
            }
        }
        Ok((terms.len() > 1).then_some(Primitive::AllDifferent { terms, except }))
    }

    pub(super) fn revise_circuit(&mut self, next: Vec<View>, partial: bool) -> Revised {
        for (node, &successor) in (0..).zip(&next) {
            self.confine(successor, (0, next.len() as i128 - 1))?;
            if !partial && next.len() > 1 {
                self.assert(successor.differs_from(node))?;
            }
        }
        Ok(Some(Primitive::Circuit { next, partial }))
    }

    fn may_run(&self, task: &FlatTask) -> bool {
        let most = |view| self.domains.max(view);
        task.present != Atom::FALSE && most(task.duration) > 0 && most(task.demand) > 0
    }

    pub(super) fn revise_disjunctive(&self, mut tasks: Vec<FlatTask>) -> Option<Primitive> {
        tasks.retain(|task| self.may_run(task));
        (tasks.len() > 1).then_some(Primitive::Disjunctive { tasks })
    }

    pub(super) fn revise_cumulative(
        &mut self,
        mut tasks: Vec<FlatTask>,
        capacity: View,
    ) -> Option<Primitive> {
        tasks.retain(|task| self.may_run(task));
        let demand: i64 = tasks.iter().map(|task| self.domains.max(task.demand)).sum();
        (demand > self.domains.min(capacity)).then_some(Primitive::Cumulative { tasks, capacity })
    }
}
