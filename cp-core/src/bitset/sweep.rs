//! Filtering: one pass over every constraint, in all lanes at once.

use super::blocks::Block;
use super::lanes::{LaneSet, Lanes};
use super::network::Network;
use super::statement::Index;

/// Narrows the domains. Returns the lanes that have failed other than by an empty domain.
///
/// A sweep fails every full assignment that breaks a constraint. It need not reach a fixpoint.
#[inline(always)]
pub(super) fn sweep<V: Lanes>(network: &Network, domains: &mut [V], singles: &mut [V]) -> LaneSet {
    let mut faults = V::zero();
    for block in &network.blocks {
        let filter = match (block.n, block.s) {
            (2, 2) => filter_block::<V, 2, 2>,
            (2, 3) => filter_block::<V, 2, 3>,
            (2, 4) => filter_block::<V, 2, 4>,
            (3, 2) => filter_block::<V, 3, 2>,
            (3, 3) => filter_block::<V, 3, 3>,
            (3, 4) => filter_block::<V, 3, 4>,
            (4, 2) => filter_block::<V, 4, 2>,
            (4, 3) => filter_block::<V, 4, 3>,
            (4, 4) => filter_block::<V, 4, 4>,
            shape => unreachable!("no block of shape {shape:?} is ever found"),
        };
        filter(block, domains, &mut faults);
    }
    for &group in &network.loose {
        faults = faults | filter_group(&network.statement.groups[group], domains);
    }
    if !network.neighbours.is_empty() {
        filter_edges(network, domains, singles);
    }
    !faults.zero_lanes()
}

/// `each!(i in N => …)` is a `for` loop over `0..N` that is sure to be unrolled where that pays, so
/// that a block's arrays live in registers.
macro_rules! each {
    ($i:ident in $count:ident => $body:expr) => {
        V::repeat::<$count>(
            #[inline(always)]
            |$i| $body,
        )
    };
}

/// The union of `item(k)` for each `k` in `0..N` but `skipped`.
#[inline(always)]
fn others<V: Lanes, const N: usize>(skipped: usize, item: impl Fn(usize) -> V) -> V {
    let mut union = V::zero();
    each!(k in N => if k != skipped { union = union | item(k) });
    union
}

/// Each value lies in exactly one segment of each row and of each column, and each segment holds
/// exactly `S` values. So work out which values each segment *must* hold, and bar them elsewhere.
fn filter_block<V: Lanes, const N: usize, const S: usize>(
    block: &Block,
    domains: &mut [V],
    faults: &mut V,
) {
    V::enabled(
        #[inline(always)]
        || {
            let vars = &block.vars[..N * N * S];
            let var =
                |row: usize, column: usize, k: usize| vars[(row * N + column) * S + k] as usize;
            let full = V::splat(S as u16);
            let blank = [[V::zero(); N]; N];
            // The values that a segment may hold, that two of its variables may, and that it must.
            let (mut may, mut twice, mut must) = (blank, blank, blank);
            let mut singles = [[[V::zero(); S]; N]; N];

            each!(r in N => each!(c in N => {
                each!(k in S => {
                    let domain = domains[var(r, c, k)];
                    singles[r][c][k] = domain.single();
                    must[r][c] = must[r][c] | singles[r][c][k];
                    twice[r][c] = twice[r][c] | may[r][c] & domain;
                    may[r][c] = may[r][c] | domain;
                });
                must[r][c] = may[r][c].size().if_equal(full, may[r][c], must[r][c]);
            }));

            each!(r in N => each!(c in N => {
                let elsewhere = others::<V, N>(c, #[inline(always)] |k| may[r][k])
                    & others::<V, N>(r, #[inline(always)] |k| may[k][c]);
                must[r][c] = must[r][c] | may[r][c] & !elsewhere;
                if r == c {
                    // The diagonal meets every row and column: a value has no place in one.
                    *faults = *faults | V::splat(block.values) & !(may[r][c] | elsewhere);
                }
            }));

            each!(r in N => each!(c in N => {
                let barred = others::<V, N>(c, #[inline(always)] |k| must[r][k])
                    | others::<V, N>(r, #[inline(always)] |k| must[k][c]);
                let barred = must[r][c].size().if_equal(full, barred | !must[r][c], barred);
                let with_one_place = must[r][c] & !twice[r][c];
                each!(k in S => {
                    let domain = &mut domains[var(r, c, k)];
                    let taken = others::<V, S>(k, #[inline(always)] |j| singles[r][c][j]);
                    let needed = *domain & with_one_place;
                    *domain = needed.if_zero(*domain, needed) & !(barred | taken);
                });
            }));
        },
    )
}

/// One allDifferent: a fixed value is barred from the others, and if there are no more values than
/// variables, a value with one place goes there. Returns a vector that is not 0 in failed lanes.
#[inline(always)]
fn filter_group<V: Lanes>(scope: &[Index], domains: &mut [V]) -> V {
    let [mut may, mut twice, mut taken, mut clashes] = [V::zero(); 4];
    for &var in scope {
        let domain = domains[var as usize];
        clashes = clashes | taken & domain.single();
        taken = taken | domain.single();
        twice = twice | may & domain;
        may = may | domain;
    }
    let (values, vars) = (may.size(), V::splat(scope.len() as u16));
    let with_one_place = values.if_equal(vars, may & !twice, V::zero());
    for &var in scope {
        let domain = &mut domains[var as usize];
        let open = domain.rest().if_zero(*domain, *domain & !taken);
        let needed = open & with_one_place;
        *domain = needed.if_zero(open, needed);
    }
    clashes | (vars - values.min(vars))
}

/// Bars from each variable what its fixed neighbours rule out.
#[inline(always)]
fn filter_edges<V: Lanes>(network: &Network, domains: &mut [V], singles: &mut [V]) {
    for (single, domain) in singles.iter_mut().zip(&*domains) {
        *single = domain.single();
    }
    for (var, domain) in domains.iter_mut().enumerate() {
        let mut barred = V::zero();
        for &(other, shift) in network.neighbours.of(var) {
            let (value, places) = (singles[other as usize], shift.unsigned_abs().into());
            barred = barred
                | match shift {
                    0 => value,
                    1.. => value.shift_up(places),
                    ..0 => value.shift_down(places),
                };
        }
        *domain = *domain & !barred;
        singles[var] = domain.single();
    }
}
