"""Each module has `add(subparsers)`, and imports its work only when its command runs, so that --help is quick."""
