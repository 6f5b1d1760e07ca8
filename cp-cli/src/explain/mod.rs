//! `cpkit explain`.

mod why_not;

use std::io::Write;

use cp_core::conflict::{self, Verdict};
use cp_core::{ConstraintId, Solution};
use serde::Serialize;

use crate::args::{EffortArgs, ModelArgs};
use crate::exit::{Exit, Failure};
use crate::output::Output;
use crate::problem::Problem;
use crate::show::{self, counted, printable};
use crate::solve::json::{self, Goals};
use crate::solve::load_in_time;
use crate::words::Citation;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Say what rules this condition out, or what it would cost
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    why_not: Option<String>,
    #[command(flatten)]
    effort: EffortArgs,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Line<'a> {
    Conflict {
        minimal: bool,
        constraints: &'a [Citation],
        /// Under `--why-not`: whether the condition is part of the clash.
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

struct Report<'a> {
    args: &'a Args,
    problem: Problem,
    out: &'a mut Output,
}

pub fn run(args: Args, out: &mut Output) -> Result<Exit, Failure> {
    let problem = load_in_time(&args.effort, args.json, || Problem::load(&args.model))?;
    let mut report = Report { args: &args, problem, out };
    if let Some(condition) = &args.why_not {
        return report.why_not(condition);
    }
    let verdict = conflict::find(problem.model(), args.effort.options());
    match verdict.map_err(|error| problem.failure(&error))? {
        Verdict::Conflict(clash) => report.conflict(clash.constraints(), clash.is_minimal(), None),
        Verdict::Solution(solution) => {
            report.solution("Nothing clashes, as this solution shows.", &solution)
        }
        _ => report.unknown(),
    }
}

impl Report<'_> {
    /// `condition` says whether the condition of `--why-not` is a member too.
    fn conflict(
        &mut self,
        members: &[ConstraintId],
        minimal: bool,
        condition: Option<bool>,
    ) -> Result<Exit, Failure> {
        let members: Vec<_> = members.iter().map(|&id| Citation::of(self.problem, id)).collect();
        if self.args.json {
            self.out.json_line(&Line::Conflict { minimal, constraints: &members, condition })?;
            return Ok(Exit::Answer);
        }
        let palette = self.out.palette();
        let (verdict, blame) = headline(members.len(), condition);
        writeln!(self.out, "{} {blame}", palette.bad(verdict))?;
        let Some(last_line) = members.iter().map(|member| member.line).max() else {
            return Ok(Exit::Answer);
        };
        writeln!(self.out)?;
        let place = |line: Option<usize>| line.map_or(String::new(), |line| format!("line {line}"));
        for member in &members {
            let place = format!("{:<1$}", place(member.line), place(last_line).len());
            writeln!(self.out, "  {}  {}", palette.dim(place), printable(&member.short_name()))?;
        }
        let closing = match (minimal, members.len(), condition) {
            (false, ..) => "Not proved minimal: the search was stopped, and fewer may be enough.",
            (true, 1, _) => return Ok(Exit::Answer),
            (true, _, Some(true)) => "Each is needed: without any one, the others allow it.",
            (true, ..) => "Each is needed: without any one, the others can hold.",
        };
        writeln!(self.out, "\n{closing}")?;
        Ok(Exit::Answer)
    }

    fn solution(&mut self, verdict: &str, solution: &Solution) -> Result<Exit, Failure> {
        let values = self.problem.outputs(solution)?;
        if self.args.json {
            self.out.json_line(&json::solution(self.problem, &values, solution))?;
        } else {
            let palette = self.out.palette();
            writeln!(self.out, "{}\n", palette.good(verdict))?;
            show::values(&values, palette, self.out)?;
        }
        Ok(Exit::Answer)
    }

    fn unknown(&mut self) -> Result<Exit, Failure> {
        if self.args.json {
            self.out.json_line(&Line::Result { status: "unknown" })?;
        } else {
            let verdict = self.out.palette().bad("No answer.");
            writeln!(self.out, "{verdict} The search was stopped before a solution or a clash.")?;
        }
        Ok(Exit::Limit)
    }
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
