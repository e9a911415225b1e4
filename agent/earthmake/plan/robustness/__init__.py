"""The choices on which a plan's answer rests, and the plans that a second analyst might have written."""
