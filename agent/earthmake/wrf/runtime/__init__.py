"""What the jobs of WRF execute. A bundle carries these modules, so they import only each other and the runtime."""
