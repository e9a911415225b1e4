"""An example pack. Jobs import this file too, so it imports nothing."""
