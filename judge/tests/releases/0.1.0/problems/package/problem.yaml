problem_format_version: 2025-09
type: scoring
name: Sum
limits:
  time_limit: 1
