"""Shared code for the Likelihood Lab notebooks. Import the part you need; this loads nothing."""
