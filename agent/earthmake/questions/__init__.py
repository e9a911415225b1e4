"""From the words of a question to a Query. Nothing here knows a recipe."""
