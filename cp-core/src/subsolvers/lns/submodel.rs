//! A neighbourhood as a model of its own, presolved. That costs a pass over the whole model, and
//! leaves a search that spends nothing on the part that is fixed, so it suits large neighbourhoods.

use crate::Model;
use crate::compile::{Settings, presolve};
use crate::engine::{self, Basis, Branching, End, Engine, Problem, Query, RestartPolicy, Running};
use crate::flat::{Flat, Image, Linear, Posted, Primitive};
use crate::kernel::{Atom, Domains, VarId, View};
use crate::subsolvers::Link;

/// About the work of copying and presolving one constraint or variable.
const WORK_TO_PRESOLVE: u64 = 200;

pub(super) struct Searched {
    /// The best solution found, by `VarId` of the whole model, from 1.
    pub values: Option<Vec<i64>>,
    pub is_exhausted: bool,
    pub work: u64,
}

/// The whole model, over these domains and with each `a ≤ b` of the orders.
pub(super) fn restrict(
    whole: &Flat,
    domains: &Domains,
    orders: &[(View, View)],
    goal: View,
) -> Flat {
    let vars = (0..whole.domains.len() as u32).map(VarId);
    let order = |&(a, b): &(View, View)| {
        let primitive = Primitive::LinearLe(Linear::of_views([(1, a), (-1, b)], 0));
        Posted { primitive, guard: Atom::TRUE, strength: None, origin: None }
    };
    let orders = orders.iter().filter(|(a, b)| a.var() != b.var());
    Flat {
        domains: vars.clone().map(|var| domains.members(var.into())).collect(),
        constraints: whole.constraints.iter().cloned().chain(orders.map(order)).collect(),
        model_vars: vars.skip(1).map(|var| Image::View(var.into())).collect(),
        goals: vec![goal],
        outputs: whole.outputs.clone(),
        ..Flat::default()
    }
}

/// Branch and bound for so many conflicts, beginning near a solution of the whole model.
pub(super) fn search(flat: Flat, near: &[i64], seed: u64, link: &mut Link) -> Running<Searched> {
    let (params, monitor) = (link.query.params, &mut *link.monitor);
    let work = WORK_TO_PRESOLVE * (flat.constraints.len() + flat.domains.len()) as u64;
    let settings = Settings { presolve: true, stop: monitor.stop.clone(), ..Settings::default() };
    let problem = Problem::new(Model::new(), presolve(flat, &settings));
    monitor.check_time()?;
    let query = Query::new(&problem, 0, params);
    let mut engine = Engine::new(&problem, &query, seed, monitor)?;
    engine.target = Some(translate(near, &problem.flat).into());
    let mut restarts = RestartPolicy::luby(&[Branching::Vsids], params.restart_unit, true);
    let (mut values, mut is_exhausted) = (None, false);
    // A solution counts as a conflict, or a wide objective could be walked down for ever.
    let mut solutions = 0;
    while !is_exhausted && engine.conflicts + solutions < params.lns_submodel_conflicts {
        engine.restart(monitor);
        if !engine.propagate(monitor)? {
            is_exhausted = true;
            break;
        }
        let run = restarts.next(&mut engine);
        match engine.step(&problem, run, monitor)? {
            End::Solution => {
                let goal = problem.flat.goals[0];
                let better = goal.at_most(engine.kernel.cx.min(goal) - 1);
                values = Some(problem.model_values(&engine.kernel));
                engine.target = Some(engine::values(&engine.kernel, engine.shared_vars).into());
                engine.restart(monitor);
                engine.add_fact(Basis::Imposed.of(better), monitor);
                solutions += 1;
            }
            end => is_exhausted = end == End::Refuted,
        }
    }
    let work = work + engine.work() + params.work_per_part * engine.kernel.size();
    Ok(Searched { values, is_exhausted, work })
}

/// A solution of the whole model, as values to try for the presolved variables.
fn translate(near: &[i64], flat: &Flat) -> Vec<i64> {
    let mut values: Vec<_> = flat.domains.iter().map(|domain| domain.min().unwrap_or(0)).collect();
    for (image, &value) in flat.model_vars.iter().zip(&near[1..]) {
        if let Image::View(view) = image
            && flat.allows(*view, value)
        {
            values[view.var().index()] = view.equals(value).value;
        }
    }
    values
}
