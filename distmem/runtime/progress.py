"""Show the progress of long operations on standard error."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

Item = TypeVar("Item")

_LOG_INTERVAL_SECONDS = 30
_MIN_ELAPSED_SECONDS = 1e-3  # avoids a division by zero

_are_bars_hidden = ContextVar("are_bars_hidden", default=False)


class _ProgressTask:
    """The state of one bar: the steps done, the speed and the estimated time left."""

    def __init__(self, bar: "Progress", title: str, total: int | None, logs_lines: bool) -> None:
        self._bar = bar
        self._task_id = bar.add_task(title, total=total, rate="")
        self._timed_total = total
        self._logs_lines = logs_lines
        self._start_time = time.monotonic()
        self._last_log_time = self._start_time
        self._step_count = 0
        self._token_count = 0

    def record_steps(self, steps: int, tokens: int = 0, is_resumed: bool = False) -> None:
        """Advance the bar. Steps resumed from an earlier run do not count towards the speed."""
        if is_resumed:
            if self._timed_total:
                self._timed_total -= steps
            self._bar.update(self._task_id, advance=steps)
            return
        self._step_count += steps
        self._token_count += tokens
        now = time.monotonic()
        self._bar.update(self._task_id, advance=steps, rate=self._format_rate(now))
        if self._logs_lines and now - self._last_log_time > _LOG_INTERVAL_SECONDS:
            self._bar.console.print(self._bar.make_tasks_table(self._bar.tasks))
            self._last_log_time = now

    def _format_rate(self, now: float) -> str:
        """Return the token count, the speed and the time left, as far as they are known."""
        elapsed_seconds = max(now - self._start_time, _MIN_ELAPSED_SECONDS)
        phrases = []
        if self._token_count:
            phrases.append(f"{self._token_count:,} tokens, {self._token_count / elapsed_seconds:,.0f} tokens/s")
        if self._timed_total and self._step_count:  # rich's own estimate needs two steps, and an epoch can take minutes
            remaining_seconds = elapsed_seconds * max(self._timed_total / self._step_count - 1, 0)
            phrases.append(f"{timedelta(seconds=round(remaining_seconds))} left")
        return ", ".join(phrases)


@contextmanager
def show_progress(
    title: str, total: int | None, enabled: bool = True, hides_nested: bool = False
) -> Iterator[Callable[..., None]]:
    """Show a progress bar, or a line at intervals if standard error is not a terminal.

    Args:
        title: The text before the bar.
        total: The number of steps, or None if it is unknown.
        enabled: Whether to show anything.
        hides_nested: Whether to hide the bars that start inside the block.

    Yields:
        A function of `(steps, tokens=0, is_resumed=False)` that advances the bar.
    """
    from rich.console import Console  # defers rich, which would slow a one-shot query
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn  # defers rich

    is_visible = enabled and not _are_bars_hidden.get()
    console = Console(stderr=True)
    # A live bar replaces `sys.stdout` and `sys.stderr` while it runs, which two threads cannot do at once.
    is_main_thread = threading.current_thread() is threading.main_thread()
    is_live = is_main_thread and (console.is_interactive or console.is_jupyter)
    columns = [TextColumn(title, markup=False), BarColumn(), TaskProgressColumn(), TextColumn("{task.fields[rate]}")]
    with Progress(*columns, console=console, transient=True, disable=not (is_visible and is_live)) as bar:
        task = _ProgressTask(bar, title, total, logs_lines=is_visible and not is_live)
        context_token = _are_bars_hidden.set(True) if hides_nested else None
        try:
            yield task.record_steps
        finally:
            if context_token is not None:
                _are_bars_hidden.reset(context_token)


def show_activity(title: str, enabled: bool = True) -> AbstractContextManager[object]:
    """Show a bar for an operation of unknown length, and hide the bars inside it.

    Args:
        title: The text before the bar.
        enabled: Whether to show anything.

    Returns:
        A context manager to put around the operation.
    """
    return show_progress(title, None, enabled, hides_nested=True)


def track_progress(items: Iterable[Item], title: str, total: int, enabled: bool = True) -> Iterator[Item]:
    """Show a bar that advances as items are consumed.

    Args:
        items: The items.
        title: The text before the bar.
        total: The number of items.
        enabled: Whether to show anything.

    Yields:
        The items.
    """
    with show_progress(title, total, enabled) as advance_bar:
        for item in items:
            yield item
            advance_bar(1)
