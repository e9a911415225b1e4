"""Questions planned with no model."""

import yaml

from earthmake.questions.lexicon import topics
from earthmake.recipes.planner import Planner, plan_question


def planned(question, catalog):
    return plan_question(question, catalog)[0]


def plan_of(question, catalog):
    """The plan as plain data."""
    return yaml.load(planned(question, catalog).text, yaml.CSafeLoader)


def drafted(question, catalog, topic="climate"):
    """The plan before it is checked against the data."""
    return Planner(topics()[topic], catalog).plan(question)


def computed(plan):
    """A plan without the words that only describe it."""
    return {key: value for key, value in plan.items() if key not in ("question", "assumptions")}
