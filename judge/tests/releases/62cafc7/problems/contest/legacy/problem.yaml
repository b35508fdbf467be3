name: Legacy sum
type: scoring
