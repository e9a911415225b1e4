"""Recipes, the planner that fills them in without a model, and the search that ranks them."""

from .planner import plan_for_claim, plan_from_library

__all__ = ["plan_for_claim", "plan_from_library"]
