class Solution {
    public int[] twoSum(int[] numbers, int target) {
        Map<Integer, Integer> seen = new HashMap<>();
        for (int place = 0; ; place++) {
            if (seen.containsKey(target - numbers[place])) return new int[] {seen.get(target - numbers[place]), place};
            seen.put(numbers[place], place);
        }
    }
}
