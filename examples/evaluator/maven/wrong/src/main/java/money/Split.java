package money;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public final class Split {
    private Split() {}

    static List<Long> shares(long cents, int people) {
        return IntStream.range(0, people)
                .mapToObj(person -> cents / people + (person == 0 ? cents % people : 0))
                .toList();
    }

    public static void main(String[] arguments) {
        List<Long> shares = shares(Long.parseLong(arguments[0]), Integer.parseInt(arguments[1]));
        System.out.println(shares.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }
}
