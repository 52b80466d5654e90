"""Calls to other people's servers, and the events that they send."""
