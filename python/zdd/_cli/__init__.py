"""The `zdd` command. Each subcommand has `add_arguments` and `run`."""

import argparse
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

import zdd
from zdd._basics.limits import Call
from zdd._cli import (
    classes,
    describe,
    discretize,
    generate,
    mine,
    recommend,
    rules,
    show,
    sweep,
    wording,
)
from zdd._io.files import Whole

COMMANDS: dict[str, Any] = {
    "mine": mine,
    "rules": rules,
    "recommend": recommend,
    "subgroups": classes.SUBGROUPS,
    "significant": classes.SIGNIFICANT,
    "contrast": classes.CONTRAST,
    "show": show,
    "describe": describe,
    "discretize": discretize,
    "generate": generate,
    "sweep": sweep,
}
LONGEST_ALARM = 1e8
BAD_INPUT, LIMIT_REACHED, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message} (see {self.prog} --help)\n")


def build_parser() -> Parser:
    parser = Parser(prog="zdd", description=zdd.__doc__)
    parser.add_argument("--version", action="version", version=f"zdd {zdd.__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        purpose = getattr(command, "description", command.__doc__)
        command.add_arguments(commands.add_parser(name, help=purpose, description=purpose))
    return parser


def _fail(error: BaseException, status: int) -> int:
    message = str(error) or (
        "the system is out of memory" if isinstance(error, MemoryError) else type(error).__name__
    )
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    message = wording.with_flags(message)
    print(f"zdd: {message}", file=sys.stderr)
    return status


class Terminated(BaseException):
    """Unwinds the command, so that it leaves no unfinished file and no child process."""


def _terminate(number: int, _frame: object) -> NoReturn:
    raise Terminated(number)


def _wake_at_timeout(call: Call) -> None:
    """Nothing looks at the limits while a pipe has no more to give, or no room."""

    def look(*_: object) -> None:
        if call.is_open:
            call.limits.check(0, None)

    if call.settings.timeout and call.settings.timeout < LONGEST_ALARM:
        signal.signal(signal.SIGALRM, look)
        signal.setitimer(signal.ITIMER_REAL, call.settings.timeout + 0.1)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if sys.stdout is None:
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115 (for the life of the process)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Python's own text layer drops what an unbuffered file does not take. With no buffer, a
        # failed write also leaves nothing for the interpreter's last flush to fail on.
        raw = open(sys.stdout.fileno(), "wb", buffering=0, closefd=False)  # noqa: SIM115
        whole: Any = Whole(raw)
        sys.stdout = io.TextIOWrapper(
            whole, sys.stdout.encoding, "backslashreplace", write_through=True
        )
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminate)
    sys.set_int_max_str_digits(0)  # sizes are printed exactly
    warnings.showwarning = lambda message, *_, **__: print(
        f"zdd: {wording.with_flags(str(message))}", file=sys.stderr
    )
    try:
        with Call(None, *getattr(arguments, "limits", lambda _: ())(arguments)) as call:
            _wake_at_timeout(call)
            COMMANDS[arguments.command].run(arguments)
    except Terminated as ended:
        signal.signal(ended.args[0], signal.SIG_DFL)
        signal.raise_signal(ended.args[0])
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except (MemoryError, TimeoutError) as error:
        return _fail(error, LIMIT_REACHED)
    except (zdd.ZddError, ValueError, OverflowError, ImportError, OSError) as error:
        return _fail(error, BAD_INPUT)
    return 0
