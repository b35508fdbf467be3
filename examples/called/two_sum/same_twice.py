# Wrong on purpose: it may take one number twice.
def twoSum(numbers: list[int], target: int) -> list[int]:
    for place, number in enumerate(numbers):
        if target - number in numbers:
            return [place, numbers.index(target - number)]
    return []
