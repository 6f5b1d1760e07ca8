//! Booleans of which exactly one holds, or at most one, are a single choice among alternatives.

use super::{Definitions, Draft};
use crate::local_search::graph::{Graph, Id, Op};
use crate::local_search::problem::Origin;

struct Group {
    /// Each decision, ascending, with the value that chooses it.
    members: Vec<(usize, i64)>,
    allows_none: bool,
}

pub(super) fn define(draft: &mut Draft) -> Definitions {
    let (graph, origins) = (&mut draft.problem.graph, &mut draft.problem.origins);
    let constraints = draft.problem.constraints.iter();
    let mut groups: Vec<_> =
        constraints.filter_map(|&constraint| group(graph, constraint)).collect();
    // The alternatives of one choice are declared side by side, or at even steps. Other sums of
    // Booleans, such as a forbidden pair, seldom are. Of a square's rows and columns, the rows win.
    groups.sort_by_cached_key(|group| {
        let steps: Vec<_> = group.members.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
        match group.allows_none {
            true => (true, usize::from(steps.iter().any(|&step| step != steps[0]))),
            false => (false, steps.into_iter().min().unwrap_or(0)),
        }
    });
    let mut definitions = vec![None; draft.domains.len()];
    for Group { members, allows_none } in groups {
        let var = |&(decision, value): &(usize, i64)| match origins[decision] {
            Origin::Var(var) if definitions[decision].is_none() => Some((var, value)),
            _ => None,
        };
        let Some(vars) = members.iter().map(var).collect() else { continue };
        draft.domains.push((i64::from(!allows_none)..=members.len() as i64).into());
        origins.push(Origin::OneHot(vars));
        let choice = graph.decision(draft.domains[origins.len() - 1].clone());
        for (alternative, (decision, value)) in (1..).zip(members) {
            let is_chosen = graph.equals(choice, alternative);
            definitions[decision] = Some(graph.equals(is_chosen, value));
        }
    }
    definitions
}

fn group(graph: &Graph, constraint: Id) -> Option<Group> {
    let Op::Member(term, set) = graph.op(constraint) else { return None };
    let (low, high) = graph.bounds(*term);
    // The sum is one step from its least, or from its greatest.
    let (sign, end) = match (set.min()?, set.max()?) {
        (_, most) if most.checked_sub(low)? == 1 => (1, low),
        (least, _) if high.checked_sub(least)? == 1 => (-1, high),
        _ => return None,
    };
    let member = |&(weight, term): &(i64, Id)| {
        let is_boolean = matches!(weight, 1 | -1) && graph.bounds(term) == (0, 1);
        Some((graph.as_decision(term).filter(|_| is_boolean)?, i64::from(weight == sign)))
    };
    let members: Vec<_> = graph.linear(*term).terms.iter().map(member).collect::<Option<_>>()?;
    // `a ≤ b` is an implication, though it is also "at most one of `a` and not `b`".
    let is_plain = members.iter().all(|member| member.1 == 1) || !set.contains(end);
    (members.len() > 1 && is_plain).then_some(Group { members, allows_none: set.contains(end) })
}
