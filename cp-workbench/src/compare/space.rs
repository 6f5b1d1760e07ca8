//! How much propagation alone shrinks the search space.

use cp_core::{IntSet, Model, Options, trace};
use serde::Serialize;

use super::settings::STRENGTHS;
use crate::text::{Palette, counted, grouped};
use crate::{Report, json};

/// The size of a search space, as declared and after propagation at each strength.
#[derive(Clone, Debug)]
pub struct Spaces(Vec<Space>);

/// The assignments that the domains allow.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename = "space")]
struct Space {
    propagation: &'static str,
    /// Of their number; `None` if there is none.
    log10: Option<f64>,
    open_variables: u64,
}

impl Spaces {
    pub(super) fn of(model: &Model, options: impl Fn() -> Options) -> Result<Self, cp_core::Error> {
        let mut spaces = vec![Space::of("none", model.vars().map(|var| model.domain(var)))];
        for (name, strength) in STRENGTHS {
            let domains = trace::propagate(model, options().strength(strength))?;
            spaces.extend(domains.map(|domains| Space::of(name, &domains)));
        }
        Ok(Self(spaces))
    }
}

impl Space {
    fn of<'a>(propagation: &'static str, domains: impl IntoIterator<Item = &'a IntSet>) -> Self {
        let sizes: Vec<u64> = domains.into_iter().map(IntSet::size).collect();
        let log10 = sizes.iter().fold(0.0, |digits, &size| digits + (size as f64).log10());
        let open_variables = sizes.iter().filter(|&&size| size > 1).count() as u64;
        Self { propagation, log10: log10.is_finite().then_some(log10), open_variables }
    }

    fn row(&self) -> String {
        let when = match self.propagation {
            "none" => "as declared".into(),
            strength => format!("after {strength} propagation"),
        };
        let size = match self.log10 {
            None => "empty".into(),
            Some(digits @ ..6.0) => grouped(10_f64.powf(digits).round() as u64),
            Some(digits) => format!("10^{digits:.1}"),
        };
        format!("  {when:25}{size:>10}  {}\n", counted(self.open_variables, "open variable"))
    }
}

impl Report for Spaces {
    fn text(&self, palette: Palette) -> String {
        palette.bold("Search space") + "\n" + &self.0.iter().map(Space::row).collect::<String>()
    }

    fn json(&self) -> String {
        self.0.iter().map(json::line).collect()
    }
}
