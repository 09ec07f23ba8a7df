"""Send minutes to a folder, by mail or to Slack."""
