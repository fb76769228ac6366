"""The entry point: registers the subcommands and turns errors into exit statuses."""

import gc
import os
import signal
import sys
from typing import Any

import click

import fisym
from fisym.cli import claims, examples, identify, limit, report
from fisym.errors import InputError
from fisym.layout.console import print_error, spell_what_cannot_be_shown

_COMMANDS = (
    *(claims.list_claims, claims.verify, claims.show, claims.prove, claims.latex),
    *(identify.identify, limit.limit, report.report, examples.examples),
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(130)  # Click would exit with 1, which here means that a claim failed.


@click.group(cls=_Commands, commands=_COMMANDS, context_settings={"max_content_width": 100})
@click.version_option(fisym.__version__, message="fisym %(version)s", help="Print the version.")
def app() -> None:
    """Prove the algebra of factor indeterminacy."""


def run() -> None:
    if hasattr(signal, "SIGPIPE"):
        # A reader such as `head` may leave early. Stop quietly then, as other commands do.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    gc.set_threshold(700_000, 1, 1)  # Imports and proofs make many objects and little garbage.
    # OpenBLAS's idle threads should sleep at once. Spinning, they take the processor from NumPy's own import.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    spell_what_cannot_be_shown()
    try:
        try:
            app(prog_name="fisym")
        finally:
            gc.freeze()  # Nor is it worth a last collection at exit.
            print(end="", flush=True)
    except OSError as error:
        # Such as a full disk. What is left in the buffer must not fail again at exit.
        sys.stdout = None
        print_error(f"Cannot use {error.filename or 'the output'}: {error.strerror or error}.")
        sys.exit(2)
    except InputError as error:
        print_error(str(error))
        sys.exit(2)
    except MemoryError:
        print_error("There is not enough memory for this input.")
        sys.exit(2)
