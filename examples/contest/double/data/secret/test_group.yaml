static_validation_score: 20
