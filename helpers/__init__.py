"""Shared code for the Likelihood Lab notebooks. Import the part you need; this loads nothing."""


class _Refusal(ValueError):
    """A request with no trustworthy answer. The message says why, and what to do instead."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback, whose frames would bury the message."""
        name = type(self).__name__
        return [f"{'ValueError' if name.startswith('_') else name}: {self}"]
