"""The error that reaches users as a message and exit code 2."""


class InputError(Exception):
    """Something that the user can put right. The message names the cause and what to do."""
