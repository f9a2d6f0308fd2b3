"""The ways a request can be turned down. None of them writes anything."""


class Refusal(Exception):
    code = "refused"

    def __init__(self, message: str, *, field: str | None = None, rule: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        self.rule = rule


class Invalid(Refusal):
    """It makes no sense: a 7 on a d6, an unknown ship. Nobody can overrule it."""

    code = "invalid"


class Illegal(Refusal):
    """It breaks the rule named in `rule`. A referee may overrule it, with a reason."""

    code = "illegal"


class Forbidden(Refusal):
    """It is not this seat's to send."""

    code = "forbidden"


class Blocked(Refusal):
    """It clashes with something else in the log, such as an unanswered question."""

    code = "blocked"


class Unreadable(Exception):
    """A log or an export that is damaged. The message names the first bad place."""
