"""Recipes, the planner that fills them in without a model, and the search that ranks them."""

from .planner import plan_from_library

__all__ = ["plan_from_library"]
