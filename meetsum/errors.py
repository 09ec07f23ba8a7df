"""Errors whose message is fit to show as it is: which file, what is wrong, what to do."""


class MeetsumError(Exception):
    """Something that the user can put right."""


class InputError(MeetsumError):
    """A file cannot be used."""


class SettingsError(MeetsumError):
    """A setting has a value that cannot be used."""


class ModelError(MeetsumError):
    """A model cannot be fetched, loaded or reached."""


class OutputError(MeetsumError):
    """A result cannot be written."""
