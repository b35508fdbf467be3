# Print twice the number. A source with no `*` earns 20 of the 100 points.
problem_format_version: 2025-09
name: Double
type: scoring
limits:
  time_limit: 1
