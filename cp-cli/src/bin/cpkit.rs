//! The `cpkit` program.

fn main() -> std::process::ExitCode {
    cp_cli::cpkit()
}
