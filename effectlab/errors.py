"""The one exception for a fault in what the user gave."""


class InputError(Exception):
    """`field` is the path of the request's key, such as `summary.0.sd`."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return self.message
