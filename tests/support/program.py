"""Runs the binary that $STACKDIVE names, or else build/stackdive."""

import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("STACKDIVE") or PROJECT / "build" / "stackdive").resolve()

# Only there to turn a hang into a failure.
TIME_LIMIT = 120

# No file can lie below this, so no test sees the config or the state of whoever runs it, or leaves any.
os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_STATE_HOME"] = os.devnull

# A background job or nohup ignores these, and the programs under test would inherit that.
for inherited in signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP:
    if signal.getsignal(inherited) == signal.SIG_IGN:
        signal.signal(inherited, lambda *_: None)


@dataclass
class Result:
    status: int
    output: bytes
    messages: str

    @property
    def text(self):
        """The output, which must be valid UTF-8."""
        return self.output.decode()


def environment(**changes):
    """This process's environment, with the binary's folder first on the PATH."""
    return {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", **changes}


def run(*arguments, **options):
    """Runs the binary to its end. The options are those of subprocess.run."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options.setdefault("stdout", subprocess.PIPE)
    done = subprocess.run(
        [PROGRAM, *arguments], stderr=subprocess.PIPE, timeout=TIME_LIMIT, check=False, **options
    )
    return Result(done.returncode, done.stdout or b"", done.stderr.decode())
