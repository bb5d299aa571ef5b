"""Drawing. Each function draws a result on given axes, and never fits or shows."""
