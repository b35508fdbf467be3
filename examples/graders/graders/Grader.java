public class Grader {
    public static void main(String[] args) {
        var in = new java.util.Scanner(System.in);
        int[] numbers = new int[in.nextInt()];
        for (int i = 0; i < numbers.length; i++) numbers[i] = in.nextInt();
        System.out.println(Gap.widestGap(numbers));
    }
}
