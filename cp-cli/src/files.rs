//! Reading files, and writing them so that none is ever left half-written.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

use crate::exit::Failure;

/// The first `limit` bytes of a file, or of standard input for `-`.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().take(limit as u64).read_to_end(&mut bytes)
    } else {
        fs::File::open(path).and_then(|file| {
            bytes.try_reserve_exact(file.metadata()?.len().min(limit as u64) as usize)?;
            file.take(limit as u64).read_to_end(&mut bytes)
        })
    };
    read.map(|_| bytes).map_err(|error| Failure::file("read", path, &error))
}

/// Creates or replaces a file in one step.
pub fn write(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    replace(path, contents).map_err(|error| Failure::file("write", path, &error))
}

/// Creates a file in one step, and fails if it exists.
pub fn write_new(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    stage(path, contents)
        .and_then(|file| Ok(file.persist_noclobber(path).map(drop)?))
        .map_err(|error| Failure::file("write", path, &error))
}

/// Refuses, before the work is done, a path that cannot be written or that is one of the inputs.
pub fn check_destination<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let target = fs::canonicalize(path).ok().filter(|target| target.is_file());
    if target.is_some() && inputs.into_iter().any(|input| fs::canonicalize(input).ok() == target) {
        let path = path.display();
        return Err(Failure::input(format!(
            "{path} is an input, and would be lost: write to another file"
        )));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let error = match folder.map(Path::metadata) {
        Some(Err(error)) => error,
        _ if path.is_dir() => io::ErrorKind::IsADirectory.into(),
        _ => return Ok(()),
    };
    Err(Failure::file("write", path, &error))
}

/// Creates a folder and those above it.
pub fn create_folder(path: &Path) -> Result<(), Failure> {
    fs::create_dir_all(path).map_err(|error| Failure::file("create", path, &error))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        // Renaming would replace the device or pipe itself.
        Ok(existing) if !existing.is_file() => fs::write(path, contents),
        Ok(existing) => {
            let target = fs::canonicalize(path)?;
            let file = stage(&target, contents)?;
            file.as_file().set_permissions(existing.permissions())?;
            Ok(file.persist(target).map(drop)?)
        }
        Err(_) => Ok(stage(path, contents)?.persist(path).map(drop)?),
    }
}

/// Writes a temporary file beside `path`, from where a rename is atomic.
fn stage(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut file = Builder::new()
        .make_in(folder.unwrap_or(Path::new(".")), |temporary| fs::File::create_new(temporary))?;
    file.write_all(contents)?;
    Ok(file)
}
