//! From atoms that a heuristic suggests to a solution.

use super::Link;
use crate::engine::{Branching, End, Engine, Run, Running};
use crate::kernel::{Atom, Claim, Kernel, View};

/// Opens one level in which all the atoms hold. Gives `false` if they cannot.
pub(super) fn impose_together<'a>(
    atoms: impl Iterator<Item = &'a Atom>,
    engine: &mut Engine,
    link: &mut Link,
) -> Running<bool> {
    let kernel = &mut engine.kernel;
    kernel.decide(Atom::TRUE);
    for &atom in atoms {
        if as_bounds(atom, kernel).into_iter().any(|part| kernel.impose(part).is_err()) {
            return Ok(false);
        }
    }
    link.monitor.propagate_quietly(kernel)
}

/// Says an equality with bounds, unless the variable's values have literals anyway.
fn as_bounds(atom: Atom, kernel: &Kernel) -> [Atom; 2] {
    let x = View::from(atom.var());
    match atom.claim == Claim::Equal && !kernel.cx.literals.has_equalities(atom.var()) {
        true => [x.at_least(atom.value), x.at_most(atom.value)],
        false => [atom, Atom::TRUE],
    }
}

/// Turns a suggestion into a better solution and offers that: as it stands if it can, and else by
/// following it as hints. The engine must be a local one. Gives whether there was a solution.
pub(super) fn complete(atoms: &[Atom], engine: &mut Engine, link: &mut Link) -> Running<bool> {
    for is_strict in [true, false] {
        link.restart(engine)?;
        // While the best solution's values are not known, one that is as good is wanted too.
        let unknown =
            link.query.goal.zip(link.cost()).filter(|_| link.knowledge().best().is_none());
        let cutoff = unknown.map_or(link.cutoff(), |(goal, cost)| goal.at_most(cost));
        let premises = [engine.kernel.open_subproblem(), cutoff];
        let (fixed, hinted) = atoms.split_at(if is_strict { atoms.len() } else { 0 });
        engine.hint(hinted.iter().flat_map(|&atom| as_bounds(atom, &engine.kernel)).collect());
        let outcome = search(premises.iter().chain(fixed), engine, link);
        engine.kernel.close_subproblem();
        engine.backtrack(0);
        engine.hint(Vec::new());
        if outcome? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn search<'a>(
    fixed: impl Iterator<Item = &'a Atom>,
    engine: &mut Engine,
    link: &mut Link,
) -> Running<bool> {
    if !impose_together(fixed, engine, link)? {
        return Ok(false);
    }
    engine.kernel.set_root_level();
    let run = Run {
        branching: Branching::Model,
        solution_phase: true,
        until_conflicts: engine.conflicts + engine.params.completion_conflicts,
        until_work: u64::MAX,
    };
    match engine.step(link.problem, run, link.monitor)? {
        End::Solution => link.offer(engine).map(|_| true),
        _ => Ok(false),
    }
}
