"""The errors that limbsmith reports to its users."""


class LimbsmithError(Exception):
    """A failure with a message that is fit to show as it stands."""


class InputError(LimbsmithError, ValueError):
    """The request cannot be met as given. The message names the cause."""


class CannotCheckError(LimbsmithError):
    """A checker is missing, or cannot follow this code. That says nothing of the code itself."""
