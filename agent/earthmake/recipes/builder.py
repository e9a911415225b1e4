"""What a recipe writes its plan with."""

from functools import cached_property

from .draft import Draft
from .sources import Sources


class PlanBuilder(Draft):
    """A draft that also finds its data."""

    @cached_property
    def data(self) -> Sources:
        """Find the climate data that the question means."""
        return Sources(self)
