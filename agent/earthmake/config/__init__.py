"""The user's machine: settings, the folders that Earthmake keeps, and the YAML that people type."""
