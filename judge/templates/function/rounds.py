# Wrong on purpose: it rounds down.
def halves(numbers: list[int]) -> list[float]:
    return [number // 2 for number in numbers]
