"""The plan: its schema, its checker and its graph."""

from .checker import CheckedPlan, check_plan
from .export import json_schema
from .problems import PlanProblems

__all__ = ["CheckedPlan", "PlanProblems", "check_plan", "json_schema"]
