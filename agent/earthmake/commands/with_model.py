"""From a question, a paper or a script to a bundle, by way of the agents."""

from ..agents.brief import Brief, read_paper
from ..agents.literature import Sources
from ..agents.planner import Mode
from ..bundle.emit.script_steps import script_nodes
from ..catalog import Catalog
from ..library.documents import Document
from ..plan import CheckedPlan
from ..plan.stated import Flags
from ..runtime.core.errors import Declined
from ..runtime.core.files import write_text
from .replan import Asked, forget
from .research import Research
from .without_model import not_run


def brief_for(
    question: str, article: Document | None, script: Document | None, testing: bool, catalog: Catalog, sources: Sources
) -> Brief:
    """Gather what the planning agent is told: the question, and the paper's method or the script to translate."""
    if script and not question:
        question = f"Compute what the script {script.name} computes."
    brief = Brief(question, script=script, testing=testing)
    return read_paper(brief, article, catalog, sources) if article else brief


def compile_with_model(research: Research, mode: Mode, stated: Flags) -> CheckedPlan:
    """Have the plan and its scripts written, and write the bundle, also of a plan that the user will not run."""
    checked, accepted = research.agreed(research.faithful(research.planner.plan(research.brief, mode)))
    if not accepted and not all(node.script and node.script.is_written for node in script_nodes(checked)):
        raise Declined("Nothing was run, and no script was written.")
    checked = research.compile(checked)
    if script := research.brief.script:
        write_text(research.out / "history" / "translated" / script.name, script.text)
    forget(research.out)
    if recipe := research.planner.by_recipe.get(checked.text):  # so that `revise` needs no model
        Asked(recipe[0], recipe[1].record(), checked.text, stated).store(research.out)
    if not accepted:
        raise not_run(research.out)
    return checked
