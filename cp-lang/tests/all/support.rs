use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use cp_core::{Options, Solver};
use cp_lang::{Diagnostics, Loader, Program};

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub fn read(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// A loader for a model with these fields.
pub fn model(fields: &str) -> Loader {
    Loader::new("m.ron", format!("Model({fields})"))
}

#[track_caller]
pub fn load(loader: Loader) -> Program {
    loader.load().unwrap_or_else(|faults| panic!("refused:\n{faults}"))
}

#[track_caller]
pub fn refusal(loader: Loader) -> Diagnostics {
    loader.load().map(drop).expect_err("the input should be refused")
}

#[track_caller]
pub fn assert_refused(loader: Loader, phrases: &[&str]) {
    let report = loader.load().map_or_else(|faults| faults.to_string(), |_| "no error".into());
    for phrase in phrases {
        assert!(report.contains(phrase), "no {phrase:?} in\n{report}");
    }
}

pub fn solver(program: &Program) -> Solver {
    Solver::with_options(program.model(), Options::new().threads(1))
}

/// What each solution prints as, sorted.
pub fn solutions(program: &Program) -> Vec<String> {
    let mut all = Vec::new();
    let outcome = solver(program).for_each(|solution| {
        all.push(program.outputs(solution.values()).unwrap().to_json());
        ControlFlow::Continue(())
    });
    outcome.unwrap();
    all.sort();
    all
}

/// The value of the constant `Let` that is the model's first declaration, as JSON.
#[track_caller]
pub fn constant(loader: Loader) -> String {
    serde_json::to_string(&load(loader).declarations()[0].evaluate(&[]).unwrap()).unwrap()
}

/// SplitMix64.
pub struct Rng(pub u64);

impl Rng {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((z ^ (z >> 31)) % count as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// How many rounds a seeded test runs: `CPKIT_ROUNDS`, or else the default.
pub fn rounds(default: u64) -> u64 {
    std::env::var("CPKIT_ROUNDS").map_or(default, |rounds| rounds.parse().unwrap())
}
