accept_score: 5
