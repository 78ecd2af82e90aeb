"""What each command does, whether it comes from the command line or an editor."""
