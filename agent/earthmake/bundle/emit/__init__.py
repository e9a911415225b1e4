"""Write a bundle: a checked plan becomes jobs, and the jobs become files."""
