problem_format_version: 2025-09
name: Scored sum
type: scoring
limits: {time_limit: 2}
