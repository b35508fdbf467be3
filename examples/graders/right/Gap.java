public class Gap {
    static int widestGap(int[] numbers) {
        var summary = java.util.Arrays.stream(numbers).summaryStatistics();
        return summary.getMax() - summary.getMin();
    }
}
