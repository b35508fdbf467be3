# Pay a sum with coins of 1, 3 and 4. Print how many of each; fewer coins are better.
name: Coins
type: scoring
validation: custom score
grading:
  objective: min
