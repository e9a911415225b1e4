"""The findings of a run, and the page that reports them."""
