"""Widgets bind controls to the explorer's state. They hold no arithmetic."""
