"""The entry point. Commands import what they need only when run, so that help is instant."""

import argparse
import gc
import signal
import sys

from deadheat.cli import archive, check, compare, init, prune, replay, run, solve, status
from deadheat.core.errors import DeadheatError

COMMANDS = {
    "init": (init, "write a small experiment to start from, or convert an irace scenario"),
    "check": (check, "validate an experiment, try each solver once, and estimate its cost"),
    "run": (run, "run an experiment, or what is missing of it"),
    "status": (status, "say where a running or stopped experiment stands"),
    "archive": (archive, "write one zip with all that a referee needs"),
    "replay": (replay, "repeat one recorded run, with its output shown"),
    "prune": (prune, "delete cached stages that an experiment no longer uses"),
    "solve": (solve, "run a built-in solver once"),
    "compare": (compare, "write the report from logs that you already have"),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="deadheat", description="Experiments on metaheuristics that a referee can trust."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (module, purpose) in COMMANDS.items():
        description = f"{purpose[0].upper()}{purpose[1:]}."
        module.add_arguments(commands.add_parser(name, help=purpose, description=description))
    arguments = parser.parse_args()
    # Compiled searches would not see a KeyboardInterrupt until their budget ends.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(1_000_000)  # most of a short command is imports, which make little garbage
    try:
        COMMANDS[arguments.command][0].run(arguments)
    except BrokenPipeError:
        sys.stdout = None
    except (DeadheatError, OSError) as error:
        sys.exit(str(error))
    finally:
        gc.freeze()  # nor is any looked for on the way out
