//! Programs that the user chose, which run unconfined: MCP servers and command tools.

use std::io;
use std::path::PathBuf;

use secrecy::{ExposeSecret, SecretString};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

use crate::tree::{Plan, Stream, Tree, no_pipe};
use crate::{environment, path};

#[derive(Clone, Debug)]
pub struct Program {
    /// A name to look up on the PATH, or a path. No shell reads it.
    pub command: String,
    pub arguments: Vec<String>,
    /// Added to the few variables that a child inherits. A `PATH` here is the only one searched.
    pub variables: Vec<(String, SecretString)>,
    pub directory: PathBuf,
}

#[derive(Debug)]
pub struct Child {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
    pub tree: Tree,
}

impl Program {
    pub async fn spawn(self) -> Result<Child, String> {
        let (streams, (stdin, stdout, stderr)) = pipes().map_err(no_pipe)?;
        let tree = Tree::start(&self.plan().await?, streams).await?;
        Ok(Child { stdin, stdout, stderr, tree })
    }

    pub(crate) async fn plan(self) -> Result<Plan, String> {
        let directory = path::folder(&self.directory)?;
        let mut variables = environment::unconfined();
        for (name, value) in &self.variables {
            if name.is_empty() || name.contains('=') {
                // The name is not quoted, because what follows its "=" may be a secret.
                return Err("A variable's name is empty or holds \"=\". Give the name and the value apart.".into());
            }
            variables.insert(environment::canonical(name), value.expose_secret().into());
        }
        let (program, search) = path::find(&self.command, variables.remove("PATH"), &directory).await?;
        variables.insert("PATH".into(), search);
        let arguments = self.arguments.into_iter().map(Into::into).collect();
        Ok(Plan { program, arguments, variables, directory, jail: None })
    }
}

type OurEnds = (ChildStdin, ChildStdout, ChildStderr);

fn pipes() -> io::Result<([Stream; 3], OurEnds)> {
    let ((its_stdin, stdin), (stdout, its_stdout), (stderr, its_stderr)) = (io::pipe()?, io::pipe()?, io::pipe()?);
    let ours = (
        ChildStdin::from_std(Stream::from(stdin).into())?,
        ChildStdout::from_std(Stream::from(stdout).into())?,
        ChildStderr::from_std(Stream::from(stderr).into())?,
    );
    Ok(([its_stdin.into(), its_stdout.into(), its_stderr.into()], ours))
}
