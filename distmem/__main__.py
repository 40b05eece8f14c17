"""Start the `distmem` command. The rest of the package is imported only once Ctrl-C is handled."""

import signal
import sys
from contextlib import suppress

_SIGNAL_EXIT_BASE = 128  # a shell reports termination by signal N as 128 + N
_HANDLED_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def main() -> None:
    """Run the command line. SIGINT and SIGTERM unwind the stack, so that an interrupted build cleans up.

    Raises:
        SystemExit: Always, with the command's exit code, or with 128 plus the number of the signal.
    """
    received_signals: list[int] = []

    def raise_interrupt(signal_number: int, _frame: object) -> None:
        """Record the signal, and unwind the stack."""
        received_signals.append(signal_number)
        raise KeyboardInterrupt

    for signal_number in _HANDLED_SIGNALS:
        # A shell starts its background jobs with SIGINT ignored.
        if signal.getsignal(signal_number) != signal.SIG_IGN:
            signal.signal(signal_number, raise_interrupt)
    try:
        from distmem.cli import commands  # defers typer until the handlers are installed

        commands.main()
    except BaseException as error:
        # Typer turns an interrupt into exit code 130, and an extension module's import turns it into ImportError.
        is_other_exit = isinstance(error, SystemExit) and error.code != _SIGNAL_EXIT_BASE + signal.SIGINT
        if not received_signals or is_other_exit:
            raise
        with suppress(OSError):
            print("Interrupted.", file=sys.stderr)
        sys.exit(_SIGNAL_EXIT_BASE + received_signals[-1])
    finally:
        # A signal during the interpreter's shutdown terminates the process without a traceback.
        for signal_number in _HANDLED_SIGNALS:
            if signal.getsignal(signal_number) is raise_interrupt:
                signal.signal(signal_number, signal.SIG_DFL)


if __name__ == "__main__":
    main()
