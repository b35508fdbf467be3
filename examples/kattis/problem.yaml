problem_format_version: 2025-09
type: scoring
name: Two Factors
uuid: 6f0c2b1e-8d47-4a39-b5d2-93c1e7a40f58
limits:
  memory: 256
