"""The wheel's `dcu-lint` command. Old clusters run this on Python 3.6."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "bin", "dcu-lint")
    os.execv(program, [program] + sys.argv[1:])
