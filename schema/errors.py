"""Failures that a user can act on. The command line prints each as one line."""


class LlmkgError(Exception):
    """The message names the cause and, where there is one, the remedy."""


class SourceError(LlmkgError):
    """One file or service could not be read; the others still can."""


class UnrelatedFileError(SourceError):
    """A sound data file that is not about models."""


class UnknownEntityError(LlmkgError):
    """A name matches no entity, or several."""
