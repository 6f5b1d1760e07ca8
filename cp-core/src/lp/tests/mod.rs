//! Each technique alone, and all together, against every solution of small models: no row or cut
//! may exclude one, and no bound or pruning may lose one. Each must also raise some bounds.

mod models;

use models::Maker;

use super::{LpParams, SharedRelaxation};
use crate::constraints::rows::testing::column_values;
use crate::flat::Flat;
use crate::kernel::{Atom, Kernel, Mode, View};
use crate::stop::Stop;

const NOTHING: LpParams = LpParams {
    lazy_rows: true,
    rounding_cuts: false,
    cover_cuts: false,
    clique_cuts: false,
    zero_half_cuts: false,
    tour_cuts: false,
    tangent_cuts: false,
    route_decomposition: false,
    block_decomposition: false,
};

fn kernel(flat: &Flat) -> Kernel {
    crate::constraints::build(flat, Mode::Plain, false, &Stop::default())
        .expect("there is no limit")
}

/// One solution for each choice of the first `decisions` variables, with the least values for the rest.
fn enumerate(kernel: &mut Kernel, decisions: usize, found: &mut Vec<Vec<i64>>) {
    if kernel.propagate().is_err() {
        return;
    }
    let Some(var) = kernel.cx.vars().find(|&var| !kernel.cx.is_fixed(var.into())) else {
        return found.push(kernel.cx.vars().map(|var| kernel.cx.min(var.into())).collect());
    };
    let (x, level, before) = (View::from(var), kernel.level(), found.len());
    let least = x.at_most(kernel.cx.min(x));
    for side in [least, !least] {
        if var.index() < decisions || found.len() == before {
            kernel.decide(side);
            enumerate(kernel, decisions, found);
            kernel.backtrack(level);
        }
    }
}

/// Strengthens the root as far as it goes. Gives its kernel, unless it is refuted.
fn relax(flat: &Flat, params: LpParams, check: impl Fn(&super::Relaxation)) -> Option<Kernel> {
    let mut kernel = kernel(flat);
    kernel.propagate().ok()?;
    let goal = flat.goals.first().copied();
    let Some(relaxation) = SharedRelaxation::new(flat, &mut kernel, goal, params) else {
        return Some(kernel);
    };
    let id = kernel.add_propagator(Box::new(relaxation.clone()), Atom::TRUE, None);
    for _ in 0..10_000 {
        kernel.wake_afresh(id);
        kernel.propagate().ok()?;
        let mut relaxation = relaxation.lock();
        if !relaxation.strengthen(&mut kernel.cx) {
            return Some(kernel);
        }
        check(&relaxation);
    }
    panic!("the root never ends");
}

/// Gives for each technique in how many models it beats the plain relaxation.
fn try_techniques<const N: usize>(make: fn(&mut Maker), techniques: [LpParams; N]) -> [u32; N] {
    let seeds =
        std::env::var("CPKIT_HARNESS_CASES").map_or(40, |text| text.parse().expect("a count"));
    let mut gains = [0; N];
    for seed in 0..seeds {
        let mut maker = Maker::new(seed);
        make(&mut maker);
        let (flat, goal, mut solutions) = (&maker.flat, maker.flat.goals[0], Vec::new());
        enumerate(&mut kernel(flat), maker.decisions, &mut solutions);
        let bound = |params: LpParams, searches: bool| {
            let checked = std::cell::RefCell::new(Vec::new());
            let admits_all = |relaxation: &super::Relaxation| {
                let program = &relaxation.program;
                if checked.replace(program.rows.clone()) != program.rows {
                    // Finding a path through diagrams is slow, so there a sample must do.
                    let is_plain = program.columns.iter().all(|column| column.is_in_kernel());
                    let mut sample = solutions.iter().step_by(if is_plain {
                        1
                    } else {
                        1 + solutions.len() / 10
                    });
                    let lost = sample.find(|own| column_values(program, own).is_none());
                    assert_eq!(lost, None, "seed {seed}: a row is false under {params:?}");
                }
            };
            let Some(mut kernel) = relax(flat, params, admits_all) else {
                assert_eq!(solutions.len(), 0, "seed {seed}: refuted under {params:?}");
                return i64::MAX;
            };
            let (bound, cx) = (kernel.cx.min(goal), &kernel.cx);
            let is_kept =
                |own: &Vec<i64>| cx.vars().zip(own).all(|(x, &v)| cx.contains(x.into(), v));
            assert!(
                solutions.iter().all(is_kept),
                "seed {seed}: a solution is lost under {params:?}"
            );
            if searches {
                // With the goal held near its optimum, reduced costs prune.
                let cost = |own: &Vec<i64>| goal.value_at(own[goal.var().index()]);
                let most = solutions.iter().map(cost).min().unwrap_or(bound) + 10;
                let (mut found, mut expected) = (Vec::new(), Vec::new());
                for (kernel, list) in
                    [(&mut kernel, &mut found), (&mut self::kernel(flat), &mut expected)]
                {
                    _ = kernel.impose(goal.at_most(most));
                    enumerate(kernel, maker.decisions, list);
                }
                assert_eq!(found, expected, "seed {seed}");
            }
            bound
        };
        let plain = bound(NOTHING, false);
        bound(LpParams::default(), true);
        for (gain, params) in gains.iter_mut().zip(techniques) {
            *gain += u32::from(bound(params, false) > plain);
        }
    }
    gains
}

fn assert_each_gains<const N: usize>(make: fn(&mut Maker), techniques: [LpParams; N]) {
    let gains = try_techniques(make, techniques);
    assert!(gains.iter().all(|&count| count >= 3), "too few bounds rose: {gains:?}");
}

#[test]
fn general_cuts_are_sound_and_raise_bounds() {
    let techniques = [
        LpParams { rounding_cuts: true, ..NOTHING },
        LpParams { cover_cuts: true, ..NOTHING },
        LpParams { clique_cuts: true, ..NOTHING },
        LpParams { zero_half_cuts: true, ..NOTHING },
    ];
    assert_each_gains(Maker::packing, techniques);
}

#[test]
fn tangents_are_sound_and_raise_bounds() {
    assert_each_gains(Maker::powers, [LpParams { tangent_cuts: true, ..NOTHING }]);
}

#[test]
fn cuts_and_columns_for_routes_are_sound_and_raise_bounds() {
    let techniques = [
        LpParams { tour_cuts: true, ..NOTHING },
        LpParams { route_decomposition: true, ..NOTHING },
    ];
    assert_each_gains(Maker::routing, techniques);
}

#[test]
fn columns_for_blocks_are_sound_and_raise_bounds() {
    assert_each_gains(Maker::roster, [LpParams { block_decomposition: true, ..NOTHING }]);
}

#[test]
fn too_many_duties_are_refuted_at_the_root_without_a_goal() {
    for (most, is_refuted) in [(5, true), (6, false)] {
        let mut maker = Maker::new(0);
        maker.duties(8, 21, most);
        assert!(super::can_refute(&maker.flat) && kernel(&maker.flat).propagate().is_ok());
        assert_eq!(relax(&maker.flat, NOTHING, |_| {}).is_none(), is_refuted);
    }
}
