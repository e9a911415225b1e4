"""Signs that one time step a year stands for the year, and not for one month of it."""

import re

_YEARLY = re.compile(r"(?<![a-z])(ann|annual|year|[aoel]?yr)(mean|ly|(?![a-z]))", re.IGNORECASE)


def says_yearly(text: str) -> bool:
    return bool(_YEARLY.search(text))


def is_stamp_of_year(month: int, day: int) -> bool:
    """Tell whether tools and archives stamp years with this day: their first, their last or their middle."""
    return (month, day) == (1, 1) or (month, day) >= (12, 30) or (6, 15) <= (month, day) <= (7, 3)
