validation: custom score
type: scoring
