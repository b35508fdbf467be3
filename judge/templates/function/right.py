def halves(numbers: list[int]) -> list[float]:
    return [number / 2 for number in numbers]
