"""The `likelihood-lab` command. Only the command is public; these modules may change freely."""
