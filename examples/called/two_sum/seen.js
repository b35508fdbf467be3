function twoSum(numbers, target) {
  const seen = new Map();
  for (const [place, number] of numbers.entries()) {
    if (seen.has(target - number)) return [place, seen.get(target - number)];
    seen.set(number, place);
  }
}
