"""What a user asks for, whole. Each module is imported only by the command that needs it."""
