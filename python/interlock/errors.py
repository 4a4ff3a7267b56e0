"""The library's two exceptions. No message quotes a report."""


class InputError(ValueError):
    """Something that the caller can correct: a file, an option, a name."""


class Failure(RuntimeError):
    """Any other failure: a full disk, a lost connection, training that diverged."""
