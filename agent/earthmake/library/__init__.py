"""The user's papers, notes and accepted plans, and the search that ranks them."""
