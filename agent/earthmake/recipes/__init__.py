"""From a Query to a Plan. A recipe is a function; docs/how-to/add-a-recipe.md shows how to add one."""

from ..questions.query import Query
from .builder import PlanBuilder
from .declare import recipe
from .draft import Step

__all__ = ["PlanBuilder", "Query", "Step", "recipe"]
