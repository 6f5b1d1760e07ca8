//! Small models that each give one technique something to do: Gauss-Jordan elimination, the
//! remainders of an equation, a flow, the rules of bin packing, and symmetry breaking.

use cp_core::{Cond, Constraint, Expr, Var};

use super::maker::Maker;
use super::{Verdict, small};

pub fn try_seed(seed: u64) -> Verdict {
    let mut maker = Maker::new(seed);
    maker.depth = 1;
    match seed % 5 {
        0 => parities(&mut maker),
        1 => weighted_equation(&mut maker),
        2 => counts(&mut maker),
        3 => packing(&mut maker),
        _ => return symmetric(maker),
    }
    small::examine(maker)
}

/// Goes through the kinds of variable and the wordings of a parity.
fn parities(maker: &mut Maker) {
    let top = maker.one_of(&[1, 1, 1, 2, 3]);
    let mut vars = maker.many(5, |m| m.var_within(0..=1));
    vars.push(maker.var_within(-top / 2..=top));
    for _ in 0..2 + maker.rng.below(4) {
        maker.rng.shuffle(&mut vars);
        let (some, parity) = (&vars[..3 + maker.rng.below(3)], maker.rng.between(0, 1));
        let odd = some.iter().map(|x| x.equals(1));
        let equation = match maker.rng.below(5) {
            0 => Cond::odd(odd.chain([(parity == 0).into()])),
            1 => odd.fold(Cond::from(parity == 0), |so_far, next| so_far ^ next),
            2 => (Expr::sum(some) % maker.one_of(&[2, 2, -2, 4])).equals(parity),
            3 => (Expr::sum(&some[1..]) % 2).equals(some[0]),
            _ => Expr::sum(some).equals(2 * maker.var_within(0..=2) + parity),
        };
        maker.try_post(equation);
    }
}

fn weighted_equation(maker: &mut Maker) {
    let weight = maker.one_of(&[7, 30, 1_000_000_007]);
    let (x, y, z) = (maker.var_within(-3..=5), maker.var_within(-4..=4), maker.var_within(0..=2));
    let sum = weight * x - (weight + maker.rng.between(1, 3)) * y + maker.weight() * z;
    let row = maker.one_of(&maker.rows.clone());
    let total = sum.evaluate(&row).expect("it is small") + maker.one_of(&[0, 0, 1]);
    let equation = maker.wrap(sum.equals(total).into());
    maker.try_post(equation);
}

fn counts(maker: &mut Maker) {
    let terms = maker.many(5, |m| {
        let values = m.many(3, |m| m.rng.between(0, 3));
        m.var_within(values.into_iter().collect::<cp_core::IntSet>())
    });
    let mut counts = Vec::new();
    for value in 0..maker.rng.between(2, 4) {
        let count = maker.define(Expr::sum(terms.iter().map(|x| x.equals(value))));
        counts.extend(count.map(|count| (value, count)));
    }
    maker.try_post(Constraint::cardinality(&terms, counts.clone()));
    for (_, count) in counts {
        let least = maker.rng.between(0, 1);
        let most = least + maker.rng.between(0, 2);
        maker.try_post(count.within(least..=most));
    }
}

fn packing(maker: &mut Maker) {
    let items = maker.many(5, |m| (m.var_within(0..=2), m.rng.between(2, 9)));
    let load = |bin| Expr::weighted_sum(items.iter().map(|&(x, size)| (size, x.equals(bin))));
    let loads: Vec<_> = (0..3).filter_map(|bin| maker.define(load(bin))).collect();
    maker.try_post(Constraint::bin_packing(items.clone(), &loads, 0));
    let mean = items.iter().map(|item| item.1).sum::<i64>() / 3;
    for load in loads {
        let limits = mean - maker.rng.between(0, 6)..=mean + maker.rng.between(0, 4);
        maker.try_post(load.within(limits));
    }
}

/// Each constraint is posted on every rotation of the variables, and the goal treats them alike.
fn symmetric(mut maker: Maker) -> Verdict {
    let (count, top) = maker.one_of(&[(7, 1), (6, 1), (5, 2), (3, 5)]);
    let mut x = maker.many(count, |m| m.var_within(0..=top));
    for _ in 0..=maker.rng.below(3) {
        let (kind, [a, b, c]) = (maker.rng.below(6), [(); 3].map(|()| maker.rng.below(count)));
        let on = |x: &[Var]| match kind {
            0 => x[a].differs_from(x[b]),
            1 => x[a].equals(x[b]) | x[a].equals(x[c]),
            2 => x[a].differs_from(x[b]) | x[a].differs_from(x[c]),
            3 => (x[a] + x[b] + x[c]).within(1..=top + 1),
            4 => (x[a] - x[b]).abs().differs_from(x[c]),
            _ => Expr::nvalues([x[a], x[b], x[c]]).equals(2),
        };
        let rotations = (0..count).map(|_| {
            x.rotate_left(1);
            on(&x)
        });
        maker.try_post(Constraint::all(rotations));
    }
    let neighbours = || (0..count).map(|at| (x[at], x[(at + 1) % count]));
    let goal = match maker.rng.below(4) {
        0 => Expr::sum(&x),
        1 => Expr::nvalues(&x),
        2 => Expr::sum(neighbours().map(|(a, b)| a.equals(b))),
        _ => Expr::sum(neighbours().map(|(a, b)| a * b)),
    };
    if maker.rng.chance(0.5) {
        maker.model.minimize(goal)
    } else {
        maker.model.maximize(goal)
    }
    small::ask(&mut maker, |maker, solver| small::check_best(maker, solver, &[]))
}
