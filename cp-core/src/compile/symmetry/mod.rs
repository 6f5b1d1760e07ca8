//! Symmetry detection, and the constraints that leave one solution of each symmetric set.
//!
//! The model becomes a coloured graph, whose automorphisms permute its variables and their values
//! (Crawford, Ginsberg, Luks and Roy, 1996; Puget, 2005). For each generator found, a *lex-leader*
//! constraint asks that a solution come no later than its image in one fixed dictionary order.
//!
//! The constraints are not part of the [`Flat`]. They would only hinder a local search, so each
//! search that wants to prove something asks for them itself.

mod automorphisms;
mod encoding;
mod partition;
#[cfg(test)]
mod tests;

use crate::flat::{Flat, Image};
use crate::stop::Stop;

/// A lex-leader constraint is cut short after this many pairs, since later ones seldom get a say.
const LONGEST_LEADER: usize = 500;
/// The pairs of all the constraints together.
const MOST_PAIRS: usize = 200_000;

/// Lists of pairs, whose first sides must come no later in dictionary order than their second sides.
/// Some best solution satisfies them all. The same model always gives the same lists, or a stop cuts
/// them short.
pub(crate) fn lex_leaders(flat: &Flat, stop: &Stop) -> Vec<Vec<[Image; 2]>> {
    let Some(encoding) = flat.may_drop_solutions.then(|| encoding::encode(flat, stop)).flatten()
    else {
        return Vec::new();
    };
    let digits = &encoding.digits;
    let group = automorphisms::find(&encoding.graph, &encoding.colours, digits.len() as u32, stop);
    let pair = |&(node, image): &(u32, u32)| [node, image].map(|node| digits[node as usize].image);
    let of_generator = |moves: &Vec<(u32, u32)>| {
        // A tie in an earlier pair already makes these ties too.
        let says_more = |&&(node, image): &&(u32, u32)| {
            !digits[node as usize].is_implied
                && (node < image || moves.binary_search(&(image, node)).is_err())
        };
        let moved_digits = moves.iter().take_while(|step| (step.0 as usize) < digits.len());
        moved_digits.filter(says_more).take(LONGEST_LEADER).map(pair).collect::<Vec<_>>()
    };
    // The first pair of the lex-leader constraint of each symmetry that is known to exist.
    let of_orbits = group.orbits.iter().rev().map(|step| vec![pair(step)]);
    let mut room = MOST_PAIRS;
    let leaders = group.generators.iter().rev().map(of_generator).chain(of_orbits);
    let fitting =
        leaders.take_while(|pairs| room.checked_sub(pairs.len()).map(|left| room = left).is_some());
    fitting.filter(|pairs| !pairs.is_empty()).collect()
}
