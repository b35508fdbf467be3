max_score: 40
input_validator_args: [1000000]
