//! Why is there no solution, and why not this one?

mod why_not;

use cp_core::ConstraintId;
use cp_core::conflict::{self, Verdict as Clash};
use serde::Serialize;

use crate::found::Kept;
use crate::json::{self, Goals};
use crate::text::{Palette, counted};
use crate::words::Citation;
use crate::{Effort, Error, Found, Problem, Report};
use why_not::Cost;

/// What an [`Explanation`] concludes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Some constraints clash, with each other or with the condition.
    Conflict,
    /// There is a solution, in which any condition holds.
    Possible,
    /// A limit came before either was known.
    Unknown,
}

/// The result of [`Problem::explain`] or [`Problem::why_not`].
#[derive(Clone, Debug)]
pub struct Explanation {
    problem: Problem,
    finding: Finding,
}

#[derive(Clone, Debug)]
enum Finding {
    /// `condition` says whether the condition asked about, if there is one, is a member too.
    Conflict {
        members: Vec<ConstraintId>,
        minimal: bool,
        condition: Option<bool>,
    },
    NoClash(Kept),
    Possible(Kept, Option<Cost>),
    Unknown,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Line<'a> {
    Conflict {
        minimal: bool,
        constraints: &'a [Citation],
        #[serde(skip_serializing_if = "Option::is_none")]
        condition: Option<bool>,
    },
    Cost {
        with: Option<Goals<'a>>,
        without: Option<Goals<'a>>,
        optimal: bool,
    },
    Result {
        status: &'a str,
    },
}

impl Problem {
    /// Finds a minimal set of constraints that clash, or a solution. Goals play no part.
    pub fn explain(&self, effort: impl Into<Effort>) -> Result<Explanation, Error> {
        let verdict = conflict::find(self.model(), effort.into().options());
        let finding = match verdict.map_err(|error| self.error(error))? {
            Clash::Conflict(clash) => Finding::Conflict {
                members: clash.constraints().to_vec(),
                minimal: clash.is_minimal(),
                condition: None,
            },
            Clash::Solution(solution) => Finding::NoClash(Kept::new(self, &solution)?),
            _ => Finding::Unknown,
        };
        Ok(Explanation { problem: self.clone(), finding })
    }
}

impl Explanation {
    /// What it concludes.
    pub fn verdict(&self) -> Verdict {
        match self.finding {
            Finding::Conflict { .. } => Verdict::Conflict,
            Finding::NoClash(_) | Finding::Possible(..) => Verdict::Possible,
            Finding::Unknown => Verdict::Unknown,
        }
    }

    /// The model's constraints in the conflict, if there is one.
    pub fn constraints(&self) -> &[ConstraintId] {
        if let Finding::Conflict { members, .. } = &self.finding { members } else { &[] }
    }

    /// The solution that shows that nothing clashes, if there is one.
    pub fn found(&self) -> Option<Found<'_>> {
        match &self.finding {
            Finding::NoClash(kept) | Finding::Possible(kept, _) => Some(kept.found()),
            _ => None,
        }
    }

    fn citations(&self) -> Vec<Citation> {
        self.constraints().iter().map(|&id| Citation::of(&self.problem, id)).collect()
    }
}

impl Report for Explanation {
    fn text(&self, palette: Palette) -> String {
        let shown = |verdict: &str, kept: &Kept| {
            format!("{}\n\n{}", palette.good(verdict), kept.values_text(palette))
        };
        match &self.finding {
            &Finding::Conflict { minimal, condition, .. } => {
                conflict_text(&self.citations(), minimal, condition, palette)
            }
            Finding::NoClash(kept) => shown("Nothing clashes, as this solution shows.", kept),
            Finding::Possible(kept, cost) => {
                let cost = cost.as_ref().map(Cost::text).unwrap_or_default();
                shown("It is possible, as this solution shows.", kept) + &cost
            }
            Finding::Unknown => {
                let verdict = palette.bad("No answer.");
                format!("{verdict} The search was stopped before a solution or a clash.\n")
            }
        }
    }

    fn json(&self) -> String {
        match &self.finding {
            &Finding::Conflict { minimal, condition, .. } => {
                json::line(&Line::Conflict { minimal, constraints: &self.citations(), condition })
            }
            Finding::NoClash(kept) | Finding::Possible(kept, None) => kept.found().json(),
            Finding::Possible(kept, Some(Cost { with, without, optimal })) => {
                let [with, without] = [with, without].map(|best| Goals::of(&self.problem, best));
                kept.found().json() + &json::line(&Line::Cost { with, without, optimal: *optimal })
            }
            Finding::Unknown => json::line(&Line::Result { status: "unknown" }),
        }
    }
}

fn conflict_text(
    members: &[Citation],
    minimal: bool,
    condition: Option<bool>,
    palette: Palette,
) -> String {
    let (verdict, blame) = headline(members.len(), condition);
    let headline = format!("{} {blame}\n", palette.bad(verdict));
    let closing = match (minimal, members.len(), condition) {
        (_, 0, _) => return headline,
        (false, ..) => "\nNot proved minimal: the search was stopped, and fewer may be enough.\n",
        (true, 1, _) => "",
        (true, _, Some(true)) => "\nEach is needed: without any one, the others allow it.\n",
        (true, ..) => "\nEach is needed: without any one, the others can hold.\n",
    };
    format!("{headline}\n{}{closing}", Citation::list(members, palette))
}

fn headline(members: usize, condition: Option<bool>) -> (&'static str, String) {
    let these = format!("These {}", counted(members as u64, "constraint"));
    let verdict = match condition {
        None => "No solution.",
        Some(false) => "No solution, with or without the condition.",
        Some(true) => "Impossible.",
    };
    let blame = match (members, condition) {
        (0, Some(true)) => "It is false for all declared values of its variables.".into(),
        (1, Some(true)) => "This constraint rules it out:".into(),
        (_, Some(true)) => format!("{these} rule it out:"),
        (0, _) => "A variable is declared with an empty domain.".into(),
        (1, _) => "This constraint cannot hold in the declared domains:".into(),
        _ => format!("{these} clash:"),
    };
    (verdict, blame)
}
