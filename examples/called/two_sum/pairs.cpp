class Solution {
public:
    vector<int> twoSum(vector<int>& numbers, int target) {
        for (int one = 0; one < (int)numbers.size(); one++)
            for (int other = 0; other < one; other++)
                if (numbers[one] + numbers[other] == target) return {other, one};
        return {};
    }
};
