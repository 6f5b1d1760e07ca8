//! From the files named on the command line to a model.
//!
//! What is loaded is leaked: freeing a big model takes longer than ending the process.

use std::io::{self, Write};
use std::path::Path;

use cp_lang::{FlatZinc, Loader, Program, Source};

use crate::args::ModelArgs;
use crate::exit::Failure;
use crate::files::{self, has_extension};
use crate::output::Palette;

/// Spans count bytes in 32 bits.
const MAX_FLATZINC_SIZE: usize = u32::MAX as usize;

pub fn is_flatzinc(path: &Path) -> bool {
    has_extension(path, "fzn")
}

pub fn flatzinc(path: &Path) -> Result<&'static FlatZinc, Failure> {
    let bytes = files::read(path, MAX_FLATZINC_SIZE + 1)?;
    if bytes.len() > MAX_FLATZINC_SIZE {
        return Err(Failure::input(format!("{} is larger than 4 GiB", path.display())));
    }
    let source = Source::from_bytes(path.display().to_string(), bytes)?;
    Ok(Box::leak(Box::new(FlatZinc::read(&source)?)))
}

/// A model or a data file, with a byte more than the loader takes if it is too big.
pub fn text(path: &Path) -> Result<Vec<u8>, Failure> {
    files::read(path, Loader::MAX_FILE_SIZE + 1)
}

/// Loads a RON model with its data, and prints its warnings.
pub fn program(args: &ModelArgs) -> Result<&'static Program, Failure> {
    let name = args.model.display().to_string();
    if has_extension(&args.model, "mzn") {
        return Err(Failure::input(format!(
            "{name} is MiniZinc: run `cpkit minizinc install`, then `minizinc --solver cpkit`"
        )));
    }
    if is_flatzinc(&args.model) {
        return Err(Failure::input(format!("{name} is FlatZinc, and this needs a RON model")));
    }
    let mut loader = Loader::new(&name, text(&args.model)?);
    for path in &args.data {
        loader = loader.data(&path.display().to_string(), text(path)?);
    }
    for definition in &args.define {
        let Some((parameter, value)) = definition.split_once('=') else {
            return Err(Failure::input(format!(
                "-D {} gives no value: write -D name=value, or -D name=@file.csv",
                definition.escape_debug()
            )));
        };
        loader = match value.strip_prefix('@') {
            Some(file) => loader.table(parameter.trim(), file, text(Path::new(file))?),
            None => loader.define(parameter.trim(), value),
        };
    }
    let program = loader.max_size(args.max_size.unwrap_or(Loader::DEFAULT_MAX_SIZE)).load()?;
    for warning in program.warnings() {
        let _ = writeln!(io::stderr(), "{}", warning.render(Palette::stderr().colour));
    }
    Ok(Box::leak(Box::new(program)))
}
