"""Google Meet's exports."""
