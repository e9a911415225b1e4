"""Review, compare and export a bundle."""
