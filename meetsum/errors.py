"""Errors whose message is fit to show as it is: which file, what is wrong, what to do."""


class MeetsumError(Exception):
    """Something that the user can put right."""

    def __str__(self) -> str:
        return " ".join(super().__str__().splitlines())  # it may quote any name or value


class InputError(MeetsumError):
    """A file cannot be used."""


class NoSpeech(InputError):
    """A recording can be read, but nobody speaks in it."""


class SettingsError(MeetsumError):
    """A setting has a value that cannot be used."""


class ModelError(MeetsumError):
    """A model cannot be fetched, loaded or reached."""


class OutputError(MeetsumError):
    """A result cannot be written."""


class ServiceError(MeetsumError):
    """A platform or a destination refuses, and will until someone changes a secret, a scope or a setting."""


class NotNow(ServiceError):
    """It may work later: a file is not ready, the service is busy, or it cannot be reached. Nothing was sent."""

    def __init__(self, message: str, wait_s: float | None = None) -> None:
        super().__init__(message)
        self.wait_s = wait_s


class Uncertain(ServiceError):
    """A message was on its way when the line broke, so it may have arrived."""
