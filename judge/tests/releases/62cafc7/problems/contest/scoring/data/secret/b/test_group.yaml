max_score: 80
score_aggregation: sum
require_pass: secret/a
