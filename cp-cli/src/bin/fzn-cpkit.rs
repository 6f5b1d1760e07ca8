//! The `fzn-cpkit` program, which MiniZinc runs.

fn main() -> std::process::ExitCode {
    cp_cli::fzn_cpkit()
}
