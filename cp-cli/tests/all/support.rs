//! Runs the programs as a user would.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;

use serde_json::Value;
use tempfile::TempDir;

/// The top of the repository, where commands run unless told otherwise.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn cpkit(args: impl IntoIterator<Item: AsRef<OsStr>>) -> Call {
    Call::new(env!("CARGO_BIN_EXE_cpkit")).args(args)
}

pub fn fzn_cpkit(args: impl IntoIterator<Item: AsRef<OsStr>>) -> Call {
    Call::new(env!("CARGO_BIN_EXE_fzn-cpkit")).args(args)
}

pub struct Call {
    command: Command,
    input: Vec<u8>,
}

impl Call {
    pub fn new(program: &str) -> Self {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.current_dir(root()).env_remove("NO_COLOR");
        Self { command, input: Vec::new() }
    }

    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn within(mut self, folder: &Path) -> Self {
        self.command.current_dir(folder);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn stdin(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    /// Starts the program with all three streams piped.
    pub fn spawn(&mut self) -> Child {
        self.command.spawn().unwrap_or_else(|error| panic!("{:?}: {error}", self.command))
    }

    pub fn run(mut self) -> Run {
        let mut child = self.spawn();
        let mut stdin = child.stdin.take().unwrap();
        // The program may end without reading it all.
        thread::spawn(move || stdin.write_all(&self.input));
        Run::of(child)
    }
}

#[derive(Debug)]
pub struct Run {
    /// -1 if a signal ended it.
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap_or(-1);
        Self { code, out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.out, self.err);
        self
    }

    /// Asserts that standard output holds the text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no `{text}` in:\n{}\n{}", self.out, self.err);
        self
    }

    /// Asserts exit code 2, and that standard error holds the text.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no `{text}` in:\n{}\n{}", self.err, self.out);
        self.exits(2)
    }

    /// Standard output as JSON Lines.
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    pub fn last_json(&self) -> Value {
        self.json().pop().unwrap_or_else(|| panic!("no output: {}", self.err))
    }
}

/// A folder that goes away with the test.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, and gives its full path.
    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.path().join(name);
        fs::write(&path, contents).unwrap();
        path.display().to_string()
    }
}
