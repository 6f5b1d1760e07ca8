//! Model rotation: proving more members needed without any search.
//!
//! An assignment that breaks just one member of a clash proves that member needed. Changing one of
//! its variables often mends it and breaks just one other, which is then needed as well.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::eval::Evaluator;
use crate::{ConstraintId, Model, Var};

/// A variable tries this many values on each side of the one that it has.
const REACH: usize = 4;
/// The work that one proof may take, in variables read, before a search is likely to be cheaper.
const PATIENCE: usize = 20_000;

pub(super) struct Rotation<'a> {
    model: &'a Model,
    scopes: FxHashMap<ConstraintId, Vec<Var>>,
    users: FxHashMap<Var, Vec<ConstraintId>>,
}

impl<'a> Rotation<'a> {
    pub fn new(model: &'a Model, clash: &[ConstraintId]) -> Self {
        let mut rotation = Self { model, scopes: Default::default(), users: Default::default() };
        for &id in clash {
            let scope = model.constraint(id).vars();
            scope.iter().for_each(|&var| rotation.users.entry(var).or_default().push(id));
            rotation.scopes.insert(id, scope);
        }
        rotation
    }

    /// Adds to `needed`, given values that break `broken` and no other member.
    pub fn find_more(
        &self,
        broken: ConstraintId,
        mut values: Vec<i64>,
        needed: &mut Vec<ConstraintId>,
    ) {
        let mut known: FxHashSet<_> = needed.iter().copied().collect();
        let mut work = 0;
        // Depth first. Each step has the changes left to try, and the way back to the step before.
        let mut path = vec![(self.changes(broken, &values), None)];
        while let Some((changes, undo)) = path.last_mut().filter(|_| work < PATIENCE) {
            let Some((var, value)) = changes.pop() else {
                undo.inspect(|&(var, old): &(Var, i64)| values[var.index()] = old);
                path.pop();
                continue;
            };
            let old = std::mem::replace(&mut values[var.index()], value);
            match self.sole_broken(var, &values, &mut work) {
                Some(next) if known.insert(next) => {
                    needed.push(next);
                    path.push((self.changes(next, &values), Some((var, old))));
                    work = 0;
                }
                _ => values[var.index()] = old,
            }
        }
    }

    /// The nearby values of each of a constraint's variables.
    fn changes(&self, id: ConstraintId, values: &[i64]) -> Vec<(Var, i64)> {
        let mut changes = Vec::new();
        for &var in &self.scopes[&id] {
            let (domain, now) = (self.model.domain(var), Some(values[var.index()]));
            let up = |&v: &i64| domain.next_from(v + 1).filter(|&v| v <= crate::MAX_VALUE);
            let down = |&v: &i64| domain.previous_from(v - 1).filter(|&v| v >= crate::MIN_VALUE);
            let above = std::iter::successors(now, up).skip(1).take(REACH);
            let below = std::iter::successors(now, down).skip(1).take(REACH);
            changes.extend(above.chain(below).map(|value| (var, value)));
        }
        changes
    }

    /// The one member that the values break, of those that mention the variable.
    fn sole_broken(&self, var: Var, values: &[i64], work: &mut usize) -> Option<ConstraintId> {
        let mut evaluator = Evaluator::new(values);
        let mut broken = None;
        for id in &self.users[&var] {
            *work += self.scopes[id].len();
            let holds = evaluator.satisfies(&self.model.constraint(*id).form).ok()?;
            if !holds && broken.replace(*id).is_some() {
                return None;
            }
        }
        broken
    }
}
