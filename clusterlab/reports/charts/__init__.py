"""The figures. Each function draws on a `Canvas` and notes the spots that can be pointed at."""
