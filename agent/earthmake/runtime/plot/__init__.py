"""What figures share: labels, colour scales, maps and the page."""
