//! Picks the variable to branch on, in all lanes at once.

use super::lanes::Lanes;
use super::network::Network;

/// The bits of a key that break ties.
const TIE_BITS: u32 = 12;

/// Each lane's open variable with the smallest domain. Ties go to the one whose constraints hold
/// the most values, since fixing it is likely to remove the most.
#[inline(always)]
pub(super) fn choose<V: Lanes>(network: &Network, sizes: &[V], weights: &mut [V]) -> V {
    for (weight, scope) in weights.iter_mut().zip(&network.statement.groups) {
        let mut sum = V::zero();
        for &var in scope {
            sum = sum + sizes[var as usize];
        }
        *weight = sum;
    }
    let heaviest = V::splat((1 << TIE_BITS) - 1);
    let (mut best_key, mut best) = (!V::zero(), V::zero());
    for (var, &size) in sizes.iter().enumerate() {
        let mut weight = V::zero();
        for &group in network.memberships.of(var) {
            weight = weight + weights[group as usize];
        }
        if !network.neighbours.is_empty() {
            for &(other, _) in network.neighbours.of(var) {
                weight = weight + sizes[other as usize];
            }
        }
        // A size of 1 wraps round to the highest keys.
        let key = (size - V::splat(2)).shift_up(TIE_BITS) | (heaviest - weight.min(heaviest));
        let least = key.min(best_key);
        best = least.if_equal(best_key, best, V::splat(var as u16));
        best_key = least;
    }
    best
}
