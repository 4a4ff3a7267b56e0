"""A forked process has none of OpenMP's idle threads, and would wait for them for ever. So it computes on one."""

import os

from interlock import _logic

_IMPORTER = os.getpid()
os.register_at_fork(after_in_child=lambda: _logic.use_threads(1))


def usable(threads: int) -> int:
    return threads if os.getpid() == _IMPORTER else 1
