//! Substitutes a variable that one equation defines into the one other linear that uses it.

use super::{MODEST_TOTAL_WEIGHT, Presolver, is_live};
use crate::Strength;
use crate::compile::Step;
use crate::flat::{Atom, Linear, Posted, Primitive, Signed, Undo};

/// Each pass opens one more level of nested sums.
const MOST_LEVELS: usize = 3;

fn linear_of(posted: &mut Posted) -> Option<&mut Linear> {
    posted.primitive.linear_mut().filter(|_| posted.strength != Some(Strength::Domain))
}

fn total_weight(linear: &Linear) -> u64 {
    linear.terms.iter().map(|term| term.0 as u64).sum()
}

impl Presolver<'_> {
    /// A partial sum gives clause learning something to speak of, so this is done only for scaled
    /// copies, and to lay the terms of a goal side by side.
    pub(super) fn substitute_intermediates(&mut self) -> Step {
        for _ in 0..MOST_LEVELS {
            if !self.may_alias || !self.substitute_level()? {
                break;
            }
            self.revise_all()?;
        }
        Ok(())
    }

    fn substitute_level(&mut self) -> Step<bool> {
        let (branched, uses) = (self.branched_on(), self.count_uses());
        let mut is_goal = vec![false; uses.len()];
        self.flat.goals.iter().for_each(|goal| is_goal[goal.var().index()] = true);
        let is_spare = |x: Signed| {
            let var = x.var().index();
            uses[var] == 2 && !branched[var] && !is_goal[var]
        };
        let has_goal = |linear: &Linear| linear.terms.iter().any(|t| is_goal[t.1.var().index()]);

        // By `VarId`: the equations that could define it.
        let mut definitions = vec![[None; 2]; uses.len()];
        for (at, posted) in self.constraints.iter().enumerate() {
            self.pace.spend(1)?;
            let (Atom::TRUE, Primitive::LinearEq(linear)) = (posted.guard, &posted.primitive)
            else {
                continue;
            };
            if posted.strength == Some(Strength::Domain) || has_goal(linear) {
                continue;
            }
            let bounds = linear.bounds(&self.domains);
            for &(weight, x) in &linear.terms {
                let is_scaled_copy = linear.terms.len() == 2;
                if weight == 1 && is_spare(x) && self.always_fits(x, linear, bounds, is_scaled_copy)
                {
                    let slots = &mut definitions[x.var().index()];
                    slots[usize::from(slots[0].is_some())] = Some(at);
                }
            }
        }

        let (before, mut is_rewritten) = (self.undos.len(), vec![false; self.constraints.len()]);
        for at in 0..self.constraints.len() {
            self.pace.spend(1)?;
            let Some(user) = linear_of(&mut self.constraints[at]) else { continue };
            let mut user = std::mem::replace(user, Linear { terms: Vec::new(), constant: 0 });
            let (serves_goal, mut room) = (has_goal(&user), MODEST_TOTAL_WEIGHT);
            room = room.saturating_sub(total_weight(&user));
            for position in 0..user.terms.len() {
                let mut candidates = definitions[user.terms[position].1.var().index()].into_iter();
                let is_usable = |&other: &usize| {
                    other != at && !is_rewritten[other] && is_live(&self.constraints[other])
                };
                if let Some(other) = candidates.find_map(|other| other.filter(is_usable)) {
                    is_rewritten[at] |=
                        self.expand(&mut user, position, other, serves_goal, &mut room);
                }
            }
            if is_rewritten[at] {
                self.mark_stale(at);
            }
            linear_of(&mut self.constraints[at])
                .into_iter()
                .for_each(|slot| std::mem::swap(slot, &mut user));
        }
        Ok(self.undos.len() > before)
    }

    /// Whether the equation gives `x`, whose weight is 1, a value in its domain whatever the rest are.
    fn always_fits(&self, x: Signed, linear: &Linear, bounds: (i128, i128), is_pair: bool) -> bool {
        let ((min, max), domain) = (self.domains.bounds(x), &self.domains[x.var()]);
        let (least, most) =
            (linear.constant - (bounds.1 - max), linear.constant - (bounds.0 - min));
        if domain.ranges().len() == 1 || !is_pair {
            return domain.ranges().len() == 1 && min <= least && most <= max;
        }
        let (weight, other) = linear.terms[usize::from(linear.terms[0].1 == x)];
        let fits = |value: i64| {
            let value = linear.constant - i128::from(weight) * i128::from(value);
            i64::try_from(value).is_ok_and(|value| domain.contains(x.orient(value)))
        };
        self.domains[other.var()].size() <= domain.ranges().len() as u64
            && self.domains.ranges(other.into()).flatten().all(fits)
    }

    /// Puts the rest of the equation at `definition` in the place of one of the user's terms.
    fn expand(
        &mut self,
        user: &mut Linear,
        position: usize,
        definition: usize,
        serves_goal: bool,
        room: &mut u64,
    ) -> bool {
        let (weight, x) = user.terms[position];
        let Some(equation) = linear_of(&mut self.constraints[definition]) else { return false };
        let growth = total_weight(equation).saturating_mul(weight as u64);
        if !(serves_goal || equation.terms.len() == 2) || growth > *room {
            return false;
        }
        *room -= growth;
        // With `-x` on the left of the equation, adding it cancels `x`.
        let mut equation = equation.clone();
        if equation.terms.contains(&(1, x)) {
            equation = equation.mirrored();
        }
        user.terms.extend(equation.terms.iter().map(|&(inner, y)| (weight * inner, y)));
        user.constant += i128::from(weight) * equation.constant;
        self.undos.push(Undo::Solve(-x, equation));
        self.remove(definition);
        true
    }
}
