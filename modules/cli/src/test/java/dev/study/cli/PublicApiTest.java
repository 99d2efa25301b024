package dev.study.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.study.api.Study;
import dev.study.testkit.Repository;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the public API to its committed listing. With {@code UPDATE_API=1} it writes the listing instead. */
@Slow
class PublicApiTest {
    private static final Path LISTING = Repository.ROOT.resolve("docs/public-api.txt");

    /** Every record and enum has these, so they say nothing. */
    private static final Set<String> IMPLIED = Set.of("equals", "hashCode", "toString", "values", "valueOf");

    private static final List<Class<?>> TYPES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes")).importPackages("dev.study").stream()
                    .filter(type -> !type.getPackageName().matches(".*\\.(internal|cli|testkit)\\b.*"))
                    .<Class<?>>map(JavaClass::reflect)
                    .filter(PublicApiTest::visible)
                    .sorted(Comparator.comparing(Class::getName))
                    .toList();

    @Test
    void thePublicApiIsTheListedOne() throws IOException {
        String now = TYPES.stream().map(PublicApiTest::describe).collect(Collectors.joining("\n"));
        if ("1".equals(System.getenv("UPDATE_API"))) {
            Files.writeString(LISTING, now);
        }

        assertThat(now)
                .as("if the change is meant, run this test with UPDATE_API=1; a removal needs its step in CHANGELOG.md")
                .isEqualTo(Files.readString(LISTING));
    }

    @Test
    void noPublicSignatureNamesAnInternalType() {
        assertThat(TYPES).contains(Study.class);
        assertThat(TYPES.stream().flatMap(PublicApiTest::exposed))
                .filteredOn(line -> line.matches(".*\\bdev\\.study\\.([a-z]+\\.)*internal\\..*"))
                .isEmpty();
    }

    /** All that a caller or a subclass sees of a type: its bounds, its supertypes and its members, inherited ones too. */
    private static Stream<String> exposed(Class<?> type) {
        Stream<String> supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .map(parent -> type.toGenericString() + " extends " + parent.getTypeName());
        Stream<String> members = Stream.of(
                        type.getDeclaredFields(),
                        type.getDeclaredConstructors(),
                        type.getDeclaredMethods(),
                        type.getMethods())
                .<Member>flatMap(Arrays::stream)
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .map(PublicApiTest::genericString);
        return Stream.concat(supertypes, members);
    }

    private static boolean visible(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || visible(type.getEnclosingClass()));
    }

    private static String describe(Class<?> type) {
        String kind = type.isEnum() ? "enum" : type.isRecord() ? "record" : type.isInterface() ? "interface" : "class";
        return Stream.of(type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
                .<Member>flatMap(Arrays::stream)
                .filter(member -> Modifier.isPublic(member.getModifiers()) && !member.isSynthetic())
                .filter(member -> !IMPLIED.contains(member.getName()))
                .map(member -> "  " + signature(member, type) + "\n")
                .sorted()
                .collect(Collectors.joining("", kind + " " + type.getName() + "\n", ""));
    }

    private static String genericString(Member member) {
        return member instanceof Method method
                ? method.toGenericString()
                : member instanceof Constructor<?> constructor
                        ? constructor.toGenericString()
                        : ((Field) member).toGenericString();
    }

    private static String signature(Member member, Class<?> owner) {
        return genericString(member)
                .replace(owner.getName() + ".", "")
                .replaceAll("\\b(public|final|synchronized) ", "")
                .replaceAll("\\b(java|tools\\.jackson)(\\.[a-z]+)+\\.(?=[A-Z])|\\bdev\\.study\\.", "");
    }
}
