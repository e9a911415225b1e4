"""What the jobs of this pack execute. A bundle carries these modules, so they import only the runtime."""
