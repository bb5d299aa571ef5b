"""The explorer without its widgets: settings, cached runs and the cursor."""
