def widest_gap(numbers):
    return max(numbers) - min(numbers)
